"""Axes, films, melting and properties that vary: known values, and what holds for any mix."""

import itertools
import math
import random
import re

import numpy as np
from cli import harness

SIGMA = 5.670374419e-8
KELVIN = 273.15


def root(function, low, high):
    for _ in range(100):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) * function(high) <= 0 else (low, middle)
    return middle


class FullRuleTest(harness.ProgramTest):
    def run_text(self, text, *options):
        return self.result(self.write("scene.yaml", text), *options)

    def field(self, *arguments):
        self.result(*arguments, "--out", "out.npy")
        return np.load(self.folder / "out.npy")


class KnownValues(FullRuleTest):
    def test_a_column_in_a_fire(self):
        """SFPE's verification case 7, at 60 minutes."""
        probes = self.run_text("""
size: [0.2, 0.2]
cells: 100
materials: {column: {conductivity: 1, density: 2400, specific_heat: 1000}}
material: column
initial: 0
edges:
  all:
    convection: {h: 10, ambient: 345*log(8*t/60 + 1)/log(10)}
    radiation: {emissivity: 0.8}
probes: {centre: [0.1, 0.1], side: [0.2, 0.1], corner: [0.2, 0.2]}
time: {end: 3600}
""")["probes"]
        for name, right in {"centre": 127, "side": 873, "corner": 921}.items():
            self.assertAlmostEqual(probes[name], right, delta=2)

    def test_a_sphere_in_hot_water(self):
        report = self.run_text("""
geometry: axisymmetric
size: [0.025, 0.05]
cells: 40
materials: {egg: {conductivity: 0.627, density: 993, specific_heat: 4178}}
surroundings: {convection: {h: 1200, ambient: 95}}
regions: [{circle: [0, 0.025, 0.025], material: egg, initial: 5}]
probes: {centre: [0, 0.025]}
time: {end: 865}
""")
        self.assertAlmostEqual(report["probes"]["centre"], 70.24, delta=0.05)
        area = 4 * math.pi * 0.025**2
        self.assertAlmostEqual(report["surfaces"]["surroundings"]["area"] / area, 1, delta=3e-3)

    def test_freezing_in_one_material(self):
        """Neumann's solution, with lambda = 0.707662."""
        report = self.run_text("""
size: [1, 0.01]
cells: 400
materials: {m: {conductivity: 1, density: 1, specific_heat: 1, melts: {at: 0, latent_heat: 0.25}}}
material: m
initial: 0.3
edges: {left: {held: -1}}
probes: {solid: [0.1, 0.005]}
time: {end: 0.02}
""")
        self.assertAlmostEqual(report["melted"], 0.79984, delta=0.001)
        self.assertAlmostEqual(report["probes"]["solid"], -0.4394, delta=0.005)

    def test_freezing_where_the_liquid_differs(self):
        solid, liquid = 2.2 / (917 * 2100), 0.6 / (917 * 4184)
        ratio = math.sqrt(solid / liquid)

        def imbalance(x):
            into_solid = math.exp(-x * x) / math.erf(x)
            from_liquid = 0.6 / 2.2 * ratio * 0.5 * math.exp(-((x * ratio) ** 2))
            latent = x * math.sqrt(math.pi) * 334000 / (2100 * 10)
            return into_solid - from_liquid / math.erfc(x * ratio) - latent

        front = 2 * root(imbalance, 0.01, 1) * math.sqrt(solid * 7200)
        for precision in ("f32", "f64"):
            report = self.run_text(f"""
size: [0.2, 0.001]
cells: 200
precision: {precision}
materials:
  m: {{conductivity: 2.2, density: 917, specific_heat: 2100,
      melts: {{at: 0, latent_heat: 334000, conductivity: 0.6, specific_heat: 4184}}}}
material: m
initial: 5
edges: {{left: {{held: -10}}}}
time: {{end: 7200}}
""")
            self.assertAlmostEqual(0.2 * (1 - report["melted"]) / front, 1, delta=0.003)

    def test_properties_that_vary_alike(self):
        """With k = c = 1 + T/2, Kirchhoff's potential T + T^2/4 diffuses as in a linear solid."""
        right = 2 * (math.sqrt(1 + 1.25 * math.erfc(0.1 / (2 * math.sqrt(0.01)))) - 1)
        for law in ("1 + T/2", "[[-1, 0.5], [3, 2.5]]"):
            for method in ("super-steps", "euler"):
                report = self.run_text(f"""
size: [1, 0.005]
cells: 200
materials: {{m: {{conductivity: {law}, density: 1, specific_heat: {law}}}}}
material: m
initial: 0
edges: {{left: {{held: 1}}}}
probes: {{p: [0.1, 0.002]}}
time: {{end: 0.01, method: {method}}}
""")
                self.assertAlmostEqual(report["probes"]["p"], right, delta=3e-4)

    def test_a_conductivity_that_starts_from_nothing(self):
        """Zel'dovich's wave for k = T: T = t - x behind its front."""
        report = self.run_text("""
size: [1, 0.01]
cells: 100
materials: {m: {conductivity: T, density: 1, specific_heat: 1}}
material: m
initial: 0
edges: {left: {held: t}}
probes: {behind: [0.2, 0.005], ahead: [0.6, 0.005]}
time: {end: 0.5}
""")
        self.assertAlmostEqual(report["probes"]["behind"], 0.3, delta=1e-3)
        self.assertAlmostEqual(report["probes"]["ahead"], 0, delta=1e-6)

    def test_a_narrow_peak_in_specific_heat_takes_its_energy(self):
        for peak in ("1 + (T > 700 && T < 704)*50", "1 + 200/sqrt(pi)*exp(-(T - 702)^2)"):
            report = self.run_text(f"""
size: [1, 1]
cells: 2
materials: {{m: {{conductivity: 1, density: 1, specific_heat: "{peak}"}}}}
material: m
initial: 0
regions: [{{rect: [0, 0, 1, 1], power: 1000}}]
time: {{end: 1}}
""")
            self.assertAlmostEqual(report["mean"], 800, delta=0.01)
            self.assertLess(report["stages"], 2000)  # though it starts with no span at all

    def test_lumped_cooling_through_films(self):
        """A sheet's faces, an edge and a cut-out all follow one law: C dT/dt = -A q(T)."""
        radiated = (1000**-3 + 3 * 0.8 * SIGMA * 0.05) ** (-1 / 3) - KELVIN
        films = [
            ("emissivity: 0.8, ambient: -273.15", "radiation", radiated),
            ("h: 3*abs(T)^0.25, ambient: 0", "convection", (726.85**-0.25 + 0.75 * 0.05) ** -4),
            ("h: 0.4*t, ambient: 0", "convection", 726.85 * math.exp(-0.2 * 50 * 0.05)),
        ]
        start = """
materials: {m: {conductivity: 3e4, density: 1000, specific_heat: 100}}
material: m
initial: 726.85
time: {end: 50}
cells: 4
"""
        for terms, key, right in films:
            for where in (
                f"size: [1, 1]\nfaces: {{{terms}, thickness: 0.02}}",
                f"size: [0.01, 0.01]\nedges: {{top: {{{key}: {{{terms}}}}}}}",
                f"size: [0.02, 0.02]\nregions: [{{rect: [0, 0, 0.02, 0.01], {key}: {{{terms}}}}}]",
            ):
                with self.subTest(where):
                    self.assertAlmostEqual(self.run_text(start + where)["mean"], right, delta=0.07)

    def test_a_contact_and_a_direction(self):
        for across, edges in (("x", ("left", "right")), ("y", ("bottom", "top"))):
            second = [0.05, 0, 0.1, 0.1] if across == "x" else [0, 0.05, 0.1, 0.1]
            report = self.run_text(f"""
size: [0.1, 0.1]
cells: 10
materials: {{board: {{conductivity: {{x: 20, y: 5}}, density: 1000, specific_heat: 1000}}}}
material: board
regions: [{{rect: {second}, material: steel}}]
contacts: [{{between: [steel, board], resistance: 2e-3}}]
edges: {{{edges[0]}: {{held: 100}}, {edges[1]}: {{held: 0}}}}
time: {{end: 2e4, tolerance: 1e-5}}
""")
            resistance = 0.05 / {"x": 20, "y": 5}[across] + 2e-3 + 0.05 / 60.5
            self.assertAlmostEqual(report["heat_flow"][edges[0]] * resistance / 10, 1, places=5)


