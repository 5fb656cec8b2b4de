/* Along a row, cells lie in runs of one kind, and nearby cells on few pieces of its curve. So a
 * vector tries each of those pieces in turn, and every lane keeps the last one that it reaches. */
#include "backend/cpu/curves.h"

#include "backend/cpu/vector.h"

enum {
    CHUNK = 16,                        /* cells whose pieces are found together */
    FEW_PIECES = 3,                    /* are all tried, with no search */
    MANY_PIECES = 2 * HP_VECTOR_LANES, /* cost more than a search for each cell */
};

/* As hp_piece_value. */
HP_INLINE hp_vector piece_value(const hp_piece *piece, hp_vector at) {
    const hp_vector x = at - piece->origin;
    hp_vector value = hp_vector_fma(hp_vector_of(piece->d), x, hp_vector_of(piece->c));
    value = hp_vector_fma(value, x, hp_vector_of(piece->b));
    return hp_vector_fma(value, x, hp_vector_of(piece->a));
}

/* Here and below, the last vector may go past `count`. The next run then overwrites that. */
HP_INLINE void follow_pieces(const hp_piece *first, const hp_piece *last, const real *in, real *out,
                             int count) {
    for (int i = 0; i < count; i += HP_VECTOR_LANES) {
        const hp_vector at = hp_vector_at(in + i);
        hp_vector value = piece_value(first, at);
        for (const hp_piece *piece = first + 1; piece <= last; piece++)
            value =
                hp_vector_choose(hp_lanes_at_least(at, piece->low), piece_value(piece, at), value);
        hp_vector_store(out + i, value);
    }
}

static void follow_long_curve(const hp_piece *pieces, hp_curve curve, const real *in, real *out,
                              int count) {
    const hp_piece *first = pieces + curve.first;
    const hp_piece *last = first;
    for (; count > 0; count -= CHUNK, in += CHUNK, out += CHUNK) {
        const int cells = hp_min(count, CHUNK);
        real low = INFINITY;
        real high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
        for (int i = 0; i < cells; i++) {
            low = in[i] < low ? in[i] : low;
            high = in[i] > high ? in[i] : high;
        }
        first = hp_piece_near(pieces, curve, first, low);
        last = hp_piece_near(pieces, curve, last, high);
        if (last - first < MANY_PIECES)
            follow_pieces(first, last, in, out, cells);
        else
            for (int i = 0; i < cells; i++)
                out[i] = hp_curve_value(pieces, curve, in[i]);
    }
}

HP_INLINE void follow_curve(const hp_piece *pieces, hp_curve curve, const real *in, real *out,
                            int count) {
    if (curve.count > FEW_PIECES)
        follow_long_curve(pieces, curve, in, out, count);
    else if (curve.count > 0)
        follow_pieces(pieces + curve.first, pieces + curve.first + curve.count - 1, in, out, count);
    else
        for (int i = 0; i < count; i += HP_VECTOR_LANES)
            hp_vector_store(out + i, hp_vector_at(in + i));
}

/* How many of up to `most` cells have the first one's kind. It compares four codes at a time. */
HP_INLINE int count_alike(const uint16_t *codes, int most) {
    const uint64_t in_each = 0x0001000100010001;
    const uint64_t firsts = in_each * codes[0];
    for (int count = 0; count < most; count += 4) {
        uint64_t four = 0;
        memcpy(&four, codes + count, sizeof four);
        const uint64_t differences = (four ^ firsts) & in_each * HP_KIND_MASK;
        if (differences)
            return hp_min(count + __builtin_ctzll(differences) / 16, most);
    }
    return most;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first code is in the lowest bits");

hp_row_values hp_row_values_of(const hp_tables *tables, const real *field, int row, real *room) {
    const ptrdiff_t left = hp_grid_index(&tables->grid, 0, row);
    const bool has_enthalpy = tables->needs & HP_NEEDS_ENTHALPY;
    const bool has_potential = tables->needs & HP_NEEDS_POTENTIAL;
    const hp_piece *pieces = hp_pieces_of(tables);
    const uint16_t *codes = tables->codes + left;
    real *celsius = room;
    real *potential = room + tables->grid.pitch;
    hp_row_values values = {has_enthalpy ? celsius : field + left, NULL};
    values.potential = has_potential ? potential : values.celsius;

    const int end = has_enthalpy || has_potential ? tables->grid.nx + 1 : -1;
    for (int column = -1, count = 0; column < end; column += count) {
        const hp_kind_curves *curves = hp_curves_of(tables, codes[column]);
        count = count_alike(codes + column, end - column);
        if (has_enthalpy)
            follow_curve(pieces, curves->temperature, field + left + column, celsius + column,
                         count);
        if (has_potential)
            follow_curve(pieces, curves->potential, values.celsius + column, potential + column,
                         count);
    }
    return values;
}
