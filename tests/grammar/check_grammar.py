"""Holds docs/reference/grammar.md to pdlvm's parser, and its unmarked lines to mlir-pdll."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from ebnf import Grammar

HERE = Path(__file__).parent
SOURCE = HERE.parents[1]
TOKEN = re.compile(r'"(?:\\.|[^"])*"|\[\{.*?\}\]|\w+|=>|->|[=!<>]=|\.+|\S')
SYNTAX_ERROR = re.compile(r"error: expected .*, found (?!a block)")


def first_error(command, text):
    """Gives the command's first line of complaint about the PDLL text, or None if it loads."""
    with tempfile.NamedTemporaryFile("w", suffix=".pdll") as file:
        file.write(text)
        file.flush()
        run = subprocess.run([*command, file.name], capture_output=True, text=True, check=False)
    return run.stderr.partition("\n")[0] if run.returncode else None


def valid_files():
    """The shipped rules, and the manual's examples."""
    for folder in "patterns", "bench", "docs":
        for path in (SOURCE / folder).rglob("*.pdll"):
            yield path, path.read_text()
    for path in (SOURCE / "docs/reference").glob("*.md"):
        for block in re.findall(r"```pdll\n(.*?)```", path.read_text(), re.DOTALL):
            yield path, block


def mutants(sample):
    """The sample with one token left out, or written twice."""
    for found in TOKEN.finditer(sample):
        yield f"{sample[:found.start()]} {sample[found.end():]}"
        yield f"{sample[:found.end()]} {sample[found.start():]}"


def reserving_all_keywords(page):
    """No sample declares a name such as `foreach`, so there such a word can only be a keyword."""
    keywords = " | ".join(sorted(set(re.findall(r'"\w+"', page))))
    return re.sub(r"^(  reserved +=)", rf"\1 {keywords} |", page, flags=re.MULTILINE)


def faults(page, options):
    grammar, strict = Grammar(page), Grammar(reserving_all_keywords(page))
    standard = Grammar(reserving_all_keywords(page), with_extensions=False)
    for path, text in valid_files():
        if not grammar.recognises(text):
            yield f"{path}: the grammar rejects this"
    for sample in (HERE / "samples.txt").read_text().splitlines()[1:]:
        for text in sample, *mutants(sample):
            error = first_error([options.pdlvm, "check"], text)
            if not error and not grammar.recognises(text):
                yield f"{text}\n  pdlvm loads this, but the grammar rejects it"
            # A mutant that fits the grammar may still be refused for its names or kinds.
            if error and (text == sample or SYNTAX_ERROR.search(error) and strict.recognises(text)):
                yield f"{text}\n  {error}"
        error = first_error([options.mlir_pdll], sample)
        if standard.recognises(sample) == bool(error):
            yield f"{sample}\n  the marks of extensions disagree with mlir-pdll: {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdlvm", default=str(SOURCE / "build/pdlvm"))
    parser.add_argument("--mlir-pdll", default="mlir-pdll-22")
    found = list(faults((SOURCE / "docs/reference/grammar.md").read_text(), parser.parse_args()))
    if found:
        sys.exit("\n".join(found))
    print("The grammar agrees with pdlvm's parser and with mlir-pdll.")


if __name__ == "__main__":
    main()