class CutCells(FullRuleTest):
    def steady(self, text, cells):
        return self.run_text(text, "--steady", "--cells", cells)

    def test_a_round_contact_has_its_true_area(self):
        for inner, outer in (1, 1), (50, 1), (1, 50):
            report = self.steady(
                f"""
size: [1, 1]
materials: {{a: {{conductivity: {inner}}}, b: {{conductivity: {outer}}}}}
contacts: [{{between: [a, b], resistance: 0.5}}]
surroundings: {{held: 0}}
regions:
  - {{circle: [0.503, 0.496, 0.45], material: b}}
  - {{circle: [0.503, 0.496, 0.3], material: a}}
  - {{name: core, circle: [0.503, 0.496, 0.15], held: 1}}
""",
                64,
            )
            resistance = math.log(2) / inner + 0.5 / 0.3 + math.log(1.5) / outer
            flow = report["heat_flow"]["core"]
            self.assertAlmostEqual(flow * resistance / (2 * math.pi), 1, delta=0.002)

    def test_no_heat_gets_round_a_contact(self):
        """The contact has nearly all the resistance, so the flow is its length."""
        box = "{rect: [0.203, 0.251, 0.777, %s], material: a}"
        under = "{circle: [0.496, 0.525, 0.296], material: c}, "
        coat = "{rect: [0.219, 0.248, 0.68, 0.855], material: c}, "
        for regions, length, touching in (
            ("{circle: [0.5, 0.5, 0.3], material: a}", 0.6 * math.pi, "b"),  # touches grid lines
            ('{where: "(x - 0.5)^2 + (y - 0.5)^2 < 0.09", material: a}', 0.6 * math.pi, "b"),
            (box % 0.8, 2 * (0.574 + 0.549), "b"),  # its top lies on one
            (under + box % 0.793, 2 * (0.574 + 0.542), "bc"),  # three materials meet
            (coat + "{rect: [0.221, 0.25, 0.678, 0.853], material: a}", 2 * (0.457 + 0.603), "c"),
        ):
            contacts = ", ".join(f"{{between: [a, {it}], resistance: 1}}" for it in touching)
            for cells in 80, 160:
                report = self.steady(
                    f"""
size: [1, 1]
materials: {{a: {{conductivity: 1000}}, b: {{conductivity: 1000}}, c: {{conductivity: 1000}}}}
material: b
contacts: [{contacts}]
regions: [{regions}, {{name: core, circle: [0.5, 0.5, 0.1], held: 1}}]
edges: {{all: {{held: 0}}}}
""",
                    cells,
                )
                with self.subTest(regions=regions, cells=cells):
                    self.assertAlmostEqual(report["heat_flow"]["core"] / length, 1, delta=0.02)

    def test_a_contact_that_grazes_the_corners_of_cells(self):
        """The pad's radius is 26.4 cells, and 26.4² is 11² + 24² less 0.04."""
        report = self.steady(
            """
size: [1, 1]
materials: {a: {conductivity: 1e4}, b: {conductivity: 1e5}, pad: {conductivity: 1e4}}
material: b
contacts: [{between: [a, pad], resistance: 0.5}, {between: [b, pad], resistance: 0.5}]
regions:
  - {circle: [0.5, 0.5, 0.33], material: pad}
  - {circle: [0.5, 0.5, 0.328], material: a}
  - {name: core, circle: [0.5, 0.5, 0.1], held: 1}
edges: {all: {held: 0}}
""",
            80,
        )
        self.assertAlmostEqual(report["heat_flow"]["core"] / (0.658 * math.pi), 1, delta=0.01)

    def test_power_stays_on_its_side_of_a_contact(self):
        for border in 0.0207, 0.0215:
            report = self.steady(
                f"""
size: [0.1, 0.01]
materials: {{a: {{conductivity: 2}}}}
contacts: [{{between: [copper, a], resistance: 0.02}}]
regions: [{{rect: [0, 0, {border}, 0.01], material: a, watts: 100}}]
edges: {{right: {{held: 0}}}}
probes: {{a: [0, 0.005]}}
""",
                50,
            )
            right = 1e4 * (border / 4 + 0.02 + (0.1 - border) / 401)
            self.assertAlmostEqual(report["probes"]["a"], right, delta=0.1)

    def test_a_radiating_sphere_has_its_true_area(self):
        report = self.steady(
            """
geometry: axisymmetric
size: [1, 2]
surroundings: {radiation: {emissivity: 1}}
regions: [{circle: [0, 1, 0.9], material: copper, watts: 1e4}]
""",
            30,
        )
        area = report["surfaces"]["surroundings"]["area"]
        self.assertAlmostEqual(area / (4 * math.pi * 0.81), 1, delta=3e-4)

    def test_thin_layers_between_contacts(self):
        # From 0.52, the layer covers the centre of its cell.
        for k, start in itertools.product((0.1, 100), (0.51, 0.52)):
            report = self.steady(
                f"""
size: [1, 0.25]
materials: {{a: {{conductivity: 1}}, thin: {{conductivity: {k}}}}}
material: a
contacts: [{{between: [a, thin], resistance: 0.5}}]
regions: [{{rect: [{start}, 0, {start} + 0.02, 1], material: thin}}]
edges: {{left: {{held: 1}}, right: {{held: 0}}}}
""",
                16,
            )
            self.assertAlmostEqual(report["heat_flow"]["left"] * (1.98 + 0.02 / k), 0.25, places=4)

    def test_a_contact_does_not_vary_with_the_conductivity_beside_it(self):
        """Here `a` conducts at 4 throughout, though its nominal conductivity is 10."""
        for other, layers in itertools.product(
            (40, 7),
            (
                [("a", 0.31), ("b", 0.47)],
                [("a", 0.305), ("b", 0.31), ("a", 0.47)],
                [("b", 0.305), ("a", 0.31), ("b", 0.47)],
                [("b", 0.469), ("a", 0.47)],
            ),
        ):
            discs = [f"{{circle: [0.5, 0.5, {r}], material: {m}}}" for m, r in reversed(layers)]
            report = self.steady(
                f"""
size: [1, 1]
materials: {{a: {{conductivity: [[20, 10], [100, 4]]}}, b: {{conductivity: {other}}}}}
contacts: [{{between: [a, b], resistance: 0.03}}]
surroundings: {{held: 200}}
regions: [{", ".join(discs)}, {{name: core, circle: [0.5, 0.5, 0.15], held: 201}}]
""",
                100,
            )
            resistance = sum(0.03 / radius for _, radius in layers[:-1])
            for (_, inner), (material, outer) in itertools.pairwise([("", 0.15), *layers]):
                resistance += math.log(outer / inner) / (4 if material == "a" else other)
            with self.subTest(other=other, layers=layers):
                flow = report["heat_flow"]["core"]
                self.assertAlmostEqual(flow * resistance / (2 * math.pi), 1, delta=0.01)

    def test_a_solve_takes_an_uneven_temperature_on_the_surface_as_steps_do(self):
        for k, wall, flow in (
            ("1 + T/10", "held: 40*x", 15 / 0.75),
            ("1", "convection: {h: 2, ambient: 40*x}, flux: 1", 10.5 / 1.25),
        ):
            report = self.steady(
                f"""
size: [1, 1]
materials: {{m: {{conductivity: {k}}}}}
material: m
regions: [{{name: wall, rect: [0, 0, 0.25, 1], {wall}}}]
edges: {{right: {{held: 0}}}}
""",
                8,
            )
            self.assertAlmostEqual(report["heat_flow"]["wall"], flow, places=5)

    def test_a_directional_board_off_the_grid(self):
        for along, across in (20, 0.3), (0.3, 20):
            for other in 0.05, 1.4, 400:
                scene = f"""
size: [1, 1]
materials:
  board: {{conductivity: {{x: {along}, y: {across}}}}}
  other: {{conductivity: {other}}}
material: other
regions:
  - {{rect: [0, 0, 1, 0.113], convection: {{h: 5, ambient: 0}}}}
  - {{rect: [0, 0.113, 1, 0.371], material: board}}
edges: {{top: {{held: 1}}}}
"""
                flow = self.steady(scene, 16)["heat_flow"]["top"]
                self.assertAlmostEqual(flow * (0.2 + 0.258 / across + 0.629 / other), 1, places=4)

    def test_a_heated_sphere_and_a_wire_on_the_axis(self):
        scene = """
geometry: axisymmetric
size: [1, 2]
materials: {m: {conductivity: 1}}
surroundings: {convection: {h: 10, ambient: 0}}
regions: [{%s, material: m, power: 1}]
probes: {middle: [0, 1]}
"""
        sphere = self.steady(scene % "circle: [0, 1, 0.9]", 24)
        self.assertAlmostEqual(sphere["energy"]["generated"], 4 / 3 * math.pi * 0.9**3, delta=1e-3)
        self.assertAlmostEqual(sphere["probes"]["middle"], 0.81 / 6 + 0.03, delta=2e-4)
        wire = self.steady(scene % "rect: [0, 0.2, 0.01, 1.8]", 24)
        self.assertAlmostEqual(wire["energy"]["generated"] / (math.pi * 1.6e-4), 1, places=4)
        self.assertAlmostEqual(wire["probes"]["middle"] / 5.25e-4, 1, delta=0.05)

    def test_a_thin_wall_keeps_its_heat_capacity_under_a_film(self):
        right = (1000**-3 + 3 * 2 * SIGMA * 5 / (2e-4 * 1e6)) ** (-1 / 3) - KELVIN
        for k in "50", "50 - T/20":
            report = self.run_text(f"""
cells: 20
materials: {{m: {{conductivity: {k}, density: 1000, specific_heat: 1000}}}}
surroundings: {{radiation: {{emissivity: 1, ambient: -273.15}}}}
regions: [{{where: "abs(sqrt((x - 0.05)^2 + (y - 0.05)^2) - 0.04) < 1e-4", material: m}}]
initial: 726.85
time: {{end: 5}}
""")
            self.assertAlmostEqual(report["mean"], right, delta=1)

    def test_a_thin_wall_keeps_its_area_under_films(self):
        for thickness in 0.4, 0.6, 0.8, 1.2:  # in cells
            report = self.run_text(
                f"""
cells: 50
surroundings: {{radiation: {{emissivity: 0.1}}}}
regions:
  - {{circle: [0.05, 0.05, 0.04 + 0.002*{thickness}], material: steel}}
  - {{name: bore, circle: [0.05, 0.05, 0.04], radiation: {{emissivity: 0.1}}}}
""",
                "--steps",
                0,
            )
            for name, radius in ("bore", 0.04), ("surroundings", 0.04 + 0.002 * thickness):
                area = report["surfaces"][name]["area"]
                self.assertAlmostEqual(area / (2 * math.pi * radius), 1, delta=1e-3)

    def test_a_slanted_fin_under_a_film_that_varies(self):
        for angle, thickness in itertools.product((0.1, 0.5, 0.785), (5e-4, 1e-3, 4e-3)):
            c, s = math.cos(angle), math.sin(angle)

            def bar(start, end, width, c=c, s=s):
                corners = (start, -width), (end, -width), (end, width), (start, width)
                return [[0.01 + a * c - b / 2 * s, 0.0203 + a * s + b / 2 * c] for a, b in corners]

            report = self.steady(
                f"""
materials: {{m: {{conductivity: 20}}}}
surroundings: {{convection: {{h: 10 + 1e-9*T, ambient: 0}}}}
regions:
  - {{polygon: {bar(0, 0.085, thickness)}, material: m}}
  - {{name: root, polygon: {bar(-0.003, 0.005, 0.01)}, held: 100}}
""",
                100,
            )
            m = thickness**-0.5
            right = 2000 * thickness * m * math.tanh(m * (0.08 + thickness / 2))
            self.assertAlmostEqual(report["heat_flow"]["root"] / right, 1, delta=2e-3)

    def test_a_conductivity_far_below_its_nominal_value_at_a_curved_surface(self):
        report = self.steady(
            """
size: [1, 1]
materials: {m: {conductivity: exp(T/20)}}
surroundings: {convection: {h: 20, ambient: -60}}
regions: [{circle: [0.503, 0.496, 0.4], material: m, power: 10}]
probes: {centre: [0.503, 0.496]}
""",
            64,
        )
        right = 20 * math.log(math.exp(-59.9 / 20) + 0.4 / 20)
        self.assertAlmostEqual(report["probes"]["centre"], right, delta=0.02)

    def test_a_coat_radiates_at_its_own_temperature(self):
        report = self.steady(
            """
size: [1, 0.25]
materials: {a: {conductivity: 100}, paint: {conductivity: 0.1 + T/5000}}
material: a
regions:
  - {rect: [0.7, 0, 0.702, 1], material: paint}
  - {rect: [0.702, 0, 1, 1], radiation: {emissivity: 0.9, ambient: 20}}
edges: {left: {held: 700}}
probes: {surface: [0.702, 0.1]}
""",
            16,
        )

        def radiated(surface):
            return 0.9 * SIGMA * ((surface + KELVIN) ** 4 - 293.15**4)

        def imbalance(surface):
            inner = 700 - radiated(surface) * 0.007
            return (inner - surface) * (0.1 + (inner + surface) / 1e4) / 0.002 - radiated(surface)

        self.assertAlmostEqual(report["probes"]["surface"], root(imbalance, 20, 700), delta=1)


