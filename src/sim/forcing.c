/* Sampling an expression could miss a short pulse, however many samples were taken. Instead its
 * bounds over an interval (base/expr.h) prove that it stays near its parabola there, or else the
 * interval is halved and each half is tried. Where the bounds stay too loose to prove that, the
 * halving still samples the whole step evenly, and still follows whatever may be a jump,
 * or holds a row of a series. */
#include "sim/forcing.h"

#include "physics/coefficients.h"

#include <math.h>

enum {
    DEEPEST = 200,        /* halvings, after which an interval is too short to matter */
    EVEN_HALVINGS = 1024, /* that one search spreads over the step */
    JUMP_HALVINGS = 8192, /* that it may spend besides, on intervals that may hold a jump */
};

/* One expression, over a step that begins at `start`. */
typedef struct forcing {
    const hp_expr *expr;
    double kelvin_per_second; /* of warming by one unit of a source; 0 for a true temperature */
    hp_forcing_limits limits;
    double start;
    hp_point at;          /* for a moving value */
    double size;          /* likewise: what it has where it is strongest */
    bool are_flows_given; /* none of the plate's heat flows depends on its temperature */
} forcing;

typedef enum verdict { FITS, STRAYS, UNDECIDED, MAY_JUMP } verdict;

typedef struct search {
    const forcing *of;
    hp_parabola parabola;
    double length, allowed;
    int jump_halvings;
    hp_status status;
    hp_error *error;
} search;

static double magnitude(hp_interval a) {
    return fmax(fabs(a.low), fabs(a.high));
}

static bool may_jump(const forcing *of, double from, double to) {
    return hp_expr_may_jump(of->expr, of->at, from, to);
}

static double parabola_at(const search *it, double time) {
    const double s = (time - it->of->start) / it->length;
    return it->parabola.constant + s * (it->parabola.linear + s * it->parabola.square);
}

static double parabola_slope(const search *it, double time) {
    const double s = (time - it->of->start) / it->length;
    return (it->parabola.linear + 2 * s * it->parabola.square) / it->length;
}

/* Whether the expression is within `allowed` of the parabola, strictly between `from` and `to`. */
static verdict judge(search *it, double from, double to) {
    const double middle = from + (to - from) / 2;
    if (middle <= from || middle >= to)
        return FITS;
    double value = 0;
    it->status = hp_expr_evaluate(it->of->expr, it->of->at, middle, &value, it->error);
    const double expected = parabola_at(it, middle);
    if (it->status != HP_OK || !(fabs(value - expected) <= it->allowed))
        return STRAYS;

    const hp_expr_bounds bounds =
        hp_expr_bound_at(it->of->expr, it->of->at, (hp_interval){from, to});
    const hp_interval slopes = hp_interval_hull(hp_interval_of(parabola_slope(it, from)),
                                                hp_interval_of(parabola_slope(it, to)));
    const double reach = (to - from) / 2;
    const double by_slope =
        fabs(value - expected) + reach * magnitude(hp_interval_subtract(bounds.slope, slopes));
    const double by_value =
        magnitude(hp_interval_subtract(bounds.value, hp_interval_of(expected))) +
        reach * magnitude(slopes);
    if (by_slope <= it->allowed || by_value <= it->allowed)
        return FITS;
    return isinf(by_slope) ? MAY_JUMP : UNDECIDED;
}

/* Looks further into an interval that was judged so. Halves that are both in doubt share
 * `halvings`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST calls deep */
static bool strays(search *it, double from, double to, verdict found, int halvings, int depth) {
    if (found == FITS || found == STRAYS || depth == DEEPEST)
        return found == STRAYS;
    const bool has_row = hp_expr_next_row(it->of->expr, from) < to;
    if (halvings == 0 && !has_row && (found != MAY_JUMP || ++it->jump_halvings > JUMP_HALVINGS))
        return false;
    const double middle = from + (to - from) / 2;
    const verdict first = judge(it, from, middle);
    const verdict second = first == STRAYS ? STRAYS : judge(it, middle, to);
    if (second == STRAYS)
        return true;
    const int each = first == FITS || second == FITS ? halvings : halvings / 2;
    return strays(it, from, middle, first, each, depth + 1) ||
           strays(it, middle, to, second, each, depth + 1);
}

static bool fits_between(search *it, double from, double to) {
    return !strays(it, from, to, judge(it, from, to), EVEN_HALVINGS, 0);
}

/* A temperature may stray by half the tolerance. A source may stray by the same share of its size
 * as that is of the span, or by too little to warm even a cell that loses no heat. */
