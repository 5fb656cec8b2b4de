/* From tables to the full rule (physics/full_rule.h) for one cell, on the host and on the device.
 *
 * A step has three parts, of which only the second is a stencil:
 *
 *     hp_potential_at       for every cell
 *     hp_cell_conduction    from the potentials of a cell and its neighbours (lookup.h)
 *     hp_full_finish        adds the cell's sources and non-linear links, and steps its enthalpy */
#pragma once

#include "model/lookup.h"
#include "physics/film.h"
#include "physics/full_rule.h"

typedef struct HP_TYPED(hp_kind_curves) {
    hp_curve temperature, potential;
    real sheet_weight;          /* kelvin of q for each W/m^2 of the faces' film; 0 with none */
    real sound_low, sound_high; /* °C: where its material's expressions hold */
    double meltable;            /* kg for each J/K of the cell's heat capacity */
} hp_kind_curves;

/* A value that is either fixed, or in the step's row of time-dependent values. */
typedef struct HP_TYPED(hp_link_value) {
    real fixed;
    int timed_index;
} hp_link_value;

typedef enum hp_link_end { HP_TO_SOLID, HP_TO_HELD, HP_TO_FILM } hp_link_end;

typedef struct HP_TYPED(hp_link) {
    hp_link_end end;
    int slot;    /* the hp_side that it crosses, or else its place in hp_cell_flows (tally.h) */
    int group;   /* of the surface */
    real weight; /* kelvin of the sum: for each kelvin of drive, or for each W/m^2 of a film */
    hp_resistances layered; /* the way to a surface is through the first of its layers alone */
    real resistance;        /* m^2 K/W, from the cell to a film */
    real radiance;
    hp_curve h_integral;
    hp_link_value ambient, h, flux, radiant;
} hp_link;

/* What differs from one step to the next. */
typedef struct HP_TYPED(hp_full_step) {
    const real *timed_values;
    real length, momentum;
} hp_full_step;

HP_INLINE const hp_piece *hp_pieces_of(const hp_tables *tables) {
    return (const hp_piece *)tables->full.pieces;
}

HP_INLINE const hp_kind_curves *hp_curves_of(const hp_tables *tables, unsigned code) {
    return (const hp_kind_curves *)tables->full.kinds + (code & HP_KIND_MASK);
}

/* The temperature of cell `index` of any plate, were its field to hold `value` there. */
HP_INLINE real hp_celsius_of(const hp_tables *tables, ptrdiff_t index, real value) {
    if (!(tables->needs & HP_NEEDS_ENTHALPY))
        return value;
    return hp_curve_value(hp_pieces_of(tables),
                          hp_curves_of(tables, tables->codes[index])->temperature, value);
}

HP_INLINE real hp_celsius_at(const hp_tables *tables, const real *field, ptrdiff_t index) {
    return hp_celsius_of(tables, index, field[index]);
}

HP_INLINE real hp_melted_at(const hp_tables *tables, const real *field, ptrdiff_t index) {
    if (!(tables->needs & HP_NEEDS_ENTHALPY))
        return 0;
    return hp_curve_melted(hp_pieces_of(tables),
                           hp_curves_of(tables, tables->codes[index])->temperature, field[index]);
}

HP_INLINE real hp_potential_at(const hp_tables *tables, const real *field, ptrdiff_t index) {
    return hp_curve_value(hp_pieces_of(tables),
                          hp_curves_of(tables, tables->codes[index])->potential,
                          hp_celsius_at(tables, field, index));
}

HP_INLINE hp_differences hp_potential_differences(const hp_tables *tables, const real *field,
                                                  ptrdiff_t index) {
    const ptrdiff_t pitch = tables->grid.pitch;
    return hp_differences_of(
        hp_potential_at(tables, field, index), hp_potential_at(tables, field, index + 1),
        hp_potential_at(tables, field, index - 1), hp_potential_at(tables, field, index - pitch),
        hp_potential_at(tables, field, index + pitch));
}

