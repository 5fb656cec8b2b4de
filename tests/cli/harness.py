"""What tests of the program share. CTest names the program in $HOTPLATE."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = str(Path(os.environ["HOTPLATE"]).resolve())
BACKEND = os.environ.get("HOTPLATE_BACKEND", "cpu")
TESTS = Path(__file__).resolve().parents[1]
SKIPPED = 77
PATIENCE = 120  # seconds; only a hang should ever use them up


class ProgramTest(unittest.TestCase):
    """Each test runs the program in an empty folder of its own, self.folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="hotplate-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Puts text or bytes in a file, and gives its name back."""
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def draft_size(self):
        """How much of an output that is not yet in place has been written."""
        try:
            return sum(path.stat().st_size for path in self.folder.glob(".hotplate-*.part"))
        except FileNotFoundError:
            return 0

    def start(self, *arguments, env=None, **popen):
        """Starts the program. In env, which adds to ours, None removes a variable."""
        variables = {k: v for k, v in {**os.environ, **(env or {})}.items() if v is not None}
        popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env=variables,
            encoding="utf-8",
            errors="replace",
            **popen,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        """Waits for the program, and asserts its exit status."""
        stdout, stderr = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, f"{process.args}\n{stdout}\n{stderr}")
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def hotplate(self, *arguments, status=0, **popen):
        return self.finish(self.start(*arguments, **popen), status)

    def json(self, *arguments, status=0, **popen):
        return json.loads(self.hotplate(*arguments, "--json", status=status, **popen).stdout)

    def result(self, *arguments, **options):
        """The JSON of `hotplate run` on BACKEND."""
        return self.json("run", "--backend", BACKEND, *arguments, **options)

    def assert_refused(self, *arguments, saying, status=2, **popen):
        self.assertIn(saying, self.hotplate(*arguments, status=status, **popen).stderr)

    def wait_until(self, condition):
        """Gives the first true value of condition()."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            self.assertLess(time.monotonic(), deadline, "gave up waiting")
            time.sleep(0.002)
        return value


def full_disk(room):
    """For preexec_fn: the program's writes fail past `room` bytes of a file."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def skip_all(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def main():
    """Runs the calling file's tests. If BACKEND is missing or all are skipped, CTest shows so."""
    if BACKEND != "cpu":
        trial = [PROGRAM, "run", "plain", "--cells", "8", "--steps", "0", "--backend", BACKEND]
        done = subprocess.run(trial, capture_output=True, text=True, check=False)
        if done.returncode == 3:
            skip_all(done.stderr)
    result = unittest.main(exit=False, verbosity=2).result
    whole_tests = [test for test, _ in result.skipped if not hasattr(test, "test_case")]
    if result.wasSuccessful() and len(whole_tests) >= result.testsRun:
        skip_all("no test could run")
    sys.exit(not result.wasSuccessful())
