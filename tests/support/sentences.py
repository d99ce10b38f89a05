"""The test sentences of the rules, and new texts recombined from them."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent.parent / "extract" / "sentences"
FILES = sorted(file.stem for file in _FOLDER.glob("*.txt"))


def examples(name):
    """Blocks of a text and its claims, which are the lines that start with an arrow.

    ¶ stands for an empty line, and ␛ for the escape character.
    """
    for block in (_FOLDER / f"{name}.txt").read_text("utf-8").strip().split("\n\n"):
        text, *claims = re.split(r"\n +-> ", block)
        yield text.replace("¶", "").replace("␛", "\x1b"), sorted(claims)


def _pieces(text):
    """Each with the space before it, so that joining them gives the text again."""
    return re.findall(r"\s*(?:'s\b|\w+|[^\w\s])", text)


TEXTS = [text for name in FILES for text, _ in examples(name)]
_SPLIT = [_pieces(text) for text in TEXTS]
_WORDS = sorted({piece for pieces in _SPLIT for piece in pieces})
_NAMES = [word for word in _WORDS if word.strip().istitle()]
_MARKS = [*"\n()[]\"“”,;:-–.?!|/&%#*_>'", "'s", " 's", "\n\n", "\n- ", "\n# ", " (", ") ", "..."]
_ODD = """
0 0000 9999 99/99/2020 31/12/9999 0001-01-01 2024-02-30 1st 62nd 3M Q5 FY99 1990s 1990-85 24:61
$0 £1e9 €-5 1,2,3 4.2m 100% 0.% 1/0 ½ ² ٣ 99999999999999999999 yesterday tomorrow ago since until
last next century BC St. Mr. Jr. Ltd. I A d' de of née İ ß ǅ ﬁ 東京 🙂 \u0301 a@b.c +44 -based ex-
""".split()
_CASINGS = [
    str.lower,
    str.upper,
    str.title,
    str.swapcase,
    lambda word: re.sub(r"[A-Z]", r"i\g<0>", word, count=1),
    lambda word: re.sub(r"[A-Z]", r"al-\g<0>", word, count=1),
]


def recombined(random):
    """A test sentence with a few changes, so that most of it still reaches the grammar."""
    pieces = list(random.choice(_SPLIT))
    for _ in range(random.randint(1, 5)):
        at = random.randint(0, len(pieces))
        other = random.choice(_SPLIT)
        cut = random.randrange(len(other))
        match random.randrange(11):
            case 0:
                pieces[at:] = other[cut:]
            case 1:
                pieces[at:at] = other[cut : cut + random.randint(1, 6)]
            case 2:
                del pieces[at : at + random.randint(1, 3)]
            case 3:
                pieces = random.choice([pieces[:at], pieces[at:]])
            case 4:
                pieces[at : at + 1] = [random.choice(_WORDS)]
            case 5:
                pieces.insert(at, random.choice(_MARKS))
            case 6:
                pieces[at : at + random.randint(0, 1)] = [" " + random.choice(_ODD)]
            case 7:
                end = at + random.choice([1, 1, 2, len(pieces)])
                pieces[at:end] = map(random.choice(_CASINGS), pieces[at:end])
            case 8:
                owned = random.choice(_CASINGS)(random.choice(_NAMES))
                pieces[at : at + 1] = [random.choice(_NAMES), "'s", owned]
            case 9:
                pieces += [random.choice([" ", "\n", "\n\n"]), *other]
            case 10:
                pieces.insert(at, chr(random.randint(1, 0x2FFF)))
    text = "".join(pieces)
    return text if text.strip() else recombined(random)


def details(random):
    """A source's speaker, title and time, any of which may be missing."""
    name = random.choice(_NAMES).strip()
    return {
        "speaker": random.choice([None, "Tor Aasen", name]),
        "title": random.choice([None, "Kelpworks Ltd", "Ana Roe", name, recombined(random)[:40]]),
        "time": random.choice(
            [None, "2025-04-10", "2024-02-29", "2025", "0001-01-01", "9999-12-31"]
        ),
    }