MATERIALS = """
materials:
  alloy: {conductivity: [[0, 20], [300, 45]], density: 2700, specific_heat: 800 + T}
  board: {conductivity: {x: 20, y: 3}, density: 1850, specific_heat: 1100}
  fusible: {conductivity: 30, density: 7300, specific_heat: 220,
            melts: {at: 60, latent_heat: 3e4, conductivity: 15, specific_heat: 260}}
contacts:
  - {between: [alloy, fusible], resistance: 1e-4}
  - {between: [board, steel], resistance: 1e-3}
"""
SOLIDS = ["alloy", "board", "fusible", "steel"]
FILMS = [
    "held: 0",
    "radiation: {emissivity: 0.9, ambient: 100}",
    "convection: {h: 300*abs(T - 90)^0.25, ambient: 90}",
    "convection: {h: 500 + 400*sin(t), ambient: 10}, radiation: {emissivity: 0.5}",
]


def random_scene(seed, conditions, effects=("",)):
    """Without sources, all its temperatures lie from 0 to 100 °C."""
    rng = random.Random(seed)
    text = f"size: [0.1, 0.08]\ncells: 25\nmaterial: {rng.choice(SOLIDS)}{MATERIALS}"
    text += "initial: 100*random(x, y)\n"
    if seed % 3 == 0:
        text += "geometry: axisymmetric\n"
    elif seed % 3 == 1 and conditions:
        text += "faces: {h: 10 + T, emissivity: 0.7, ambient: 40, thickness: 0.001}\n"
    if conditions:
        text += (
            f"edges: {{right: {{{rng.choice(conditions)}}}, top: {{{rng.choice(conditions)}}}}}\n"
        )
    text += "regions:\n"
    for i in range(6):
        x, y, size = rng.uniform(0, 0.1), rng.uniform(0, 0.08), rng.uniform(0.004, 0.025)
        shape = rng.choice([f"circle: {[x, y, size]}", f"rect: {[x, y, x + size, y + size / 9]}"])
        solid = f"material: {rng.choice(SOLIDS)}{rng.choice(effects)}"
        text += f"  - {{{shape}, {rng.choice(conditions) if conditions and i > 3 else solid}}}\n"
    return text


