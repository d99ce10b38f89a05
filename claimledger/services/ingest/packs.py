"""Rule packs: reading a user's, trying its examples, and adopting or dropping it."""

import warnings
from collections.abc import Iterable, Sequence

from claimledger import extract
from claimledger.errors import InputError, NotFoundError, located
from claimledger.extract.pipeline import PackText, checked_rulebook
from claimledger.extract.readers.decoding import decoded, with_line_feeds
from claimledger.extract.readers.limits import TEXT_BYTES, check_size
from claimledger.extract.rules.book import defined_by
from claimledger.extract.rules.pack import load
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.definitions import PackBody
from claimledger.ledger.store import Store
from claimledger.ledger.tables.definitions import packs_in_force, read_rules
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.definitions import imply, put_in_force
from claimledger.model.checks import check_text, shown
from claimledger.results import Write
from claimledger.results.extraction import FailedExample, RulesReport
from claimledger.services.arguments import PackFile
from claimledger.services.files import check_path, name_of, open_file
from claimledger.services.ingest.workers import text_of_pack

_MOST_PLACES = 10


def check(packs: Sequence[PackFile]) -> RulesReport:
    given = read_packs(packs)
    book = checked_rulebook(_texts(given))
    return _report(given or book.packs, book)


def _report(tried: Sequence[extract.Pack], book: extract.Rulebook) -> RulesReport:
    trials = [(pack, trial) for pack in tried for trial in extract.run_examples(pack, book)]
    failed = (
        _failure(pack, trial, book) for pack, trial in trials if trial.missing or trial.unexpected
    )
    untested = (name for pack in tried for name, it in pack.predicates.items() if not it.examples)
    names = tuple(pack.name for pack in tried)
    return RulesReport(names, len(trials), tuple(failed), tuple(dict.fromkeys(untested)))


def _failure(pack: extract.Pack, trial: extract.Trial, book: extract.Rulebook) -> FailedExample:
    # Imported here because spaCy takes a second to load, and reads never need it.
    from claimledger.extract.grammar.shortfalls import shortfalls

    reasons = shortfalls(trial.source, trial.predicate, book) if trial.missing else ()
    place = f"{pack.place}:{trial.line}"
    return FailedExample(place, trial.text, trial.missing, trial.unexpected, tuple(reasons))


def read_packs(files: object) -> list[extract.Pack]:
    """Load the caller's packs from a list of paths or open files."""
    if isinstance(files, str) or hasattr(files, "read") or not isinstance(files, Iterable):
        raise InputError(f"packs is {shown(files)}; give a list of paths or open files")
    return [load(*_read(file)) for file in files]


def beside_adopted(prefix: Prefix, given: Sequence[extract.Pack]) -> tuple[PackText, ...]:
    """The texts of the packs that would be in force if `given` were adopted.

    Each one given replaces the adopted pack of the same name. Raises if they do not work together.
    """
    names = {pack.name for pack in given}
    kept = [text_of_pack(body) for body in packs_in_force(prefix) if body.name not in names]
    texts = (*kept, *_texts(given))
    checked_rulebook(texts)
    return texts


def adopt(store: Store, files: Sequence[object], recorded_at: object) -> Write:
    """Put these packs in force in one write, once all their examples pass."""
    if not files:
        raise InputError("no pack was given; name the file of one")
    given = read_packs(files)
    bodies = [PackBody(it.name, it.hash, tuple(it.predicates), it.text) for it in given]
    while True:
        with store.reading() as prefix:
            texts = beside_adopted(prefix, given)
        book = checked_rulebook(texts)
        _check_examples(given, book)
        with store.write(recorded_at) as write:
            # The examples ran with no lock, so they run again if the other packs have changed.
            if beside_adopted(write.before, given) != texts:
                continue
            put_in_force(write, bodies)
            for pack in given:
                for name in defined_by(pack):
                    with pack.at("predicates", name):
                        imply(write, book.predicates[name].predicate(name))
            return _finish(write)


def _check_examples(packs: Sequence[extract.Pack], book: extract.Rulebook) -> None:
    """Run the examples. Raises `InputError` with the first that fails, and the next few places."""
    if not (failed := _report(packs, book).failed):
        return
    first, *others = failed
    faults = [f"missing: {claim}" for claim in first.missing]
    faults += [f"unexpected: {claim}" for claim in first.unexpected]
    faults += first.reasons
    places = ", ".join(each.place for each in others[:_MOST_PLACES])
    more = " and more" * (len(others) > _MOST_PLACES)
    rest = f", and so does that at {places}{more}" if others else ""
    raise InputError(
        f"{first.place}: the example {first.text!r} fails ({'; '.join(faults)}){rest}; "
        "nothing was adopted, so mend the rule or the example"
    )


def drop(store: Store, given: Sequence[object], recorded_at: object) -> Write:
    """Take the named packs out of force in one write, unless one that stays needs them."""
    names = dict.fromkeys(check_text(name, "the pack's name") for name in given)
    if not names:
        raise InputError("no pack was given; name one that is adopted")
    with store.write(recorded_at) as write:
        adopted = {body.name: body for body in packs_in_force(write.before)}
        for name in names:
            if name not in adopted:
                others = ", ".join(adopted) or "none"
                raise NotFoundError(f"no pack named {shown(name)} is adopted; there are: {others}")
        with located("a pack that stays would not work; drop that as well"):
            checked_rulebook(tuple(text_of_pack(adopted[it]) for it in adopted if it not in names))
        put_in_force(write, map(PackBody, names))
        return _finish(write)


def _finish(write: Appender) -> Write:
    after = write.finish()
    read_rules(after).check()
    return Write(after.position, duplicate=after.position == write.before.position)


def _texts(packs: Iterable[extract.Pack]) -> tuple[PackText, ...]:
    return tuple(PackText(pack.text, pack.place) for pack in packs)


def _read(file: object) -> PackText:
    read = getattr(file, "read", None)
    place = (name_of(file) or "the pack") if read else str(check_path(file))
    with located(place):
        if read:
            content = read(TEXT_BYTES + 1)
        else:
            with open_file(check_path(file)) as opened:
                content = opened.read(TEXT_BYTES + 1)
        check_size(len(content), TEXT_BYTES)
        if isinstance(content, bytes):
            content, note = decoded(content, declared="utf-8", advice="save it as UTF-8")
            if note:
                # No result of a call on packs has notes.
                warnings.warn(f"{place}: {note}", UnicodeWarning, stacklevel=2)
        text = with_line_feeds(content)
        return PackText(check_text(text.removeprefix("\ufeff"), "the pack"), place)
