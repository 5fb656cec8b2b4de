// The step of an outer cell (marching.cu), by one thread. It is hp_full_cell_step, put in another
// order: nearly all of its time is spent waiting for one load after another, so it asks for as many
// as it can at once.
#pragma once

#include "kernels/marching/division.cuh"
#include "model/full_lookup.h"

namespace {

// A cell's neighbours, by hp_side, and then the cell.
constexpr int centre = HP_SIDES, cross_cells = HP_SIDES + 1;

// Replaces each value by its curve's. The binary searches (hp_piece_at) run side by side, so that
// all five take as long as one.
__device__ __forceinline__ void follow_each(const hp_piece *pieces,
                                            const hp_curve (&curves)[cross_cells],
                                            real (&values)[cross_cells]) {
    hp_curve left[cross_cells];
    int most = 0;
#pragma unroll
    for (int i = 0; i < cross_cells; i++) {
        left[i] = curves[i];
        most = max(most, curves[i].count);
    }
    if (most == 0)
        return;
    for (; most > 1; most -= most / 2) {
#pragma unroll
        for (int i = 0; i < cross_cells; i++)
            left[i] = hp_curve_half(pieces, left[i], values[i]);
    }
#pragma unroll
    for (int i = 0; i < cross_cells; i++) {
        const real value = hp_piece_value(pieces + left[i].first, values[i]);
        values[i] = curves[i].count == 0 ? values[i] : value;
    }
}

__device__ __forceinline__ real outer_step(const Step &step, hp_full_step full,
                                           const OuterCell &cell) {
    const hp_tables &tables = step.tables;
    const ptrdiff_t index = step.index(cell.column, cell.row);
    if (!cell.known.solid)
        return hp_cell_held(&cell.known, full.timed_values, step.from[index]);

    const hp_override *own = cell.known.own;
    const int link_count = own ? own->link_count : 0;
    const hp_link *links = own ? hp_link_of(&tables, own, 0) : nullptr;
    const real carried_on =
        hp_carried_on(step.from[index], full.momentum, full.momentum == 0 ? 0 : step.to[index]);
    real celsius[cross_cells], potentials[cross_cells];
    hp_curve to_celsius[cross_cells], to_potential[cross_cells];
#pragma unroll
    for (int i = 0; i < cross_cells; i++) {
        const ptrdiff_t at = i == centre ? index : hp_index_beside(&tables, index, i);
        const hp_kind_curves *curves = hp_curves_of(&tables, tables.codes[at]);
        celsius[i] = step.from[at];
        to_celsius[i] = curves->temperature;
        to_potential[i] = curves->potential;
    }
    follow_each(hp_pieces_of(&tables), to_celsius, celsius);
#pragma unroll
    for (int i = 0; i < cross_cells; i++)
        potentials[i] = celsius[i];
    follow_each(hp_pieces_of(&tables), to_potential, potentials);

    real sum = hp_cell_conduction(&tables, cell.known.rule, cell.column,
                                  hp_differences_of(potentials[centre], potentials[HP_RIGHT],
                                                    potentials[HP_LEFT], potentials[HP_TOP],
                                                    potentials[HP_BOTTOM])) +
               hp_full_source(&tables, &cell.known, full.timed_values, index, celsius[centre]);
    for (int number = 0; number < link_count; number++) {
        const hp_link link = links[number];
        real neighbour = 0;
#pragma unroll
        for (int side = 0; side < HP_SIDES; side++) { // celsius[link.slot] would not be a register
            const real beside = celsius[side];
            neighbour = side == link.slot ? beside : neighbour;
        }
        sum += hp_link_flow(&tables, &link, full.timed_values, celsius[centre], neighbour);
    }
    return hp_full_rule_step(cell.known.rule.r * full.length, sum, carried_on);
}

} // namespace
