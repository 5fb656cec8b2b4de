/* What one cell adds to the measurements (tables.h), on the host and on the device. The energy
 * balance is one of rates on the present field, so it needs nothing from inside a fused launch. */
#pragma once

#include "model/full_lookup.h"

/* Heat into a cell from the surfaces that it meets: one entry for each side, then the faces',
 * then one for each surface within the cell. */
enum { HP_CELL_FLOWS = HP_SIDES + 1 + HP_MAX_FACETS };

typedef struct hp_cell_flows {
    double watts[HP_CELL_FLOWS]; /* 0 where there is no surface */
    int groups[HP_CELL_FLOWS];
} hp_cell_flows;

HP_INLINE double hp_tally_start(int entry) {
    return entry < HP_TALLY_MAXIMA ? -INFINITY : 0.0;
}

/* A maximum passes over NaN, and takes +0.0 before -0.0, so that order makes no difference. */
HP_INLINE double hp_tally_merge(int entry, double a, double b) {
    if (entry >= HP_TALLY_MAXIMA)
        return a + b;
    return b > a ? b + 0.0 : a;
}

/* Whether the cell has no source and meets no surface, so that a tally of flows may pass over it.
 */
HP_INLINE bool hp_cell_is_inert(const hp_tables *tables, ptrdiff_t index) {
    const uint16_t *code = tables->codes + index;
    const ptrdiff_t pitch = tables->grid.pitch;
    const int solid_neighbours =
        hp_kind_of(tables, code[-1])->is_solid + hp_kind_of(tables, code[1])->is_solid +
        hp_kind_of(tables, code[-pitch])->is_solid + hp_kind_of(tables, code[pitch])->is_solid;
    return !hp_kind_of(tables, *code)->is_solid ||
           (solid_neighbours == HP_SIDES && hp_needs_of(tables, *code) == 0 &&
            !hp_has_moving_cells(tables));
}

/* In metres about an axis, and otherwise 1. */
HP_INLINE double hp_tally_depth(const hp_tables *tables, int column) {
    return tables->full.ring_depth > 0 ? tables->full.ring_depth * (2 * column + 1) : 1;
}

/* All the flows of a solid inner cell (tables.h), which meets no surface. It adds its watts to
 * `power`, and to the flow through a sheet's `faces`. */
HP_INLINE void hp_tally_inner_cell(const hp_tables *tables, const real *field,
                                   const real *timed_values, int column, int row, double *power,
                                   double *faces) {
    const ptrdiff_t index = hp_grid_index(&tables->grid, column, row);
    const double k =
        hp_kind_of(tables, tables->codes[index])->conductivity * hp_tally_depth(tables, column);
    hp_cell cell = hp_cell_at(tables, column, row);
    cell.rule.q = hp_with_moving_source(tables, timed_values, index, cell.rule.q);
    *power += k * hp_cell_source(&cell, timed_values);
    if (!tables->full.is_sheet)
        return;
    const real c = hp_celsius_at(tables, field, index);
    *faces += k * hp_sheet_flow(tables, &cell, timed_values, index, c) +
              k * cell.faces_weight * (hp_cell_ambient(tables, &cell, timed_values) - c);
}

/* What the faces' film and the non-linear links add to a cell's sum. Their watts, for `k` watts a
 * kelvin of it, join `flows`. */
HP_INLINE real hp_tally_links(const hp_tables *tables, const hp_cell *cell, const real *field,
                              const real *timed_values, ptrdiff_t index, double k,
                              hp_cell_flows *flows) {
    const real celsius = hp_celsius_at(tables, field, index);
    real sum = hp_sheet_flow(tables, cell, timed_values, index, celsius);
    flows->watts[HP_SIDES] = k * sum;
    for (int i = 0; cell->own && i < cell->own->link_count; i++) {
        const hp_link *link = hp_link_of(tables, cell->own, i);
        const real flow = hp_link_flow(tables, link, timed_values, celsius,
                                       hp_link_neighbour(tables, link, field, index));
        sum += flow;
        /* A GPU keeps an array in registers only if no variable indexes it. */
        for (int slot = 0; slot < HP_CELL_FLOWS; slot++)
            flows->watts[slot] += slot == link->slot && link->end != HP_TO_SOLID ? k * flow : 0;
    }
    return sum;
}

