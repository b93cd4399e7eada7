"""The entry point. It takes care of Ctrl-C before it loads anything else."""

import os
import signal
import sys

from asc_dump.codes.exits import Exit


def main() -> None:
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, _leave)
    from asc_dump import cli

    cli.main(once_loaded=lambda: signal.signal(signal.SIGINT, usual))


def _leave(*_: object) -> None:
    """An exception in the middle of an import can come out as another one, with a traceback. Nothing needs undoing."""
    try:
        print("asc-dump: interrupted", file=sys.stderr, flush=True)
    finally:
        os._exit(Exit.INTERRUPTED)


if __name__ == "__main__":
    main()
