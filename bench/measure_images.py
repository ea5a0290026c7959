"""Loading a saved image against compiling its rules, and the size of both."""

import subprocess

from engines import PDLVM, best_figures, pdlvm_trial, verify_same_counts
from inputs import Settings, generate, scratch
from report import Report, number, times

RULE_SETS = {"peephole": 1000, "native": 1000, "wide": 10_000, "foreach": 100,
             "arith": 0, "tuples": 0}  # the rules of the last two are not generated
OPS = 1000  # only to see that an image does the same work
RUN_FACTOR = 3  # a load is short, so one interruption spoils it
LEAST_RATIO = 5


def measure(settings: Settings, report: Report) -> None:
    table = report.table("images", ["Rules"], [
        "Compile, ms", "Load the image, ms", "Ratio", "Bytecode, bytes a rule",
        "Image, bytes a rule"])
    for kind, rule_count in RULE_SETS.items():
        with scratch() as folder:
            files = generate(kind, settings.rules or rule_count, OPS, settings.seed, folder)
            image = folder / "rules.pdlbc"
            subprocess.run([PDLVM, "compile", files.rules, "-o", image], check=True)
            image_bytes = image.stat().st_size
            seen = best_figures({"text": pdlvm_trial(files.rules, files.ir),
                                 "image": pdlvm_trial(image, files.ir)}, RUN_FACTOR * settings.runs)
        verify_same_counts(kind, seen, ("rules", "code_bytes", "matches", "rewrites"))
        compile_ms, load_ms = (figures["load_rules_ms"] for figures in seen.values())
        rules = seen["image"]["rules"]
        table.add(f"{kind}, {rules:,} rules", number(compile_ms), number(load_ms),
                  times(compile_ms / load_ms), f"{seen['image']['code_bytes'] / rules:,.0f}",
                  f"{image_bytes / rules:,.0f}")
        report.want_at_least(f"{kind}: compiling over loading the image", compile_ms / load_ms,
                             LEAST_RATIO)
