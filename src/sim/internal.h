/* What the files of this folder share. */
#pragma once

#include "backend/backend.h"
#include "model/probe.h"
#include "physics/super_step.h"
#include "sim/sim.h"

typedef struct hp_moving hp_moving;

/* The part of a simulation that hp_sim_reconfigure replaces. Its back end borrows `tables`. */
typedef struct hp_engine {
    const hp_backend *backend;
    void *state;
    const hp_kernel *kernel;
    const hp_kernel_setup *setup;
    int device, threads;
    hp_tables tables;
    void *timed_values; /* room for a batch of rows of time-dependent values */
    hp_moving *moving;  /* moving.h; NULL until it is needed */
    bool has_peers, is_split;
    _Atomic int loans; /* each of which puts off one hp_engine_destroy (loan.c) */
} hp_engine;

typedef enum hp_totals_wanted {
    HP_NO_TOTALS,
    HP_ONLY_FLOWS,
    HP_FLOWS_AS_STEPPED, /* those within the last super-step, with the moving values that it used */
    HP_ALL_TOTALS
} hp_totals_wanted;

/* A measurement that has been asked for. */
typedef struct hp_pending {
    bool is_open, is_fetched; /* the latter, once the back end has given its numbers */
    hp_totals_wanted wants_totals;
    int64_t steps;
    double time;
    hp_probe_plan *plans;
    size_t probe_count;
    int group_count;
    /* What the back end cannot see, in W per metre of depth. The flows are for each group. */
    double *host_flows, host_power;
    double *numbers; /* the tally, the probes, and their cells' temperatures */
} hp_pending;

typedef struct hp_super_step {
    double start, end; /* s */
    hp_stage_plan plan;
} hp_super_step;

typedef struct hp_ledger hp_ledger;

struct hp_sim {
    hp_model *model;
    hp_engine *engine;
    const hp_peers *peers;
    int halo_depth; /* rows in an exchange, and so steps between two */
    hp_sim_clock clock;
    double stated_dt;        /* 0 for automatic */
    double stated_tolerance; /* 0 for automatic */
    int64_t stages;
    hp_super_step last_super_step; /* for hp_sim_look_back */
    hp_step_limits limits;
    hp_ledger *ledger;         /* or NULL */
    hp_pending pending, aside; /* the caller's, and the simulation's own */
    bool borrows_model, wants_euler;
    bool was_abandoned; /* the present super-step has been given up before */
    bool has_new_field; /* the starting field has been replaced, as by the steady state */
};

/* For the model, the time step and the peers of `sim`. */
hp_status hp_engine_create(const hp_sim *sim, hp_precision precision, const hp_sim_options *options,
                           hp_engine **engine, hp_error *error);
/* Follows a change to `cells` of the model, or to `dt`. */
hp_status hp_engine_update(hp_engine *engine, const hp_model *model, double dt, hp_box cells,
                           hp_error *error);
void hp_engine_forget_moving(hp_engine *engine);
void hp_engine_destroy(hp_engine *engine);

static inline const char *hp_engine_kernel_name(const hp_engine *engine) {
    return engine->kernel == &hp_student_kernel ? engine->setup->file : engine->kernel->info.name;
}

static inline double hp_clock_time(const hp_sim_clock *clock, int64_t step) {
    return clock->base_time + (double)(step - clock->base_step) * clock->dt;
}

static inline double hp_sim_time(const hp_sim *sim) {
    return hp_clock_time(&sim->clock, sim->clock.steps);
}

static inline bool hp_sim_is_at_start(const hp_sim *sim) {
    return hp_sim_time(sim) == 0 && !sim->has_new_field;
}

/* The clock goes on from `time`, in Euler steps of `dt`. */
static inline void hp_clock_rebase(hp_sim_clock *clock, double time, double dt) {
    *clock =
        (hp_sim_clock){clock->steps, clock->steps, time, dt, clock->control, clock->switched_off};
}