class AnyMix(FullRuleTest):
    def test_a_closed_plate_keeps_its_energy(self):
        for seed in range(9):
            start = self.run_text(random_scene(seed, []), "--steps", 0)["energy"]["content"]
            for options in (("--steps", 300), ("--time", 30)):
                end = self.result("scene.yaml", *options)["energy"]["content"]
                self.assertAlmostEqual(end / start, 1, places=11, msg=seed)

    def test_nothing_overshoots(self):
        for seed in range(12):
            scene = self.write("scene.yaml", random_scene(seed, FILMS))
            for steps in (1, 70):
                field = self.field(scene, "--steps", steps)
                self.assertTrue(field.min() >= -1e-9 and field.max() <= 100 + 1e-9, seed)

    def test_the_balance_closes_and_foretells_the_next_step(self):
        conditions = [*FILMS, "flux: 2e4", "flux: -1e3, radiation: {emissivity: 1}"]
        for seed in range(12):
            scene = random_scene(seed, conditions, ["", ", power: 3e6"])
            now = self.run_text(scene, "--steps", 21)
            energy = now["energy"]
            scale = energy["in"] + energy["out"] + energy["generated"]
            self.assertLess(abs(energy["imbalance"]), 1e-9 * scale, seed)
            gain = self.result("scene.yaml", "--steps", 22)["energy"]["content"] - energy["content"]
            self.assertAlmostEqual(
                gain / now["dt"], energy["storage"], delta=1e-7 * scale, msg=seed
            )

    def test_super_steps_keep_to_a_stated_tolerance(self):
        for seed in range(6):
            scene = self.write("scene.yaml", random_scene(seed, FILMS, ["", ", power: 3e6"]))
            fields = [
                self.field(scene, "--time", 20, "--set", f"time.tolerance={tolerance}")
                for tolerance in (0.01, 1e-4)
            ]
            self.assertLess(np.abs(fields[0] - fields[1]).max(), 0.01, seed)

    def test_a_checkpoint_goes_on_to_the_same_bits(self):
        for seed in range(3):
            whole = self.run_text(random_scene(seed, FILMS, [", power: 3e7"]), "--steps", 200)
            self.result("scene.yaml", "--steps", 77, "--out", "half.hotplate")
            resumed = self.result("half.hotplate", "--steps", 123)
            self.assertEqual((resumed["hash"], resumed["time"]), (whole["hash"], whole["time"]))


