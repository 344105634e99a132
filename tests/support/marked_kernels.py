"""The kernels of tests/kernels/sanitized, whose faults are marked in their comments."""

import json
import re

from support import ROOT, cases, write

FOLDER = ROOT / "tests/kernels/sanitized"
FAULTY = ["bounds", "races", "barriers", "uninitialized", "handover"]
LAUNCH = "global = 128\nlocal = 64"
ARGUMENTS = """
n = 128
x = { fill = 1, size = 128 }
y = { size = 128, expect = 42 }
t = { size = 128, scratch = true }
tile = { size = 64 }"""
MARK = re.compile(
    r"\S +// (?P<same>same-value )?(?P<kind>[a-z-]+)"
    r"(?:(?: with|, used on) (?P<other>\d+))?(?:, called from (?P<caller>\d+))?$"
)


def sanitized(name, launch=LAUNCH, arguments=ARGUMENTS, code=1, **options):
    source = json.dumps(str(FOLDER / f"{name}.cl"))
    text = f'version = 1\nkernel = "k"\nsource = {source}\n{launch}\n[arguments]{arguments}'
    [case] = cases(write("k.toml", text), sanitize=True, code=code, **options).values()
    assert case["sanitized"], case
    return case


def marked_findings(name, **options):
    """Its findings by line. They must be those that the source marks, and no others."""
    findings = sanitized(name, **options)["findings"]
    lines = (FOLDER / f"{name}.cl").read_text().splitlines()
    marks = {number: mark for number, line in enumerate(lines, 1) if (mark := MARK.search(line))}
    found = sorted((each["line"], each["kind"]) for each in findings)
    assert found == [(number, mark["kind"]) for number, mark in marks.items()]
    for finding in findings:
        mark = marks[finding["line"]]
        is_note = mark["same"] or mark["kind"] == "signed-overflow"
        assert finding["severity"] == ("note" if is_note else "error"), finding
        if mark["other"]:
            assert finding["other_line"] == int(mark["other"]), finding
        if mark["caller"]:
            assert finding["steps"][0]["stack"][1]["line"] == int(mark["caller"]), finding
    return {finding["line"]: finding for finding in findings}