/* Refuses a plate that cannot be stepped, or a picture that cannot be filled. */
hp_status hp_sim_require_capacity(const hp_sim *sim, hp_error *error);
hp_status hp_sim_validate_picture(const hp_sim *sim, const hp_picture *picture, hp_error *error);
/* The most steps in a batch, and one such batch. The clock is the caller's business. */
int hp_sim_longest_batch(const hp_sim *sim);
hp_status hp_sim_take_steps(hp_sim *sim, const hp_steps *steps, const hp_picture *picture,
                            hp_error *error);

/* hp_sim_look_back, at any blend of the last super-step's fields. */
hp_status hp_sim_look_between(hp_sim *sim, hp_interpolation weights, double time,
                              hp_status (*look)(void *context, hp_error *), void *context,
                              hp_error *error);

/* Takes the step limits from the model, and sets the clock's step from them or the stated one. */
hp_status hp_sim_choose_step(hp_sim *sim, hp_error *error);

/* Gives cells that are not solid their temperatures at the present time: those of the ring, those
 * that depend on t, or those under a stroke, whose solid cells it may set too. */
hp_status hp_sim_impose_ring(hp_sim *sim, hp_error *error);
hp_status hp_sim_impose_timed(hp_sim *sim, hp_error *error);
hp_status hp_sim_impose_stroke(hp_sim *sim, const hp_edit *stroke, hp_error *error);

/* Likewise those that show a moving temperature, at any time. They play no part in a step, since
 * links carry their heat, so this may come before the steps that lead to that time. */
hp_status hp_sim_impose_moving(hp_sim *sim, double time, hp_error *error);

/* A stroke of material keeps the temperatures under it, so it changes the enthalpies. The first
 * call comes before the model is painted, and the caller frees `kinds` after the second. */
typedef struct hp_under_paint {
    hp_box cells;
    uint16_t *kinds;
} hp_under_paint;

hp_status hp_sim_note_paint(hp_sim *sim, const hp_edit *stroke, hp_under_paint *under,
                            hp_error *error);
hp_status hp_sim_keep_temperatures(hp_sim *sim, const hp_under_paint *under, hp_error *error);

/* span.c. Each process finds the extremes of its slab, and all get those of the plate. */
hp_status hp_sim_find_extremes(hp_sim *sim, double sequences, double extremes[HP_EXTREMES],
                               hp_error *error);
/* Widens the span in `control` by them, and by a sheet's ambient at `time`. */
hp_status hp_sim_add_extremes(const hp_sim *sim, const double extremes[HP_EXTREMES], double time,
                              hp_step_control *control, hp_error *error);
/* Fails if they show a cell outside the temperatures at which its properties hold. */
hp_status hp_sim_require_sound(const hp_sim *sim, const double extremes[HP_EXTREMES],
                               hp_error *error);
/* Where the step limits depend on the span, these bring them up to date: with the clock's, or after
 * looking at the field. Euler's step may change. */
hp_status hp_sim_follow_span(hp_sim *sim, hp_error *error);
hp_status hp_sim_widen_span(hp_sim *sim, hp_error *error);
/* The Euler steps that may be taken before the next such look. */
int64_t hp_sim_steps_before_look(const hp_sim *sim);

static inline bool hp_sim_is_linear(const hp_sim *sim) {
    return !(sim->model->needs & HP_NONLINEAR_TERMS & ~HP_NEEDS_MOVING);
}

/* These do nothing outside a cluster. The first follows each new engine. */
hp_status hp_sim_join_peers(hp_sim *sim, hp_error *error);
hp_status hp_sim_exchange(hp_sim *sim, hp_error *error);
/* In a cluster: the back end's `step`, and then an exchange; or both at once. */
hp_status hp_sim_step_and_exchange(hp_sim *sim, const hp_steps *steps, const hp_picture *picture,
                                   hp_error *error);
/* Completes the model after an edit has joined the top to the bottom. */
hp_status hp_sim_fetch_far_rows(hp_sim *sim, hp_error *error);

/* A measurement for the simulation's own use, which spares any that the caller has asked for. Its
 * arrays last until the next such. */
hp_status hp_sim_measure_aside(hp_sim *sim, const hp_point *points, size_t count,
                               hp_totals_wanted totals, hp_readout *readout, hp_error *error);
void hp_pending_release(hp_pending *pending);
