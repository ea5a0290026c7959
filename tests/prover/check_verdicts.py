"""Check the verdict on each rule of verdicts.pdll against the comment above that rule."""

import re
from pathlib import Path

from harness import finish, prove

HERE = Path(__file__).resolve().parent


def main():
    lines = (HERE / "verdicts.pdll").read_text().split("\n")
    verdicts = prove(HERE / "verdicts.pdll", "--dialect", str(HERE / "verdicts.dialect"),
                     "--timeout", "60")
    faults = []
    for told in verdicts:
        wanted = lines[told["line"] - 2].strip().removeprefix("// ")
        found = f"{told['verdict']}: {told['reason'] or ' '.join(told['types'])}"
        if not re.fullmatch(".*".join(map(re.escape, wanted.split("..."))), found):
            faults.append(f"line {told['line']}: wanted '{wanted}', but found '{found}'")
    finish(faults, f"{len(verdicts)} verdicts")


if __name__ == "__main__":
    main()
