"""Writing a bundle, and checking one."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, BinaryIO, cast

from msgspec.structs import replace

from claimledger.errors import InputError, VerificationError, located
from claimledger.extract.readers.limits import COLLECTION_BYTES, MEGABYTE
from claimledger.ledger.db.new_files import check_free
from claimledger.ledger.log import tree
from claimledger.ledger.store import Store
from claimledger.ledger.verify.attestations import CheckingOptions, open_checkpoint
from claimledger.ledger.verify.bundles.assembly import Wanted, assemble_bundle
from claimledger.ledger.verify.bundles.check import Contents
from claimledger.ledger.verify.bundles.file import BundleFile, read_bundle
from claimledger.model.checks import check_fields, check_flag, check_whole
from claimledger.results import Bundle
from claimledger.services.arguments import FilePath
from claimledger.services.checkpoints import SigningOptions, make_checkpoint
from claimledger.services.files import check_path
from claimledger.services.keys import signer_of
from claimledger.services.receipts import check_reference
from claimledger.services.whole_files import create, read_whole

if TYPE_CHECKING:  # cryptography is slow to load
    from claimledger.ledger.log.checkpoints import Signer

# A new file's path, or a file that is open for writing bytes.
Output = FilePath | BinaryIO

# Within what any file system takes, at four bytes to a character.
_LONGEST_NAME = 50


class BundleOptions(SigningOptions, total=False):
    """What a bundle discloses, and who vouches for it."""

    quotes_only: bool
    checkpoint: str | None


class ReadingOptions(CheckingOptions, total=False):
    """What a bundle's checkpoint must have, and what to write out of one that passes."""

    extract: FilePath | None
    page: Output | None


def bundle(
    store: Store,
    receipt: object,
    reference: object,
    output: object,
    key: object,
    options: Mapping[str, Any],
) -> Bundle:
    check_fields(options, BundleOptions.__annotations__)
    wanted = read_wanted(receipt, reference, options)
    if output is None:
        raise InputError("a bundle needs a path; name a new file")
    _check_output(output)
    data, summary, _ = signed_bundle(store, wanted, key, options)
    _write(output, data)
    return summary


def read_wanted(receipt: object, reference: object, options: Mapping[str, Any]) -> Wanted:
    if (receipt is None) == (reference is None):
        raise InputError("a bundle is of one receipt or of one case; give a receipt or a reference")
    return Wanted(
        None if receipt is None else check_whole(receipt, "the receipt", 1, 2**62),
        check_reference(reference),
        check_flag(options.get("quotes_only", False), "quotes_only"),
    )


def signed_bundle(
    store: Store, wanted: Wanted, key: object, options: Mapping[str, Any]
) -> tuple[bytes, Bundle, bytes]:
    """A sealed bundle, what an examiner will find in it, and the root that it leads to."""
    from claimledger.ledger.log.checkpoints import Checkpoint
    from claimledger.ledger.verify.bundles.handovers import handovers_in

    signer = signer_of(key, options.get("public_key"))
    with store.reading() as prefix:
        wanted.asked(prefix)  # so that no third party is troubled for a case that is not there
    if options.get("checkpoint") is None:
        note, _, _, checking = make_checkpoint(store, key, options)
    else:
        note, checking = _taken_over(store, signer, options), cast(CheckingOptions, options)
    opened = open_checkpoint(note, signer.public, checking)
    with store.reading() as prefix:
        file = assemble_bundle(prefix, wanted, note, opened.size)
        file.rotations = handovers_in(prefix)
    file.seal = signer.sign(Checkpoint(*file.sealed(opened.root)))
    data = _encoded(file)
    return data, _checked(data, signer.public, checking)[0], opened.root


def unsigned_bundle(store: Store, wanted: Wanted) -> tuple[bytes, Bundle, bytes]:
    """As `signed_bundle`, with a checkpoint that has no signature, and so proves nothing."""
    from claimledger.ledger.log.checkpoints import Checkpoint

    with store.reading() as prefix:
        head = Checkpoint("unsigned", prefix.position, tree.root(prefix))
        file = assemble_bundle(prefix, wanted, head.text, head.size)
    return _encoded(file), Contents(file, head.size, head.root).summary(head.origin), head.root


