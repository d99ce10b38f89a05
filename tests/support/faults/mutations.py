"""Seeded damage to texts and to JSON data, of the kinds that parsers trip on."""

import copy
import json
import re

_PIECES = re.compile(r"\w+|\s+|.", re.DOTALL)
_ODD_PIECES = [
    *"\0\n\r\t\x1b\x85\u2028\ud800\\\"'()[]{}|$?@,.:;-–+%=<>/²½٣Ⅳİßǅ杭",
    *["", "0", "00", "-1", "13", "31", "60", "0000", "0001", "9999", "10000", "1e999", "9" * 30],
    *["9" * 5000, "a" * 3000, "(" * 400, "[" * 2000, "nan", "...", "'s"],
]
_ODD_VALUES = [
    *[None, True, False, 0, -1, 1, 2, 3, 7, 101, 2**31, 2**62, -(2**62), 2**63, 10**30, 0.5],
    *["", " ", "x", "\0", "\x1b[2J", "2025", "9999-12-31", "UTC", "a" * 3000],
    *[[], {}, [0], [1, 1], [[1, 1]], [-1, 10**9], [None], [""], [["x", 9]], {"": ""}, {"a": []}],
]


def mutated_text(chance, seeds):
    """One of the seeds, with a few of its words or signs dropped, repeated or replaced."""
    pieces = _PIECES.findall(chance.choice(seeds))
    for _ in range(chance.choice([1, 1, 1, 2, 3, 5])):
        start = chance.randrange(len(pieces) + 1)
        end = start + chance.choice([0, 1, 1, 2, 4])
        other = _PIECES.findall(chance.choice(seeds))
        pieces[start:end] = chance.choice(
            [
                [],
                pieces[start:end] * chance.choice([2, 3, 40]),
                [chance.choice(_ODD_PIECES)],
                [chance.choice(_ODD_PIECES)],
                other[chance.randrange(len(other) + 1) :][: chance.choice([1, 3, 9])],
            ]
        )
    return "".join(pieces)


def mutated_data(chance, data):
    """A copy with one value, at any depth, dropped or replaced."""
    top = [copy.deepcopy(data)]
    places = list(_places(top))
    holder, key = chance.choice(places)
    old, way = holder[key], chance.random()
    if way < 0.15 and holder is not top:
        del holder[key]
    elif way < 0.3:
        other, its_key = chance.choice(places)
        holder[key] = copy.deepcopy(other[its_key])
    elif way < 0.7 and isinstance(old, str):
        holder[key] = mutated_text(chance, [old])
    elif way < 0.8:
        alike = [each for each in _ODD_VALUES if type(each) is type(old)]
        holder[key] = chance.choice(alike)
    else:
        holder[key] = chance.choice(_ODD_VALUES)
    return top[0]


def mutated_json(chance, text):
    """In canonical form, so that it gets past the check for that."""
    try:
        data = mutated_data(chance, json.loads(text))
    except ValueError:
        return mutated_text(chance, [text])
    return json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def encoded(text):
    return text.encode(errors="surrogatepass")


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
