"""--kernel FILE.cu. Compiling needs NVRTC alone, so the examples are compiled with no GPU too."""

import json
import unittest
from xml.etree import ElementTree

from check.checking import NO_CUDA
from cli import harness
from lab.faulting import may_fault
from lab.kernels import (
    BLUNDERS,
    EDGE_TEST,
    EXAMPLES,
    FANCY,
    SLIPS,
    STARTER,
    line_of,
    starter_with,
)

PLATE = ["suite/mixed", "--precision", "f32"]


class StudentTest(harness.ProgramTest):
    def grade(self, source, *arguments, status, **popen):
        self.write("my.cu", source)
        process = self.start("check", "--kernel", "my.cu", "--json", *arguments, **popen)
        stdout, stderr = process.communicate(timeout=harness.PATIENCE)
        report = json.loads(stdout)
        if "comes with the CUDA toolkit" in report.get("error", ""):
            self.skipTest(report["error"])
        self.assertEqual(process.returncode, status, stdout + stderr)
        self.assertEqual(report["passed"], status == 0)
        return report


@unittest.skipIf(harness.BACKEND == "cuda", "these hide the GPU")
class Compiling(StudentTest):
    def assert_compiles(self, source):
        report = self.grade(source, status=3, env=NO_CUDA)
        self.assertIn("my.cu compiles, but cannot run", report["error"])
        self.assertEqual((report["trial"]["verdict"], report["trial"]["log"]), ("not-run", ""))

    def refusal(self, source, *arguments):
        report = self.grade(source, *arguments, status=2, env=NO_CUDA)
        self.assertEqual(report["trial"]["verdict"], "not-compiled")
        return report["error"] + report["trial"]["log"]

    def test_the_examples_compile_without_a_warning(self):
        examples = list(EXAMPLES.glob("*.cu"))
        self.assertGreaterEqual(len(examples), 2)
        for example in examples:
            self.assert_compiles(example.read_text())

    def test_kernels_of_every_sort_can_be_guarded(self):
        mistakes = [f"if (y == {n}) {{ {line} }}" for n, (line, _) in enumerate(SLIPS + BLUNDERS)]
        for source in (*FANCY.values(), starter_with("\n".join(mistakes))):
            self.assert_compiles(source)

    def test_what_cannot_be_guarded_is_refused(self):
        recursive = "__device__ int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
        for statement, before, saying in (
            ("kept(f(x));", recursive, "calls itself"),
            ("*(real **)to = (real *)malloc(x);", "", "allocates or frees"),
            ("int j; kept(from[j]);", "", "used before its value is set"),
            ("kept(f());", "__device__ int f() {}", "missing return"),
        ):
            self.assertIn(saying, self.refusal(starter_with(statement, before)))

    def test_the_guard_knows_the_lines_of_a_file_with_any_name(self):
        source = starter_with("free(to);")
        self.refusal(source)  # which skips this where there is no toolkit
        name = self.write("größe (1).cu", source)
        saying = f"at line {line_of('free(to)', source)},"
        self.assert_refused("check", "--kernel", name, saying=saying, env=NO_CUDA)

    def test_a_file_from_another_editor_with_includes_compiles(self):
        self.write("helper.cuh", "__device__ int twice(int n) { return 2 * n; }")
        includes = '#include <stdio.h>\n#include <cuda_runtime.h>\n#include "helper.cuh"\n'
        source = includes + starter_with('if (twice(x) < 0) printf("°C");') + "// no line break"
        self.assert_compiles("\ufeff" + source.replace("\n", "\r\n"))

    def test_an_error_has_its_line_and_reaches_every_report(self):
        source = starter_with("    oops = 1;")
        line = source.splitlines().index("    oops = 1;") + 1
        self.assertIn(f"my.cu:{line}: error", self.refusal(source, "--junit", "report.xml"))
        problem = ElementTree.parse(self.folder / "report.xml").find(".//error")
        self.assertIn("oops", problem.get("message"))
        for command in ("run", "bench", "view"):
            self.assert_refused(command, "--kernel", "my.cu", saying="oops = 1;", env=NO_CUDA)

    def test_the_wrong_form_does_not_compile(self):
        for source in ("", STARTER.replace("real *to", "int *to"), STARTER.replace("step", "go")):
            self.assertIn("__global__ void step(const real *from", self.refusal(source))
        self.assertIn("in f32", self.refusal(STARTER.replace("real", "double")))
        self.assertIn("1024", self.refusal(STARTER.replace("BLOCK_HEIGHT 8", "BLOCK_HEIGHT 33")))
        self.refusal(STARTER.replace("__global__", "__device__"))

    def test_what_cannot_be_a_kernel_is_refused(self):
        self.assert_refused("check", "--kernel", "absent.cu", saying="absent.cu")
        self.assert_refused("run", "--kernel", self.write("a.cu", b"\0\1"), saying="UTF-8")
        self.assert_refused("run", "--kernel", "a.cu", "--backend", "cpu", saying="CUDA kernel")


