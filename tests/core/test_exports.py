"""The shared library exports the public headers' names, and no others."""

import re
import subprocess

from support import PROGRAM, ROOT


def test_only_public_names_are_exported():
    library = PROGRAM.parents[1] / "libclproof.so"
    listing = subprocess.check_output(["nm", "-DC", "--defined-only", library], text=True)
    headers = "".join(
        path.read_text() for path in (ROOT / "include/clproof").iterdir() if path.stem != "api"
    )
    public = set(re.findall(r"CLPROOF_API (\w+)(?: \{| :)|CLPROOF_API [^(;{]*?(\w+)\(", headers))
    exported = {
        re.match(r"\w+ \w (?:.* for )?(?:clproof::(\w+))?", line)[1]
        for line in listing.splitlines()
    }
    assert exported == {type_name or function for type_name, function in public}
    assert "::State::" not in listing
