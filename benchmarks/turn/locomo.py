"""LoCoMo's conversations, as turns and questions."""

import json
from pathlib import Path
from typing import NamedTuple


class Conversation(NamedTuple):
    """A turn has `id`, `text`, `speaker`, `time` and `thread`. A question has `question`, and the
    ids of the turns that answer it in `evidence`.
    """

    name: str
    turns: list[dict]
    questions: list[dict]


def conversations(folder: Path) -> list[Conversation]:
    names = sorted(it.name.removesuffix(".docs.jsonl") for it in folder.glob("*.docs.jsonl"))
    if not names:
        raise SystemExit(f"{folder} has no *.docs.jsonl; give the folder of LoCoMo's conversations")
    return [
        Conversation(name, *(_lines(folder / f"{name}.{it}.jsonl") for it in ("docs", "questions")))
        for name in names
    ]


def as_message(turn: dict) -> dict:
    said = {"role": "user", "content": turn["text"], "name": turn["speaker"]}
    return said | {"id": turn["id"], "time": turn["time"]}


def _lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