def _taken_over(store: Store, signer: "Signer", options: Mapping[str, Any]) -> str:
    """An earlier checkpoint of this log, signed by this key too if it was not.

    What third parties said of its text still holds, so it outlives the key that first signed it.
    """
    from claimledger.ledger.log.checkpoints import Checkpoint, Note, Verifier
    from claimledger.ledger.verify.rotations import Keys

    if options.get("timestamp") is not None or options.get("witnesses"):
        raise InputError("a timestamp or a witness needs a new checkpoint; leave out the old one")
    note, verifier = Note.read(options["checkpoint"]), Verifier(signer.public)
    stated = Checkpoint.read(note.text)
    with store.reading() as prefix:
        keys, size = Keys(prefix), min(stated.size, prefix.position)
        ours = Checkpoint(
            keys.origin(signer.name, store.ledger.name), size, tree.root(prefix.at(size))
        )
    if note.text != ours.text:
        raise VerificationError(
            f"the checkpoint is not of the first {stated.size} entries of {ours.origin}; "
            "`verify --checkpoint` says how they differ"
        )
    keys.check_signer(signer.public)
    if note.signed_as(verifier.name, verifier.id):
        return note.written
    return Note(note.text, (*Note.read(signer.sign(ours)).signatures, *note.signatures)).written


def _encoded(file: BundleFile) -> bytes:
    data = file.encoded()
    if len(data) > COLLECTION_BYTES:
        raise InputError(
            f"the bundle would be over {COLLECTION_BYTES // MEGABYTE:,} MB, which no one could "
            "check; take quotes only, or one receipt at a time"
        )
    return data


def _checked(data: bytes, key: object, options: Mapping[str, Any]) -> tuple[Bundle, Contents]:
    from claimledger.ledger.log.checkpoints import Verifier
    from claimledger.ledger.verify.bundles.handovers import sealing_key

    file = read_bundle(data)
    if "\n\n" not in file.checkpoint:
        raise VerificationError(
            "it was written with no key, so it proves nothing; ask for a signed one"
        )
    trusted = Verifier(key)
    sealer = sealing_key(file, trusted)
    opened = open_checkpoint(file.checkpoint, sealer.public, options)
    contents = Contents(file, opened.size, opened.root)
    for entry in contents.entries.values():
        if entry.header.number <= opened.size:
            opened.check_time(entry.header)
    # Last, since any other fault says more.
    if not file.is_first_format:
        if file.seal is None:
            raise VerificationError("its seal has been removed")
        try:
            sealed = sealer.open(file.seal)
        except (InputError, VerificationError):
            raise VerificationError("its seal is not signed by this key") from None
        if sealed != file.sealed(opened.root):
            raise VerificationError(
                "it is not as it was sealed: an entry or a text has been taken out or put in"
            )
    summary = contents.summary(opened.origin, **opened.reported)
    if sealer.public != trusted.public:
        note = f"This key has been rotated. It handed over to {sealer.public}, which signed this."
        summary = replace(summary, notes=(note, *summary.notes))
    return summary, contents


def verify_bundle(given: object, key: object, options: Mapping[str, Any]) -> Bundle:
    from claimledger.report import case

    check_fields(options, ReadingOptions.__annotations__)
    folder, page = options.get("extract"), options.get("page")
    if page is not None:
        _check_output(page)
    with nullcontext() if isinstance(given, bytes) else located(str(given)):
        whole = (
            given if isinstance(given, bytes) else read_whole(check_path(given), COLLECTION_BYTES)
        )
        data = case.bundle_in(whole) if case.is_page(whole) else whole.removeprefix(b"\xef\xbb\xbf")
        summary, contents = _checked(data, key, options)
        if case.is_page(whole) and not case.is_as_written(whole):
            if page is None:
                raise VerificationError(
                    "its bundle passes, but the page around it was changed, or is another "
                    "version's, so do not trust what it shows; write a page of your own with "
                    "--page (page=)"
                )
            doubt = "the page that was received, which is not ours; read only the new one"
            summary = replace(summary, unchecked=(*summary.unchecked, doubt))
    if folder is not None:
        _extract(contents, folder)
    if page is not None:
        _write(page, case.render(data))
    return summary


def _extract(contents: Contents, given: object) -> None:
    """Write the kept files to a folder. Their names are the operator's, so none may lead out."""
    folder = check_path(given)
    files = {
        folder / f"{number}-{_plain_name(body.name)}": data
        for number, (body, data) in contents.originals.items()
    }
    for path in files:
        check_free(path)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; name a folder that can be made") from None
    for path, data in files.items():
        create(path, [data])


def _plain_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", PurePosixPath(name).name)[-_LONGEST_NAME:]


def _check_output(output: object) -> None:
    if not hasattr(output, "write"):
        check_free(check_path(output))


def _write(output: object, data: bytes) -> None:
    if hasattr(output, "write"):
        output.write(data)
    else:
        create(check_path(output), [data])
