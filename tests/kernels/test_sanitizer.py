"""The sanitizer's checks, on kernels whose faults are marked in sanitized/."""

import json
import re
from pathlib import Path

from support import cases, write

FOLDER = Path(__file__).parent / "sanitized"
LAUNCH = "global = 128\nlocal = 64"
ARGUMENTS = """
n = 128
x = { fill = 1, size = 128 }
y = { size = 128, expect = 42 }
t = { size = 128, scratch = true }
tile = { size = 64 }"""
MARK = re.compile(
    r";? +// (?P<same>same-value )?(?P<kind>[a-z-]+)"
    r"(?:(?: with|, used on) (?P<other>\d+))?(?:, called from (?P<caller>\d+))?$"
)


def sanitized(name, launch=LAUNCH, arguments=ARGUMENTS, words="", **options):
    source = json.dumps(str(FOLDER / f"{name}.cl"))
    text = f'version = 1\nkernel = "k"\nsource = {source}\n{launch}\n[arguments]{arguments}'
    [case] = cases(write("k.toml", text), words, sanitize=True, **options).values()
    assert case["sanitized"], case
    return case


def require_marked(name, findings):
    """The findings are those that the source marks, and no others."""
    lines = (FOLDER / f"{name}.cl").read_text().splitlines()
    marks = {
        number: mark
        for number, line in enumerate(lines, 1)
        if not line.lstrip().startswith("//") and (mark := MARK.search(line))
    }
    found = sorted((each["line"], each["kind"]) for each in findings)
    assert found == [(number, mark["kind"]) for number, mark in marks.items()]
    for finding in findings:
        mark = marks[finding["line"]]
        is_note = mark["same"] or mark["kind"] == "signed-overflow"
        assert finding["severity"] == ("note" if is_note else "error"), finding
        if mark["other"]:
            assert finding["other_line"] == int(mark["other"]), finding
        if mark["caller"]:
            assert finding["stack"][1]["line"] == int(mark["caller"]), finding
