/* A cut cell: one that an outline crosses, or a neighbour whose coefficients that changes.
 *
 * It still has one temperature: that of its best conductor, continued smoothly to the cell's centre
 * even where the centre lies outside it. The scene works out these records (scene/cut_cells.h), and
 * they never change: a brush makes a cell whole by giving it another kind.
 *
 * Lengths and areas are in cells, so a conductance is in W/(m K), like a conductivity. */
#pragma once

#include "model/strata.h"
#include "model/tables.h"

enum { HP_MAX_PARTS = 4, HP_MAX_HEATED_RIBBONS = 6, HP_CUT_SIDES = 2 };

/* Of power that is made between the cell's temperature and a surface, some leaves by that surface
 * at once (coats.h). These are the resistances from the cell's temperature; 0 for any other. */
typedef struct hp_leak {
    int surface;
    double to_power, to_surface;
} hp_leak;

/* Some of the cell's solid. */
typedef struct hp_part {
    int material, power;
    double share; /* of a whole cell */
    hp_point at;  /* m: where its power is taken */
    hp_leak leak;
} hp_part;

/* Its top and bottom are level. Going from its middle to its top, the centre line moves by `lean`,
 * and the width grows by the share `taper`. */
typedef struct hp_trapezium {
    float half_width, half_height, lean, taper;
} hp_trapezium;

/* A power that varies sharply needs the very shape that it fills. So its parts give no heat, and
 * ribbons do, which are not lent to slivers. They are small, since every cut cell has room for
 * them. */
typedef struct hp_heated_ribbon {
    float x, y; /* its middle, from the cell's centre */
    hp_trapezium shape;
    float share, to_power, to_surface; /* these and the next are as in hp_part and hp_leak */
    int16_t power, surface;
} hp_heated_ribbon;

/* A way out for heat. Its conductance is area / (resistance + that of whatever lies beyond). */
typedef struct hp_path {
    double area;
    double resistance; /* distance over conductivity, from the centre; it may be negative */
} hp_path;

/* What the way between two solid cells is made of: see hp_resistances. Only a material whose
 * conductivity varies is listed, and an unused entry has HP_NONE. */
typedef struct hp_layers {
    int materials[2];
    double resistances[2];
    double whole; /* with contacts and all other materials; any unit will do */
} hp_layers;

#define HP_NO_LAYERS ((hp_layers){{HP_NONE, HP_NONE}, {0, 0}, 0})

/* A piece of a cut-out's surface that lies within the cell. */
typedef struct hp_facet {
    int surface;
    hp_path path;
    hp_point at; /* m */
} hp_facet;

/* A straight side of the best conductor, which lies where normal . (point - centre) <= distance. */
typedef struct hp_cut_side {
    float normal_x, normal_y, distance;
    int beyond; /* a material, or HP_NONE for a cut-out */
} hp_cut_side;

/* Something that the scene draws in a cell. Only pictures use it: a cell's `parts` may differ,
 * since slivers go to its neighbours. */
typedef struct hp_drawn_part {
    int material, power, surface; /* as in hp_kind */
    float share;
} hp_drawn_part;

enum { HP_DRAWN_PARTS = 3 };

typedef struct hp_cut_cell {
    int column, row;       /* of the plate */
    int material, surface; /* its best conductor, or the cut-out that takes the whole cell */
    int part_count, ribbon_count, facet_count, side_count;
    /* These have a bit for each hp_side. */
    uint8_t linked; /* `links` holds, unless the neighbour is painted; otherwise `faces` does */
    uint8_t joined; /* the best conductor goes on as the neighbour's */
    bool is_centre_cut_out;
    bool is_rough; /* its neighbours know the temperatures here better: see scene/cut_doubts.c */

    double capacity; /* J/(m^3 K), as a mean over the whole cell; 0 if a material has none */
    hp_part parts[HP_MAX_PARTS];
    hp_heated_ribbon ribbons[HP_MAX_HEATED_RIBBONS];
    hp_facet facets[HP_MAX_FACETS]; /* a cell that is cut out has one, for its `at` */
    hp_path links[HP_SIDES];        /* to the neighbour's centre, or to its surface */
    hp_layers layers[HP_SIDES];     /* of those; `whole` is 0 for two half cells and a contact */
    hp_path faces[HP_SIDES][2];     /* to each face: through the best conductor, and the rest */
    hp_cut_side sides[HP_CUT_SIDES];
    hp_strata strata;
    hp_drawn_part drawn[HP_DRAWN_PARTS]; /* the largest; any that are left over have no share */
} hp_cut_cell;
