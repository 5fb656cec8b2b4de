/* Choosing the length of each super-step, so that the error in time stays within the tolerance.
 *
 * The two sequences of a super-step would give three fields at equal times: u0, u1 and u2. Their
 * second difference u0 - 2 u1 + u2 is how far the temperatures bend away from a straight line. The
 * step's error is about 1 % of that for a mode that dies out within the step, and far less for a
 * slower one. Steps grow gradually, so such fast modes have mostly faded by the time that a step is
 * long enough to pass over them. A step that bends too much is taken back and tried again, shorter.
 *
 * Every choice is made from maxima over the field. These have the same bits on every back end, and
 * for any number of threads or processes, so all take the same steps. */
#include "sim/fronts.h"
#include "sim/ledger.h"
#include "sim/moving.h"
#include "sim/stages.h"
#include "sim/thermostats.h"

#include <float.h>
#include <math.h>

static const double share_of_span = 1e-4; /* the default tolerance */
static const double least_span = 1e-6;    /* K, for a plate that is still at one temperature */
static const double bend_per_error = 200, nonlinear_bend_per_error = 25; /* as measured */
static const double most_growth = 4, most_shrinking = 0.1, most_caution = 400;
static const double smooth_film = 0.004; /* the sharpness that needs no caution */

_Static_assert(HP_FEWEST_STAGES == 2 * HP_STAGE_GRAIN, "a super-step has two sequences");

bool hp_sim_uses_super_steps(const hp_sim *sim) {
    return sim && !sim->wants_euler && sim->stated_dt == 0;
}

static double span_of(const hp_step_control *control) {
    return fmax(control->hottest - control->coldest, least_span);
}

static double tolerance_of(const hp_sim *sim, const hp_step_control *control) {
    const double epsilon = sim->engine->tables.precision == HP_F32 ? FLT_EPSILON : DBL_EPSILON;
    const double round_off = epsilon * fmax(fabs(control->coldest), fabs(control->hottest));
    const double wanted =
        sim->stated_tolerance > 0 ? sim->stated_tolerance : share_of_span * span_of(control);
    /* Shorter steps cannot mend round-off, nor can a float show a bend far below the span's. */
    return fmax(wanted, fmax(round_off, 1e-12 * span_of(control)));
}

double hp_sim_tolerance(const hp_sim *sim) {
    return tolerance_of(sim, &sim->clock.control);
}

bool hp_sim_has_reached(const hp_sim *sim, const hp_super_step_goal *goal) {
    return hp_sim_time(sim) >= goal->until ||
           (goal->stage_limit > 0 && sim->stages + HP_FEWEST_STAGES > goal->stage_limit);
}

/* The longest step that the goal's stages pay for. */
static double affordable_length(const hp_sim *sim, const hp_super_step_goal *goal) {
    const int64_t grains = (goal->stage_limit - sim->stages) / HP_FEWEST_STAGES;
    if (goal->stage_limit == 0 || grains > HP_MAX_STAGES / HP_STAGE_GRAIN)
        return INFINITY;
    return hp_stages_reach(sim, HP_STAGE_GRAIN * hp_max((int)grains, 1));
}

/* Stages come in grains, so a somewhat shorter step may cover more time with each. That matters on
 * a non-linear plate, whose steps often have few. */
static double thrifty_length(const hp_sim *sim, double length) {
    const int stages = hp_stage_plan_reaching(length / sim->limits.stable, false).stages;
    const int fewer = stages - HP_STAGE_GRAIN;
    const double shorter = fewer > 0 ? hp_stages_reach(sim, fewer) : 0;
    return shorter * stages > length * fewer ? shorter : length;
}

static hp_status choose_end(hp_sim *sim, const hp_super_step_goal *goal, double length, double *end,
                            hp_error *error) {
    const double longest =
        (hp_sim_is_linear(sim) ? 0.15 : 0.14) * HP_MAX_STAGES * HP_MAX_STAGES * sim->limits.stable;
    const double start = hp_sim_time(sim);
    const double left = goal->until - start;
    length = fmin(length, longest);
    if (length < left && !hp_sim_is_linear(sim))
        length = thrifty_length(sim, length);
    if (length < left && left < 2 * length)
        length = left / 2; /* rather than leave a sliver */
    length = fmin(length, affordable_length(sim, goal));
    *end = length >= left ? goal->until : fmax(start + length, nextafter(start, INFINITY));
    const hp_forcing_limits limits = {hp_sim_tolerance(sim), span_of(&sim->clock.control),
                                      sim->clock.dt};
    HP_TRY(hp_forcing_limit_step(sim->model, limits, start, end, error));
    return hp_moving_limit_step(sim, limits, start, end, error);
}

