"""Writing a bundle, and checking one."""

from typing import TYPE_CHECKING

from claimledger.errors import located
from claimledger.extract.readers.limits import COLLECTION_BYTES
from claimledger.ledger.store import Store
from claimledger.ledger.verify.bundles import check_bundle, make_bundle
from claimledger.results import Bundle
from claimledger.services.files import check_path

if TYPE_CHECKING:
    pass


from claimledger.services.proofs import create, read_whole, sign, signer_of


def bundle(store: Store, receipt: int, path: object, key: object) -> Bundle:
    with store.reading() as prefix:
        data = make_bundle(prefix, receipt, sign(store, prefix, key))
    report = check_bundle(data, signer_of(key).public)
    create(check_path(path), [data])
    return report


def verify_bundle(path: object, key: str) -> Bundle:
    with located(str(path)):
        return check_bundle(read_whole(check_path(path), COLLECTION_BYTES), key)
