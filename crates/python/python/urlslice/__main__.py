"""The `urlslice` command. It runs the binary's own code, in a process that is set up alike."""

import os
import signal
import sys
from typing import NoReturn

from ._native import run_command


def main() -> NoReturn:
    # Python's handler would wait for the run to end. If SIGINT was ignored, there is none.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # The number of a closed stream would otherwise go to the first file that is opened.
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    os._exit(run_command(["urlslice", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