static double allowed_gap(const forcing *of, const double *samples, double length) {
    const hp_forcing_limits limits = of->limits;
    const double size =
        fmax(fmax(of->size, fabs(samples[0])), fmax(fabs(samples[1]), fabs(samples[2])));
    const double slope = fabs(samples[2] - samples[0]) / length;
    const double round_off = 0x1p-46 * (size + slope * (fabs(of->start) + length));
    /* A moving spot's rim is a kink that always lies on some cell. Each feels it for only one step,
     * so the value may stray by 1 % there, if that cannot warm the cell by the tolerance. */
    const double at_rim =
        of->size > 0 && of->kelvin_per_second > 0
            ? fmin(of->size / 100, limits.tolerance / (of->kelvin_per_second * length))
            : 0;
    if (of->kelvin_per_second == 0)
        return limits.tolerance / 2 + round_off;
    return fmax(fmax(size * fmin(limits.tolerance / limits.span, 1e-3) / 2, at_rim),
                0.01 * limits.tolerance / (of->kelvin_per_second * length)) +
           round_off;
}

/* At a row of a series only the slope changes, and the field's own bend shows what that does to the
 * temperatures. But not to the heat flows: a plate that keeps up with its surroundings hardly
 * bends, while its flows jump. */
static bool is_harmless_row(const forcing *of, double from, double to) {
    return of->are_flows_given && hp_expr_next_row(of->expr, from) <= to && !may_jump(of, from, to);
}

static hp_status try_step(const forcing *of, double end, bool *fits, hp_error *error) {
    const double length = end - of->start;
    double samples[HP_PARABOLA_SAMPLES];
    for (int i = 0; i < HP_PARABOLA_SAMPLES; i++)
        HP_TRY(hp_expr_evaluate(of->expr, of->at, hp_parabola_sample_time(of->start, end, i),
                                &samples[i], error));
    search it = {of, hp_parabola_through(samples), length, allowed_gap(of, samples, length),
                 .error = error};
    /* A super-step gets 0.2 % of a parabola's square term wrong. The field's own bend need not show
     * that, as when a whole pulse lies within the step. */
    *fits = 0.002 * fabs(it.parabola.square) <= it.allowed && fits_between(&it, of->start, end);

    /* A switch excites fast modes, which one long step would pass over. So the parabola must also
     * fit a little way back, which makes the steps after a switch start short and grow fourfold. */
    const double back = fmax(of->start - length / 4, 0);
    if (*fits && length > of->limits.dt && of->start > 0 && !is_harmless_row(of, back, of->start)) {
        it.allowed *= 10;
        *fits = fits_between(&it, back, of->start);
    }
    return it.status;
}

/* Noise, such as random(t, 0), jumps at every instant, so no step is short enough to follow it.
 * This gives the first of `longest`, an eighth of it, and so on, over which all is noise; or 0. */
static double length_of_noise(const forcing *of, double longest) {
    for (int tries = 0; tries < 20; tries++) {
        const double length = ldexp(longest, -3 * tries);
        int noisy = 0;
        for (int i = 0; i < HP_PARABOLA_SAMPLES && noisy == i; i++) {
            const double time = hp_parabola_sample_time(of->start, of->start + length, i);
            const double instant = 0x1p-49 * fabs(time);
            noisy += instant < length / 64 && may_jump(of, time, time + instant);
        }
        if (noisy == HP_PARABOLA_SAMPLES)
            return length;
    }
    return 0;
}

/* A row of a series between `good` and `bad`, near their middle; or else that middle. */
static double next_trial(const hp_expr *expr, double good, double bad) {
    const double middle = good + (bad - good) / 2;
    const double late_row = hp_expr_next_row(expr, middle);
    const double first_row = hp_expr_next_row(expr, good);
    if (late_row < bad || first_row >= bad)
        return late_row < bad ? late_row : middle;
    return first_row;
}

static bool is_row(const hp_expr *expr, double time) {
    return hp_expr_next_row(expr, nextafter(time, -INFINITY)) == time;
}

/* By bisection: to a row of a series, to within an eighth of the step, or to the last bit where a
 * switch sets the end. */
static hp_status limit_step(const forcing *of, double *end, hp_error *error) {
    double good = of->start;
    double bad = *end;
    for (double trial = *end; trial > good;) {
        bool fits = false;
        HP_TRY(try_step(of, trial, &fits, error));
        const double noise =
            fits || trial < *end ? 0 : length_of_noise(of, fmin(*end - of->start, of->limits.dt));
        if (noise > 0) { /* it is sampled about as often as Euler steps would sample it */
            *end = fmin(*end, of->start + noise);
            return HP_OK;
        }
        *(fits ? &good : &bad) = trial;
        const double middle = next_trial(of->expr, good, bad);
        const bool is_last_row =
            good > of->start && is_row(of->expr, good) && hp_expr_next_row(of->expr, good) >= bad;
        const bool is_close = is_last_row || bad - good <= (good - of->start) / 8;
        if (middle >= bad || (is_close && !may_jump(of, good, bad)))
            break;
        trial = middle;
    }
    *end = good > of->start ? good : bad;
    return HP_OK;
}

static hp_status limit_if_timed(forcing of, const hp_expr *expr, double kelvin_per_second,
                                double *end, hp_error *error) {
    of.expr = expr;
    of.kelvin_per_second = kelvin_per_second;
    return hp_expr_uses(expr) == HP_USES_TIME ? limit_step(&of, end, error) : HP_OK;
}