/* By what factor a step must bend less than on a smooth plate. Across a corner of a boiling curve,
 * its error is as large as its bend. And a quench that is a moment late there is further off once
 * boiling has made it faster. */
static double caution_of(const hp_sim *sim, const hp_step_control *control, double time) {
    const hp_interval span = {control->coldest, control->hottest};
    const double sharpness = hp_model_film_sharpness(sim->model, span, time) / smooth_film;
    return fmin(fmax(sharpness * sharpness, 1), most_caution);
}

typedef struct verdict {
    double room;        /* by how much the step could have been longer; it stands if this is 1 */
    double next_length; /* s, if it stands */
    double close_room;  /* as `room`, if it had to follow the jumps of a front */
    double fading;      /* s, as in hp_front */
} verdict;

static verdict linear_verdict(const hp_sim *sim, const hp_step_control *control, double length,
                              double bend) {
    const double room = sqrt(bend_per_error * tolerance_of(sim, control) / bend);
    /* A step that a frame or a switch cut short says little against a longer one. */
    return (verdict){.room = room,
                     .next_length = fmin(HP_STEP_SAFETY * room * length,
                                         fmax(most_growth * length, control->next_length))};
}

static verdict nonlinear_verdict(const hp_sim *sim, const hp_step_control *control,
                                 const hp_super_step_goal *goal, const hp_super_step *step,
                                 const double extremes[HP_EXTREMES]) {
    const double length = step->end - step->start;
    const double span = span_of(control);
    const double caution = caution_of(sim, control, step->end);
    const double allowed = nonlinear_bend_per_error * tolerance_of(sim, control) / caution;
    /* A step across an inflection has no bend, but the coefficients still change within it. So it
     * may not cover much of the span. One that widens the span is only kept from growing fast: on a
     * plate that starts at one temperature, the first covers all of the span, however short. */
    const bool widens = !sim->clock.control.has_span || span > 1.01 * span_of(&sim->clock.control);
    const double by_bend = sqrt(allowed * step->plan.blend / extremes[HP_EXTREME_BEND]);
    const double by_change = sqrt(2 * span * allowed) / extremes[HP_EXTREME_CHANGE];
    const hp_front front = hp_front_judge(sim, step, extremes, allowed, span);
    const double least_room = sim->stated_tolerance > 0 ? 0 : front.room;
    const double least_by_change = widens ? 1.5 : 0;
    double room = fmax(fmin(by_bend, fmax(by_change, least_by_change)), least_room);
    /* This does not depend on the goal, so that a replay goes on as the run itself would. */
    const double next = fmin(length * fmin(HP_STEP_SAFETY * room, most_growth), front.longest);

    /* The end of a run is its answer, unlike that of a frame. So the jumps just before it are
     * followed, and closely, since a jump's error is a larger share of its bend. And the last step
     * is short, since no stage sees a corner that the last one crosses. */
    const double to_answer = goal->stage_limit == 0 ? goal->until - step->end : INFINITY;
    const double close_room = by_bend / 2;
    if (to_answer < front.fading)
        room = close_room;
    else if (to_answer == 0)
        room = fmax(fmin(by_bend, fmax(by_change / caution, least_by_change)), least_room);
    return (verdict){room, next, close_room, front.fading};
}

/* Widens the span in `control` by what the step has met. */
static hp_status judge(hp_sim *sim, const hp_super_step_goal *goal, const hp_super_step *step,
                       hp_step_control *control, double extremes[HP_EXTREMES], verdict *found,
                       hp_error *error) {
    const double w = step->plan.blend;
    HP_TRY(hp_sim_find_extremes(sim, 1 + w, extremes, error));
    const double bend = extremes[HP_EXTREME_BEND] / w;
    /* A non-linear plate may have grown stiffer than its stages allow for. A shorter step helps. */
    const bool may_recover =
        !hp_sim_is_linear(sim) && step->end - step->start > 1e-9 * sim->clock.dt;
    if (isinf(bend) && may_recover)
        return HP_OK;
    if (isinf(bend))
        return hp_fail(
            error, HP_FAILED,
            "the field blew up after %g s: a temperature, power or flux is too large for %s",
            step->start,
            sim->engine->tables.precision == HP_F32
                ? "f32"
                : "a super-step, which can change a cell by 1e38 K");

    HP_TRY(hp_sim_add_extremes(sim, extremes, step->end, control, error));
    *found = hp_sim_is_linear(sim) ? linear_verdict(sim, control, step->end - step->start, bend)
                                   : nonlinear_verdict(sim, control, goal, step, extremes);
    return HP_OK;
}

static void accept(hp_sim *sim, const hp_super_step *step, hp_step_control control,
                   double next_length) {
    control.next_length = next_length;
    sim->clock.control = control;
    sim->clock.steps++;
    hp_clock_rebase(&sim->clock, step->end, sim->clock.dt);
    sim->last_super_step = *step;
    sim->was_abandoned = false;
}

