"""An agent's turn: `remember`, and `context` with its receipt.

docs/benchmarks/turn.md has the method.
"""

import argparse
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from locomo import conversations

# The stopwatch is that of benchmarks/speed.
sys.path.append(str(Path(__file__).parents[1]))

PARTS = {
    "time": "race",
    "bytes": "receipts",
    "threads": "threads",
    "length": "lengths",
    "scale": "scale",
}


@contextmanager
def scratch(inside):
    with tempfile.TemporaryDirectory(dir=inside, prefix="turn-") as folder:
        yield Path(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of LoCoMo's conversations")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default the first two")
    parser.add_argument("--conversations", type=int, metavar="N", help="time only the first N")
    parser.add_argument("--folder", help="where the databases go; it must be on a real disk")
    parser.add_argument("--postgres", metavar="URL", help="a database to add ledgers to")
    parser.add_argument(
        "--peer",
        metavar="PYTHON",
        default=find_spec("mem0") and sys.executable,
        help="the interpreter of an environment that has Mem0; by default this one, if it does",
    )
    scale = parser.add_argument_group("scale")
    scale.add_argument("--turns", type=int, default=1_000_000)
    scale.add_argument("--scopes", type=int, default=10_000)
    scale.add_argument("--processes", type=int, default=2)
    scale.add_argument("--minutes", type=float, default=60, help="stop after this long")
    options = parser.parse_intermixed_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"there is no part called {part}; choose from {', '.join(PARTS)}")
        if part == "scale" and not options.postgres:
            parser.error(f"{part} needs --postgres")
    talks = conversations(options.data)
    for part in options.parts or ["time", "bytes"]:
        import_module(PARTS[part]).main(talks, partial(scratch, options.folder), options)


if __name__ == "__main__":
    main()
