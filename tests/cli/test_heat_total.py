"""Heat flows in time, and their sums over a run."""

import json
import math
import random

import numpy as np
from cli import harness

# A bar at 0 °C whose end is suddenly held at 100: it takes in 200 sqrt(k rho c t / pi) J/m².
QUENCH = """
size: [0.1, 0.001]
cells: 400
materials: {m: {conductivity: 10, density: 1000, specific_heat: 1000}}
material: m
initial: 0
edges: {left: {held: 100}}
time: {end: 10}
"""
TAKEN_IN = 0.001 * 200 * math.sqrt(1e7 * 10 / math.pi)
EULER = ("--set", "time.method=euler")


def random_scene(seed):
    draw = random.Random(seed)

    def value(scale):
        shape = draw.choice(["1", "1 + 20*x", "1 + sin(3*t)/2", "t > 0.7 && t < 1.1 ? 2 : 0.5"])
        return f"{draw.uniform(0.3, 1) * scale} * ({shape})"

    def surface():
        return draw.choice([{"held": value(90)}, {"convection": {"h": 3e3, "ambient": value(60)}}])

    def circle():
        return [draw.uniform(0.008, 0.03), draw.uniform(0.005, 0.02), draw.uniform(0.002, 0.005)]

    thermostat = {"probe": [0.001, 0.001], "on_below": 30, "off_above": 33}
    scene = {
        "size": [0.04, 0.025],
        "cells": 40,
        "material": "aluminium",
        "regions": [
            {"rect": [0, 0.02, 0.04, 0.025], "power": value(3e7)},
            {"circle": circle(), "material": "steel"},
            {"circle": circle(), "name": "pipe", **surface()},
            {"rect": [0, 0, 0.003, 0.003], "watts": 9e3, "thermostat": thermostat},
        ],
        "edges": {"right": surface(), "top": {"flux": value(1e5)}},
        "time": {"end": 2},
    }
    if seed % 2:
        scene["faces"] = {"h": 400, "ambient": value(30), "thickness": 0.002}
        scene["regions"][-1]["watts"] *= 0.002
    if seed % 3 == 2:
        scene["edges"]["bottom"] = {"radiation": {"emissivity": 0.9, "ambient": 900}}
    return json.dumps(scene)


class HeatTotal(harness.ProgramTest):
    def test_a_sudden_held_temperature(self):
        for method in ((), EULER):
            total = self.result(self.write("a.yaml", QUENCH), *method)["heat_total"]
            self.assertAlmostEqual(total["left"] / TAKEN_IN, 1, delta=3e-4)

    def test_a_day_of_sun(self):
        self.write("sun.csv", "hour,sun\n0,0\n6,0\n9,400\n12,800\n15,400\n18,0\n24,0\n")
        scene = "size: [0.01, 0.2]\ncells: 2\nmaterial: concrete\nedges: {top: {flux: sun}}\n"
        self.write("day.yaml", scene + "series: {sun: {file: sun.csv}}")
        result = self.result("day.yaml", "--time", 86400)
        self.assertAlmostEqual(result["heat_total"]["top"], 172800, delta=17)
        self.assertAlmostEqual(result["mean"], 62.6877, delta=0.01)

    def test_a_plate_that_keeps_up_with_a_series(self):
        """Its temperatures hardly bend at a row, but its flows jump."""
        self.write("oven.csv", "time,oven\n0,20\n600,20\n4200,180\n9000,180\n")
        scene = {
            "size": [0.02, 0.02],
            "cells": 4,
            "materials": {"m": {"conductivity": 400, "density": 4000, "specific_heat": 1000}},
            "material": "m",
            "series": {"oven": {"file": "oven.csv"}},
        }
        heat = 4e6 * 0.02**2 * 160
        for name, surface in [
            ("top", {"edges": {"top": {"held": "oven"}}}),
            ("top", {"edges": {"top": {"held": "oven + 1e-6*x*oven"}}}),
            ("faces", {"faces": {"h": 1000, "thickness": 0.001, "ambient": "oven"}}),
        ]:
            self.write("a.yaml", json.dumps(scene | surface))
            result = self.result("a.yaml", "--time", 7800, "--flows", "flows.csv", "--frames", 26)
            self.assertAlmostEqual(result["heat_total"][name] / heat, 1, delta=1e-3)
            flows = np.genfromtxt(self.folder / "flows.csv", delimiter=",", names=True)[name]
            np.testing.assert_allclose(flows[3:15] / (heat / 3600), 1, atol=0.01)
            np.testing.assert_allclose(flows[15:] / (heat / 3600), 0, atol=0.01)

    def test_it_closes_against_the_stored_energy_on_random_scenes(self):
        for seed in range(6):
            scene = self.write("a.yaml", random_scene(seed))
            start = self.result(scene, "--steps", 0)["energy"]["content"]
            for method in ((), EULER):
                result = self.result(scene, *method)
                terms = [*result["heat_total"].values(), result["energy_total"]["generated"]]
                stored = result["energy"]["content"] - start
                moved = sum(map(abs, terms))
                self.assertLess(abs(sum(terms) - stored) / moved, 2e-4, (seed, method))

    def test_frames_change_nothing_and_a_checkpoint_carries_it(self):
        scene = self.write("a.yaml", QUENCH)
        for method in ((), EULER):
            whole = self.result(scene, *method)["heat_total"]
            framed = self.result(scene, *method, "--flows", "flows.csv", "--frames", 7)
            self.assertEqual(framed["heat_total"], whole)
            rows = np.genfromtxt(self.folder / "flows.csv", delimiter=",", names=True)
            self.assertEqual(rows.dtype.names, ("time", "left", "right", "bottom", "top"))
            # The flow falls as 1/sqrt(t).
            flows = TAKEN_IN / 2 / np.sqrt(10 * rows["time"][1:])
            np.testing.assert_allclose(rows["left"][1:], flows, rtol=0.01)
            self.assertEqual(len(rows), 8)

            self.result(scene, *method, "--time", 3, "--out", "a.hotplate")
            resumed = self.result("a.hotplate")["heat_total"]
            self.assertAlmostEqual(resumed["left"] / whole["left"], 1, delta=1e-4)

    def test_flows_spare_other_files(self):
        both = ("--flows", "a.csv", "--probes", "a.csv")
        self.assert_refused("run", "plain", *both, saying="named by both")


if __name__ == "__main__":
    harness.main()
