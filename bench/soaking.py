"""The soak's rates beside the ceilings, the memory that it covers, and the host's memory."""

import json
from pathlib import Path
from statistics import median

from harness import MIB, cost, default_device, report, show

CEILINGS = {"fp32": "arithmetic/fp32", "fp64": "arithmetic/fp64", "memory": "memory/read"}


def measure(rounds: int) -> None:
    gpu = default_device()["type"] == "gpu"
    shares: dict[str, list[float]] = {load: [] for load in CEILINGS}
    for _ in range(rounds):
        benchmarks = report("clproof bench " + " ".join(CEILINGS.values()))["benchmarks"]
        ceilings = {each["name"]: each["per_second"] for each in benchmarks}
        brief = cost("clproof soak --duration 10 --quiet --json", output="brief.json")
        found = json.loads(Path("brief.json").read_text())
        for load in found["soaks"][0]["loads"]:
            if load["name"] in CEILINGS:
                shares[load["name"]].append(load["per_second"] / ceilings[CEILINGS[load["name"]]])
    for name, ceiling in CEILINGS.items():
        show(f"{name}, over {ceiling}", median(shares[name]), least=0.85 if gpu else None)
    covered = found["soaks"][0]["memory_bytes"] / found["devices"][0]["global_memory_bytes"]
    show("share of memory covered in 10 s", covered, least=0.9 if gpu else None)
    show("the 10-second level, from start to exit", brief.seconds, "s")
    show("its largest process", brief.peak_bytes / MIB, "MiB")

    seconds = 60 if gpu else 600
    long = cost(f"clproof soak --duration {seconds} --quiet --json", output="long.json")
    soaks = json.loads(Path("long.json").read_text())["soaks"]
    show(f"its largest process in {seconds} s", long.peak_bytes / MIB, "MiB")
    show("passes in that time", sum(load["passes"] for each in soaks for load in each["loads"]))
    show("alarms", sum(len(each["failures"] + each["warnings"]) for each in soaks), most=0)
