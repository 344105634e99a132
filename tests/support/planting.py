"""What the tests that plant faults in a driver share.

Most of their time goes to compiling. So they reuse programs where they can, and leave further
examples of what they already test to scripts/test-rows, which sets CLPROOF_SLOW.
"""

import os

from support import cases, write

SLOW = bool(os.environ.get("CLPROOF_SLOW"))
# Each further worker would load the compiler again, which for a few programs is most of the work.
JOBS = "" if SLOW else "-j 1"


def if_slow(*items):
    return list(items) if SLOW else []


def swap(find, replace):
    return {"find": find, "replace": replace}


def source(pattern, replace):
    return {"regex": "yes", "find": pattern, "replace": replace}


def together(*sources):
    """Several of those at once, because a process's first build takes three times as long."""
    return {"edits": "".join(f"{each['find']}\n{each['replace']}\n" for each in sources)}


def first_tries(*words, **options):
    """The cases of a run that expects every failure, which spares the retries and the diagnosis."""
    return cases(*words, "--expect", write("everything.txt", "*"), **options)
