#include "support/cut_plate.h"

#include "support/asking.h"

#include <stdio.h>

hp_sim *test_cut_plate_start(const test_plate *plate, const hp_sim_options *options) {
    const char *const in_time = "mod(173*t + 0.3, 1)";
    const char *const in_space = "mod(97*x + 61*y, 1)";
    const struct {
        const char *power, *fluid, *sheet; /* factors; a sheet's is NULL for no cooled faces */
    } terms[TEST_CUT_PLATES] = {
        {"1", "1", NULL},         {"1", "1", "1"},           {in_time, "1", NULL},
        {in_time, "1", "1"},      {"1", in_time, NULL},      {in_time, in_time, "1"},
        {"1", "1", in_time},      {in_space, "1", NULL},     {in_space, in_space, "1"},
        {in_time, "1", in_space}, {"1", in_space, in_space}, {in_space, in_time, in_time},
    };
    const int chosen = (int)(plate->seed % TEST_CUT_PLATES);
    const double w = plate->nx * TEST_CELL_SIZE;
    const double h = plate->ny * TEST_CELL_SIZE;
    char sheet[128] = "";
    if (terms[chosen].sheet)
        snprintf(sheet, sizeof sheet, "faces: {h: 900, ambient: '31*%s', thickness: 0.0013}",
                 terms[chosen].sheet);
    char text[2048];
    snprintf(text, sizeof text,
             "size: [%.17g, %.17g]\ncells: [%d, %d]\nprecision: %s\n"
             "material: steel\ninitial: 100*random(x, y)\nregions:\n"
             "- {rect: [%g, -1, %g, 1], convection: {h: 700, ambient: 13}}\n"
             "- {rect: [%g, -1, %g, 1], material: copper}\n"
             "- {circle: [%g, %g, %g], material: copper, power: '3e7*%s'}\n"
             "- {circle: [%g, %g, %g], power: '7e7*%s'}\n"
             "- {circle: [%g, %g, %g], convection: {h: 2300, ambient: '77*%s'}}\n"
             "edges: {left: {held: 90}%s}\n%s\n",
             w, h, plate->nx, plate->ny, hp_precision_name(plate->precision), 0.113 * w, 0.171 * w,
             0.233 * w, 0.277 * w, 0.71 * w, 0.3 * h, 0.23 * h, terms[chosen].power, 0.73 * w,
             0.3 * h, 0.13 * h, terms[chosen].power, 0.81 * w, 0.91 * h, 0.17 * h,
             terms[chosen].fluid, plate->seed % 5 ? "" : ", top: periodic, bottom: periodic",
             sheet);
    return start_from(text, options);
}
