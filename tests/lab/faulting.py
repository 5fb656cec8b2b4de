"""A test that gets a crash past the guard can break OpenGL: see docs/lab.md."""

import os
import unittest

may_fault = unittest.skipUnless(
    os.environ.get("HOTPLATE_MAY_FAULT_GPU") == "1",
    "set HOTPLATE_MAY_FAULT_GPU=1, on a GPU that nobody shares and that you can reset",
)
