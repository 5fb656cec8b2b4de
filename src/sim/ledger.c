/* A super-step's flows are integrated by Gauss's rule, on its interpolated field.
 *
 * Euler steps are too many to measure each. Diffusion smooths, so the gap between samples may grow
 * with the time since the last sudden change, and a parabola through three samples gives the rest.
 */
#include "sim/ledger.h"

#include "sim/moving.h"

#include <stdlib.h>
#include <string.h>

static const double gap_growth = 1 + 1.0 / 12;

/* Rates and sums are arrays: the generated power, and then the flow of each group. */
typedef struct sample {
    double time; /* NAN for none */
    int64_t step;
    double *rates;
} sample;

struct hp_ledger {
    int count;          /* of rates */
    double since, time; /* s: when it began, and where the simulation should now be */
    double stored;      /* until it was last closed */
    double energy;      /* when it was last opened; NAN while it is closed */
    double span;        /* K, of the temperatures then */
    sample earlier, last;
    double gap;          /* in steps */
    int64_t next_sample; /* a step */
    double sums[];       /* and after them, the samples' rates */
};

static double rate_of(const hp_totals *totals, int index) {
    return index == 0 ? totals->generated : totals->flows[index - 1];
}

static void start_again(hp_ledger *ledger, double time) {
    memset(ledger->sums, 0, (size_t)ledger->count * sizeof *ledger->sums);
    ledger->since = ledger->time = time;
    ledger->stored = 0;
    ledger->energy = ledger->earlier.time = ledger->last.time = NAN;
}

/* A clock that has been set, as by undo, starts the ledger again. */
static hp_ledger *ledger_of(const hp_sim *sim) {
    if (sim->ledger && sim->ledger->time != hp_sim_time(sim))
        start_again(sim->ledger, hp_sim_time(sim));
    return sim->ledger;
}

size_t hp_sim_ledger_size(const hp_sim *sim) {
    return HP_LEDGER_FLOWS + (size_t)sim->model->group_count;
}

hp_status hp_sim_keep_ledger(hp_sim *sim, const double *so_far, hp_error *error) {
    if (sim->ledger && !so_far)
        return HP_OK;
    free(sim->ledger);
    const ptrdiff_t count = 1 + sim->model->group_count;
    hp_ledger *ledger = sim->ledger = calloc(1, sizeof *ledger + 3 * count * sizeof(double));
    if (!ledger)
        return hp_fail_memory(error);
    ledger->count = (int)count;
    ledger->earlier.rates = ledger->sums + count;
    ledger->last.rates = ledger->sums + 2 * count;
    start_again(ledger, hp_sim_time(sim));
    if (so_far) {
        ledger->since = so_far[HP_LEDGER_SINCE];
        ledger->stored = so_far[HP_LEDGER_STORED];
        memcpy(ledger->sums, so_far + HP_LEDGER_GENERATED, count * sizeof(double));
    }
    return HP_OK;
}

static hp_status open_ledger(hp_sim *sim, hp_error *error) {
    hp_ledger *ledger = sim->ledger;
    if (!isnan(ledger->energy))
        return HP_OK;
    hp_readout now;
    HP_TRY(hp_sim_measure_aside(sim, NULL, 0, HP_ALL_TOTALS, &now, error));
    ledger->energy = now.totals.energy;
    ledger->span = fmax(now.totals.max - now.totals.min, 1);
    return HP_OK;
}

/* ---- Euler steps ---- */

static bool is_behind(const hp_ledger *ledger) {
    return ledger->last.time < ledger->time;
}

/* The heat since the last sample, given the rate now. Each step counts the rate at its start. */
static double unbooked(const hp_sim *sim, int index, double rate) {
    const hp_ledger *ledger = sim->ledger;
    if (!is_behind(ledger))
        return 0;
    const sample *earlier = &ledger->earlier;
    const sample *last = &ledger->last;
    const double length = ledger->time - last->time;
    const double dt = length / (double)(sim->clock.steps - last->step);
    const double rise = rate - last->rates[index];
    double square = 0; /* the parabola's coefficient of t^2 */
    if (!isnan(earlier->time))
        square = (rise / length -
                  (last->rates[index] - earlier->rates[index]) / (last->time - earlier->time)) /
                 (ledger->time - earlier->time);
    return length * last->rates[index] + (length - dt) * rise / 2 -
           square * length * (length * length - dt * dt) / 6;
}

