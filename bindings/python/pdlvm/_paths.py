"""Where the package keeps what is not Python."""

from pathlib import Path

from . import _core

# An editable install leaves the Python files in the checkout, and all else beside the extension.
_PACKAGE = Path(_core.__file__).absolute().parent
COMMAND = _PACKAGE / "bin" / "pdlvm"


def get_include() -> Path:
    """Returns the folder to give a C compiler for `#include <pdlvm/pdlvm.h>`."""
    return _PACKAGE / "include"


def get_library_dir() -> Path:
    """Returns the folder that holds libpdlvm.so."""
    return _PACKAGE / "lib"


def get_patterns_dir() -> Path:
    """Returns the folder that holds the rule libraries and the dialect files."""
    return _PACKAGE / "share" / "pdlvm" / "patterns"


def libraries() -> list[str]:
    """Returns the names of the rule libraries."""
    return sorted(file.stem for file in get_patterns_dir().glob("*.pdll"))
