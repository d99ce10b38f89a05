"""The rules in force: the built-in packs, and then those of a ledger's users."""

from collections.abc import Iterable, Sequence, Set
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from importlib import resources

from msgspec.structs import replace

from claimledger.english import lexicon
from claimledger.errors import InputError
from claimledger.extract import languages
from claimledger.extract.kinds import NAMED, Kinds
from claimledger.extract.rules import constructions
from claimledger.extract.rules.pack import Pack, PackedPredicate, load
from claimledger.model import canonical
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import RESERVED_PREDICATES

# Raise this when a change to the code, and not to the packs or word lists, changes any claim.
_GRAMMAR = 7

# The first release reserved these names. Any other may be that of a user's pack already.
_RESERVED_PACKS = frozenset(["organisations", "people", "records"])


class Rulebook:
    """The built-in packs and then a ledger's `own`, with the predicates and names that they define.

    A built-in predicate whose name is not reserved gives way to the ledger's own of that name. The
    order in which packs are given makes no difference. `names` has the kinds of each name that a
    pack lists, and `listed` has the same by name key.
    """

    def __init__(self, built_in: Iterable[Pack], own: Sequence[Pack] = ()) -> None:
        taken = {name for pack in own for name in defined_by(pack)} - RESERVED_PREDICATES
        first = _arranged([_without(pack, taken) for pack in built_in], ())
        self.own = tuple(_arranged(own, (name for pack in first for name in pack.predicates)))
        self._taken = taken
        self.packs = (*first, *self.own)
        self.predicates: dict[str, PackedPredicate] = {}
        self.names: dict[str, Kinds] = {}
        _check_pack_names(self.own)
        for pack in self.packs:
            self._admit(pack)
        for pack in self.packs:
            self._check_needs(pack)
        self.listed = {name_key(name): kinds for name, kinds in self.names.items()}

    def is_built_in(self, name: str) -> bool:
        """Whether a predicate has its built-in definition, and not one of the ledger's own."""
        return name in self.predicates and name not in self._taken

    def binds_only_extracted(self, name: str) -> bool:
        """Whether a definition leaves a caller's claims alone: it is built in, and not reserved."""
        return self.is_built_in(name) and name not in RESERVED_PREDICATES

    def predicate(self, name: str) -> Predicate | None:
        """The definition that the packs imply for a ledger, if one of them defines the name."""
        if name not in self.predicates:
            return None
        defined = self.predicates[name].predicate(name)
        if not self.binds_only_extracted(name):
            return defined
        return replace(defined, value_type=None, extracted_only=True)

    @cached_property
    def hash(self) -> str:
        """The hash of all that decides which claims a text gives, but for spaCy's tokenizer."""
        classes = {name: sorted(listed) for name, listed in lexicon.classes().items()}
        shared = [*constructions.text().split(), *languages.text().split()]
        content = [_GRAMMAR, classes, shared, [pack.hash for pack in self.packs]]
        return sha256(canonical.encode(content)).hexdigest()

    def _admit(self, pack: Pack) -> None:
        """Add a pack's names and definitions. Raises `InputError` if it redefines a predicate."""
        for kind, names in pack.head.names.items():
            self.names |= {" ".join(name.split()): NAMED[kind] for name in names if name.strip()}
        for name in defined_by(pack):
            with pack.at("predicates", name):
                if name in self.predicates:
                    raise InputError(
                        f"{name} is already defined; to add rules, leave out its subject and value"
                    )
            self.predicates[name] = pack.predicates[name]

    def _check_needs(self, pack: Pack) -> None:
        """Raise `InputError` if a pack refers to a predicate that none defines."""
        for name, packed in pack.predicates.items():
            with pack.at("predicates", name):
                if name not in self.predicates:
                    raise InputError(f"{name} is new; say what kind its subject and value are")
            for included in packed.includes:
                with pack.at("predicates", name, "includes"):
                    if included == name or included not in self.predicates:
                        raise InputError(f"{included} is no other predicate; check its spelling")


def defined_by(pack: Pack) -> list[str]:
    """The predicates that a pack defines, and not those that it only adds rules to."""
    return [name for name, packed in pack.predicates.items() if packed.subject]


def _check_pack_names(own: Iterable[Pack]) -> None:
    used = set(_RESERVED_PACKS)
    for pack in own:
        with pack.at("name"):
            if pack.name in used:
                raise InputError(f"another pack is named {pack.name}; choose another name")
        used.add(pack.name)


def _without(pack: Pack, names: Set[str]) -> Pack:
    """A pack that neither defines these predicates, nor has rules for them, nor includes them."""
    kept = {
        name: replace(packed, includes=tuple(it for it in packed.includes if it not in names))
        for name, packed in pack.predicates.items()
        if name not in names
    }
    return replace(pack, predicates=kept)


def _arranged(packs: Iterable[Pack], predicates: Iterable[str]) -> list[Pack]:
    """Sort packs by name, but put each after any pack that defines a predicate it needs.

    `predicates` are defined already. Packs that need each other go by name.
    """
    waiting, known = sorted(packs, key=lambda pack: pack.name), set(predicates)
    arranged = []
    while waiting:
        ready = next((index for index, pack in enumerate(waiting) if _needs(pack) <= known), 0)
        arranged.append(waiting.pop(ready))
        known.update(defined_by(arranged[-1]))
    return arranged


def _needs(pack: Pack) -> set[str]:
    included = (name for packed in pack.predicates.values() for name in packed.includes)
    return {*pack.predicates, *included} - set(defined_by(pack))


@cache
def built_in_packs() -> tuple[Pack, ...]:
    files = sorted(
        (resources.files("claimledger.extract") / "packs").iterdir(), key=lambda file: file.name
    )
    return tuple(
        load(file.read_text("utf-8"), file.name) for file in files if file.name.endswith(".toml")
    )


@lru_cache(maxsize=16)
def rulebook(texts: tuple[str, ...] = ()) -> Rulebook:
    """The built-in packs, and then the packs with these texts."""
    own = [load(text, f"pack {number}") for number, text in enumerate(texts, 1)]
    return Rulebook(built_in_packs(), own)
