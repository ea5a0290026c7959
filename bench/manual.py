"""Writes a report into docs/reference/performance.md, between the page's marks."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import chart
from engines import LLVM, MLIR_PDLL, ROOT
from report import Report

PAGE = ROOT / "docs/reference/performance.md"
CHART = ROOT / "docs/reference/performance.svg"


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    compiler = subprocess.check_output([os.environ.get("CC", "cc"), "--version"], text=True)
    banner = subprocess.check_output([MLIR_PDLL, "--version"], text=True)
    version = re.search(r"\d+\.\d+\.\d+", banner)
    return (f"- Processor: {model[1] if model else platform.machine()}, {os.cpu_count()} cores\n"
            f"- System: {platform.freedesktop_os_release()['PRETTY_NAME']}\n"
            f"- Compiler: {compiler.splitlines()[0]}\n"
            f"- MLIR: {version[0] if version else LLVM.name}\n")


def write(report: Report) -> None:
    page = PAGE.read_text()
    parts = {name: table.text for name, table in report.tables.items()}
    for name, text in (parts | {"machine": describe_machine()}).items():
        before, start, rest = page.partition(f"<!-- measured: {name} -->\n")
        _, end, after = rest.partition("<!-- end -->\n")
        if not end:
            sys.exit(f"{PAGE} has no place marked for '{name}'")
        page = f"{before}{start}\n{text}\n{end}{after}"
    PAGE.write_text(page)
    if report.charted:
        CHART.write_text(chart.draw(report.charted))