HALF_MELTED = """
cells: 8
material: solder
initial: 183
initial_melted: 0.25
regions: [{rect: [0, 0, 0.05, 0.1], initial_melted: 0.75}]
"""


class Melting(FullRuleTest):
    def test_fields_stay_in_celsius_and_the_hash_covers_the_melted_share(self):
        report = self.run_text(HALF_MELTED, "--steps", 5, "--out", "out.npy")
        self.assertAlmostEqual(report["melted"], 0.5)
        self.assertEqual(set(np.load(self.folder / "out.npy").flat), {183})
        solid = self.run_text("{cells: 8, material: solder, initial: 183}", "--steps", 5)
        self.assertEqual(solid["melted"], 0)
        self.assertNotEqual(solid["hash"], report["hash"])

    def test_a_cell_that_starts_partly_frozen_has_its_parts_heat(self):
        def content(border):
            scene = f"regions: [{{rect: [0, 0, {border}, 1], initial: -10}}]\n"
            scene += "cells: 10\nmaterial: water\ninitial: 40"
            return self.run_text(scene, "--steps", 0)["energy"]["content"]

        self.assertAlmostEqual(content(0.057), 0.3 * content(0.05) + 0.7 * content(0.06), delta=1)

    def test_a_field_from_a_file_is_kept_in_cut_cells(self):
        scene = "cells: 12\nmaterial: wax\ninitial: %s\n"
        scene += "regions: [{circle: [0.069, 0.035, 0.0175], convection: {h: 5}}]"
        written = self.field(self.write("first.yaml", scene % "1000*x"), "--steps", 0)
        np.save(self.folder / "start.npy", written)
        read = self.field(self.write("second.yaml", scene % "{file: start.npy}"), "--steps", 0)
        np.testing.assert_allclose(read, written, atol=1e-9)

    def test_flows_behind_a_front_are_as_smooth_as_euler_steps_give(self):
        scene = "size: [0.1, 0.002]\ncells: 50\nmaterial: water\ninitial: 4\n"
        scene += "edges: {left: {held: -10}}"
        flows = []
        for method in "euler", "super-steps":
            options = ["--frames", 100, "--flows", "flows.csv", "--set", f"time.method={method}"]
            report = self.run_text(scene, "--time", 2e4, *options)
            flows.append(
                np.genfromtxt(self.folder / "flows.csv", delimiter=",", names=True)["left"]
            )
        np.testing.assert_allclose(flows[1][5:], flows[0][5:], rtol=0.003)
        stored = report["energy_total"]["stored"]
        self.assertAlmostEqual(report["heat_total"]["left"] / stored, 1, delta=1e-3)

    def test_a_thermostat_beside_a_front_switches_on_time(self):
        scene = self.write(
            "a.yaml",
            """
size: [0.012, 0.008]
cells: 12
materials:
  m: {conductivity: 20, density: 8000, specific_heat: 500, melts: {at: 55, latent_heat: 1e4}}
material: m
initial: 45 + 1000*x
regions:
  - circle: [0.0043, 0.0052, 0.0022]
    power: "t < 0.83 ? 2e8 : 0"
    thermostat: {probe: [0.004, 0.005], on_below: 57, off_above: 60}
edges: {bottom: {held: 20}}
time: {end: 3}
""",
        )
        close = self.field(scene, "--set", "time.tolerance=1e-4")
        tolerance = self.result(scene)["tolerance"]
        np.testing.assert_allclose(self.field(scene), close, atol=3 * tolerance, rtol=0)

    def test_a_new_material_keeps_a_checkpoints_temperatures(self):
        self.run_text(
            HALF_MELTED.replace("initial: 183", "initial: 250"), "--steps", 0, "--out", "a.hotplate"
        )
        setting = "materials.solder.melts.latent_heat=1e5"
        self.assertAlmostEqual(
            self.result("a.hotplate", "--steps", 0, "--set", setting)["mean"], 250
        )

    def test_a_new_material_keeps_a_checkpoints_melted_share(self):
        for precision in "f32", "f64":
            self.run_text(
                HALF_MELTED, "--precision", precision, "--steps", 0, "--out", "a.hotplate"
            )
            for setting in "melts.latent_heat=1e5", "melts.latent_heat=1e4", "specific_heat=100":
                report = self.result(
                    "a.hotplate", "--steps", 0, "--set", f"materials.solder.{setting}"
                )
                self.assertAlmostEqual(report["melted"], 0.5, places=5)

    def test_the_default_grid_is_one_that_a_front_can_cross(self):
        for size, cells in ([0.1, 0.05], [128, 64]), ([0.32, 0.01], [256, 8]):
            report = self.run_text(f"size: {size}\nmaterial: ice", "--steps", 0)
            self.assertEqual(report["cells"], cells)

    def test_a_front_costs_less_than_euler_steps(self):
        """In water alone; and in wax, whose stages a steel wall sets."""
        water = "size: [0.1, 0.002]\ncells: 50\nmaterial: water\ninitial: 4\n"
        water += "edges: {left: {held: -10}}\ntime: {end: 2e4}"
        wax = """
size: [0.008, 0.008]
cells: 16
material: wax
initial: 40
regions:
  - {rect: [0, 0, 0.008, 0.001], material: steel}
  - {rect: [0, 0, 0.001, 0.007], material: steel}
edges: {bottom: {convection: {h: 2000, ambient: 75}}}
time: {end: 83}
"""
        for scene, tolerance in (water, 14e-4), (wax, 35e-4):
            report = self.run_text(scene, "--out", "default.npy")
            self.assertLess(report["stages"], 0.4 * report["time"] / report["dt"])
            right = self.field("scene.yaml", "--set", f"time.tolerance={tolerance / 10}")
            np.testing.assert_allclose(np.load(self.folder / "default.npy"), right, atol=tolerance)


