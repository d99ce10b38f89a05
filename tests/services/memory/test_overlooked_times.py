"""A thread that version 0.1 began, stamping turns whose `createdAt` it overlooked."""

from support.files import sources
from support.stored import first_format

TURNS = [
    {"role": "user", "content": "I live in Ghent.", "createdAt": "2021-03-02T10:00:00Z"},
    {"role": "assistant", "content": "Ghent is a fine city.", "createdAt": "2021-03-02T10:01:00Z"},
    {"role": "user", "content": "I work at Tarn Ltd.", "createdAt": "2021-03-02T10:02:00Z"},
]


def test_its_history_is_not_logged_again(memory):
    with first_format():
        memory.remember([(it["role"], it["content"]) for it in TURNS[:2]], thread="t")
    remembered = memory.remember(TURNS, thread="t")
    assert (remembered.sources, remembered.duplicate) == (("t#3",), 2)
    assert sources(memory)["t#3"]["time"] == "2021-03-02T10:02:00Z"
    assert memory.remember(TURNS, thread="t").sources == ()
