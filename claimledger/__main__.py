"""The command, as a process of its own."""

import gc


def run() -> None:
    # Loading modules makes many objects and no garbage. Looking for some, then and again at exit,
    # would take a third of a short command's time.
    gc.set_threshold(200_000)
    from claimledger.cli import main

    try:
        main(prog_name="claimledger")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
