#include "backend/cpu/passes.h"

#include "backend/histogram.h"
#include "base/ieee_mode.h"
#include "model/blend_cell.h"
#include "model/colour.h"
#include "model/halo.h"
#include "model/sample.h"
#include "model/tally.h"

#include <stdlib.h>
#include <string.h>

static void refresh_halo(const hp_tables *tables, void *field, const void *timed_values) {
    const hp_tables own_tables = *tables; /* which no store can change */
    const hp_box slab = hp_grid_slab(&tables->grid);
    for (int row = slab.row - HP_HALO; row < slab.row + slab.rows + HP_HALO; row++) {
        for (int i = 0; i < HP_HALO; i++) {
            hp_halo_refresh_cell(&own_tables, field, timed_values, -1 - i, row);
            hp_halo_refresh_cell(&own_tables, field, timed_values, slab.columns + i, row);
        }
        if (!hp_box_holds(slab, 0, row))
            for (int column = 0; column < slab.columns; column++)
                hp_halo_refresh_cell(&own_tables, field, timed_values, column, row);
    }
}

static void colour(const hp_tables *tables, const void *field, const hp_picture *picture,
                   int threads) {
    const hp_view *view = &picture->view;
    const hp_colours colours = hp_colours_of(picture);
    const bool pixel_per_column = view->width == view->cells.columns;
#pragma omp parallel for num_threads(hp_threads_for(view->width, view->height, threads))
    for (int y = 0; y < view->height; y++) {
        HP_IEEE_MODE;
        const int row = hp_view_row(view, y);
        if (!hp_box_holds(hp_grid_slab(&tables->grid), 0, row))
            continue;
        const ptrdiff_t left = hp_grid_index(&tables->grid, 0, row);
        uint32_t *pixels = picture->pixels + (ptrdiff_t)y * view->width;
        const hp_tables own_tables = *tables; /* which no pixel can overwrite */
        for (int x = 0; x < view->width; x++) {
            const int column = pixel_per_column ? view->cells.column + x : hp_view_column(view, x);
            pixels[x] = hp_colour(colours, hp_celsius_at(&own_tables, field, left + column));
        }
    }
}

static void sample(const hp_tables *tables, const void *field, const hp_view *view,
                   hp_sample *samples, int threads) {
#pragma omp parallel for num_threads(hp_threads_for(view->width, view->height, threads))
    for (int y = 0; y < view->height; y++) {
        HP_IEEE_MODE;
        for (int x = 0; x < view->width; x++)
            hp_sample_cell(tables, field, view, x, y, samples);
    }
}

static double celsius_at(const hp_tables *tables, const void *field, ptrdiff_t index) {
    return hp_celsius_at(tables, field, index);
}

/* With a constant `type`, and copies that no store can change, the compiler vectorises the loop. */
HP_INLINE void blend_row(hp_blend_type type, hp_tables tables, hp_blend how, hp_blend_fields fields,
                         int row) {
    const hp_box stored = hp_grid_stored(&tables.grid);
    const ptrdiff_t left = hp_grid_index(&tables.grid, stored.column, row);
    how.type = type;
    for (ptrdiff_t i = left; i < left + stored.columns; i++)
        hp_blend_cell(&tables, &how, &fields, i);
}

static void blend(const hp_tables *tables, hp_blend how, hp_blend_fields fields, int threads) {
    const hp_box stored = hp_grid_stored(&tables->grid);
#pragma omp parallel for num_threads(hp_threads_for(stored.columns, stored.rows, threads))
    for (int row = stored.row; row < stored.row + stored.rows; row++) {
        HP_IEEE_MODE;
        if (how.type == HP_BLEND_INTERPOLATE) /* the only one that comes many times a step */
            blend_row(HP_BLEND_INTERPOLATE, *tables, how, fields, row);
        else
            blend_row(how.type, *tables, how, fields, row);
    }
}

/* The structs are copies, and the extremes are kept in one, so that all stay in registers. */
HP_WITH_FMA static void HP_TYPED(add_extremes_of_row)(hp_tables tables, hp_blend_fields fields,
                                                      real sequences, int row,
                                                      real extremes[HP_EXTREMES]) {
    real found[HP_EXTREMES];
    memcpy(found, extremes, sizeof found);
    for (int column = -1; column <= tables.grid.nx; column++)
        hp_extremes_add_cell(&tables, &fields, sequences, column, row, found);
    memcpy(extremes, found, sizeof found);
}

