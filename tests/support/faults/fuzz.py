"""Each parser that we wrote, given near misses. Only our own errors may come out."""

import io
import itertools
import json
import random
import traceback
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from datetime import date
from pathlib import Path
from unittest import mock

import claimledger
from claimledger.english.dates import periods
from claimledger.ledger.log.checkpoints import Signer
from claimledger.ledger.verify.tables import VerifyOutcome
from support.faults import forgeries
from support.faults.mutations import encoded, mutated_data, mutated_text
from support.packs import CAPS, LENDING

_TIMES = ["2025", "2025-03", "2025-03-31", "2025-03-31T09:00:01.5+09:00", "31 March 2025", "3/4/25"]
_VALUES = ["$5.2m", "USD 5,000,000", "12.5%", "-40 kg", "1984-03-02", "true", "Mrs Ana Roe", "1/3"]
_DATED = [
    "Ana Roe moved to Cork on 29 February 2024, and left three weeks later.",
    "Kelp Ltd had revenue of $5.2m in Q3 FY2024, up 12% from 1999-2001.",
    "I joined Norvane last Tuesday, two days before Easter 2023, until the end of next May.",
    "From the 3rd to the 5th of June 1850, 20 years ago, in week 53 of the late 1990s.",
    "Lev Marsh (born 03/04/85) was CEO between mid-2019 and the first Monday of March.",
    "The 19th century ended a year and a half after 2025-03-31T09:00Z, the day before yesterday.",
]
_TODAYS = [None, date(2024, 2, 29), date(2025, 12, 31), date.min, date.max]
_PATTERNS = [
    "{subject} be (granted | given) [a | its] limit of {value} [on {date}]",
    "{subject} $lent {other} {value} ... [at {rate:percent}] [\\( {words} \\)]",
]
_QUERIES = [
    '?firm ceo "Dana Royle", ?firm owned_by ?owner [share: ?s], ?s >= 25%',
    "?a owned_by ?b, ?b owned_by 'Norvane'@N-1, ?a != ?b, ?a revenue ?r, ?r < $5,000,000",
    "“Kelp Ltd” founded ?when, ?when > 1990-03",
]
_SEARCHES = ["who ran Kelp Ltd before March 2024?", "\"a AND (b 100% O'Neil", *_DATED]


class Parsers:
    """Each public method tries one input. `last` is that input."""

    def __init__(self, folder, ledger):
        self._ledger, self._file, self._names = ledger, folder / "input", itertools.count()
        self._key = claimledger.keygen(folder / "key", "bank")
        self._signer = Signer((folder / "key").read_text())
        self._receipts = _write_every_kind(ledger)
        self._checkpoint = ledger.checkpoint(folder / "key")
        ledger.export(folder / "log.jsonl")
        self._export = (folder / "log.jsonl").read_text("utf-8")
        self._head, *self._entries = map(json.loads, self._export.splitlines())
        self.last = None

    def dates(self, chance):
        for period in periods(self._text(chance, _DATED), chance.choice(_TODAYS)):
            assert None in (period.start, period.end) or period.start < period.end

    def prose(self, chance):
        time = chance.choice([None, "2024-02-29", "0001-01-02", "9999-12-30"])
        self._ledger.extract(self._text(chance, _DATED), time=time, speaker="Tor Aasen")

    def values(self, chance):
        field = chance.choice(["value", "valid_from", "valid_to", "seen_at"])
        given = {"value": "v", field: self._text(chance, _VALUES if field == "value" else _TIMES)}
        subject = f"S{next(self._names)}"
        self._ledger.claim(subject, "p", source="s", **given)
        self._ledger.as_of().history(subject).to_dict()

    def patterns(self, chance):
        pattern = json.dumps(self._text(chance, _PATTERNS), ensure_ascii=False)
        text = LENDING.replace('"{subject} be granted a limit of {value}"', pattern)
        claimledger.check_rules(io.StringIO(f'{text}[macros]\nlent = "lend | owe"\n'))

    def packs(self, chance):
        claimledger.check_rules(io.StringIO(self._text(chance, [LENDING, LENDING, CAPS])))

    def queries(self, chance):
        self._ledger.as_of().query(self._text(chance, _QUERIES), infer=chance.random() < 0.2)

    def searches(self, chance):
        self._ledger.as_of().search(self._text(chance, _SEARCHES)).to_prompt()

    def checkpoints(self, chance):
        note, key, way = self._checkpoint, self._key, chance.randrange(3)
        text = note.partition("\n—")[0]
        if way == 0:
            key = self._text(chance, [key])
        elif way == 1:
            note = self._text(chance, [note])
        else:  # nonsense, duly signed
            text = self._text(chance, [text])
            signature = bytes.fromhex(key.split("+")[1]) + self._signer.signature(encoded(text))
            note = f"{text}\n— bank {b64encode(signature).decode()}\n"
        with mock.patch("claimledger.ledger.verify.tables.verify", return_value=_UNCHECKED):
            self._ledger.verify(checkpoint=note, key=key)

    def bundles(self, chance):
        way, entries = chance.random(), self._entries
        entries = forgeries.forged_entries(chance, entries) if way < 0.7 else entries
        bundle = forgeries.bundle_of(chance.choice(self._receipts), entries, self._signer)
        text = json.dumps(mutated_data(chance, bundle) if way > 0.85 else bundle)
        self._save(mutated_text(chance, [text]) if 0.7 <= way <= 0.85 else text)
        claimledger.verify_bundle(self._file, self._key).to_dict()

    def exports(self, chance):
        """One that is accepted must then be fit to read."""
        way, head = chance.random(), self._head
        if way < 0.8:
            self._save(forgeries.export_of(head, forgeries.forged_entries(chance, self._entries)))
        elif way < 0.9:
            self._save("\n".join(map(json.dumps, [mutated_data(chance, head), *self._entries])))
        else:
            self._save(mutated_text(chance, [self._export]))
        # They share one open database, since a new one has to compile every query again.
        database, name = self._ledger._store.database, f"restored-{next(self._names)}"
        with (
            mock.patch("claimledger.ledger.db.connect.connect", return_value=database),
            mock.patch.object(database, "close"),
        ):
            claimledger.restore(self._file, "shared", name)
            restored = claimledger.open("shared", name)
        view = restored.as_of()
        for result in (view.facts(), view.conflicts(), view.search("Kelp Cork"), view.log()):
            result.to_dict()
        for receipt in view.receipts():
            with suppress(claimledger.InputError):
                restored.replay(receipt.id).to_dict()

    def _text(self, chance, seeds):
        self.last = mutated_text(chance, seeds)
        return self.last

    def _save(self, text):
        self.last = "the file"
        self._file.write_bytes(encoded(text))


