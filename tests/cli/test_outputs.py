"""--out and --probes, opened with the tools that users will open them with."""

import csv
import os
import stat

import numpy as np
from cli import harness
from cli.scenes import FOREVER, MIXED, ROD
from PIL import Image


class Outputs(harness.ProgramTest):
    def setUp(self):
        super().setUp()
        self.scene = self.write("mixed.yaml", MIXED)

    def series(self):
        with open(self.folder / "p.csv", newline="", encoding="utf-8") as file:
            return list(csv.reader(file))

    def test_npy_has_the_top_row_first(self):
        self.result(self.scene, "--steps", 0, "--out", "a.npy")
        y, x = (np.mgrid[19:-1:-1, 0:30] + 0.5) * 0.002
        expected = 20 + 500 * x + 1000 * y
        expected[5:10, 20:25] = 15
        expected[0:5, 5:10] = 20
        np.testing.assert_allclose(np.load(self.folder / "a.npy"), expected, rtol=1e-14)

    def test_csv_is_exact(self):
        for precision, dtype in [("f32", np.float32), ("f64", np.float64)]:
            self.result(self.scene, "--precision", precision, "--out", "a.npy", "--out", "A.CSV")
            field = np.load(self.folder / "a.npy")
            self.assertEqual(field.dtype, dtype)
            np.testing.assert_array_equal(np.loadtxt(self.folder / "A.CSV", delimiter=","), field)

    def test_a_field_of_several_bands(self):
        self.write("tall.yaml", "size: [1, 1100]\ncells: [1, 1100]\ninitial: y")
        self.result("tall.yaml", "--cells", "1000x1100", "--steps", 0, "--out", "a.npy")
        heights = (np.arange(1099, -1, -1) + 0.5) / 1000
        np.testing.assert_allclose(np.load(self.folder / "a.npy")[:, -1], heights)

    def test_png_follows_the_scenes_view(self):
        grey = ("--set", "view.colormap=grey", "--steps", 0)
        self.result(self.scene, *grey, "--out", "a.png", "--out", "a.npy")
        pixels = np.asarray(Image.open(self.folder / "a.png").convert("L"))
        expected = (np.load(self.folder / "a.npy") - 10) / 80 * 255
        np.testing.assert_allclose(pixels, expected, atol=1.5)

        self.result(self.scene, *grey, "--out", "b.png", "--picture", "60x60")
        larger = np.asarray(Image.open(self.folder / "b.png").convert("L"))
        np.testing.assert_array_equal(larger, pixels.repeat(3, axis=0).repeat(2, axis=1))

    def test_a_wide_plate_is_reduced(self):
        self.result("plain", "--cells", "8192x6", "--steps", 0, "--out", "a.png")
        with Image.open(self.folder / "a.png") as image:
            self.assertEqual(image.size, (4096, 3))

    def test_probe_series(self):
        result = self.result(self.scene, "--probes", "p.csv", "--frames", 4)
        header, *rows = self.series()
        self.assertEqual(header, ["time", "chip", "far"])
        rows = np.array(rows, float)
        np.testing.assert_allclose(rows[:, 0], [0, 0.5, 1, 1.5, 2], atol=result["dt"])
        self.assertEqual(list(rows[-1]), [2, *result["probes"].values()])

        self.result(self.scene, "--probes", "p.csv", "--steps", 25, "--steps-per-frame", 10)
        times = [float(row[0]) / result["dt"] for row in self.series()[1:]]
        np.testing.assert_allclose(times, [0, 10, 20, 25])

        self.result(self.write("rod.yaml", ROD), "--steady", "--probes", "p.csv")
        np.testing.assert_allclose(np.array(self.series()[1:], float), [[0, 60]])

    def test_probe_names_stay_text(self):
        probes = r'probes={"=1+1": &p [0, 0], "@a": *p, "-2": *p, "1-2": *p, "a,\"b\"\nθ": *p}'
        result = self.result(self.scene, "--set", probes, "--steps", 0, "--probes", "p.csv")
        self.assertEqual(list(result["probes"]), ["=1+1", "@a", "-2", "1-2", 'a,"b"\nθ'])
        self.assertEqual(self.series()[0][1:], ["'=1+1", "'@a", "'-2", "'1-2", 'a,"b"\nθ'])

    def test_bad_paths_are_refused_before_the_run(self):
        (self.folder / "folder.npy").mkdir()
        for words, cause in {
            "--out no/a.png": "no/a.png: No such file",
            "--out a.npy --out folder.npy": "Is a directory",
            "--out mixed.yaml/a.npy": "Not a directory",
            f"--out {'a' * 300}.npy": "too long",
            "--out a.jpg": ".png, .npy, .csv, .vti or .hotplate",
            "--probes no/p.csv": "No such file",
            "--probes mixed.yaml": "must end with .csv",
            "--probes a.csv --out a.csv": "both",
            "--out a.npy --checkpoint-every 1": "FILE.hotplate",
        }.items():
            with self.subTest(words):
                self.assert_refused("run", self.scene, *FOREVER, *words.split(), saying=cause)
                self.assertEqual(self.files(), ["folder.npy", "mixed.yaml"])

    def test_one_file_cannot_serve_two_options(self):
        self.write("a.log", "kept")
        (self.folder / "link.xml").symlink_to("a.log")
        for words in (
            ["run", "--out", "a.csv", "--probes", "./a.csv"],
            ["view", "--out", "a.npy", "--log", self.folder / "a.npy"],
            ["check", "--replay", "a.log", "--junit", "link.xml"],
        ):
            self.assert_refused(*words, self.scene, saying="is named by both")
        self.assertEqual((self.folder / "a.log").read_text(), "kept")
        (self.folder / "other").mkdir()
        self.result(self.scene, "--steps", 1, "--out", "a.csv", "--probes", "other/a.csv")

    def test_a_full_disk_leaves_the_old_files(self):
        names = [f"a.{extension}" for extension in ["csv", "hotplate", "npy", "png", "vti"]]
        outs = [word for name in names for word in ["--out", self.write(name, "good")]]
        outs += ["--probes", self.write("p.csv", "good"), "--frames", 20]
        result = self.result(self.scene, *outs, preexec_fn=harness.full_disk(100), status=4)
        for name in [*names, "p.csv"]:
            self.assertIn(f"{name}: File too large", result["error"])
            self.assertEqual((self.folder / name).read_text(), "good")
        self.assertEqual(self.files(), [*names, "mixed.yaml", "p.csv"])

    def test_one_failure_loses_nothing_else(self):
        outs = ("--out", "a.csv", "--out", "a.npy")
        result = self.result(self.scene, *outs, preexec_fn=harness.full_disk(6000), status=4)
        self.assertEqual(np.load(self.folder / "a.npy").max(), result["max"])
        self.assertEqual(self.files(), ["a.npy", "mixed.yaml"])

    def test_links_and_permissions_survive(self):
        real = self.folder / self.write("real.npy", "old")
        real.chmod(0o640)
        (self.folder / "link.npy").symlink_to("real.npy")
        self.result(self.scene, "--out", "link.npy")
        self.assertEqual(np.load(real).shape, (20, 30))
        self.assertEqual(stat.S_IMODE(real.stat().st_mode), 0o640)

    def test_a_named_pipe_is_written_in_place(self):
        os.mkfifo(self.folder / "pipe.csv")
        process = self.start("run", self.scene, "--out", "pipe.csv")
        self.assertEqual(len((self.folder / "pipe.csv").read_text().splitlines()), 20)
        self.finish(process)


if __name__ == "__main__":
    harness.main()