static void find_extremes(const hp_tables *tables, hp_blend_fields fields, double sequences,
                          double extremes[HP_EXTREMES], int threads) {
    const hp_box cells = hp_box_grow(hp_grid_slab(&tables->grid), 1);
    real found[HP_EXTREMES] = {0, -INFINITY, -INFINITY};
#pragma omp parallel for reduction(max                                                             \
                                   : found)                                                        \
    num_threads(hp_threads_for(cells.columns, cells.rows, threads))
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        HP_IEEE_MODE;
        HP_TYPED(add_extremes_of_row)(*tables, fields, (real)sequences, row, found);
    }
    for (int i = 0; i < HP_EXTREMES; i++)
        extremes[i] = found[i];
}

/* How many cells from `column` on have its code, as do all that touch them. It is a multiple of 16,
 * which the compiler compares at once. */
static int count_alike(const hp_tables *tables, int column, int row) {
    enum { BLOCK = 16 };
    const ptrdiff_t pitch = tables->grid.pitch;
    const uint16_t *codes = tables->codes + hp_grid_index(&tables->grid, column, row);
    const uint16_t code = *codes;
    int count = 0;
    if (code & HP_OVERRIDDEN || codes[-1] != code || codes[-pitch] != code || codes[pitch] != code)
        return 0;
    for (; column + count + BLOCK <= tables->grid.nx; count += BLOCK) {
        uint16_t differences = 0;
        for (int i = count; i < count + BLOCK; i++)
            differences |=
                (codes[i - pitch] ^ code) | (codes[i + 1] ^ code) | (codes[i + pitch] ^ code);
        if (differences)
            break;
    }
    return count;
}

static double sum_of(const void *values, ptrdiff_t first, int count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += ((const real *)values)[first + i];
    return sum;
}

/* By the linear rule, the power and the faces' flow of cells that are alike follow from sums. */
static void tally_alike(const hp_tables *tables, const real *field, const real *timed_values,
                        ptrdiff_t index, int count, double *power, double *faces) {
    const hp_kind_rule *kind = hp_kind_of(tables, tables->codes[index]);
    const double q = kind->q + (kind->timed_index >= 0 ? timed_values[kind->timed_index] : 0);
    *power += kind->conductivity *
              (count * q + (tables->sources ? sum_of(tables->sources, index, count) : 0));
    if (kind->faces_weight == 0)
        return;
    const double ambient = tables->ambient_index == HP_NOT_TIMED
                               ? (real)tables->ambient
                               : timed_values[tables->ambient_index];
    const double ambients =
        tables->ambients ? sum_of(tables->ambients, index, count) : count * ambient;
    *faces += kind->conductivity * kind->faces_weight * (ambients - sum_of(field, index, count));
}

/* Tallies the flows of as many cells from `column` on as meet no surface, and gives how many. */
HP_INLINE int tally_quickly(const hp_tables *tables, const real *field, const real *timed_values,
                            int column, int row, double *power, double *faces) {
    const ptrdiff_t index = hp_grid_index(&tables->grid, column, row);
    const int count = count_alike(tables, column, row);
    if (hp_cell_is_inert(tables, index))
        return hp_max(count, 1);
    if (count == 0 || hp_kind_of(tables, tables->codes[index])->meets_flux)
        return 0;
    if (hp_needs_full_rule(tables->needs))
        for (int i = 0; i < count; i++)
            hp_tally_inner_cell(tables, field, timed_values, column + i, row, power, faces);
    else
        tally_alike(tables, field, timed_values, index, count, power, faces);
    return count;
}