class Corners(FullRuleTest):
    def test_a_quenched_sheet_keeps_to_the_tolerance_past_each_corner(self):
        """A lump takes the integral of C dT / (h (T - ambient)) to reach a temperature."""
        water = [[20, 500], [100, 1500], [130, 20000], [200, 8000], [300, 400], [900, 250]]
        spike = [[400, 100], [402, 5000], [404, 100]]
        water_ends, spike_ends = (299, 297, 294, 285, 250, 195, 125), (403, 401.5, 395, 300, 200)
        for curve, ends in (water, water_ends), (spike, spike_ends):
            faces = f"faces: {{h: {curve}, thickness: 0.01}}"
            for end in ends:
                borders = np.linspace(end, 850, 100001)
                middles = (borders[1:] + borders[:-1]) / 2
                flux = np.interp(middles, *np.transpose(curve)) * (middles - 20)
                seconds = np.sum(8933 * 385 * 0.005 * np.diff(borders) / flux)
                report = self.run_text(f"cells: 2\ninitial: 850\n{faces}", "--time", seconds)
                self.assertAlmostEqual(report["mean"], end, delta=report["tolerance"])

    def test_a_replayed_quench_goes_on_as_the_run_itself_would(self):
        faces = "faces: {h: [[400, 100], [402, 5000], [404, 100]], thickness: 0.01}"
        self.run_text(f"cells: 2\ninitial: 850\n{faces}", "--time", 100, "--out", "run.hotplate")
        saved = (self.folder / "run.hotplate").read_bytes()
        log = re.search(rb"hotplate-log.*? end\n", saved, re.S)[0].decode().splitlines()

        def go_on_after(steps, seconds):
            self.write("part.log", "\n".join([*log[: 3 + steps], f"{steps} end\n"]))
            self.result("scene.yaml", "--replay", "part.log", "--out", "part.hotplate")
            return self.result("part.hotplate", "--time", seconds)["hash"]

        self.assertEqual(go_on_after(20, 100), self.result("scene.yaml", "--time", 100)["hash"])
        longer = self.result("run.hotplate", "--time", 150)["hash"]
        self.assertEqual(go_on_after(len(log) - 4, 150), longer)

    def test_a_sheet_that_melts_all_at_once(self):
        """A long step from the end of its plateau would first bend up and then down."""
        scene = "cells: 2\nmaterial: solder\nfaces: {h: 100, ambient: 300, thickness: 0.01}\n"
        lag, plateau, end = 8400 * 207 * 5e-5, 8400 * 46000 * 5e-5 / 117, 850 / 3
        for start in 100, 320 / 3, 110:
            liquid = end - plateau - lag * math.log((300 - start) / 117)
            report = self.run_text(f"{scene}initial: {start}", "--time", end)
            right = 300 - 117 * math.exp(-liquid / lag)
            self.assertAlmostEqual(report["mean"], right, delta=report["tolerance"])


