/* Probes, totals and means. The back end sums the field where it lies; this finishes the job. */
#include "base/ieee_mode.h"
#include "model/coats.h"
#include "model/make_tables.h"
#include "sim/moving.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The cells that are read for each probe: its block, and then its window. */
enum { CELLS_READ = HP_PROBE_CELLS + HP_FIT_CELLS };

void hp_pending_release(hp_pending *pending) {
    free(pending->plans);
    free(pending->numbers);
    free(pending->host_flows);
    *pending = (hp_pending){0};
}

/* The back end has a cell's flux and its power as one number. Neither depends on the field, so
 * along a flux edge the host sums them apart. */
static hp_status sum_flux_edge(hp_sim *sim, hp_side side, hp_error *error) {
    const hp_model *model = sim->model;
    const hp_grid *grid = &model->grid;
    const hp_box borders[HP_SIDES] = {{0, 0, 1, grid->ny},
                                      {grid->nx - 1, 0, 1, grid->ny},
                                      {0, grid->ny - 1, grid->nx, 1},
                                      {0, 0, grid->nx, 1}};
    const hp_box cells = hp_box_intersect(borders[side], hp_grid_slab(grid));
    double fluxes = 0;
    double powers = 0;
    for (int i = 0; i < cells.columns * cells.rows; i++) {
        const int column = cells.column + i % cells.columns;
        const int row = cells.row + i / cells.columns;
        double flux = 0;
        double power = 0;
        HP_TRY(hp_model_flux(model, column, row, side, hp_sim_time(sim), &flux, error));
        /* A corner's power counts once, with the last of its flux sides. */
        if (hp_model_kind(model, column, row)->flux_sides >> side == 1)
            HP_TRY(hp_model_power(model, column, row, hp_sim_time(sim), &power, error));
        const double depth = hp_model_depth(model, column);
        fluxes += flux * depth * hp_model_face_ratio(model, column, side);
        powers += power * depth;
    }
    sim->pending.host_flows[side] += fluxes * model->cell_size;
    sim->pending.host_power += powers * model->cell_size * model->cell_size;
    return HP_OK;
}

/* Power that leaks from a coat is generated and lost without warming any cell. */
static hp_status sum_leaks(hp_sim *sim, hp_error *error) {
    const hp_model *model = sim->model;
    const size_t *starts = model->cut_starts + model->grid.first_row;
    for (size_t i = starts[0]; i < starts[model->grid.rows]; i++) {
        hp_heater heaters[HP_MAX_HEATERS];
        const int count =
            hp_model_heaters(model, model->cuts[i].column, model->cuts[i].row, heaters);
        for (const hp_heater *it = heaters; it < heaters + count; it++) {
            double watts = 0;
            HP_TRY(hp_heater_leak(model, it, hp_sim_time(sim), &watts, error));
            watts *= hp_model_depth(model, model->cuts[i].column);
            sim->pending.host_flows[model->surfaces[it->part.leak.surface].group] -= watts;
            sim->pending.host_power += watts;
        }
    }
    return HP_OK;
}

static hp_status prepare_totals(hp_sim *sim, hp_error *error) {
    if (sim->model->has_leaks)
        HP_TRY(sum_leaks(sim, error));
    for (int side = 0; side < HP_SIDES; side++)
        if (sim->model->surfaces[side].boundary == HP_FLUX)
            HP_TRY(sum_flux_edge(sim, side, error));
    const double now = hp_sim_time(sim);
    const hp_engine *engine = sim->engine;
    HP_TRY(
        hp_tables_timed_values(&engine->tables, sim->model, now, now, engine->timed_values, error));
    return sim->pending.wants_totals == HP_FLOWS_AS_STEPPED ? hp_moving_recall(sim, now, error)
                                                            : hp_moving_fill(sim, now, now, error);
}

/* Where a cell of a probe's window lies in the field, or HP_NONE if this slab does not hold it. */
static ptrdiff_t window_index(const hp_sim *sim, const hp_probe_plan *plan, int cell) {
    const hp_model *model = sim->model;
    const int column = hp_model_plate_column(model, plan->window.column + cell % HP_FIT_SIDE);
    const int row = hp_model_plate_row(model, plan->window.row + cell / HP_FIT_SIDE);
    return hp_box_holds(hp_grid_slab(&model->grid), column, row)
               ? hp_grid_index(&model->grid, column, row)
               : HP_NONE;
}

