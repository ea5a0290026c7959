"""Draws the throughput of each engine as an SVG bar chart."""

from collections.abc import Callable, Iterator
from html import escape

from engines import Figures, million_ops_a_second
from report import number

# Mid-tones on no background, so that the chart reads on light and dark pages alike.
INK = "#777f89"
COLOURS = {"pdlvm": "#2f81f7", "MLIR 22": "#d9822b"}
PANELS: dict[str, Callable[[Figures], float]] = {
    "Matching": million_ops_a_second,
    "Rewriting": lambda figures: figures["ops"] / figures["rewrite_ms"] / 1e3,
    "Whole command": lambda figures: figures["ops"] / figures["whole_ms"] / 1e3,
}
LABEL_WIDTH, PANEL_WIDTH, LONGEST_BAR = 180, 220, 165
TOP, ROW_HEIGHT, BAR_HEIGHT = 62, 42, 15

Workloads = dict[str, dict[str, Figures]]


def text(x: float, y: float, words: str, bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:.0f}" y="{y:.0f}"{weight}>{escape(words)}</text>'


def bar(x: float, y: float, length: float, engine: str, label: str) -> str:
    return (f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.1f}" height="{BAR_HEIGHT - 2}" '
            f'fill="{COLOURS[engine]}"/>{text(x + length + 5, y + 11, label)}')


def shapes(workloads: Workloads) -> Iterator[str]:
    yield text(0, 17, "Million ops a second, on one thread. Each panel has its own scale.")
    for place, engine in enumerate(COLOURS):
        yield bar(LABEL_WIDTH + 2 * PANEL_WIDTH + 80 * place, 6, BAR_HEIGHT - 2, engine, engine)
    for row, name in enumerate(workloads):
        for line, words in enumerate(name.rsplit(", ", 1)):
            yield text(0, TOP + row * ROW_HEIGHT + line * BAR_HEIGHT + 11, words)
    for column, (title, speed) in enumerate(PANELS.items()):
        x = LABEL_WIDTH + column * PANEL_WIDTH
        yield text(x, TOP - 12, title, bold=True)
        fastest = max(speed(figures) for seen in workloads.values() for figures in seen.values())
        for row, seen in enumerate(workloads.values()):
            for line, (engine, figures) in enumerate(seen.items()):
                yield bar(x, TOP + row * ROW_HEIGHT + line * BAR_HEIGHT,
                          LONGEST_BAR * speed(figures) / fastest, engine, number(speed(figures)))


def draw(workloads: Workloads) -> str:
    width, height = LABEL_WIDTH + len(PANELS) * PANEL_WIDTH, TOP + len(workloads) * ROW_HEIGHT
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="{INK}">',
        *shapes(workloads), "</svg>\n"])
