"""The rules in force: the built-in packs, and then those of a ledger's users."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from importlib import resources

from claimledger.english import lexicon
from claimledger.errors import InputError
from claimledger.extract.kinds import NAMED, Kinds
from claimledger.extract.rules import constructions
from claimledger.extract.rules.pack import Pack, PackedPredicate, load
from claimledger.model import canonical
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate

# Raise this when a change to the code, and not to the packs or word lists, changes any claim.
_GRAMMAR = 2


class Rulebook:
    """Packs in order, with the predicates and names that they define between them.

    `names` has the kinds of each name that a pack lists, and `listed` has the same by name key.
    """

    def __init__(self, packs: Iterable[Pack]) -> None:
        self.packs = tuple(packs)
        self.predicates: dict[str, PackedPredicate] = {}
        self.names: dict[str, Kinds] = {}
        for index, pack in enumerate(self.packs):
            self._admit(pack, self.packs[:index])
        self.listed = {name_key(name): kinds for name, kinds in self.names.items()}

    def predicate(self, name: str) -> Predicate | None:
        return self.predicates[name].predicate(name) if name in self.predicates else None

    @cached_property
    def hash(self) -> str:
        """The hash of all that decides which claims a text gives, but for spaCy's tokenizer."""
        classes = {name: sorted(listed) for name, listed in lexicon.classes().items()}
        shared = constructions.text().split()
        content = [_GRAMMAR, classes, shared, [pack.hash for pack in self.packs]]
        return sha256(canonical.encode(content)).hexdigest()

    def _admit(self, pack: Pack, earlier: tuple[Pack, ...]) -> None:
        """Add a pack's names and predicates.

        Raises `InputError` if it reuses the name of an `earlier` pack, redefines a predicate, or
        refers to one that is not defined.
        """
        with pack.at("name"):
            if any(pack.name == other.name for other in earlier):
                raise InputError(f"another pack is named {pack.name}; choose another name")
        for kind, names in pack.head.names.items():
            self.names |= {" ".join(name.split()): NAMED[kind] for name in names if name.strip()}
        for name, packed in pack.predicates.items():
            with pack.at("predicates", name):
                if packed.subject and name in self.predicates:
                    raise InputError(
                        f"{name} is already defined; to add rules, leave out its subject and value"
                    )
                if not packed.subject and name not in self.predicates:
                    raise InputError(f"{name} is new; say what kind its subject and value are")
            self.predicates.setdefault(name, packed)
        for name, packed in pack.predicates.items():
            for included in packed.includes:
                with pack.at("predicates", name, "includes"):
                    if included == name or included not in self.predicates:
                        raise InputError(f"{included} is no other predicate; check its spelling")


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
    return Rulebook([*built_in_packs(), *own])