static hp_status take_sample(hp_sim *sim, hp_error *error) {
    hp_ledger *ledger = sim->ledger;
    hp_readout now;
    HP_TRY(hp_sim_measure_aside(sim, NULL, 0, HP_ONLY_FLOWS, &now, error));
    for (int i = 0; i < ledger->count; i++)
        ledger->sums[i] += unbooked(sim, i, rate_of(&now.totals, i));
    /* Two samples that lie close together would give a parabola of round-off. */
    if (ledger->time - ledger->last.time > ledger->gap * sim->clock.dt / 4) {
        const sample oldest = ledger->earlier;
        ledger->earlier = ledger->last;
        ledger->last = oldest;
    }
    ledger->last.time = ledger->time;
    ledger->last.step = sim->clock.steps;
    for (int i = 0; i < ledger->count; i++)
        ledger->last.rates[i] = rate_of(&now.totals, i);
    return HP_OK;
}

/* No gap may hide a pulse or a switch of a value that depends on t. */
static hp_status plan_gap(hp_sim *sim, hp_error *error) {
    hp_ledger *ledger = sim->ledger;
    const double dt = sim->clock.dt;
    const double wanted = ledger->time + ledger->gap * gap_growth * dt;
    double end = wanted;
    const hp_forcing_limits limits = {1e-5 * ledger->span, ledger->span, dt};
    HP_TRY(hp_forcing_limit_step(sim->model, limits, ledger->time, &end, error));
    HP_TRY(hp_moving_limit_step(sim, limits, ledger->time, &end, error));
    ledger->gap = end < wanted ? fmax((end - ledger->time) / dt - 1, 1) : ledger->gap * gap_growth;
    ledger->next_sample = sim->clock.steps + (int64_t)ledger->gap;
    /* A pass that is cut short costs as much as a whole one. */
    if (ledger->gap >= 2 * HP_LONGEST_PASS)
        ledger->next_sample -= ledger->next_sample % HP_LONGEST_PASS;
    return HP_OK;
}

hp_status hp_ledger_plan_euler_steps(hp_sim *sim, int64_t *steps, hp_error *error) {
    hp_ledger *ledger = ledger_of(sim);
    *steps = INT64_MAX;
    if (!ledger)
        return HP_OK;
    HP_TRY(open_ledger(sim, error));
    if (isnan(ledger->last.time)) {
        HP_TRY(take_sample(sim, error));
        ledger->gap = 1;
        ledger->next_sample = sim->clock.steps + 1;
    }
    *steps = ledger->next_sample - sim->clock.steps;
    return HP_OK;
}

hp_status hp_ledger_add_euler_steps(hp_sim *sim, hp_error *error) {
    hp_ledger *ledger = sim->ledger;
    if (!ledger)
        return HP_OK;
    ledger->time = hp_sim_time(sim);
    if (sim->clock.steps < ledger->next_sample)
        return HP_OK;
    HP_TRY(take_sample(sim, error));
    return plan_gap(sim, error);
}

hp_status hp_ledger_catch_up(hp_sim *sim, hp_error *error) {
    const hp_ledger *ledger = ledger_of(sim);
    return ledger && is_behind(ledger) ? take_sample(sim, error) : HP_OK;
}

hp_status hp_ledger_break(hp_sim *sim, hp_error *error) {
    HP_TRY(hp_ledger_catch_up(sim, error));
    if (sim->ledger)
        sim->ledger->earlier.time = sim->ledger->last.time = NAN;
    return HP_OK;
}

/* ---- Super-steps ---- */

hp_status hp_ledger_plan_super_step(hp_sim *sim, hp_error *error) {
    HP_TRY(hp_ledger_break(sim, error));
    return sim->ledger ? open_ledger(sim, error) : HP_OK;
}

typedef struct booking {
    hp_sim *sim;
    double seconds;
} booking;

static hp_status book(void *context, hp_error *error) {
    const booking *it = context;
    hp_ledger *ledger = it->sim->ledger;
    hp_readout now;
    HP_TRY(hp_sim_measure_aside(it->sim, NULL, 0, HP_FLOWS_AS_STEPPED, &now, error));
    for (int i = 0; i < ledger->count; i++)
        ledger->sums[i] += it->seconds * rate_of(&now.totals, i);
    return HP_OK;
}

