"""The text of an episode. A line that goes on is indented, so the two parts can be told apart."""

import re

_FORM = re.compile(r"Task: (.*?)\nOutcome: (.*)", re.DOTALL)
_GOES_ON = "\n  "


def episode_text(task: str, outcome: str) -> str:
    task, outcome = (part.replace("\n", _GOES_ON) for part in (task, outcome))
    return f"Task: {task}\nOutcome: {outcome}"


def task_and_outcome(text: str, title: str | None) -> tuple[str, str]:
    """An episode that was ingested as free text has its title for a task."""
    if found := _FORM.fullmatch(text):
        return found[1].replace(_GOES_ON, "\n"), found[2].replace(_GOES_ON, "\n")
    return title or "", text