static double shortened(const hp_super_step *step, double room) {
    return (step->end - step->start) * fmax(HP_STEP_SAFETY * room, most_shrinking);
}

/* Gives the length to try next, or 0 if the step stands or was abandoned. */
static hp_status attempt(hp_sim *sim, const hp_super_step_goal *goal, const hp_picture *picture,
                         double *length, verdict *found, hp_error *error) {
    hp_super_step step = {.start = hp_sim_time(sim), .end = goal->until};
    if (!goal->is_given)
        HP_TRY(choose_end(sim, goal, *length, &step.end, error));
    const double reach = (step.end - step.start) / sim->limits.stable;
    step.plan = hp_stage_plan_reaching(reach, hp_sim_is_linear(sim));
    if (hp_stage_plan_reach(&step.plan) < reach)
        return hp_fail(error, HP_BAD_INPUT, "no super-step reaches from %g s to %g s", step.start,
                       step.end);
    const bool is_last =
        step.end == goal->until ||
        (goal->stage_limit > 0 &&
         sim->stages + 2 * (int64_t)step.plan.stages + HP_FEWEST_STAGES > goal->stage_limit);

    bool is_finished = false;
    HP_TRY(hp_stages_take(sim, &step, goal, is_last ? picture : NULL, &is_finished, error));
    hp_step_control control = sim->clock.control;
    *found = (verdict){0};
    double extremes[HP_EXTREMES] = {0};
    const hp_status status =
        is_finished ? judge(sim, goal, &step, &control, extremes, found, error) : HP_OK;
    const bool is_shortest = step.end <= nextafter(step.start, INFINITY);
    *length = 0;
    if (status == HP_OK && is_finished && (found->room >= 1 || goal->is_given || is_shortest)) {
        accept(sim, &step, control, found->next_length);
        HP_TRY(hp_sim_follow_span(sim, error));
        return hp_sim_require_sound(sim, extremes, error);
    }
    if (is_finished)
        *length = shortened(&step, found->room);
    else if (sim->was_abandoned) /* again, so this caller would never wait for so long a step */
        sim->clock.control.next_length = (step.end - step.start) / most_growth;
    sim->was_abandoned |= !is_finished;
    HP_TRY(hp_stages_blend_at(sim, (hp_blend){.type = HP_BLEND_RESTORE}, step.start, error));
    return status;
}

/* Takes the step that began at `before` back again if it has passed a thermostat's switch. Or if
 * it has passed over a front's jump just before one: that error would fade, but a switch at the
 * wrong moment shifts all that follows. */
static hp_status land_on_switch(hp_sim *sim, const hp_sim_clock *before, verdict found,
                                double *length, hp_error *error) {
    double wait = 0;
    HP_TRY(hp_thermostats_review(sim, length, &wait, error));
    const hp_super_step *step = &sim->last_super_step;
    if (*length == 0 && wait < found.fading && found.close_room < 1 &&
        step->end > nextafter(step->start, INFINITY))
        *length = shortened(step, found.close_room);
    if (*length == 0)
        return HP_OK;
    const double start = step->start;
    sim->last_super_step = (hp_super_step){0};
    HP_TRY(hp_stages_blend_at(sim, (hp_blend){.type = HP_BLEND_RESTORE}, start, error));
    return hp_sim_set_clock(sim, before, error);
}

hp_status hp_sim_super_step(hp_sim *sim, const hp_super_step_goal *goal, const hp_picture *picture,
                            hp_error *error) {
    if (!(goal->until > hp_sim_time(sim)))
        return hp_fail(error, HP_BAD_INPUT, "a simulation can only move forward");
    if (picture)
        HP_TRY(hp_sim_validate_picture(sim, picture, error));
    HP_TRY(hp_sim_require_capacity(sim, error));
    sim->last_super_step = (hp_super_step){0};
    HP_TRY(hp_thermostats_decide(sim, error));
    HP_TRY(hp_ledger_plan_super_step(sim, error));
    /* The floor is for after a sliver of a step, whose bend was mere round-off. */
    const double next = sim->clock.control.next_length;
    double length = next > 0 ? fmax(next, sim->clock.dt / 1024) : sim->clock.dt;
    while (length > 0) {
        const hp_sim_clock before = sim->clock;
        verdict found;
        HP_TRY(attempt(sim, goal, picture, &length, &found, error));
        if (sim->model->thermostat_count > 0 && sim->clock.steps > before.steps && !goal->is_given)
            HP_TRY(land_on_switch(sim, &before, found, &length, error));
    }
    return hp_ledger_add_super_step(sim, error);
}