class BadInput(FullRuleTest):
    def test_each_names_its_place_and_cause(self):
        for text, saying in {
            "edges: {top: {radiation: {emissivity: 1.2}}}": "1:39: an emissivity lies from 0 to 1",
            "edges: {top: {radiation: {emissivity: 1, ambient: -300}}}": "1:51: radiation needs",
            "edges: {top: {held: 1, radiation: {emissivity: 1}}}": "1:15: 'held' cannot be",
            "edges: {top: {convection: {h: T + t}}}": "scene.yaml:1:31: ",
            "{geometry: axisymmetric, edges: {left: {held: 1}}}": "1:40: the left edge is the axis",
            "{geometry: axisymmetric, faces: {h: 1, thickness: 1}}": "1:33: an axisymmetric body",
            "materials: {m: {conductivity: [[9, 1], [3, 2]]}}": "scene.yaml:1:4",
            "materials: {m: {conductivity: -1 - T^2}}": "1:31: the expression must give a number",
            "materials: {m: {conductivity: 1, melts: {at: 3}}}": "latent_heat",
            "contacts: [{between: [steel, Steel], resistance: 1}]": "1:22: all of one material",
            "contacts: [{between: [steel, coper], resistance: 1}]": "1:30: unknown material",
            "initial_melted: 2": "1:17: a melted share lies from 0 to 1",
        }.items():
            with self.subTest(text):
                self.assert_refused("run", self.write("scene.yaml", text), saying=saying)

    def test_values_that_stop_making_sense_are_refused(self):
        for text, saying in {
            "edges: {top: {convection: {h: 5 - t}}}": "1:31: .* negative",
            "edges: {top: {convection: {h: (T - 30)^0.25, ambient: 30}}}": "1:31: .* not finite",
            "faces: {h: T - 30, thickness: 1}": "1:12: .* negative",
            "edges: {top: {radiation: {emissivity: 1, ambient: -90*t}}}": "1:51: .* absolute zero",
        }.items():
            scene = self.write("scene.yaml", text)
            done = self.hotplate("run", scene, "--cells", 4, "--time", 9, status=2)
            self.assertRegex(done.stderr, saying)

    def test_a_held_surface_must_be_sound_too(self):
        scene = "cells: 4\nmaterials: {m: {conductivity: 5 - T/10}}\nmaterial: m\n"
        scene += "edges: {top: {held: 100}, bottom: {held: 0}}"
        self.assert_refused(
            "run", self.write("a.yaml", scene), "--steady", saying="above 50 °C", status=4
        )

    def test_a_property_that_stops_being_positive_stops_the_run(self):
        scene = """
cells: 4
materials: {m: {conductivity: 50 - T/10, density: 1000, specific_heat: 1000}}
material: m
regions: [{rect: [0, 0, 0.1, 0.1], power: 1e7}]
"""
        self.assertAlmostEqual(self.run_text(scene, "--time", 40)["mean"], 420)
        self.assert_refused(
            "run", "scene.yaml", "--time", 60, saying="'m' has gone above 500 °C", status=4
        )


if __name__ == "__main__":
    harness.main()
