"""The page that carries a bundle, and checks it in the browser. See docs/bundles.md.

Every such page is the same but for its bundle. Nothing of the case is rendered here: the scripts
build it from the entries, once those have passed.

    markup              puts a bundle in the page, and takes one out
    scripts/json.js     a strict parser, and bytes.js hashes and encodings
    scripts/notes.js    keys, signatures and cosignatures
    scripts/entries.js  each entry's form, commitments and proof
    scripts/contents.js what the entries must agree on, as ledger/verify/bundles/check.py has it
    scripts/view.js     the case as elements, and main.js the form and the verdict
"""

from claimledger.report.case.markup import bundle_in, is_as_written, is_page, render

__all__ = ["bundle_in", "is_as_written", "is_page", "render"]
