/* A model's coefficients, rounded once to the working precision and laid out for kernels.
 * lookup.h turns them into the rule for a cell. Kernels take this struct by value, with pointers
 * into their own memory. */
#pragma once

#include "model/grid.h"
#include "physics/needs.h"

/* A cell's code is its kind, and a mark if it has coefficients of its own. */
enum { HP_KIND_MASK = 0x7fff, HP_OVERRIDDEN = 0x8000 };

/* Whether a cell has only its kind's coefficients, and that kind on all sides. */
HP_INLINE bool hp_is_inner_cell(const uint16_t *code, ptrdiff_t pitch) {
    return *code < HP_OVERRIDDEN && code[-1] == *code && code[1] == *code &&
           code[-pitch] == *code && code[pitch] == *code;
}

/* The most pieces of surface within one cell (cut_cell.h). */
enum { HP_MAX_FACETS = 4 };

/* Heat flows are summed by group. The first four are the edges, in the order of hp_side. */
enum { HP_GROUP_FACES = HP_SIDES, HP_GROUP_UNNAMED, HP_GROUP_FIRST_NAMED };

/* Sums over solid cells. A tally is these, and then a heat flow for each group. */
enum {
    HP_TALLY_NEGATED_MIN, /* the first three are maxima instead */
    HP_TALLY_MAX,
    HP_TALLY_LARGEST_CHANGE,
    HP_TALLY_CELLS,
    HP_TALLY_NOT_FINITE,
    HP_TALLY_VOLUME,      /* in cells, times their depth */
    HP_TALLY_TEMPERATURE, /* times volume */
    HP_TALLY_ENERGY,
    HP_TALLY_STORAGE,
    HP_TALLY_POWER,      /* but for cells at flux edges, which the host adds */
    HP_TALLY_UNNAMED_IN, /* the part of the unnamed cut-outs' flow that goes into the plate */
    HP_TALLY_MELTABLE,   /* kg of all that can melt */
    HP_TALLY_MELTED,     /* and of what has */
    HP_TALLY_FLOWS,
    HP_TALLY_MAXIMA = HP_TALLY_CELLS,
};

/* Values that depend on t are evaluated on the host, into a table with a row for each step, and a
 * kind that has one keeps its index in that row. For a solid cell it is q at the start of the step.
 * For any other cell it is the temperature at the end, so a field always shows its own time.
 * A cut cell has HP_OWN_TIMED instead, and its override says which values it uses. */
enum { HP_NOT_TIMED = -1, HP_OWN_TIMED = -2 };

/* With moving values (moving.h) the row goes on: with s, the time as a share of the super-step; its
 * square; and a slot for each moving value of a link. A cell's parabola is its three numbers times
 * 1, s and that square. For an Euler step, s is 0. */
enum { HP_ROW_S, HP_ROW_SQUARE, HP_FIRST_SLOT };
enum { HP_PARABOLA_NUMBERS = 3 };

/* What a plate that steps by the full rule has besides (full_lookup.h). */
typedef struct hp_full_tables {
    const void *kinds;   /* hp_kind_curves */
    const void *pieces;  /* hp_piece */
    const void *links;   /* hp_link: first the film on a sheet's faces, then the overrides' */
    const void *spreads; /* real: hp_ring_spread of each column, or 0 on a plane */
    size_t kind_size, piece_size, link_size;
    int piece_count, link_count;
    bool is_sheet;     /* with cooled faces */
    double ring_depth; /* m: the depth of column 0 about an axis; 0 on a plane */

    const void *moving_sources;         /* real: a parabola of q for each stored cell; or NULL */
    const void *moving_ambients;        /* likewise, of a sheet's ambient temperature */
    ptrdiff_t moving_first, moving_end; /* outside these cells, every moving source is 0 */
    int moving_index;                   /* where that part of the row begins */
    int slot_count;
    const struct hp_moving_term *slots; /* in host memory */
} hp_full_tables;

typedef struct hp_tables {
    hp_grid grid;
    hp_precision precision;
    unsigned needs;        /* of all cells together */
    const uint16_t *codes; /* laid out by `grid` */
    const void *kinds;     /* hp_kind_rule */
    const void *weights;   /* real: [a cell's weight_row + its neighbour's weight_column] */
    int upright_weights;   /* added to that index for a neighbour above or below */
    size_t kind_size, override_size; /* bytes in one of each */
    int kind_count, weight_count, timed_count, group_count;

    /* The cells marked HP_OVERRIDDEN, in reading order; those of stored row i (the top of the
     * halo is 0) begin at override_starts[i]. */
    const void *overrides; /* hp_override */
    const int *override_starts;
    int override_count;

    const void *sources; /* real, laid out by `grid`: q where power varies in space; or NULL */

    bool has_faces;       /* some cell has the rule's fifth term: in a sheet, or at a cut surface */
    const void *ambients; /* real, laid out by `grid`, where it varies in space; or NULL */
    int ambient_index;
    double ambient;

    hp_full_tables full;

    bool wraps_columns, wraps_rows; /* the halo is a copy of this slab's far side */
    bool has_timed_edge;            /* an edge's temperature depends on t */
} hp_tables;

HP_INLINE bool hp_has_moving_cells(const hp_tables *tables) {
    return tables->full.moving_sources || tables->full.moving_ambients;
}

/* Whether a change to the field, with or without a step in time, reaches its halo (halo.h). */
HP_INLINE bool hp_halo_changes(const hp_tables *tables, bool time_moved) {
    return tables->wraps_columns || tables->wraps_rows || (time_moved && tables->has_timed_edge);
}