/* Adds the linear flows from the cell's surfaces to `flows`, for a cell at `c` degrees. */
HP_INLINE void hp_tally_surfaces(const hp_tables *tables, const hp_cell *cell,
                                 const real *timed_values, ptrdiff_t index, hp_rule rule,
                                 hp_differences d, real c, double k, hp_cell_flows *flows,
                                 double *tally) {
    const hp_override *cut = cell->own && cell->own->exchange_count > 0 ? cell->own : NULL;
    const ptrdiff_t pitch = tables->grid.pitch;
    const ptrdiff_t offsets[HP_SIDES] = {-1, 1, pitch, -pitch};
    const double terms[HP_SIDES] = {-(double)rule.west * d.west, (double)rule.east * d.east,
                                    -(double)rule.south * d.south, (double)rule.north * d.north};
    bool meets_surface = cut;
    for (int side = 0; side < HP_SIDES; side++) {
        const hp_kind_rule *neighbour = hp_kind_of(tables, tables->codes[index + offsets[side]]);
        flows->watts[side] += neighbour->is_solid ? 0 : k * terms[side];
        flows->groups[side] = neighbour->group;
        meets_surface |= !neighbour->is_solid;
    }
    flows->groups[HP_SIDES] = HP_GROUP_FACES;
    if (!cut && cell->faces_weight != 0)
        flows->watts[HP_SIDES] +=
            k * cell->faces_weight * (hp_cell_ambient(tables, cell, timed_values) - c);
    if (!meets_surface)
        return;
    for (int i = 0; i <= HP_MAX_FACETS; i++) {
        if (!cut || i >= cut->exchange_count)
            break;
        const hp_own_exchange exchange = cut->exchanges[i];
        const real beyond = exchange.timed_index == HP_NOT_TIMED
                                ? exchange.celsius
                                : timed_values[exchange.timed_index];
        flows->watts[HP_SIDES + i] += k * exchange.weight * (beyond - c);
        flows->groups[HP_SIDES + i] = exchange.group;
    }
    for (int i = 0; i < HP_CELL_FLOWS; i++)
        if (flows->groups[i] == HP_GROUP_UNNAMED && flows->watts[i] > 0)
            tally[HP_TALLY_UNNAMED_IN] += flows->watts[i];
}

/* Adds the cell to the first HP_TALLY_FLOWS entries of `tally`, and gives its flows. `is_full` says
 * whether the plate steps by the full rule; as a constant, it spares other plates that code. */
HP_INLINE hp_cell_flows hp_tally_cell(const hp_tables *tables, bool is_full, const real *field,
                                      const real *timed_values, int column, int row,
                                      double *tally) {
    hp_cell_flows flows = {{0}, {0}};
    const ptrdiff_t index = hp_grid_index(&tables->grid, column, row);
    const hp_kind_rule *kind = hp_kind_of(tables, tables->codes[index]);
    if (!kind->is_solid)
        return flows;

    const ptrdiff_t pitch = tables->grid.pitch;
    const real u = field[index];
    const real c = is_full ? hp_celsius_at(tables, field, index) : u;
    hp_cell cell = hp_cell_at(tables, column, row);
    if (is_full)
        cell.rule.q = hp_with_moving_source(tables, timed_values, index, cell.rule.q);
    const hp_override *cut = cell.own && cell.own->exchange_count > 0 ? cell.own : NULL;
    const double depth = is_full ? hp_tally_depth(tables, column) : 1;
    const double bulk = (cut ? cut->bulk : 1.0) * depth;
    const double share = (cut ? cut->share : 1.0) * depth;
    const double k = kind->conductivity * bulk;
    const real source = cut ? cell.rule.q + hp_own_timed_power(cut, timed_values)
                            : hp_cell_source(&cell, timed_values);

    hp_rule rule = hp_cell_rule(tables, &cell, timed_values, c);
    const hp_differences d = is_full
                                 ? hp_potential_differences(tables, field, index)
                                 : hp_differences_of(c, field[index + 1], field[index - 1],
                                                     field[index - pitch], field[index + pitch]);
    double meltable = 0;
    if (is_full) {
        rule = hp_rule_spread(rule, ((const real *)tables->full.spreads)[column]);
        rule.q += hp_tally_links(tables, &cell, field, timed_values, index, k, &flows);
        meltable = hp_curves_of(tables, tables->codes[index])->meltable * bulk *
                   (kind->capacity > 0 ? kind->capacity : 1);
    }
    const real next = hp_rule_step(rule, u, d);
    const double own[HP_TALLY_FLOWS] = {
        -(double)c,
        (double)c,
        fabs((double)(is_full ? hp_celsius_of(tables, index, next) : next) - (double)c),
        1.0,
        isfinite(c) ? 0.0 : 1.0,
        share,
        share * c,
        kind->capacity * bulk * u,
        k * hp_rule_sum(rule, d),
        kind->meets_flux ? 0.0 : k * source,
        0.0,
        meltable,
        meltable > 0 ? meltable * hp_melted_at(tables, field, index) : 0.0};
    for (int entry = 0; entry < HP_TALLY_FLOWS; entry++)
        tally[entry] = hp_tally_merge(entry, tally[entry], own[entry]);

    hp_tally_surfaces(tables, &cell, timed_values, index, rule, d, c, k, &flows, tally);
    return flows;
}