/* ---- Links ---- */

HP_INLINE real hp_link_value_now(hp_link_value value, const real *timed_values) {
    return value.timed_index == HP_NOT_TIMED ? value.fixed : timed_values[value.timed_index];
}

HP_INLINE hp_film hp_link_film(const hp_link *link, const real *timed_values) {
    const hp_film film = {
        hp_link_value_now(link->flux, timed_values),    hp_link_value_now(link->h, timed_values),
        hp_link_value_now(link->ambient, timed_values), link->radiance,
        hp_link_value_now(link->radiant, timed_values), link->h_integral};
    return film;
}

HP_INLINE ptrdiff_t hp_index_beside(const hp_tables *tables, ptrdiff_t index, int side) {
    return index + hp_side_columns(side) + hp_side_rows(side) * tables->grid.pitch;
}

/* The temperature of the cell that a link leads to from cell `index`; 0 if it leads to none. */
HP_INLINE real hp_link_neighbour(const hp_tables *tables, const hp_link *link, const real *field,
                                 ptrdiff_t index) {
    return link->end == HP_TO_SOLID
               ? hp_celsius_at(tables, field, hp_index_beside(tables, index, link->slot))
               : 0;
}

/* What a link adds to the sum of a cell at `celsius`. */
HP_INLINE real hp_link_flow(const hp_tables *tables, const hp_link *link, const real *timed_values,
                            real celsius, real neighbour) {
    const hp_piece *pieces = hp_pieces_of(tables);
    if (link->end == HP_TO_FILM) {
        const hp_film film = hp_link_film(link, timed_values);
        return link->weight *
               hp_film_solve(pieces, &film, link->layered.potentials[0], link->resistance, celsius)
                   .flux;
    }
    const real beyond =
        link->end == HP_TO_SOLID ? neighbour : hp_link_value_now(link->ambient, timed_values);
    return link->weight * hp_drive_through(pieces, &link->layered, celsius, beyond);
}

/* `number` is below the override's link_count. */
HP_INLINE const hp_link *hp_link_of(const hp_tables *tables, const hp_override *own, int number) {
    return (const hp_link *)tables->full.links + own->first_link + number;
}

/* ---- Moving values (tables.h) ---- */

HP_INLINE real hp_parabola_now(const hp_tables *tables, const void *parabolas,
                               const real *timed_values, ptrdiff_t index) {
    const real *own = (const real *)parabolas + HP_PARABOLA_NUMBERS * index;
    const real *time = timed_values + tables->full.moving_index;
    return hp_fma(own[2], time[HP_ROW_SQUARE], hp_fma(own[1], time[HP_ROW_S], own[0]));
}

/* Whether any cell from `first` to `last` may have a moving source. */
HP_INLINE bool hp_may_have_moving_source(const hp_tables *tables, ptrdiff_t first, ptrdiff_t last) {
    return first < tables->full.moving_end && last >= tables->full.moving_first;
}

/* `q`, and the moving source of cell `index`, on a plate that has some. A source of 0 leaves even
 * the sign of a zero as it is, so it makes no difference which cells are passed over. */
HP_INLINE real hp_add_moving_source(const hp_tables *tables, const real *timed_values,
                                    ptrdiff_t index, real q) {
    const real source = hp_parabola_now(tables, tables->full.moving_sources, timed_values, index);
    return source == 0 ? q : q + source;
}

/* The same on any plate. */
HP_INLINE real hp_with_moving_source(const hp_tables *tables, const real *timed_values,
                                     ptrdiff_t index, real q) {
    return hp_may_have_moving_source(tables, index, index)
               ? hp_add_moving_source(tables, timed_values, index, q)
               : q;
}

/* ---- A sheet's faces ---- */