NAMES = [name for name in vars(Parsers) if not name.startswith("_")]
_UNCHECKED = VerifyOutcome(claimledger.Verification(0, ""), is_outgrown=False)
# These two would blame us, or the database, for what is wrong with the input.
_MISPLACED = (claimledger.ExtractionError, claimledger.StorageError)


def fuzz(parsers, name, times, seed):
    """Counts the inputs accepted and refused. Fails with one example of each other outcome."""
    outcomes, escaped = Counter(), {}
    for turn in range(times):
        try:
            getattr(parsers, name)(random.Random(f"{seed} {turn}"))
            outcomes["accepted"] += 1
        except Exception as error:
            if isinstance(error, claimledger.Error) and not isinstance(error, _MISPLACED):
                outcomes["refused"] += 1
                continue
            cause = error.__cause__ or error
            frames = traceback.extract_tb(cause.__traceback__)[::-1]
            ours = [f"{Path(f.filename).name}:{f.lineno}" for f in frames if _is_ours(f.filename)]
            example = f"turn {turn}: {cause!r:.150} in {ours[:4]} from {parsers.last!r:.200}"
            escaped.setdefault((type(cause), *ours[:1]), example)
    assert not escaped, "\n".join(escaped.values())
    return outcomes


def _is_ours(file):
    return Path(file).is_relative_to(Path(claimledger.__file__).parent)


def _write_every_kind(ledger):
    """Returns the receipts."""
    ledger.define("ceo", cardinality="one", policy="precedence", precedence=["registry"])
    ledger.retain("short", at_most=30)
    ledger.ingest("Ana Roe moved to Cork in May 2024.", "note", time="2024-06-01", trust=70)
    ledger.ingest("Lev Marsh is private.", "gone", retention="short")
    ledger.claim("Kelp Ltd", "ceo", "Dana Royle", source="registry", valid_from="2020")
    ledger.claim("Kelp Ltd", "ceo", "Tor Aasen", source="press", seen_at="2019-01-02")
    ledger.claim("Kelp Ltd", "ceo", "Ila Venn", source="press", valid_from="2020")
    ledger.claim("Kelp Ltd", "owned_by", "Norvane", source="registry", qualifiers={"share": "30%"})
    [wrong] = ledger.claim("Kelp Ltd", "revenue", "$4m", source="press").claims
    ledger.decide(ledger.as_of().conflicts()[0], "Dana Royle", reason="checked")
    ledger.distinguish("Kelp Ltd", "Norvane", reason="checked")
    ledger.retract(wrong.id, reason="wrong")
    ledger.release(ledger.hold(source="note", reason="inquiry").position, reason="over")
    ledger.erase(source="gone", reason="asked")
    receipts = [ledger.search("Ana Roe").receipt, ledger.get("Kelp Ltd", "ceo").receipt]
    ledger.record("approved", receipts=receipts)
    return receipts
