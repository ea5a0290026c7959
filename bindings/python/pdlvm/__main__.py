"""The pdlvm command."""

import os
import signal
import sys
from typing import NoReturn

from ._paths import COMMAND


def main() -> NoReturn:
    """Replaces this process with the command."""
    # Python ignores these, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(COMMAND, ["pdlvm", *sys.argv[1:]])


if __name__ == "__main__":
    main()
