"""The `evorover` command. Unlike the one that Cargo installs, it can use a Dask cluster."""

import signal
import sys

from . import _native


def _connect(address: str) -> object:
    # Dask is optional, and slow to import.
    from ._dask import Carrier

    return Carrier.connect(address)


def main() -> None:
    """Runs the command line in `sys.argv`, and exits with its code."""
    # Python's own handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(sys.argv, _connect))


if __name__ == "__main__":
    main()
