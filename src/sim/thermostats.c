#include "sim/thermostats.h"

#include "sim/forcing.h"
#include "sim/ledger.h"

#include <float.h>

typedef struct reading {
    hp_sim *sim;
    double overshoots[HP_MAX_THERMOSTATS]; /* NAN for a probe that is off the solid */
} reading;

static hp_status read_probes(void *context, hp_error *error) {
    reading *it = context;
    const hp_model *model = it->sim->model;
    hp_point points[HP_MAX_THERMOSTATS];
    for (int i = 0; i < model->thermostat_count; i++)
        points[i] = model->thermostats[i].probe;
    hp_readout readout;
    HP_TRY(hp_sim_measure_aside(it->sim, points, (size_t)model->thermostat_count, HP_NO_TOTALS,
                                &readout, error));
    for (int i = 0; i < model->thermostat_count; i++)
        it->overshoots[i] = hp_thermostat_overshoot(&model->thermostats[i], readout.probes[i]);
    return HP_OK;
}

hp_status hp_sim_thermostats_due(hp_sim *sim, uint64_t *due, hp_error *error) {
    reading now = {.sim = sim};
    *due = 0;
    if (sim->model->thermostat_count > 0)
        HP_TRY(read_probes(&now, error));
    for (int i = 0; i < sim->model->thermostat_count; i++)
        *due |= (uint64_t)(now.overshoots[i] > 0) << i;
    return HP_OK;
}

hp_status hp_thermostats_follow_clock(hp_sim *sim, hp_error *error) {
    if (!hp_model_switch(sim->model, sim->clock.switched_off))
        return HP_OK;
    return hp_engine_update(sim->engine, sim->model, sim->clock.dt,
                            hp_grid_stored(&sim->model->grid), error);
}

hp_status hp_sim_switch(hp_sim *sim, uint64_t switched_off, hp_error *error) {
    if (switched_off == sim->clock.switched_off)
        return HP_OK;
    HP_TRY(hp_ledger_break(sim, error));
    sim->clock.switched_off = switched_off;
    sim->clock.control.next_length = 0; /* a switch excites fast modes, as an edit does */
    return hp_thermostats_follow_clock(sim, error);
}

hp_status hp_thermostats_decide(hp_sim *sim, hp_error *error) {
    uint64_t due = 0;
    HP_TRY(hp_sim_thermostats_due(sim, &due, error));
    return hp_sim_switch(sim, sim->clock.switched_off ^ due, error);
}

/* ---- Landing a super-step on a threshold ---- */

/* How far past its threshold a step may leave a probe. Every switch is late by about half of it, so
 * it is far below the tolerance. */
static double allowed_overshoot(const hp_sim *sim, const hp_thermostat *it) {
    const double epsilon = sim->engine->tables.precision == HP_F32 ? FLT_EPSILON : DBL_EPSILON;
    return fmin(hp_sim_tolerance(sim) / 128, 1e-5 * fabs(it->off_at - it->on_at)) +
           4 * epsilon * fmax(fabs(it->on_at), fabs(it->off_at));
}

/* The first s above 0 at which a parabola that starts below `level` reaches it; or INFINITY. */
static double first_reaching(hp_parabola p, double level) {
    const double rise = level - p.constant;
    const double discriminant = p.linear * p.linear + 4 * p.square * rise;
    const double mean_slope = (p.linear + sqrt(fmax(discriminant, 0))) / 2;
    return rise > 0 && discriminant >= 0 && mean_slope > 0 ? rise / mean_slope : INFINITY;
}

hp_status hp_thermostats_review(hp_sim *sim, double *retry, double *wait, hp_error *error) {
    const hp_super_step *step = &sim->last_super_step;
    const double length = step->end - step->start;
    /* Within a super-step a probe follows a parabola. */
    reading samples[HP_PARABOLA_SAMPLES];
    for (int i = 0; i < HP_PARABOLA_SAMPLES; i++) {
        samples[i].sim = sim;
        HP_TRY(hp_sim_look_back(sim, hp_parabola_sample_time(step->start, step->end, i),
                                read_probes, &samples[i], error));
    }
    double share = INFINITY; /* of the step, at which the first thermostat should switch */
    bool overshoots = false;
    for (int i = 0; i < sim->model->thermostat_count; i++) {
        const hp_parabola p = hp_parabola_through((double[]){
            samples[0].overshoots[i], samples[1].overshoots[i], samples[2].overshoots[i]});
        const double allowed = allowed_overshoot(sim, &sim->model->thermostats[i]);
        /* A probe on a surface may have jumped past the threshold as the step began. */
        const bool starts_past = p.constant >= allowed / 2;
        const double landing = starts_past ? 1e-3 : first_reaching(p, allowed / 2);
        const bool comes_back = landing < 1 && p.constant + p.linear + p.square <= 0;
        overshoots |= starts_past || comes_back || first_reaching(p, allowed) < 1;
        share = fmin(share, landing);
    }
    const bool can_shrink = length > 1e-6 * sim->clock.dt + 1e-12 * step->end;
    *retry = overshoots && can_shrink ? share * length : 0;
    *wait = fmax(share - 1, 0) * length;
    hp_step_control *control = &sim->clock.control;
    if (*wait > 0)
        control->next_length = fmin(control->next_length, *wait);
    return HP_OK;
}
