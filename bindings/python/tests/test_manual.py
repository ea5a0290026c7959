"""Runs the Python examples of the README and the manual, in their order."""

import re
from pathlib import Path

import api_page
import pdlvm
import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/guides/python.md"])
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    """A block that starts with `// NAME` is saved under that name. One of text is the output."""
    monkeypatch.chdir(tmp_path)
    source = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)[^\n]*\n(.*?)^```$", source, re.MULTILINE | re.DOTALL)
    variables = {}
    for (language, text), (following, shown) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if text.startswith("// "):
            Path(text.split()[1]).write_text(text)
        elif language == "python":
            exec(text, variables)
            assert capsys.readouterr().out.strip() == (shown.strip() if following == "text" else "")
    assert variables["pdlvm"] is pdlvm


def test_the_api_page_is_current():
    written = (ROOT / "docs/reference/python-api.md").read_text(encoding="utf-8")
    assert written == api_page.page(), "the page is stale: run ./dev api-pages"


def test_a_method_without_a_docstring_is_found(tmp_path):
    (tmp_path / "a.py").write_text(
        '__all__ = ["A"]\nclass A:\n  "An A."\n  def f(self) -> None: ...\n'
    )
    with pytest.raises(ValueError, match="A.f needs a docstring"):
        list(api_page.describe_package("a", api_page.Definitions(tmp_path)))
