"""Faults of a card, and what `soak` must say of each, alone or in a fleet."""

from support import FAULT_LAYER, MAX_BUFFER, faults

MIB = 2**20
BRIEF = "--duration 0.1 --memory 3M --seed 1"
# So that the memory load has three buffers.
SMALL_BUFFERS = {MAX_BUFFER: MIB}

ONCE = {"repeats": 0, "repeats_elsewhere": 0, "wrong_passes": 1}
BAD_CARDS = {
    "flipped bit": (
        {"kernel": "soak_fp64", "when": "3", "effect": f"flip 0 4000 {1 << 19}"},
        {"load": "fp64", "kind": "wrong_bits", "pass": 3, "bits": "0x00080000", "wrong_words": 1}
        | ONCE,
    ),
    "lost launch": (
        {"kernel": "soak_integer", "when": "2", "effect": "drop"},
        {"load": "integer", "kind": "lost_work", "pass": 2, "work_item": 0} | ONCE,
    ),
    "stuck bit": (
        {"kernel": "soak_write", "effect": f"set 2 4096 {1 << 45}"},
        {
            "load": "memory",
            "kind": "stuck_bits",
            "address": 2 * MIB + 4096,
            "bits": "0x0000200000000000",
            "wrong_words": 1,
            "repeats": 3,
        },
    ),
    "alias": (
        {"kernel": "soak_write", "effect": "copy 2 64 0 128"},
        {
            "load": "memory",
            "kind": "aliased_addresses",
            "address": 128,
            "other_address": 2 * MIB + 64,
            "repeats": 3,
        },
    ),
}


def paced(before, after, count=0, **orders):
    """A card whose fp32 passes take so many seconds, up to a count of them and after it."""
    env = faults(kernel="soak_fp32", pace=f"{before} {after} {count}", **orders)
    return env | {"LD_PRELOAD": FAULT_LAYER}


def bad_card(name):
    return faults(SMALL_BUFFERS, **BAD_CARDS[name][0])


def assert_blamed(soak, expected):
    """It has just that error, and its other loads passed."""
    (error,) = soak["errors"]
    assert {key: error.get(key) for key in expected} == expected
    assert 0 < error["seconds"] <= soak["seconds"]
    assert [load["name"] for load in soak["loads"] if load["status"] != "pass"] == [error["load"]]
    assert not soak["passed"]


def assert_slowed_by_a_fifth(soak, count):
    (load,) = soak["loads"]
    assert 0.78 < load["slowdown"]["ratio"] < 0.82
    assert "to_seconds" not in load["slowdown"]
    early = [each for each in load["samples"] if each["seconds"] < load["slowdown"]["from_seconds"]]
    assert 0 < len(early) <= count
    assert all(sample["per_second"] > 1.1 * load["per_second"] for sample in early)
    assert any(warning.startswith("fp32: slowed by") for warning in soak["warnings"])