static bool are_flows_given(const hp_model *model) {
    for (int i = 0; i < model->surface_count; i++)
        if (isfinite(hp_surface_resistance(&model->surfaces[i], model->cell_size)))
            return false;
    return !hp_faces_are_cooled(&model->faces);
}

/* The model's lists are the same in every process of a cluster, unlike its cells. */
static double least_capacity(const hp_model *model) {
    double capacity = INFINITY;
    for (int i = 0; i < model->material_count; i++) {
        const double own = hp_cell_capacity(&model->materials[i], model->cell_size);
        capacity = own > 0 ? fmin(capacity, own) : capacity;
    }
    return capacity;
}

hp_status hp_forcing_limit_step(const hp_model *model, hp_forcing_limits limits, double start,
                                double *end, hp_error *error) {
    const double dx = model->cell_size;
    const double capacity = least_capacity(model);
    const forcing of = {
        .limits = limits, .start = start, .are_flows_given = are_flows_given(model)};
    for (int i = 0; i < model->power_count; i++)
        HP_TRY(limit_if_timed(of, model->powers[i], dx * dx / capacity, end, error));
    for (int i = 0; i < model->surface_count; i++) {
        const hp_surface *surface = &model->surfaces[i];
        const double flux_per_unit = surface->boundary == HP_FLUX ? 1
                                     : surface->includes_flux     ? surface->h
                                                                  : 0;
        const double warming = flux_per_unit * dx / capacity;
        const double warmings[HP_SURFACE_VALUES] = {[HP_SURFACE_AMBIENT] = warming,
                                                    [HP_SURFACE_H] = limits.span * dx / capacity,
                                                    [HP_SURFACE_FLUX] = dx / capacity};
        for (int value = 0; value < HP_SURFACE_VALUES; value++)
            HP_TRY(
                limit_if_timed(of, hp_surface_expr(surface, value), warmings[value], end, error));
    }
    const hp_faces *faces = &model->faces;
    if (faces->film.h)
        HP_TRY(limit_if_timed(of, faces->film.h,
                              2 * limits.span * dx * dx / (faces->thickness * capacity), end,
                              error));
    return limit_if_timed(of, faces->ambient, 0, end, error);
}

/* ---- Moving values ---- */

/* The last instant before a jump that lies between two times; or NAN if there is none. */
static double find_jump(const forcing *of, double from, double to) {
    for (int depth = 0; depth < DEEPEST && may_jump(of, from, to); depth++) {
        const double middle = from + (to - from) / 2;
        if (middle <= from || middle >= to)
            return from;
        *(may_jump(of, from, middle) ? &to : &from) = middle;
    }
    return NAN;
}

/* The time in which a jump at this point travels the `distance`, up to `longest`. It is 0 for a
 * switch, which comes to all points at once. */
static double travel_time(const forcing *of, double jump, double distance, double longest) {
    double time = 0;
    for (int axis = 0; axis < 2; axis++) {
        double nearest = longest;
        for (int way = -1; way <= 1; way += 2) {
            forcing beside = *of;
            *(axis ? &beside.at.y : &beside.at.x) += way * distance;
            nearest = fmin(nearest, find_jump(&beside, jump, jump + longest) - jump);
            if (may_jump(&beside, jump - nearest, jump))
                nearest = fmin(nearest, jump - find_jump(&beside, jump - nearest, jump));
        }
        time = fmax(time, nearest);
    }
    return time;
}

void hp_forcing_limit_at(const hp_model *model, hp_forcing_point point, hp_forcing_limits limits,
                         double start, double *end) {
    const double dx = model->cell_size;
    const hp_faces *faces = &model->faces;
    /* W per metre of depth, into one cell, for each unit of the value. */
    const double watts[] = {[HP_FORCING_SHEET_AMBIENT] =
                                faces->h > 0 && !hp_film_varies(&faces->film)
                                    ? 2 * faces->h * dx * dx / faces->thickness
                                    : 0,
                            [HP_FORCING_FLUX] = dx,
                            [HP_FORCING_POWER] = dx * dx};
    const forcing of = {point.expr,
                        watts[point.kind] / least_capacity(model),
                        limits,
                        start,
                        point.at,
                        point.size,
                        are_flows_given(model)};

    /* The sharp edge of a moving spot switches one cell after another, which are too many to stop
     * for. Their parabolas have the right integrals (parabola.h), so it may cross part of a cell.
     */
    const double length = *end - start;
    const double jump = find_jump(&of, fmax(start - length / 4, 0), *end);
    double crossing = 0;
    if (!isnan(jump)) {
        /* The spot may have only just come, or be about to go. */
        const hp_spot before = hp_model_spot(model, of.expr, jump);
        const hp_spot after = hp_model_spot(model, of.expr, nextafter(jump, INFINITY));
        const double width = fmin(hp_spot_least_width(&before), hp_spot_least_width(&after));
        crossing = travel_time(&of, jump, fmin(dx / 16, width / 4), length);
    }
    if (crossing > 0) {
        *end = fmin(*end, fmax(jump, start + 2 * crossing));
        return;
    }
    double limited = *end;
    if (limit_step(&of, &limited, NULL) == HP_OK)
        *end = limited;
}
