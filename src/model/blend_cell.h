/* blend.h for one cell, on the host and on the device. */
#pragma once

#include "model/blend.h"
#include "model/full_lookup.h"

/* `value`, unless the cell is held at a temperature that depends on t. */
HP_INLINE real hp_unless_timed(const hp_tables *tables, const hp_blend *blend, ptrdiff_t index,
                               real value) {
    if (tables->timed_count == 0)
        return value;
    const hp_kind_rule *kind = hp_kind_of(tables, tables->codes[index]);
    return kind->is_solid || kind->timed_index == HP_NOT_TIMED
               ? value
               : ((const real *)blend->timed_values)[kind->timed_index];
}

HP_INLINE void hp_blend_cell(const hp_tables *tables, const hp_blend *blend,
                             const hp_blend_fields *fields, ptrdiff_t i) {
    real *field = (real *)fields->field;
    real *start = (real *)fields->start;
    switch (blend->type) {
    case HP_BLEND_SAVE:
        start[i] = field[i] = hp_unless_timed(tables, blend, i, field[i]);
        break;
    case HP_BLEND_HALFWAY: {
        const real change = field[i] - start[i];
        fields->first[i] = (float)change;
        field[i] = hp_unless_timed(tables, blend, i, start[i] + (real)blend->of_first * change);
        break;
    }
    case HP_BLEND_INTERPOLATE: {
        const real change = (real)blend->of_first * fields->first[i] +
                            (real)blend->of_whole * (field[i] - start[i]);
        ((real *)fields->spare)[i] = hp_unless_timed(tables, blend, i, start[i] + change);
        break;
    }
    case HP_BLEND_RESTORE:
        field[i] = hp_unless_timed(tables, blend, i, start[i]);
        break;
    }
}

HP_INLINE real hp_larger(real a, real b) {
    return b > a ? b : a;
}

HP_INLINE void hp_extremes_add_temperature(real extremes[HP_EXTREMES], real celsius) {
    extremes[HP_EXTREME_NEGATED_COLDEST] =
        hp_larger(extremes[HP_EXTREME_NEGATED_COLDEST], -celsius);
    extremes[HP_EXTREME_HOTTEST] = hp_larger(extremes[HP_EXTREME_HOTTEST], celsius);
}

/* For a cell that can melt, and was at `celsius` as the step began. The drop is taken then, so that
 * the step's own errors do not count. A poorer conductor says little of the heat that arrives. */
HP_INLINE void hp_extremes_add_front(const hp_tables *tables, const hp_blend_fields *fields,
                                     ptrdiff_t i, real celsius, real extremes[HP_EXTREMES]) {
    const real melted = hp_melted_at(tables, (const real *)fields->field, i);
    const real gain = melted - hp_melted_at(tables, (const real *)fields->start, i);
    if (gain == 0)
        return;
    if (0 < melted && melted < 1)
        extremes[HP_EXTREME_PACE] =
            hp_larger(extremes[HP_EXTREME_PACE], gain / (gain > 0 ? 1 - melted : -melted));
    for (int side = 0; side < HP_SIDES; side++) {
        const ptrdiff_t next = hp_index_beside(tables, i, side);
        const hp_kind_rule *kind = hp_kind_of(tables, tables->codes[next]);
        const real drop = hp_celsius_at(tables, (const real *)fields->start, next) - celsius;
        if (kind->is_solid &&
            kind->conductivity >= hp_kind_of(tables, tables->codes[i])->conductivity)
            extremes[HP_EXTREME_FRONT] =
                hp_larger(extremes[HP_EXTREME_FRONT], hp_larger(drop, -drop));
    }
}

HP_INLINE bool hp_is_cut(const hp_tables *tables, int column, int row) {
    return tables->codes[hp_grid_index(&tables->grid, column, row)] & HP_OVERRIDDEN &&
           hp_override_at(tables, column, row)->exchange_count > 0;
}

/* For any cell of the slab or of the ring round it. `sequences` is 1 + w, or 0 to look only at the
 * present field. */
HP_INLINE void hp_extremes_add_cell(const hp_tables *tables, const hp_blend_fields *fields,
                                    real sequences, int column, int row,
                                    real extremes[HP_EXTREMES]) {
    const ptrdiff_t i = hp_grid_index(&tables->grid, column, row);
    const hp_kind_rule *kind = hp_kind_of(tables, tables->codes[i]);
    if (!kind->has_temperature)
        return;
    const real end = hp_celsius_at(tables, (const real *)fields->field, i);
    const real start = sequences == 0 ? end : hp_celsius_at(tables, (const real *)fields->start, i);
    hp_extremes_add_temperature(extremes, start);
    hp_extremes_add_temperature(extremes, end);
    if (!kind->is_solid)
        return;
    if (tables->ambients)
        hp_extremes_add_temperature(extremes, ((const real *)tables->ambients)[i]);
    if (tables->needs & (HP_NEEDS_POTENTIAL | HP_NEEDS_ENTHALPY)) {
        const hp_kind_curves *curves = hp_curves_of(tables, tables->codes[i]);
        extremes[HP_EXTREME_UNSOUND] =
            hp_larger(extremes[HP_EXTREME_UNSOUND],
                      hp_larger(curves->sound_low - end, end - curves->sound_high));
    }
    const bool has_enthalpy = sequences != 0 && tables->needs & HP_NEEDS_ENTHALPY;
    real first = sequences == 0 ? 0 : fields->first[i];
    if (has_enthalpy)
        first = hp_celsius_of(tables, i, ((const real *)fields->start)[i] + first) - start;
    extremes[HP_EXTREME_CHANGE] =
        hp_larger(extremes[HP_EXTREME_CHANGE], hp_larger(end - start, start - end));
    const real bend = (end - start) - sequences * first;
    extremes[HP_EXTREME_BEND] =
        hp_larger(extremes[HP_EXTREME_BEND], isnan(bend) ? (real)INFINITY : hp_larger(bend, -bend));
    /* A neighbour of the ring may be out of date. */
    if (!has_enthalpy || !hp_box_holds(hp_grid_slab(&tables->grid), column, row))
        return;
    const bool melts = hp_curves_of(tables, tables->codes[i])->meltable > 0;
    if (melts)
        hp_extremes_add_front(tables, fields, i, start, extremes);
    if (!melts || hp_is_cut(tables, column, row))
        extremes[HP_EXTREME_BEND_APART] =
            hp_larger(extremes[HP_EXTREME_BEND_APART], hp_larger(bend, -bend));
}
