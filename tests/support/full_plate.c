#include "support/full_plate.h"

#include "support/asking.h"

#include <stdio.h>

hp_sim *test_full_plate_start(const test_plate *plate, const hp_sim_options *options) {
    const char *const torch = "3e9*max(0, 1 - 1e4*((x - 0.03 - t)^2 + (y - 0.02)^2))";
    const char *const film =
        "{convection: {h: 900, ambient: 300 + 900*t}, radiation: {emissivity: 1}}";
    const char *const rising = "{held: 40 + 900*t}";
    const struct {
        const char *conductivity, *power, *right, *more;
    } terms[TEST_FULL_PLATES] = {
        {"20 + T/3", "0", film, ""},
        {"50", "3e7*sin(90*t)", rising, ""},
        {"20 + T/3", "9e8*x", rising, "geometry: axisymmetric"},
        {"50", torch, film, ""},
        {"20 + T/3", "0", film,
         "faces: {h: 90, emissivity: 0.7, ambient: 9 + 900*t, thickness: 0.001}"},
        {"50", torch, rising, "faces: {h: 90 + T, thickness: 0.001}"},
        {"50", "9e8*x", film, "faces: {h: 90, ambient: 900*x, thickness: 0.001}"},
        {"20 + T/3", "0", rising, "faces: {h: 90, ambient: 9000*x*t, thickness: 0.001}"},
    };
    const int chosen = (int)(plate->seed % TEST_FULL_PLATES);
    const double w = plate->nx * TEST_CELL_SIZE;
    const double h = plate->ny * TEST_CELL_SIZE;
    char text[2048];
    /* From left to right, neighbours lie on one piece of a curve, on the next, and far apart. */
    snprintf(
        text, sizeof text,
        "size: [%.17g, %.17g]\ncells: [%d, %d]\nprecision: %s\n"
        "materials: {alloy: {conductivity: %s, density: 7000, melts: {at: 61, latent_heat: 900},\n"
        "                    specific_heat: [[50, 400], [70, 900], [120, 500]]}}\n"
        "material: alloy\ninitial: 45 + 40*y/%g + 150*(x/%g)^6*random(x, y)\nregions:\n"
        "- {rect: [-1, -1, 1, %g], power: '%s'}\n"
        "- {circle: [%g, %g, %g], material: copper}\n"
        "- {rect: [%g, %g, %g, 1], held: 70 - 900*t}\n"
        "edges: {right: %s, %s}\n%s\n",
        w, h, plate->nx, plate->ny, hp_precision_name(plate->precision), terms[chosen].conductivity,
        h, w, 0.7 * h, terms[chosen].power, 0.61 * w, 0.4 * h, 0.23 * h, 0.13 * w, 0.77 * h,
        0.27 * w, terms[chosen].right,
        plate->seed % 3 ? "bottom: {held: 20 + 900*t}" : "top: periodic, bottom: periodic",
        terms[chosen].more);
    return start_from(text, options);
}
