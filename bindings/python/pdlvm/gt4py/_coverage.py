"""What happens to a program that the rules do not cover."""


class NotCovered(Exception):
    """Says why the program must go to GT4Py's own passes."""


class FallbackWarning(UserWarning):
    """A program went to GT4Py's own passes. The message says why."""
