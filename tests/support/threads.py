"""Conversations, and the ways in which hosts label their turns."""

from itertools import count

from langchain_core.messages import AIMessage, HumanMessage


def talk(size, start=0):
    return [
        ("assistant", f"Answer {n}.") if n % 2 else ("user", f"Question {n}?")
        for n in range(start, start + size)
    ]


def texts(ledger):
    """Of every source that is not erased, in the order of the log."""
    entries = ledger.as_of().log(kind="source", limit=None)
    return [it.body["text"] for it in sorted(entries, key=lambda it: it.number) if not it.erased]


class Host:
    """Sends turns to one thread. A turn is the same one if all that came before it is."""

    STYLES = ("plain", "stable ids", "langchain", "replies have ids", "timed")

    def __init__(self, ledger, style="plain"):
        self.ledger, self.style = ledger, style
        self._fresh, self._known = count(), {}

    def send(self, history, last=None, **details):
        """The whole history, or a window on its `last` turns."""
        messages, key = [], None
        for turn in history:
            key = self._known.setdefault((key, turn), len(self._known))
            messages.append(self._message(*turn, key))
        return self.ledger.remember(messages[-last:] if last else messages, thread="t", **details)

    def _message(self, role, text, key):
        if self.style == "langchain":
            return HumanMessage(text) if role == "user" else AIMessage(text)
        labels = {
            "stable ids": {"id": f"m{key}"},
            "fresh ids": {"id": f"m{next(self._fresh)}"},
            "replies have ids": {} if role == "user" else {"id": f"m{key}"},
            "timed": {"time": 1_700_000_000 + key},
        }
        return {"role": role, "content": text, **labels.get(self.style, {})}
