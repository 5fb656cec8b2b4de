/* A tile of the plate while its cut cells are worked out, one stage after another. Places within a
 * cell are as in sweep.h. */
#pragma once

#include "scene/cut_cells.h"
#include "scene/section.h"

enum { HP_MIXED_START = -2 };

/* What a cell holds. Some of it may be moved to a neighbour. */
typedef struct hp_contents {
    int part_count;
    hp_part parts[HP_MAX_PARTS];
    int start;              /* the region that gives all of it its temperature, or HP_MIXED_START */
    double weight, degrees; /* for the mean starting temperature, by heat capacity */
    double enthalpy;        /* likewise summed: see physics/curve.h */
    double coldest, hottest; /* of those that make up the mean */
} hp_contents;

#define HP_NO_CONTENTS ((hp_contents){.coldest = INFINITY, .hottest = -INFINITY})

typedef struct hp_tile_cell {
    hp_section section;
    hp_cut_cell made;
    hp_point centre; /* from the plate's corner */
    int own_layer;   /* among its strata */
    hp_point shift;  /* from the centre to where its temperature is taken */
    bool is_shallow; /* it lies so close under a surface that it would set the time step */
    bool is_changed; /* the model needs its record */
    double conductances[HP_SIDES];
    hp_contents contents, before; /* the second is from before any was borrowed */
    double spare, asks[HP_SIDES], lent_share, link_limit;
} hp_tile_cell;

typedef struct hp_tile {
    const hp_geometry *geometry;
    /* The tile and a margin. That ends with the plate, but past a periodic edge it has copies of
     * cells, which differ only in their column and row. */
    hp_box window;
    hp_tile_cell **cells; /* for the window: those that outlines cross, their neighbours, or NULL */
    hp_stack stack;       /* of the window */
    hp_layer *room;       /* for one more stack */
} hp_tile;

/* NULL where there is none. */
static inline hp_tile_cell *hp_tile_cell_at(const hp_tile *tile, int column, int row) {
    const hp_box window = tile->window;
    return hp_box_holds(window, column, row)
               ? tile->cells[(row - window.row) * window.columns + column - window.column]
               : NULL;
}

/* Never across a periodic edge, since that may be given another boundary later. */
static inline hp_tile_cell *hp_tile_neighbour(const hp_tile *tile, const hp_tile_cell *cell,
                                              int side) {
    const int across = hp_side_columns(side);
    const int down = hp_side_rows(side);
    hp_tile_cell *next = hp_tile_cell_at(tile, cell->made.column + across, cell->made.row + down);
    return next && next->centre.x == cell->centre.x + across &&
                   next->centre.y == cell->centre.y - down
               ? next
               : NULL;
}

/* One of the 3 x 3 cells, as in hp_stratum. */
static inline hp_tile_cell *hp_tile_near(const hp_tile *tile, const hp_tile_cell *cell, int near) {
    return hp_tile_cell_at(tile, cell->made.column + near % 3 - 1, cell->made.row + near / 3 - 1);
}

static inline bool hp_geometry_wraps(const hp_geometry *geometry, hp_side side) {
    return geometry->layout->edges[side].boundary == HP_PERIODIC;
}

/* In whichever direction it is best. */
static inline double hp_tile_conductivity(const hp_tile *tile, int material) {
    const hp_material *it = &tile->geometry->materials[material];
    return fmax(it->conductivity, it->conductivity_y);
}

static inline double hp_tile_conductivity_along(const hp_tile *tile, int material, hp_point way) {
    return hp_conductivity_along(&tile->geometry->materials[material], way);
}

/* The contact resistance between two materials, in the units of hp_path. */
static inline double hp_tile_joint(const hp_tile *tile, int a, int b) {
    const hp_model *model = tile->geometry->model;
    return model && a != HP_NONE && b != HP_NONE
               ? hp_model_joint_resistance(model, a, b) / model->cell_size
               : 0;
}

/* About an axis, an area or a volume counts by its radius. This is that of a place `x` cells from
 * the cell's centre, over the centre's own. It is 1 on a plane. */
static inline double hp_tile_girth(const hp_tile *tile, const hp_tile_cell *cell, double x) {
    const hp_model *model = tile->geometry->model;
    return model && model->is_axisymmetric ? 1 + x / cell->centre.x : 1;
}

static inline hp_point hp_tile_in_metres(const hp_tile *tile, const hp_tile_cell *cell,
                                         hp_point at) {
    const double dx = tile->geometry->layout->mesh.cell_size;
    return (hp_point){(cell->centre.x + at.x) * dx, (cell->centre.y + at.y) * dx};
}

/* W/(m K), along the path and on to the surface's temperature. */
double hp_tile_conductance(const hp_tile *tile, hp_path path, int surface);

/* Whether the film may come to conduct far better than it does now, or the solid far worse. */
bool hp_tile_film_varies(const hp_tile *tile, const hp_tile_cell *cell, int surface);

/* For a line from within the cell to within a neighbour. It lasts until the next is asked for. */
hp_stack hp_tile_stack_round(const hp_tile *tile, const hp_tile_cell *cell, hp_point a, hp_point b);

/* The cells, of the 3 x 3, that share a part's heat capacity and power. */
typedef struct hp_destination {
    int cells[2];
    double far_share; /* the second's */
    hp_leak leak;
} hp_destination;

#define HP_STAYS ((hp_destination){{HP_MIDDLE_CELL, HP_NONE}, .far_share = 0})

hp_destination hp_cut_destination(const hp_tile *tile, const hp_tile_cell *cell,
                                  const hp_section_part *part);

/* From the cell's temperature to a point on a coated surface that has the unit `normal`; NAN if
 * its strata do not end there. */
double hp_cut_resistance_to_surface(const hp_tile *tile, const hp_tile_cell *cell, hp_point at,
                                    hp_point normal);
/* Likewise of a whole face, to a neighbour that lies beyond a coat. */
double hp_cut_conductance_to(const hp_tile *tile, const hp_tile_cell *cell, int side);

/* The length of a smooth border whose heat goes on through the face on `side`. */
double hp_cut_border_behind(const hp_tile_cell *cell, int side);

/* The stages, in order. Each is done for all solid cells before the next begins. */
typedef void hp_tile_stage(const hp_tile *tile, hp_tile_cell *cell);
hp_tile_stage hp_cut_strata;                    /* cut_strata.c */
hp_tile_stage hp_cut_surfaces;                  /* cut_paths.c */
hp_tile_stage hp_cut_holders;                   /* cut_strata.c */
hp_tile_stage hp_cut_fill, hp_cut_drop_shallow; /* cut_contents.c */
hp_tile_stage hp_cut_faces;                     /* cut_paths.c */
hp_tile_stage hp_cut_links;                     /* cut_links.c */
hp_tile_stage hp_cut_doubts;                    /* cut_doubts.c */
hp_tile_stage hp_cut_find_spare, hp_cut_ask, hp_cut_lend, hp_cut_borrow, hp_cut_find_link_limit,
    hp_cut_limit_links, hp_cut_finish; /* cut_contents.c */

/* False if the cell starts at the temperature of its centre, as any other does. */
bool hp_cut_start_of(const hp_tile *tile, const hp_tile_cell *cell, hp_cut_start *start);
