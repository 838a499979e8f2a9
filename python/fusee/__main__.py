"""The `fusee` command."""

import signal
import sys

from . import _native


def _connect(address: str) -> object:
    from ._cluster import connect

    return connect(address)


def main() -> None:
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(sys.argv, _connect))


if __name__ == "__main__":
    main()