/* `tally` starts as zeros. */
HP_WITH_FMA static void HP_TYPED(tally_row)(const hp_tables *tables, const void *field,
                                            const void *timed_values, int row, bool only_flows,
                                            double *tally) {
    double sums[HP_TALLY_FLOWS];
    for (int entry = 0; entry < HP_TALLY_FLOWS; entry++)
        sums[entry] = hp_tally_start(entry);
    double faces = 0;

    for (int column = 0; column < tables->grid.nx; column++) {
        const int done = only_flows ? tally_quickly(tables, field, timed_values, column, row,
                                                    &sums[HP_TALLY_POWER], &faces)
                                    : 0;
        if (done > 0) {
            column += done - 1;
            continue;
        }
        const hp_cell_flows flows =
            hp_needs_full_rule(tables->needs)
                ? hp_tally_cell(tables, true, field, timed_values, column, row, sums)
                : hp_tally_cell(tables, false, field, timed_values, column, row, sums);
        for (int i = 0; i < HP_CELL_FLOWS; i++)
            if (flows.watts[i] != 0)
                tally[HP_TALLY_FLOWS + flows.groups[i]] += flows.watts[i];
    }
    memcpy(tally, sums, sizeof sums);
    tally[HP_TALLY_FLOWS + HP_GROUP_FACES] += faces;
}

/* Rows are tallied in parallel and merged in order, so the thread count changes no bit. */
static hp_status tally_rows(const hp_tables *tables, const void *field, const void *timed_values,
                            bool only_flows, double *total, int threads, hp_error *error) {
    const hp_grid *grid = &tables->grid;
    const size_t size = HP_TALLY_FLOWS + (size_t)tables->group_count;
    double *tallies = calloc((size_t)grid->rows * size, sizeof *tallies);
    if (!tallies)
        return hp_fail_memory(error);
#pragma omp parallel for num_threads(hp_threads_for(grid->nx, grid->rows, threads))
    for (int i = 0; i < grid->rows; i++) {
        HP_IEEE_MODE;
        HP_TYPED(tally_row)
        (tables, field, timed_values, grid->first_row + i, only_flows, tallies + i * size);
    }
    memcpy(total, tallies, size * sizeof *total);
    for (int i = 1; i < grid->rows; i++)
        for (size_t entry = 0; entry < size; entry++)
            total[entry] = hp_tally_merge((int)entry, total[entry], tallies[i * size + entry]);
    free(tallies);
    return HP_OK;
}

static void sum_lines(const hp_tables *tables, const void *field, double *sums, double *counts) {
    const hp_grid *grid = &tables->grid;
    memset(sums, 0, (size_t)(grid->rows + grid->nx) * sizeof *sums);
    memset(counts, 0, (size_t)(grid->rows + grid->nx) * sizeof *counts);
    for (int y = 0; y < grid->rows; y++) {
        for (int column = 0; column < grid->nx; column++) {
            const ptrdiff_t index = hp_grid_index(grid, column, grid->first_row + y);
            if (!hp_kind_of(tables, tables->codes[index])->is_solid)
                continue;
            const real celsius = hp_celsius_at(tables, field, index);
            sums[y] += celsius;
            sums[grid->rows + column] += celsius;
            counts[y]++;
            counts[grid->rows + column]++;
        }
    }
}

static void histogram(const hp_tables *tables, const void *field, double low, double high,
                      uint64_t *counts, int threads) {
    const hp_grid *grid = &tables->grid;
    const hp_bins bins = hp_bins_between(low, high);
    uint64_t sums[HP_BINS] = {0};
#pragma omp parallel for reduction(+ : sums) num_threads(hp_threads_for(grid->nx, grid->rows, threads))
    for (int row = grid->first_row; row < grid->first_row + grid->rows; row++) {
        HP_IEEE_MODE;
        for (int column = 0; column < grid->nx; column++) {
            const int bin = hp_bin_of_cell(tables, field, bins, column, row);
            if (bin != HP_NO_BIN)
                sums[bin]++;
        }
    }
    memcpy(counts, sums, sizeof sums);
}

const hp_cpu_passes HP_TYPED(hp_cpu_passes) = {.refresh_halo = refresh_halo,
                                               .colour = colour,
                                               .sample = sample,
                                               .celsius_at = celsius_at,
                                               .blend = blend,
                                               .find_extremes = find_extremes,
                                               .tally = tally_rows,
                                               .sum_lines = sum_lines,
                                               .histogram = histogram};
