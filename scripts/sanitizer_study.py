"""Two steps of scripts/test-sanitizer: asking Oclgrind, and comparing the verdicts."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Version 21.10 misreads some of what its own optimiser makes, which also removes faults.
OCLGRIND = (
    "oclgrind-kernel --data-races --uniform-writes --num-threads 1 "
    "--max-errors 1000000 --build-options -cl-opt-disable"
)
# The start of each of Oclgrind's messages, by the sanitizer's name for its kind.
MESSAGES = {
    "out-of-bounds": r"Invalid (read|write)|Index \(\d+\) exceeds",
    "misaligned": r"Invalid memory (load|store) - .* not aligned|Unaligned",
    "race": r"(Read|Write)-write data race",
    "divergent-barrier": r"Work-group divergence",
    "uninitialized": r"Uninitialized|(Controlflow|Instruction) depends on",
}
AGREEMENT = 0.98

# The kinds of fault that a tool found, or None if it could not check the kernel.
Verdict = list[str] | None


def simulation(path: Path) -> str:
    """A kernel file in oclgrind-kernel's format. Its buffers are exact, with no guard cells."""
    file = tomllib.loads(path.read_text())
    lines = [str(path.resolve().with_name(file["source"])), file["kernel"]]
    lines += [" ".join(map(str, [*file[size], 1, 1][:3])) for size in ("global", "local")]
    for argument in file["arguments"].values():
        values = argument["values"]
        lines += [f"<size={4 * len(values)} uint>", " ".join(map(str, values))]
    return "\n".join(lines) + "\n"


def run_oclgrind(kernel: Path, *flags: str) -> Verdict:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(simulation(kernel / "kernel.toml"))
        file.flush()
        words = [*OCLGRIND.split(), *flags, file.name]
        run = subprocess.run(words, capture_output=True, text=True, errors="replace")
    kinds = [kind for kind, start in MESSAGES.items() if re.search(f"^({start})", run.stderr, re.M)]
    return kinds or (None if run.returncode != 0 or "FATAL ERROR" in run.stderr else [])


def oclgrind_verdict(mutant: Path) -> Verdict:
    """On many kernels with vectors, --uninitialized crashes or gives false alarms.

    So it counts only if it passes the original. The other checks can judge a barrier or a bound.
    """
    verdict = None
    if run_oclgrind(mutant.parents[2] / "clean" / mutant.name, "--uninitialized") == []:
        verdict = run_oclgrind(mutant, "--uninitialized")
    if verdict is None and mutant.parent.name != "initialisation":
        return run_oclgrind(mutant)
    return verdict


def ask_oclgrind(folder: Path, jobs: int) -> None:
    mutants = sorted(folder.glob("mutants/*/*"))
    names = [f"{path.parent.name}/{path.name}" for path in mutants]
    with ThreadPoolExecutor(jobs) as pool:
        verdicts = dict(zip(names, pool.map(oclgrind_verdict, mutants), strict=True))
    (folder / "oclgrind.json").write_text(json.dumps(verdicts))


def sanitizer_verdicts(report: Path) -> dict[str, Verdict]:
    """Notes count as findings, because Oclgrind is asked to report uniform writes too."""
    verdicts = {}
    for case in json.loads(report.read_text())["cases"]:
        kinds = sorted({finding["kind"] for finding in case.get("findings", [])})
        name = case["name"].removeprefix("kernel/").removesuffix("/kernel")
        verdicts[name] = kinds or ([] if case.get("sanitized") else None)
    return verdicts


def outcome_of(ours: Verdict, theirs: Verdict) -> str:
    """One shared kind is enough, because what follows a fault depends on the tool."""
    if theirs is None:
        return "unjudged"
    if ours == theirs == []:
        return "harmless"
    return "faulty" if set(ours or []) & set(theirs) else "differ"


def compare(folder: Path) -> bool:
    clean = sanitizer_verdicts(folder / "clean.json")
    names = sorted(path.name for path in folder.glob("clean/*"))
    alarms = [name for name in names if clean.get(name) != []]
    for name in alarms:
        print(f"clean/{name}: {clean.get(name) or 'not sanitized'}")
    print(f"{len(names) - len(alarms)} of {len(names)} clean kernels are sanitized with no finding")

    ours = sanitizer_verdicts(folder / "mutants.json")
    theirs: dict[str, Verdict] = json.loads((folder / "oclgrind.json").read_text())
    outcomes = {name: outcome_of(ours.get(name), theirs[name]) for name in theirs}
    for name in (name for name, outcome in outcomes.items() if outcome == "differ"):
        print(f"mutants/{name}: the sanitizer says {ours.get(name)}, and Oclgrind {theirs[name]}")
    counts = Counter((name.split("/")[0], outcome) for name, outcome in outcomes.items())
    for (removed, outcome), count in sorted(counts.items()):
        print(f"{removed:15}{outcome:9}{count:4}")
    totals = Counter(outcomes.values())
    agreed = totals["faulty"] + totals["harmless"]
    judged = agreed + totals["differ"]
    print(f"{agreed} of the {judged} mutants that Oclgrind can judge get its verdict")
    return not alarms and agreed >= AGREEMENT * judged > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["oclgrind", "compare"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if arguments.step == "compare":
        sys.exit(not compare(arguments.folder))
    ask_oclgrind(arguments.folder, arguments.jobs)


if __name__ == "__main__":
    main()
