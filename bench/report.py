"""Markdown tables, printed as they are filled, and the targets that were missed."""

from dataclasses import dataclass, field

from engines import Figures


class Table:
    def __init__(self, labels: list[str], figures: list[str]) -> None:
        self.width = len(labels) + len(figures)
        self.text = ""
        self.add(*labels, *figures)
        self.add(*["---"] * len(labels), *["---:"] * len(figures))

    def add(self, *cells: str) -> None:
        line = f"| {' | '.join([*cells, *[''] * (self.width - len(cells))])} |"
        self.text += line + "\n"
        print(line, flush=True)


@dataclass
class Report:
    tables: dict[str, Table] = field(default_factory=dict)
    charted: dict[str, dict[str, Figures]] = field(default_factory=dict)  # by workload and engine
    missed: list[str] = field(default_factory=list)

    def table(self, name: str, labels: list[str], figures: list[str]) -> Table:
        print(f"\n## {name}\n")
        self.tables[name] = Table(labels, figures)
        return self.tables[name]

    def want_at_least(self, what: str, ratio: float, least: float) -> None:
        if ratio < least:
            self.missed.append(f"{what} is {ratio:.2f}, wanted at least {least:g}")

    def want_at_most(self, what: str, ratio: float, most: float) -> None:
        if ratio > most:
            self.missed.append(f"{what} is {ratio:.2f}, wanted at most {most:g}")


def number(value: float) -> str:
    return f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f}"


def times(ratio: float) -> str:
    return f"**{number(ratio)}x**"