@unittest.skipIf(harness.BACKEND != "cuda", "needs a GPU")
class Running(StudentTest):
    def test_the_starter_is_right_in_every_command(self):
        report = self.grade(STARTER, "--frames", 3, status=0)
        self.assertEqual((report["trial"]["verdict"], report["present"]), ("right", "none"))
        self.assertEqual({case["kernel"] for case in report["cases"]}, {"my.cu"})
        run = ["heatsink", "--cells", 200, "--steps", 1500]
        self.assertEqual(self.result(*run, "--kernel", "my.cu")["hash"], self.result(*run)["hash"])
        (result,) = self.json("bench", "plain", "--cells", 256, "--kernel", "my.cu")["results"]
        self.assertEqual((result["kernel"], result["verified"]), ("my.cu", True))

    def test_the_exercise_is_wrong(self):
        report = self.grade((EXAMPLES / "exercise.cu").read_text(), *PLATE, status=1)
        self.assertEqual(report["trial"]["verdict"], "wrong")
        self.assertEqual(report["cases"][0]["stage"], "field")

    def test_a_file_chooses_its_launch_and_may_print(self):
        source = """
            #define BLOCK_WIDTH 7
            #define BLOCK_HEIGHT 3
            #define ROWS_PER_THREAD 2
            __global__ void step(const real *from, real *to, Plate plate) {
                const int x = blockIdx.x * 7 + threadIdx.x;
                const int top = (blockIdx.y * 3 + threadIdx.y) * 2;
                if (x + top == 0) printf("hello\\n");
                for (int y = top; y < top + 2 && plate.holds(x, y); y++) {
                    const real *c = from + plate.index(x, y);
                    to[c - from] =
                        plate.next(x, y, *c, c[1], c[-1], c[-plate.pitch], c[plate.pitch]);
                }
            }"""
        self.grade(source, *PLATE, status=0)

    def assert_stopped(self, statement, saying):
        source = starter_with(statement)
        report = self.grade(source, status=1)
        self.assertIn(f"line {line_of(statement, source)} {saying}", report["error"])
        self.assertIn("stopped here:\n" + statement, report["trial"]["log"])
        return report["trial"]["verdict"]

    def test_the_guard_names_the_line_of_a_slip(self):
        for statement, saying in SLIPS:
            with self.subTest(statement):
                self.assertEqual(self.assert_stopped(statement, saying), "crashed")

    def test_the_guard_stops_a_kernel_before_it_faults(self):
        self.assert_stopped(*SLIPS[0])  # or it would not be safe to go on
        verdicts = [self.assert_stopped(*blunder) for blunder in BLUNDERS]
        self.assertEqual(verdicts, ["crashed"] * (len(BLUNDERS) - 1) + ["timed-out"])
        report = self.grade(STARTER.replace(EDGE_TEST, "if (false)"), status=1)
        self.assertEqual(report["trial"]["verdict"], "crashed")
        self.assert_refused("run", "--kernel", "my.cu", saying="my.cu was stopped", status=4)

    def test_the_guard_lets_sound_kernels_through(self):
        for name, source in FANCY.items():
            with self.subTest(name):
                self.grade(source, *PLATE, status=0)

    def test_a_slip_in_an_included_file_is_not_given_a_line_of_this_one(self):
        far = "from[(plate.height + 9) * plate.pitch]"
        helper = f"real far(const real *from, const Plate &plate) {{ return {far}; }}"
        source = starter_with("kept(far(from, plate));", '#include "helper.cuh"')
        for form, place in ("", f"line {line_of('kept(far', source)}"), ("__noinline__", "file"):
            self.write("helper.cuh", f"__global__ void other() {{}}\n{form} {helper}")
            self.assertIn(f"{place} reads outside", self.grade(source, status=1)["error"])

    def test_the_guard_tries_each_new_plate(self):
        source = starter_with("if (plate.width == 77) " + SLIPS[0][0])
        report = self.grade(source, "plain", "--cells", 77, status=1)
        self.assertEqual(report["trial"]["verdict"], "right")
        self.assertRegex(report["error"], "my.cu was stopped: .* plate of 77 x 77")

    @may_fault
    def test_a_crash_that_gets_past_the_guard_is_a_wrong_answer(self):
        late = "static __device__ int steps; if (i == 0 && ++steps == {}) __trap();"
        for step, verdict in (2, "crashed"), (20, "right"):
            report = self.grade(starter_with(late.format(step)), status=1)
            self.assertEqual(report["trial"]["verdict"], verdict)
            self.assertIn("my.cu crashed", report["error"])


if __name__ == "__main__":
    harness.main()
