"""Prints docs/reference/python-api.md from the package's docstrings.

It reads the source and imports nothing, so it needs neither the extension nor GT4Py.
"""

import ast
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "pdlvm"
OPENING = """\
# Python API

<!-- Made from bindings/python/pdlvm/ by `./dev api-pages`. Change the docstrings instead. -->

This page lists the public classes and functions of the Python package. The guides to
[Python](../guides/python.md) and [GT4Py](../guides/gt4py.md) introduce them with examples, and
describe the options of `Rules` and the ready-made backends."""
WIDTH = 100


class Definitions:
    """The top-level definitions of a package's files, by name."""

    def __init__(self, folder):
        self.nodes, self.lines = {}, {}
        for file in sorted(folder.glob("*.py")):
            text = file.read_text(encoding="utf-8")
            for node in ast.parse(text).body:
                if name := name_of(node):
                    self.nodes[name], self.lines[name] = node, text.splitlines()

    def public_names(self):
        return [name for name in ast.literal_eval(self.nodes["__all__"].value) if name[0] != "_"]

    def source(self, name, node=None):
        node = node or self.nodes[name]
        return "\n".join(self.lines[name][node.lineno - 1 : node.end_lineno])

    def members(self, name):
        """Gives each member with its class. Those of a private base count as the class's own."""
        for base in map(ast.unparse, self.nodes[name].bases):
            if base.startswith("_"):
                yield from self.members(base)
        yield from ((name, node) for node in self.nodes[name].body)


def name_of(node):
    if isinstance(node, ast.AnnAssign):
        return ast.unparse(node.target)
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0])
    return getattr(node, "name", None)


def decorators(node):
    return [ast.unparse(each) for each in node.decorator_list]


def signature(name, node):
    if "property" in decorators(node):
        return f"{name}: {ast.unparse(node.returns)}"
    # A comma within brackets does not end a parameter.
    parameters = re.split(r", (?![^\[]*\])", ast.unparse(node.args))
    parameters = [each.replace("=", " = ", 1) for each in parameters if each != "self"]
    result = "" if node.name == "__init__" else f" -> {ast.unparse(node.returns)}"
    line = f"{name}({', '.join(parameters)}){result}"
    if len(line) <= WIDTH:
        return line
    return f"{name}(\n" + "".join(f"    {each},\n" for each in parameters) + f"){result}"


def entry(level, name, code, node):
    if not (text := ast.get_docstring(node)):
        raise ValueError(f"{name} needs a docstring")
    block = ["```python\n" + "\n".join(code) + "\n```"] if code else []
    return [f"{'#' * level} `{name}`", *block, text]


def describe_class(definitions, name):
    members = list(definitions.members(name))
    fields = [
        definitions.source(owner, node)
        for owner, node in members
        if isinstance(node, ast.AnnAssign) and not name_of(node).startswith("_")
    ]
    methods = {}
    for owner, node in members:
        if isinstance(node, ast.FunctionDef) and "setter" not in "".join(decorators(node)):
            methods.setdefault(node.name, {}).setdefault(owner, []).append(node)
    code = [f"class {name}:", *fields] if fields else []
    bases = {*map(ast.unparse, definitions.nodes[name].bases)} & {*definitions.public_names()}
    if name in methods.get("__init__", ()) and not bases:
        code = [signature(name, methods["__init__"][name][0])]
    yield from entry(3, name, code, definitions.nodes[name])
    for base in sorted(bases):
        yield f"It also has the members of [`{base}`](#{base.lower()})."
    for method, by_owner in methods.items():
        if not method.startswith("_"):
            *overloads, node = list(by_owner.values())[-1]
            code = [signature(method, each) for each in overloads or [node]]
            yield from entry(4, f"{name}.{method}", code, node)


def describe_package(title, definitions):
    names = definitions.public_names()
    yield f"## `{title}`"
    yield " ·\n".join(f"[`{name}`](#{name.lower()})" for name in names)
    for name in names:
        node = definitions.nodes[name]
        if isinstance(node, ast.ClassDef):
            yield from describe_class(definitions, name)
        else:
            yield from entry(3, name, [signature(name, node)], node)


def describe_aliases(definitions, page):
    """Shows the private names that the signatures use, and those that these use in turn."""
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    sources, known = {}, {*definitions.public_names()}
    while names := {*re.findall(r"\b_?[A-Z]\w*", code)} & definitions.nodes.keys() - known:
        known |= names
        sources |= {name: definitions.source(name) for name in names}
        code = "\n".join(sources.values())
    yield "## Names in the signatures"
    yield "These serve only as annotations, and cannot be imported from `pdlvm`."
    yield "```python\n" + "\n\n".join(sources[name] for name in sorted(sources)) + "\n```"


def page():
    core = Definitions(PACKAGE)
    parts = [OPENING, *describe_package("pdlvm", core)]
    parts += describe_package("pdlvm.gt4py", Definitions(PACKAGE / "gt4py"))
    parts += describe_aliases(core, "\n".join(parts))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(page(), end="")
