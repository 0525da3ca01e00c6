"""The `evorover` command."""

import signal
import sys

from . import _native


def _connect(address: str) -> object:
    from ._dask import Carrier

    return Carrier.connect(address)


def main() -> None:
    # Python's own handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(sys.argv, _connect))


if __name__ == "__main__":
    main()
