/* What cut_paths.c and cut_links.c share. Resistances are as in hp_path. */
#pragma once

#include "model/links.h"
#include "scene/cut_tile.h"

/* In cells: the least depth of a temperature under a held surface, which bounds its weight. A
 * fluid's film counts as the depth of solid that has the same resistance. */
#define HP_LEAST_DEPTH 0.25

/* Of its own piece. */
static inline double hp_own_conductivity(const hp_tile *tile, const hp_tile_cell *cell,
                                         hp_point way) {
    return hp_tile_conductivity_along(tile, cell->section.material, way);
}

static inline hp_point hp_way_to(int side) {
    return (hp_point){hp_side_columns(side), -hp_side_rows(side)};
}

static inline hp_point hp_on_face(int side, double along) {
    const hp_point way = hp_way_to(side);
    return (hp_point){way.x != 0 ? way.x / 2 : along, way.y != 0 ? way.y / 2 : along};
}

/* Of a stretch of a face. The model allows for the radius of a whole left or right face. */
static inline double hp_area_on_face(const hp_tile *tile, const hp_tile_cell *cell, int side,
                                     double start, double end) {
    return (end - start) * hp_tile_girth(tile, cell, hp_side_rows(side) ? (start + end) / 2 : 0);
}

/* A stretch of the face between two cells, over which each has one run. */
typedef struct hp_stretch {
    const hp_face_run *near, *far;
    double start, end;
} hp_stretch;

static inline hp_stretch hp_before_stretches(const hp_tile_cell *cell, const hp_tile_cell *next,
                                             int side) {
    return (hp_stretch){cell->section.runs[side], next->section.runs[hp_side_opposite(side)],
                        .end = -0.5};
}

/* False once the face has no more. */
static inline bool hp_next_stretch(hp_stretch *it) {
    if (it->end >= 0.5)
        return false;
    it->start = it->end;
    it->near += it->near->end <= it->start;
    it->far += it->far->end <= it->start;
    it->end = fmin(it->near->end, it->far->end);
    return true;
}

/* What lies between a cell's anchor and some point. */
typedef struct hp_between {
    double resistivity; /* the mean of 1/k; infinite if a cut-out lies between */
    double joints;      /* the contact resistances */
    hp_layers layers;   /* without those */
    int runs;
    bool is_grazed; /* a little of a cut-out lies at an end, which may be only a chord's error */
} hp_between;

/* For heat that flows along `way`. `last` is the material at the end, or HP_NONE. */
hp_between hp_cut_cross_to(const hp_tile *tile, const hp_tile_cell *cell, hp_point end,
                           hp_point way, int last);
/* From the cell's temperature to `end`, in layers that have the unit `normal`. `otherwise` is the
 * resistivity to take if a cut-out is in the way. */
double hp_cut_resistance_to(const hp_tile *tile, const hp_tile_cell *cell, hp_point end,
                            hp_point normal, double otherwise);
/* cut_ends.c: whether a thin conductor leaves `cell` by `side`, for a cell that something else
 * owns, and touches that or is about to. `own` and `beyond` are the two cells' runs on the face. */
bool hp_cut_runs_into(const hp_tile *tile, const hp_tile_cell *cell, const hp_face_run *own,
                      int side, const hp_face_run *beyond);

/* The share of a face by which heat goes on across a butt joint, and the conductance of that. */
typedef struct hp_butt {
    double share, conductance;
    hp_layers layers;
    bool has_gap; /* something lies between the two conductors */
} hp_butt;

/* False if the own pieces of the cell and of `next`, its neighbour on `side`, make no such joint.
 */
bool hp_cut_find_butt(const hp_tile *tile, const hp_tile_cell *cell, const hp_tile_cell *next,
                      int side, hp_butt *butt);

/* Lengthens a path to a surface until the temperature lies HP_LEAST_DEPTH under that. */
void hp_cut_deepen(const hp_tile *tile, const hp_tile_cell *cell, hp_path *path, hp_point normal,
                   int surface);
