"""Runs the examples of the manual, in their order."""

import re
from pathlib import Path

import pdlvm

PAGE = (Path(__file__).parents[3] / "docs/guides/python.md").read_text(encoding="utf-8")


def test_the_examples_print_what_the_page_shows(tmp_path, monkeypatch, capsys):
    """A block of PDLL is saved under the name in its first line. One of text is the output."""
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
    variables = {}
    for (language, text), (following, shown) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if language == "pdll":
            Path(text.split()[1]).write_text(text)
        elif language == "python":
            exec(text, variables)
            assert capsys.readouterr().out.strip() == (shown.strip() if following == "text" else "")
    assert variables["pdlvm"] is pdlvm


def test_the_page_names_all_that_is_public():
    assert [name for name in pdlvm.__all__ if not re.search(rf"[`.]{name}\b", PAGE)] == []
