"""What happens to a program that the rules do not cover."""

import warnings


class NotCovered(Exception):
    """Says why the program must go to GT4Py's own passes."""


class FallbackWarning(UserWarning):
    """Warns that GT4Py's own passes transformed a program, and says why."""


def warn_of_fallback(program: str, reason: object) -> None:
    message = f"GT4Py's own passes transform '{program}', since {reason}"
    warnings.warn(message, FallbackWarning, stacklevel=4)
