// The step of a patch's inner cells (marching.cu), by one lane. It is hp_full_cell_step, with all
// that the cells share looked up once.
#pragma once

#include "kernels/marching/division.cuh"
#include "model/full_lookup.h"

#include <type_traits>

namespace {

// A number for each cell of some rows of a patch, in reading order.
template <int rows> struct Rows { real at[2 * rows]; };
using Own = Rows<patch_rows>;
using Around = Rows<1 + patch_rows + 1>; // with a row above and below: Own's cell i is at 2 + i

using Pair = std::conditional_t<sizeof(real) == sizeof(float), float2, double2>;

// The fields only stream by. __ldcs and __stcs tell the caches to drop them first, so that the
// tables, which every warp waits for, can stay.
template <int rows> __device__ Rows<rows> load(const real *first, ptrdiff_t pitch) {
    Rows<rows> loaded;
#pragma unroll
    for (int y = 0; y < rows; y++) {
        const Pair pair = __ldcs(reinterpret_cast<const Pair *>(first + y * pitch));
        loaded.at[2 * y] = pair.x;
        loaded.at[2 * y + 1] = pair.y;
    }
    return loaded;
}

__device__ void store(real *first, ptrdiff_t pitch, Patch patch, const Own &values) {
#pragma unroll
    for (int y = 0; y < patch_rows; y++, first += pitch) {
        const Pair pair = {values.at[2 * y], values.at[2 * y + 1]};
        if (patch.has(0, y) && patch.has(1, y))
            __stcs(reinterpret_cast<Pair *>(first), pair);
        else if (patch.has(0, y))
            first[0] = pair.x;
        else if (patch.has(1, y))
            first[1] = pair.y;
    }
}

// This makes no instruction, but the value must be ready for it. Some compilers would otherwise put
// the arithmetic off, and run out of registers for all the pieces that it needs.
__device__ __forceinline__ void work_out_now(real &value) {
#if HP_REAL_BITS == 32
    asm volatile("" : "+f"(value));
#else
    asm volatile("" : "+d"(value));
#endif
}

// The curve's value for each cell. They mostly lie on one piece, which is that of the step before.
__device__ __forceinline__ Around follow(const hp_piece *pieces, hp_curve curve, uint16_t &guess,
                                         Around cells) {
    if (curve.count == 0)
        return cells;
    const hp_piece *place = pieces + curve.first + guess;
    hp_piece piece = *place;
    bool holds_all = true;
#pragma unroll
    for (real value : cells.at)
        holds_all &= hp_piece_holds(&piece, value);
    if (holds_all) {
#pragma unroll
        for (real &value : cells.at)
            value = hp_piece_value(&piece, value);
        return cells;
    }
    // Down one column and up the other, so that a cell is seldom more than one piece from the last.
    constexpr int count = sizeof cells / sizeof(real);
#pragma unroll
    for (int i = 0; i < count; i++) {
        real &value = cells.at[i < count / 2 ? 2 * i : 2 * (count - i) - 1];
        if (!hp_piece_holds(&piece, value)) {
            place += (value > piece.high) - (value < piece.low);
            piece = *place;
            if (!hp_piece_holds(&piece, value)) {
                place = hp_piece_at(pieces, curve, value);
                piece = *place;
            }
        }
        value = hp_piece_value(&piece, value);
        work_out_now(value);
    }
    guess = uint16_t(place - pieces - curve.first);
    return cells;
}

// hp_full_source, where a cell's kind alone does not say what that is.
__device__ __forceinline__ Own varying_sources(const hp_tables &tables, const real *timed_values,
                                               unsigned code, real timed, ptrdiff_t first,
                                               const Around &celsius) {
    const ptrdiff_t pitch = tables.grid.pitch;
    const auto index = [&](int i) { return first + i / 2 * pitch + i % 2; };
    const hp_kind_rule *kind = hp_kind_of(&tables, code);
    Own q;
#pragma unroll
    for (int i = 0; i < patch_cells; i++)
        q.at[i] = kind->q;
    if (tables.sources) {
        const Own own = load<patch_rows>(static_cast<const real *>(tables.sources) + first, pitch);
#pragma unroll
        for (int i = 0; i < patch_cells; i++)
            q.at[i] += own.at[i];
    }
    if (hp_may_have_moving_source(&tables, first, index(patch_cells - 1))) {
#pragma unroll
        for (int i = 0; i < patch_cells; i++)
            q.at[i] = hp_add_moving_source(&tables, timed_values, index(i), q.at[i]);
    }
#pragma unroll
    for (real &each : q.at)
        each += timed;
    if (!tables.full.is_sheet)
        return q;

    const real faces_weight = kind->faces_weight;
    const real weight = hp_curves_of(&tables, code)->sheet_weight;
    const hp_film film = hp_sheet_film(&tables, timed_values);
    const auto cool = [&](int i, real ambient) {
        const real own = celsius.at[2 + i];
        const real cooled = hp_rule_cooled_source(q.at[i], faces_weight, ambient, own);
        const real flow = weight * hp_sheet_flux(hp_pieces_of(&tables), film, ambient, own);
        q.at[i] = weight == 0 ? cooled : cooled + flow;
    };
    // The first loop has no branches, so its cells' arithmetic overlaps.
    if (!tables.ambients && !tables.full.moving_ambients && film.h_integral.count == 0) {
        const real ambient = hp_sheet_ambient(&tables, timed_values, first);
#pragma unroll
        for (int i = 0; i < patch_cells; i++)
            cool(i, ambient);
    } else {
#pragma unroll
        for (int i = 0; i < patch_cells; i++)
            cool(i, hp_sheet_ambient(&tables, timed_values, index(i)));
    }
    return q;
}

// With `sources_vary`, a cell's source depends on its place or its temperature.
template <bool sources_vary>
__device__ void march(const Step &step, hp_full_step full, Cell corner, Patch &stored) {
    const hp_tables &tables = step.tables;
    const ptrdiff_t first = step.index(corner.column, corner.row), pitch = tables.grid.pitch;
    // All loads of the fields are asked for at once, so that their waits overlap. The barrier keeps
    // the compiler from putting the tables' loads, and so a wait for them, in between.
    const Around enthalpy = load<1 + patch_rows + 1>(step.from + first - pitch, pitch);
    const Own previous = full.momentum == 0 ? Own{} : load<patch_rows>(step.to + first, pitch);
    __syncwarp();

    const Patch patch = stored;
    const hp_kind_rule *kind = hp_kind_of(&tables, patch.kind);
    const hp_kind_curves *curves = hp_curves_of(&tables, patch.kind);
    const hp_curve to_celsius = curves->temperature, to_potential = curves->potential;
    const bool is_solid = kind->is_solid, is_timed = kind->timed_index >= 0;
    const real timed = is_timed ? full.timed_values[kind->timed_index] : HP_NO_SOURCE;
    Own next;
#pragma unroll
    for (int i = 0; i < patch_cells; i++)
        next.at[i] =
            hp_carried_on(enthalpy.at[2 + i], is_solid ? full.momentum : 0, previous.at[i]);

    Guesses guesses = patch.guesses;
    const Around celsius = follow(hp_pieces_of(&tables), to_celsius, guesses.temperature, enthalpy);
    Own source;
    if constexpr (sources_vary)
        source = varying_sources(tables, full.timed_values, patch.kind, timed, first, celsius);
    const Around potential =
        follow(hp_pieces_of(&tables), to_potential, guesses.potential, celsius);
    if (guesses.temperature != patch.guesses.temperature ||
        guesses.potential != patch.guesses.potential)
        stored.guesses = guesses;

    const real upright = hp_upright_weight(&tables, kind);
    const real q = kind->q + timed;
#pragma unroll
    for (int x = 0; x < 2; x++) {
        const int column = max(0, min(corner.column + x, tables.grid.nx - 1));
        const hp_rule rule =
            hp_rule_spread({kind->r * full.length, HP_NO_SOURCE, 1, 1, upright, upright},
                           static_cast<const real *>(tables.full.spreads)[column]);
#pragma unroll
        for (int i = x; i < patch_cells; i += 2) {
            const real *own = potential.at + 2 + i;
            const real west = x == 0 ? __shfl_up_sync(all_lanes, own[1], 1) : own[-1];
            const real east = x == 1 ? __shfl_down_sync(all_lanes, own[-1], 1) : own[1];
            const real sum =
                hp_rule_sum(rule, hp_differences_of(*own, east, west, own[-2], own[2])) +
                (sources_vary ? source.at[i] : q);
            if (is_solid)
                next.at[i] = hp_full_rule_step(rule.r, sum, next.at[i]);
        }
    }
    if (!is_solid && is_timed) {
#pragma unroll
        for (real &each : next.at)
            each = timed;
    }
    store(step.to + first, pitch, patch, next);
}

} // namespace
