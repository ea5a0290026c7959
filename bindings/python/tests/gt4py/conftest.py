import sys

import pytest

# GT4Py's own passes, which some tests compare with, need this.
sys.setrecursionlimit(20_000)


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.filterwarnings("error::pdlvm.gt4py.FallbackWarning"))
        item.add_marker(pytest.mark.filterwarnings("ignore:Python is not running in optimized"))
