/* A property that depends on temperature, as the rule sees it: a curve of cubic pieces. Evaluating
 * one takes only comparisons and fused multiply-adds, so every processor gets the same bits.
 *
 * Two curves make a material whose properties vary obey a rule like that of any other:
 *
 *   - Enthalpy is the heat that a cell holds, in kelvin: the integral of c(T) / c0 from 0 °C, plus
 *     any latent heat. It is what the field stores and the rule steps, so energy is conserved
 *     however sharply c varies. One curve gives the temperature from it.
 *
 *           T |            ____/       While a cell melts, its enthalpy rises and its temperature
 *             |      /                 stays.
 *             +------------------ enthalpy
 *
 *   - Kirchhoff's potential is the integral of k(T) / k0. Heat flows down its gradient as if the
 *     conductivity were k0 throughout.
 *
 * c0 and k0 are the material's nominal values. Where c or k is constant there is no curve, and the
 * enthalpy or the potential is simply the temperature. */
#pragma once

#include "base/basics.h"
#include "base/real.h"
#include "physics/curve_ref.h"

/* From `low` up to `high`, the curve is a + b x + c x^2 + d x^3, with x counted from `origin`. */
typedef struct __attribute__((aligned(16))) HP_TYPED(hp_piece) {
    real low, high, origin;
    real melted; /* at `low`: the share of the cell that is liquid, of all in it that can melt */
    real a, b, c, d;
} hp_piece;

/* The half of a curve's pieces that `at` lies on. */
HP_INLINE hp_curve hp_curve_half(const hp_piece *pieces, hp_curve curve, real at) {
    const int half = curve.count / 2;
    curve.first += pieces[curve.first + half].low <= at ? half : 0;
    curve.count -= half;
    return curve;
}

/* By binary search. A curve's first and last pieces reach to infinity. */
HP_INLINE const hp_piece *hp_piece_at(const hp_piece *pieces, hp_curve curve, real at) {
    while (curve.count > 1)
        curve = hp_curve_half(pieces, curve, at);
    return pieces + curve.first;
}

HP_INLINE bool hp_piece_holds(const hp_piece *piece, real at) {
    return piece->low <= at && at < piece->high;
}

/* The same, but with no search if `guess` is right. */
HP_INLINE const hp_piece *hp_piece_near(const hp_piece *pieces, hp_curve curve,
                                        const hp_piece *guess, real at) {
    return hp_piece_holds(guess, at) ? guess : hp_piece_at(pieces, curve, at);
}

HP_INLINE real hp_piece_value(const hp_piece *piece, real at) {
    const real x = at - piece->origin;
    return hp_fma(hp_fma(hp_fma(piece->d, x, piece->c), x, piece->b), x, piece->a);
}

HP_INLINE real hp_piece_slope(const hp_piece *piece, real at) {
    const real x = at - piece->origin;
    return hp_fma(hp_fma(3 * piece->d, x, 2 * piece->c), x, piece->b);
}

/* The slope of the slope. */
HP_INLINE real hp_piece_bend(const hp_piece *piece, real at) {
    return hp_fma(6 * piece->d, at - piece->origin, 2 * piece->c);
}

HP_INLINE real hp_curve_value(const hp_piece *pieces, hp_curve curve, real at) {
    return curve.count == 0 ? at : hp_piece_value(hp_piece_at(pieces, curve, at), at);
}

/* The value at `to` less that at `from`, which is mostly close by. */
HP_INLINE real hp_curve_rise(const hp_piece *pieces, hp_curve curve, real from, real to) {
    if (curve.count == 0)
        return to - from;
    const hp_piece *piece = hp_piece_at(pieces, curve, from);
    return hp_piece_value(hp_piece_near(pieces, curve, piece, to), to) -
           hp_piece_value(piece, from);
}

HP_INLINE real hp_curve_slope(const hp_piece *pieces, hp_curve curve, real at) {
    return curve.count == 0 ? 1 : hp_piece_slope(hp_piece_at(pieces, curve, at), at);
}

/* From 0 to 1, by a curve of temperature against enthalpy. */
HP_INLINE real hp_curve_melted(const hp_piece *pieces, hp_curve curve, real enthalpy) {
    if (curve.count == 0)
        return 0;
    const hp_piece *piece = hp_piece_at(pieces, curve, enthalpy);
    if (piece->b != 0) /* so its temperature rises, and nothing melts */
        return piece->melted;
    const real progress = (enthalpy - piece->low) / (piece->high - piece->low);
    return hp_fma(progress, piece[1].melted - piece->melted, piece->melted);
}
