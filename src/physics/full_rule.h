/* The full rule, for plates that the linear rule (rule.h) cannot describe. It is that same rule,
 * applied to potentials (curve.h), and it steps the enthalpy u:
 *
 *     sum = conduction + q + the flows through the cell's non-linear links
 *     u'  = u + r sum
 *
 * A link is non-linear if it leads to a film (film.h), or out of a material whose conductivity
 * varies. Conduction has the weight 0 there. */
#pragma once

#include "physics/curve.h"
#include "physics/rule.h"

/* Resistances in series, of which up to two depend on temperature. */
typedef struct HP_TYPED(hp_resistances) {
    hp_curve potentials[2];
    real shares[2]; /* of the whole, at nominal conductivities; the rest is constant */
} hp_resistances;

/* The difference of temperatures that would drive the same flow at nominal conductivities. Each
 * layer conducts with its mean over the whole drop. That is right for a layer that takes most of
 * the drop, and hardly matters for one that takes little. */
HP_INLINE real hp_drive_through(const hp_piece *pieces, const hp_resistances *layered, real own,
                                real beyond) {
    const real drop = beyond - own;
    real resistance = 1 - (layered->shares[0] + layered->shares[1]);
    for (int i = 0; i < 2; i++) {
        const real rise = hp_curve_rise(pieces, layered->potentials[i], own, beyond);
        if (!(drop > 0 ? rise > 0 : rise < 0))
            return 0;
        resistance += layered->shares[i] * (drop / rise);
    }
    return drop / resistance;
}

/* A stage of a non-linear super-step (super_step.h) also carries on some of the last stage's
 * change. `previous` means nothing where the momentum is 0. */
HP_INLINE real hp_carried_on(real u, real momentum, real previous) {
    return momentum == 0 ? u : hp_fma(momentum, u - previous, u);
}

HP_INLINE real hp_full_rule_step(real r, real sum, real carried_on) {
    return hp_fma(r, sum, carried_on);
}