static hp_status send_request(hp_sim *sim, const hp_point *points, ptrdiff_t *indices,
                              hp_error *error) {
    hp_pending *pending = &sim->pending;
    for (size_t i = 0; i < pending->probe_count; i++) {
        hp_probe_plan *plan = &pending->plans[i];
        HP_TRY(hp_probe_prepare(sim->model, points[i], pending->time, hp_sim_is_at_start(sim), NULL,
                                plan, error));
        memcpy(indices + i * CELLS_READ, plan->indices, sizeof plan->indices);
        for (int cell = 0; cell < HP_FIT_CELLS; cell++)
            if (window_index(sim, plan, cell) != HP_NONE)
                indices[i * CELLS_READ + HP_PROBE_CELLS + cell] = window_index(sim, plan, cell);
    }
    if (pending->wants_totals)
        HP_TRY(prepare_totals(sim, error));
    const hp_request request = {.indices = indices,
                                .count = pending->probe_count * CELLS_READ,
                                .wants_tally = pending->wants_totals != HP_NO_TOTALS,
                                .needs_only_flows = pending->wants_totals != HP_ALL_TOTALS,
                                .timed_values = sim->engine->timed_values};
    return sim->engine->backend->request(sim->engine->state, &request, error);
}

static hp_status request(hp_sim *sim, const hp_point *points, size_t count, hp_totals_wanted totals,
                         hp_error *error) {
    hp_pending *pending = &sim->pending;
    hp_pending_release(pending);
    const size_t tally_size = HP_TALLY_FLOWS + (size_t)sim->model->group_count;
    *pending =
        (hp_pending){.wants_totals = totals,
                     .steps = sim->clock.steps,
                     .time = hp_sim_time(sim),
                     .plans = calloc(count + 1, sizeof(hp_probe_plan)),
                     .probe_count = count,
                     .group_count = sim->model->group_count,
                     .host_flows = calloc((size_t)sim->model->group_count, sizeof(double)),
                     .numbers = calloc(tally_size + count * (1 + CELLS_READ), sizeof(double))};
    ptrdiff_t *indices = calloc(count * CELLS_READ + 1, sizeof *indices);
    const hp_status status = pending->plans && pending->host_flows && pending->numbers && indices
                                 ? send_request(sim, points, indices, error)
                                 : hp_fail_memory(error);
    free(indices);
    pending->is_open = status == HP_OK;
    return status;
}

hp_status hp_sim_request(hp_sim *sim, const hp_point *points, size_t count, bool totals,
                         hp_error *error) {
    return request(sim, points, count, totals ? HP_ALL_TOTALS : HP_NO_TOTALS, error);
}

static hp_status fetch(hp_sim *sim, hp_error *error) {
    hp_pending *pending = &sim->pending;
    if (pending->is_fetched)
        return HP_OK;
    pending->is_fetched = true;
    double *temperatures =
        pending->numbers + HP_TALLY_FLOWS + pending->group_count + pending->probe_count;
    return sim->engine->backend->collect(sim->engine->state, temperatures, pending->numbers, error);
}

static hp_status finish_totals(const hp_sim *sim, double *tally, hp_totals *totals,
                               hp_error *error) {
    const hp_pending *pending = &sim->pending;
    double *flows = tally + HP_TALLY_FLOWS;
    for (int group = 0; group < pending->group_count; group++)
        flows[group] += pending->host_flows[group];
    tally[HP_TALLY_POWER] += pending->host_power;
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_MAX, tally, HP_TALLY_MAXIMA, error));
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_SUM, tally + HP_TALLY_MAXIMA,
                           HP_TALLY_FLOWS - HP_TALLY_MAXIMA + (size_t)pending->group_count, error));

    *totals = (hp_totals){.solid_cells = (int64_t)tally[HP_TALLY_CELLS],
                          .not_finite_cells = (int64_t)tally[HP_TALLY_NOT_FINITE],
                          .min = 0.0 - tally[HP_TALLY_NEGATED_MIN],
                          .max = tally[HP_TALLY_MAX],
                          .mean = tally[HP_TALLY_TEMPERATURE] / tally[HP_TALLY_VOLUME],
                          .largest_change = fmax(tally[HP_TALLY_LARGEST_CHANGE], 0),
                          .energy = tally[HP_TALLY_ENERGY],
                          .melted = tally[HP_TALLY_MELTABLE] > 0
                                        ? tally[HP_TALLY_MELTED] / tally[HP_TALLY_MELTABLE]
                                        : NAN,
                          .storage = tally[HP_TALLY_STORAGE],
                          .generated = tally[HP_TALLY_POWER],
                          .flows = flows};
    for (int group = 0; group < pending->group_count; group++) {
        /* The unnamed cut-outs may be many bodies, whose flows must not cancel. */
        const double in = group == HP_GROUP_UNNAMED ? tally[HP_TALLY_UNNAMED_IN]
                          : flows[group] > 0        ? flows[group]
                                                    : 0;
        totals->inflow += in;
        totals->outflow += in < flows[group] ? 0 : in - flows[group];
    }
    return HP_OK;
}

