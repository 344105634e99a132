#!/usr/bin/env python3
"""Installed as `clproof`. It starts the bundled command without importing the package or NumPy."""

import importlib.util
import os
import signal
import sys

package = importlib.util.find_spec("clproof")
if package is None or package.origin is None:
    sys.exit("clproof: its package is missing from this Python; install it again")
# Python ignores it, and the command would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "clproof"), ["clproof", *sys.argv[1:]])
