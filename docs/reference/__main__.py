"""Rewrite the references and the twins' stub, and pin any new name: `python -m docs.reference`."""

from docs.reference import ADDED, RELEASED, pages, pinned, public_names

for path, text in pages().items():
    path.write_text(text, "utf-8", newline="\n")
# A name is never unpinned here. That breaks someone's program, so it takes an edit by hand.
added = sorted((pinned() | public_names()) - pinned(RELEASED))
ADDED.write_text("".join(f"{name}\n" for name in added), "utf-8", newline="\n")