hp_status hp_sim_collect(hp_sim *sim, hp_readout *readout, hp_error *error) {
    hp_pending *pending = &sim->pending;
    if (!pending->is_open)
        return hp_fail(error, HP_BAD_INPUT, "no measurement has been asked for");
    pending->is_open = false;
    double *tally = pending->numbers;
    double *probes = tally + HP_TALLY_FLOWS + pending->group_count;
    double *temperatures = probes + pending->probe_count;
    HP_TRY(fetch(sim, error));

    /* Each cell is given by one process, and -0.0 from the others leaves it as it is. */
    for (size_t i = 0; i < pending->probe_count * CELLS_READ; i++) {
        const hp_probe_plan *plan = &pending->plans[i / CELLS_READ];
        const int cell = (int)(i % CELLS_READ) - HP_PROBE_CELLS;
        if (cell < 0 ? !plan->is_local : window_index(sim, plan, cell) == HP_NONE)
            temperatures[i] = -0.0;
    }
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_SUM, temperatures,
                           pending->probe_count * CELLS_READ, error));
    for (size_t i = 0; i < pending->probe_count; i++) {
        const double *block = temperatures + i * CELLS_READ;
        if (!hp_sim_is_linear(sim))
            HP_TRY(hp_probe_prepare(sim->model, pending->plans[i].point, pending->time,
                                    pending->time == 0 && !sim->has_new_field, block,
                                    &pending->plans[i], error));
        probes[i] = pending->plans[i].is_local
                        ? hp_probe_value(&pending->plans[i], block, block + HP_PROBE_CELLS)
                        : -0.0;
    }
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_SUM, probes, pending->probe_count, error));
    *readout = (hp_readout){.steps = pending->steps,
                            .time = pending->time,
                            .probes = probes,
                            .probe_count = pending->probe_count};
    return pending->wants_totals ? finish_totals(sim, tally, &readout->totals, error) : HP_OK;
}

hp_status hp_sim_measure(hp_sim *sim, const hp_point *points, size_t count, hp_readout *readout,
                         hp_error *error) {
    HP_TRY(hp_sim_request(sim, points, count, true, error));
    return hp_sim_collect(sim, readout, error);
}

hp_status hp_sim_measure_aside(hp_sim *sim, const hp_point *points, size_t count,
                               hp_totals_wanted totals, hp_readout *readout, hp_error *error) {
    if (sim->pending.is_open) /* the back end holds one answer at a time */
        HP_TRY(fetch(sim, error));
    const hp_pending callers = sim->pending;
    sim->pending = sim->aside;
    hp_status status = request(sim, points, count, totals, error);
    if (status == HP_OK)
        status = hp_sim_collect(sim, readout, error);
    sim->aside = sim->pending;
    sim->pending = callers;
    return status;
}

hp_status hp_sim_measure_flows(hp_sim *sim, hp_readout *readout, hp_error *error) {
    return hp_sim_measure_aside(sim, NULL, 0, HP_ONLY_FLOWS, readout, error);
}

hp_status hp_sim_probe(hp_sim *sim, hp_point point, double *celsius, hp_error *error) {
    HP_REQUIRE(sim && celsius, error);
    HP_IEEE_MODE;
    hp_readout readout;
    HP_TRY(hp_sim_request(sim, &point, 1, false, error));
    HP_TRY(hp_sim_collect(sim, &readout, error));
    *celsius = readout.probes[0];
    if (sim->pending.plans[0].is_local && sim->pending.plans[0].own == HP_NONE)
        return hp_fail(error, HP_BAD_INPUT, "the point (%g, %g) is not on the solid", point.x,
                       point.y);
    if (!isfinite(*celsius))
        return hp_fail(error, HP_FAILED, "the temperature at (%g, %g) is not finite", point.x,
                       point.y);
    return HP_OK;
}

/* `sums` and `counts` are as the back end gives them. */
static hp_status finish_means(const hp_sim *sim, double *sums, double *counts, double *row_means,
                              double *column_means, hp_error *error) {
    const hp_grid *grid = &sim->model->grid;
    HP_TRY(sim->engine->backend->sum_lines(sim->engine->state, sums, counts, error));
    memset(row_means, 0, (size_t)grid->ny * sizeof *row_means);
    for (int i = 0; i < grid->rows; i++)
        row_means[grid->first_row + i] = counts[i] > 0 ? sums[i] / counts[i] : NAN;
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_SUM, row_means, (size_t)grid->ny, error));

    sums += grid->rows;
    counts += grid->rows;
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_SUM, sums, (size_t)grid->nx, error));
    HP_TRY(hp_peers_reduce(sim->peers, HP_REDUCE_SUM, counts, (size_t)grid->nx, error));
    for (int column = 0; column < grid->nx; column++)
        column_means[column] = counts[column] > 0 ? sums[column] / counts[column] : NAN;
    return HP_OK;
}

hp_status hp_sim_line_means(hp_sim *sim, double *row_means, double *column_means, hp_error *error) {
    const size_t lines = (size_t)sim->model->grid.rows + (size_t)sim->model->grid.nx;
    double *sums = calloc(2 * lines, sizeof *sums);
    if (!sums)
        return hp_fail_memory(error);
    const hp_status status = finish_means(sim, sums, sums + lines, row_means, column_means, error);
    free(sums);
    return status;
}