hp_status hp_ledger_add_super_step(hp_sim *sim, hp_error *error) {
    const hp_super_step *step = &sim->last_super_step;
    if (!sim->ledger || step->end <= step->start)
        return HP_OK;
    const double length = step->end - step->start;
    const double shares[2] = {0.5 - sqrt(1.0 / 12), 0.5 + sqrt(1.0 / 12)};
    if (hp_sim_is_linear(sim) && !hp_model_has_timed_value(sim->model)) {
        /* The mean of the flows is then the flow of the mean field, which takes one pass. */
        const hp_interpolation early = hp_stage_plan_interpolation(&step->plan, shares[0]);
        const hp_interpolation late = hp_stage_plan_interpolation(&step->plan, shares[1]);
        const hp_interpolation mean = {(early.of_first + late.of_first) / 2,
                                       (early.of_whole + late.of_whole) / 2};
        HP_TRY(hp_sim_look_between(sim, mean, step->end, book, &(booking){sim, length}, error));
    } else {
        for (int i = 0; i < 2; i++)
            HP_TRY(hp_sim_look_back(sim, fmin(step->start + shares[i] * length, step->end), book,
                                    &(booking){sim, length / 2}, error));
    }
    sim->ledger->time = step->end;
    return HP_OK;
}

/* ---- Closing and reading ---- */

hp_status hp_ledger_close(hp_sim *sim, hp_error *error) {
    HP_TRY(hp_ledger_break(sim, error));
    hp_ledger *ledger = sim->ledger;
    if (!ledger || isnan(ledger->energy))
        return HP_OK;
    hp_readout now;
    HP_TRY(hp_sim_measure_aside(sim, NULL, 0, HP_ALL_TOTALS, &now, error));
    ledger->stored += now.totals.energy - ledger->energy;
    ledger->energy = NAN;
    return HP_OK;
}

/* A change seldom reorders the groups, so the search starts at `guess`. */
static int find_group(const hp_model *model, const char *name, int guess) {
    for (int i = 0; i < model->group_count; i++) {
        const int group = (guess + i) % model->group_count;
        if (strcmp(model->groups[group], name) == 0)
            return group;
    }
    return HP_GROUP_UNNAMED;
}

hp_status hp_sim_carry_ledger(hp_sim *from, hp_sim *to, hp_error *error) {
    const hp_model *before = from->model;
    const hp_model *after = to->model;
    if (!hp_sim_has_ledger(from) || before->is_axisymmetric != after->is_axisymmetric ||
        before->faces.thickness != after->faces.thickness)
        return HP_OK;
    HP_TRY(hp_ledger_close(from, error));
    HP_TRY(hp_sim_keep_ledger(to, NULL, error));
    const hp_ledger *old = from->ledger;
    to->ledger->since = old->since;
    to->ledger->stored = old->stored;
    to->ledger->sums[0] = old->sums[0];
    for (int i = 0; i < before->group_count; i++)
        to->ledger->sums[1 + find_group(after, before->groups[i], i)] += old->sums[1 + i];
    return HP_OK;
}

bool hp_sim_has_ledger(const hp_sim *sim) {
    return sim->ledger && sim->ledger->time == hp_sim_time(sim) &&
           sim->ledger->time > sim->ledger->since;
}

void hp_sim_read_ledger(const hp_sim *sim, const hp_totals *now, double *numbers) {
    const hp_ledger *ledger = sim->ledger;
    numbers[HP_LEDGER_SINCE] = ledger->since;
    numbers[HP_LEDGER_STORED] =
        ledger->stored + (isnan(ledger->energy) ? 0 : now->energy - ledger->energy);
    for (int i = 0; i < ledger->count; i++)
        numbers[HP_LEDGER_GENERATED + i] = ledger->sums[i] + unbooked(sim, i, rate_of(now, i));
}

hp_status hp_sim_copy_ledger(hp_sim *sim, double **numbers, hp_error *error) {
    *numbers = NULL;
    if (!hp_sim_has_ledger(sim))
        return HP_OK;
    hp_readout now;
    HP_TRY(hp_sim_measure_aside(sim, NULL, 0, HP_ALL_TOTALS, &now, error));
    if (!(*numbers = calloc(hp_sim_ledger_size(sim), sizeof **numbers)))
        return hp_fail_memory(error);
    hp_sim_read_ledger(sim, &now.totals, *numbers);
    return HP_OK;
}
