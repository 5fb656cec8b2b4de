"""--figure: what it draws with no display, and how it treats files."""

import shutil
import unittest

import numpy as np
from cli import harness
from PIL import Image, ImageSequence

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "LP_NUM_THREADS": "0"}
COLD, HOT = (68, 1, 84), (253, 231, 37)  # the ends of viridis
DARK = (20, 23, 30)

PLATE = """
size: [0.2, 0.1]
cells: 20
material: steel
view: {range: [20, 100], colormap: viridis}
"""
RAMP = PLATE + "edges: {left: {held: 20}, right: {held: 100}}\n"


def is_colour(pixels, colour):
    return (pixels == colour).all(axis=2)


class FigureTest(harness.ProgramTest):
    def draw(self, scene, *arguments, name="figure.png", status=0, **popen):
        words = [self.write("scene.yaml", scene), "--backend", harness.BACKEND, "--threads", 1]
        words += ["--picture", "640x400", "--figure", name, *arguments]
        return self.hotplate("run", *words, status=status, **{"env": NO_DISPLAY, **popen})

    def figure(self, scene, show, *arguments):
        self.draw(scene, "--show", show, *(arguments or ("--steps", 0)))
        with Image.open(self.folder / "figure.png") as image:
            return np.asarray(image.convert("RGB")).astype(int)

    def find_plate(self, scene=PLATE):
        """Where a cold plate lies, as slices of the rows and the columns."""
        cold = is_colour(self.figure(scene, "none"), COLD)
        rows, columns = (np.flatnonzero(cold.sum(axis=axis) > 60) for axis in (1, 0))
        return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

    def test_the_plate_keeps_its_proportions_and_has_captions_round_it(self):
        plate = self.find_plate()
        scene = PLATE + 'title: A corner\ninitial: "x > 0.15 && y > 0.05 ? 100 : 20"'
        dark = self.figure(scene, "none")
        height, width, _ = dark[plate].shape
        self.assertEqual(dark.shape, (400, 640, 3))
        self.assertAlmostEqual(width / height, 2, delta=0.02)
        self.assertEqual(tuple(dark[plate][height // 8, width * 7 // 8]), HOT)
        self.assertEqual(tuple(dark[plate][height * 7 // 8, width * 7 // 8]), COLD)

        light = self.figure(scene, "none", "--steps", 0, "--theme", "light")
        self.assertEqual((tuple(dark[0, 0]), tuple(light[0, 0])), (DARK, (255, 255, 255)))
        np.testing.assert_array_equal(light[plate][1:-1, 1:-1], dark[plate][1:-1, 1:-1])
        rows, columns = plate
        for caption, place in {
            "title": np.s_[:36, :320],
            "clock": np.s_[:36, 500:],
            "x axis": np.s_[rows.stop + 10 : rows.stop + 30, columns],
            "y axis": np.s_[rows, : columns.start - 10],
            "colour bar's numbers": np.s_[rows, columns.stop + 32 :],
        }.items():
            self.assertGreater((light[place].min(axis=2) < 160).sum(), 30, caption)

    def test_an_outline_follows_its_shape_through_the_cells(self):
        plate = self.find_plate()
        for what in "convection: {h: 0}", "held: 20", "material: glass", "material: gold, power: 1":
            scene = PLATE + f"regions: [{{circle: [0.103, 0.048, 0.034], {what}}}]"
            pixels = self.figure(scene, "outlines")[plate]
            pixel = 0.2 / pixels.shape[1]
            rows, columns = np.nonzero(pixels.min(axis=2) > 100)
            radii = np.hypot((columns + 0.5) * pixel - 0.103, 0.1 - (rows + 0.5) * pixel - 0.048)
            self.assertGreater(len(radii), 0.034 / pixel, what)
            self.assertLess(abs(radii - 0.034).max(), 0.0015, what)  # a cell is 0.01

    def test_cut_outs_that_touch_keep_their_own_colours_up_to_the_outline(self):
        plate = self.find_plate()
        halves = "{rect: [0.02, 0, 0.1, 0.1], held: 20}, {rect: [0.1, 0, 0.2, 0.1], held: 100}"
        pixels = self.figure(PLATE + f"regions: [{halves}]", "outlines")[plate]
        middle = pixels.shape[1] // 2
        self.assertTrue(is_colour(pixels[5:-5, middle - 12 : middle - 3], COLD).all())
        self.assertTrue(is_colour(pixels[5:-5, middle + 3 : middle + 12], HOT).all())

    def test_cold_materials_and_heaters_can_be_told_apart(self):
        plate = self.find_plate()
        scene = PLATE + (
            "regions: [{rect: [0, 0, 0.05, 0.1], material: copper},"
            " {rect: [0.05, 0, 0.1, 0.1], material: soil}, {rect: [0.1, 0, 0.15, 0.1], power: 1}]"
        )
        for show, place in ("outlines", plate), ("materials", np.s_[150:250, 58:428]):
            quarters = np.array_split(self.figure(scene, show)[place], 4, axis=1)
            reddest = {tuple(max(part[9:-9, 15:-15].reshape(-1, 3).tolist())) for part in quarters}
            means = {tuple(part[9:-9, 15:-15].mean(axis=(0, 1)).round()) for part in quarters}
            self.assertEqual(len(means), 4, show)
            self.assertGreaterEqual(len(reddest), 3, show)

    def test_plots_are_drawn_beside_the_materials_too(self):
        scene = RAMP + "probes: {middle: [0.1, 0.05]}"
        bare, plotted = (
            self.figure(scene, show, "--time", 9, "--frames", 3)
            for show in ("materials", "materials,plots")
        )
        self.assertGreater((bare != plotted).any(axis=2).mean(), 0.1)

    def test_a_plot_has_a_scale_at_the_start_and_a_steady_state_has_none(self):
        cool, warm = (RAMP + f"initial: 300*x\nprobes: {{p: [{x}, 0.05]}}" for x in (0.1, 0.15))
        self.assertTrue((self.figure(cool, "plots") != self.figure(warm, "plots")).any())
        np.testing.assert_array_equal(
            *(self.figure(cool, s, "--steady") for s in ("none", "plots"))
        )

    def test_the_colours_make_room_for_a_steady_state_unless_they_are_set(self):
        plate = self.find_plate()
        scene = PLATE + "edges: {left: {held: 120}, right: {held: 200}}"
        widened = self.figure(scene, "none", "--steady")[plate]
        self.assertLess(is_colour(widened, HOT).mean(), 0.1)
        kept = self.figure(scene, "none", "--steady", "--set", "view.range=[20, 100]")[plate]
        self.assertGreater(is_colour(kept, HOT).mean(), 0.95)

    def test_the_legend_tells_what_cools_a_sheet(self):
        first, second = (
            self.figure(PLATE + f"faces: {{h: {h}, thickness: 0.001}}", "none") for h in (5, 6)
        )
        self.assertTrue((first[365:] != second[365:]).any())

    def test_isotherms_have_labels_and_flux_lines_cross_them(self):
        plate = self.find_plate()
        bare = self.figure(RAMP, "none", "--steady")[plate]
        isotherms, lines = (
            abs(self.figure(RAMP, show, "--steady")[plate] - bare).max(axis=2) > 30
            for show in ("isotherms", "flux-lines")
        )
        on_isotherm = isotherms.mean(axis=0) > 0.5
        self.assertGreaterEqual(np.count_nonzero(np.diff(on_isotherm)) // 2, 15)  # every 5 K
        self.assertGreater(isotherms[:, ~on_isotherm].sum(), 200)  # the labels
        self.assertGreaterEqual((lines.mean(axis=1) > 0.8).sum(), 6)
        self.assertLess(lines.mean(axis=0).max(), 0.6)

    def test_equal_heat_passes_between_flux_lines(self):
        plate = self.find_plate()
        scene = PLATE + (
            "materials: {poor: {conductivity: 1}, good: {conductivity: 12}}\n"
            "regions: [{rect: [0, 0, 0.2, 0.1], material: poor},"
            " {rect: [0.07, 0, 0.13, 0.1], material: good, power: POWER}]\n"
            "edges: {top: {held: 20}, bottom: BOTTOM}"
        )

        def crossings(power, bottom, *heights):
            text = scene.replace("POWER", power).replace("BOTTOM", bottom)
            pixels = self.figure(text, "flux-lines", "--steady")[plate]
            for height in heights:
                blue = pixels[round((1 - height) * len(pixels)), :, 2]
                edges = np.flatnonzero(np.diff(blue > 165)) + 1
                yield edges.reshape(-1, 2).mean(axis=1) / len(blue)

        # The middle carries 12 * 6 parts of the heat to the sides' 14, which is 23.4 of 28 lines.
        for places in crossings("0", "{held: 30}", 0.03, 0.2, 0.97):
            self.assertEqual((len(places), (abs(places - 0.5) < 0.15).sum()), (28, 24))
            np.testing.assert_allclose(places, 1 - places[::-1], atol=0.003)
        # A quarter of the way up a heater, a quarter of its heat has been made.
        low, high = map(len, crossings("1e4", "insulated", 0.25, 0.97))
        self.assertEqual(high, 28)
        self.assertAlmostEqual(low, 7, delta=2)

    def test_a_light_figure_has_pale_air_and_tells_its_conditions_and_extremes(self):
        rows, columns = plate = self.find_plate()
        scene = PLATE + (
            "initial: %d\nedges: {%s: {convection: {h: 8, ambient: 20}}}\n"
            "regions: [{rect: [0.05, 0.02, 0.15, 0.08], convection: {h: %d, ambient: 20}}]"
        )
        first, other_side, other_h = (
            self.figure(scene % values, "outlines", "--steps", 0, "--theme", "light")
            for values in [(101, "top", 5), (102, "bottom", 5), (101, "top", 6)]
        )
        self.assertGreater(first[plate][100:150, 200:300].mean(), 200)
        legend, bar = np.s_[365:], np.s_[rows, columns.stop + 28 :]
        self.assertTrue((first[legend] != other_side[legend]).any())
        self.assertTrue((first[legend] != other_h[legend]).any())
        self.assertTrue((first[bar] != other_side[bar]).any())

    def test_a_body_of_revolution_is_mirrored_and_its_melting_front_is_drawn(self):
        plate = self.find_plate()
        scene = PLATE.replace("0.2,", "0.1,").replace("steel", "wax") + (
            "geometry: axisymmetric\ninitial: 'x < 0.03 ? 21 : 20'\n"
            "materials: {wax: {conductivity: 1, density: 1, specific_heat: 1,"
            " melts: {at: 20.5, latent_heat: 1}}}\n"
            "regions: [{rect: [0, 0, 0.01, 0.1], material: steel}]"
        )
        pixels = self.figure(scene, "none")[plate]
        front = np.flatnonzero((pixels[..., 2] > 190).mean(axis=0) > 0.9)
        places = (front + 0.5) * 0.2 / pixels.shape[1] - 0.1
        self.assertEqual(set(places.round(2)), {-0.03, 0.03})  # and none along the steel

    def test_a_melting_front_is_unbroken_on_a_fine_grid(self):
        plate = self.find_plate()
        scene = PLATE.replace("cells: 20", "cells: 300").replace("steel", "wax") + (
            "initial: 'x < 0.1 + y/9 ? 101 : 100'\n"
            "materials: {wax: {conductivity: 1, density: 1, specific_heat: 1,"
            " melts: {at: 100.5, latent_heat: 1}}}"
        )
        red = self.figure(scene, "none")[plate][2:-2, 2:-2, 0]
        self.assertLess(red.min(axis=1).max(), 0.7 * HOT[0])  # its dark rim, in every row

    def test_drawing_frames_changes_no_result(self):
        scene = RAMP + "probes: {middle: [0.1, 0.05]}\ntime: {end: 100}"
        drawn = self.draw(scene, "--show", "plots", "--json").stdout
        self.assertIn(self.result("scene.yaml")["hash"], drawn)

    @unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
    def test_a_film_has_every_frame(self):
        self.draw(RAMP, "--time", 300, "--frames", 3, name="film.gif")
        with Image.open(self.folder / "film.gif") as film:
            frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]
        greens = [frame[150:250, 100:500, 1].mean() for frame in frames]
        self.assertEqual((len(frames), frames[0].shape), (3, (400, 640, 3)))
        self.assertTrue(greens[0] < greens[1] < greens[2], greens)
        self.draw(RAMP, "--steps", 0, name="film.mp4")
        self.assertEqual((self.folder / "film.mp4").read_bytes()[4:8], b"ftyp")

    def test_a_failure_leaves_the_old_figure(self):
        self.write("figure.png", "old")
        self.draw(RAMP, "--steady", status=4, preexec_fn=harness.full_disk(2000))
        no_opengl = {**NO_DISPLAY, "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}
        self.assertIn("OpenGL", self.draw(RAMP, "--steady", status=3, env=no_opengl).stderr)
        self.assertEqual(self.files(), ["figure.png", "scene.yaml"])
        self.assertEqual((self.folder / "figure.png").read_text(), "old")

    def test_mistakes_are_refused_before_the_run(self):
        Image.new("L", (4, 4)).save(self.folder / "mask.png")
        scene = RAMP + "regions: [{image: mask.png, material: copper}]"
        for name, arguments, saying in [
            ("mask.png", [], "would replace a file that the scene names"),
            ("a.png", ["--out", "a.png"], "named by both"),
            ("a.jpg", [], "a figure is .png, .mp4 or .gif"),
            ("a.gif", [], "a steady state makes no film"),
            ("gone/a.png", [], "gone/a.png"),
            ("a.png", ["--show", "probes,isoterms"], "did you mean 'isotherms'"),
            ("a.png", ["--picture", "100x100"], "at least 240x160"),
        ]:
            refused = self.draw(scene, "--steady", *arguments, name=name, status=2)
            self.assertIn(saying, refused.stderr)
        self.assert_refused("run", "wall", "--show", "arrows", saying="--show needs --figure")
        self.assertEqual(self.files(), ["mask.png", "scene.yaml"])


if __name__ == "__main__":
    harness.main()