/* The ambient temperature there. */
HP_INLINE real hp_sheet_ambient(const hp_tables *tables, const real *timed_values,
                                ptrdiff_t index) {
    if (tables->full.moving_ambients)
        return hp_parabola_now(tables, tables->full.moving_ambients, timed_values, index);
    if (tables->ambient_index != HP_NOT_TIMED)
        return timed_values[tables->ambient_index];
    return tables->ambients ? ((const real *)tables->ambients)[index] : (real)tables->ambient;
}

/* W/m^2 through each face. A sheet is so thin that its surface has its own temperature. */
HP_INLINE real hp_sheet_flux(const hp_piece *pieces, hp_film film, real ambient, real celsius) {
    film.ambient = film.radiant = ambient;
    return hp_film_at(pieces, &film, celsius).flux;
}

HP_INLINE hp_film hp_sheet_film(const hp_tables *tables, const real *timed_values) {
    return hp_link_film((const hp_link *)tables->full.links, timed_values);
}

/* What that film adds to a cell's sum. */
HP_INLINE real hp_sheet_flow(const hp_tables *tables, const hp_cell *cell, const real *timed_values,
                             ptrdiff_t index, real celsius) {
    real weight = hp_curves_of(tables, tables->codes[index])->sheet_weight;
    if (weight == 0)
        return HP_NO_SOURCE;
    if (cell->own)
        weight *= (real)(cell->own->share / cell->own->bulk);
    return weight * hp_sheet_flux(hp_pieces_of(tables), hp_sheet_film(tables, timed_values),
                                  hp_sheet_ambient(tables, timed_values, index), celsius);
}

/* ---- The step ---- */

/* All of a solid cell's sum but conduction and links. */
HP_INLINE real hp_full_source(const hp_tables *tables, const hp_cell *cell,
                              const real *timed_values, ptrdiff_t index, real celsius) {
    hp_cell now = *cell;
    now.rule.q = hp_with_moving_source(tables, timed_values, index, now.rule.q);
    return hp_cell_rule(tables, &now, timed_values, celsius).q +
           hp_sheet_flow(tables, cell, timed_values, index, celsius);
}

/* The next value of any cell. If the step has momentum, `to` holds the stage before. */
HP_INLINE real hp_full_finish(const hp_tables *tables, const hp_cell *cell, hp_full_step step,
                              const real *from, const real *to, ptrdiff_t index, real conduction) {
    if (!cell->solid)
        return hp_cell_held(cell, step.timed_values, from[index]);
    const real celsius = hp_celsius_at(tables, from, index);
    real sum = conduction + hp_full_source(tables, cell, step.timed_values, index, celsius);
    for (int i = 0; cell->own && i < cell->own->link_count; i++) {
        const hp_link *link = hp_link_of(tables, cell->own, i);
        sum += hp_link_flow(tables, link, step.timed_values, celsius,
                            hp_link_neighbour(tables, link, from, index));
    }
    const real previous = step.momentum == 0 ? 0 : to[index];
    return hp_full_rule_step(cell->rule.r * step.length, sum,
                             hp_carried_on(from[index], step.momentum, previous));
}

/* All three parts. Each potential is then worked out five times, so fast paths use this only for
 * the few cells that are not like their neighbours. */
HP_INLINE real hp_full_cell_step(const hp_tables *tables, hp_full_step step, const real *from,
                                 const real *to, int column, int row) {
    const ptrdiff_t index = hp_grid_index(&tables->grid, column, row);
    const hp_cell cell = hp_cell_at(tables, column, row);
    const real conduction = hp_cell_conduction(tables, cell.rule, column,
                                               hp_potential_differences(tables, from, index));
    return hp_full_finish(tables, &cell, step, from, to, index, conduction);
}

/* An inner cell's weights are 1 along x, and this along y. */
HP_INLINE real hp_upright_weight(const hp_tables *tables, const hp_kind_rule *kind) {
    return hp_weight_between(tables, kind->weight_row + tables->upright_weights,
                             kind->weight_column);
}
