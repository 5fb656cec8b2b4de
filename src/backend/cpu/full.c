/* The full rule (physics/full_rule.h) for non-linear plates, one step for each pass.
 *
 * A thread moves down a band of rows, and keeps the temperatures and potentials of three of them,
 * so that each is worked out once. A row is stepped by vectors as if it had no links. Then its few
 * cells that do have some add those to their sums, and are stepped again. */
#include "backend/cpu/curves.h"
#include "backend/cpu/passes.h"
#include "backend/cpu/sweeper.h"
#include "backend/cpu/vector_rule.h"
#include "backend/full_step.h"
#include "base/ieee_mode.h"

#include <omp.h>

enum { BAND_ROWS = 32 }; /* that a thread takes at a time */

/* A thread's rows, each laid out as the field's are. */
enum {
    SPREAD_ROW = 6, /* after the temperatures and potentials of three rows */
    MOVING_ROW,     /* sources that depend on place and time */
    FLUX_ROW,       /* through a sheet's faces */
    SUM_ROW,
    PREVIOUS_ROW, /* what `to` held */
    SCRATCH_ROWS,
};

_Static_assert((int)SCRATCH_ROWS == (int)HP_SCRATCH_ROWS, "the sweeper has room for them");

/* One row's step. The pointers to reals are to column 0. */
typedef struct row_work {
    const hp_cpu_work *work;
    const hp_segment_map *map;
    hp_full_step step;
    int row;
    ptrdiff_t left; /* the index of column 0 */
    hp_row_values above, own, below;
    real *scratch;
} row_work;

static real *scratch_row(const row_work *at, int which) {
    return at->scratch + which * at->map->grid.pitch;
}

/* ---- Terms that no pattern holds. Each says whether the row has it ---- */

/* As hp_with_moving_source adds them. */
static bool find_moving_sources(const row_work *at, real *restrict sources) {
    const hp_tables tables = *at->work->tables;
    const real *timed_values = at->step.timed_values;
    const ptrdiff_t left = at->left;
    if (!hp_may_have_moving_source(&tables, left, left + tables.grid.nx - 1))
        return false;
    for (ptrdiff_t i = 0; i < tables.grid.nx; i++) {
        const real source =
            hp_parabola_now(&tables, tables.full.moving_sources, timed_values, left + i);
        const bool moves = (source != 0) & (left + i >= tables.full.moving_first) &
                           (left + i < tables.full.moving_end);
        sources[i] = moves ? source : HP_NO_SOURCE;
    }
    return true;
}

static bool find_sheet_fluxes(const row_work *at, real *restrict fluxes) {
    const hp_tables tables = *at->work->tables;
    const real *timed_values = at->step.timed_values;
    if (!tables.full.is_sheet || !(tables.needs & (HP_NEEDS_FILM | HP_NEEDS_MOVING)))
        return false;
    const hp_film film = hp_sheet_film(&tables, timed_values);
    const real *celsius = at->own.celsius;
    const ptrdiff_t left = at->left;
    for (ptrdiff_t i = 0; i < tables.grid.nx; i++)
        fluxes[i] = hp_sheet_ambient(&tables, timed_values, left + i);
    if (film.h_integral.count == 0) { /* the same, but the compiler can vectorise this loop */
#pragma omp simd
        for (int i = 0; i < tables.grid.nx; i++)
            fluxes[i] = hp_sheet_flux(NULL, film, fluxes[i], celsius[i]);
    } else {
        for (int i = 0; i < tables.grid.nx; i++)
            fluxes[i] = hp_sheet_flux(hp_pieces_of(&tables), film, fluxes[i], celsius[i]);
    }
    return true;
}

/* ---- All but links: hp_cell_conduction and hp_full_finish, for vectors ---- */

typedef struct row_pointers {
    const real *from, *celsius, *above, *own, *below, *spreads;
    const real *moving, *fluxes;
    bool has_moving, has_fluxes;
    real *to, *sums, *previous;
    real momentum;
    const uint16_t *codes;
    ptrdiff_t pitch;
} row_pointers;

/* Asks for what the next row's step will read, so that memory is busy while this one computes. */
HP_INLINE void fetch_ahead(const row_pointers *row, ptrdiff_t i) {
    __builtin_prefetch(row->from + 2 * row->pitch + i, 0, 2);
    __builtin_prefetch(row->codes + 2 * row->pitch + i, 0, 2);
    __builtin_prefetch(row->to + row->pitch + i, 0, 2);
}

HP_INLINE void step_vector(hp_segment_method method, const row_pointers *row, hp_vector_rule rule,
                           hp_vector sheet_weight, ptrdiff_t i) {
    if (i % HP_LANES == 0)
        fetch_ahead(row, i);
    const hp_vector c = hp_vector_at(row->own + i);
    const hp_vector_differences d = {
        hp_vector_at(row->own + i + 1) - c, c - hp_vector_at(row->own + i - 1),
        hp_vector_at(row->above + i) - c, c - hp_vector_at(row->below + i)};
    rule.east *= 1 + hp_vector_at(row->spreads + i);
    rule.west *= 1 - hp_vector_at(row->spreads + i);

    hp_vector q = row->has_moving ? rule.q + hp_vector_at(row->moving + i) : rule.q;
    if (method == HP_SEGMENT_TIMED)
        q = hp_vector_cooled_source(&rule, q + rule.timed, hp_vector_at(row->celsius + i));
    if (row->has_fluxes)
        q = hp_vector_choose(hp_lanes_not_zero(sheet_weight),
                             q + sheet_weight * hp_vector_at(row->fluxes + i), q);
    const hp_vector sum = hp_vector_rule_sum(method, &rule, hp_vector_of(HP_NO_SOURCE), d) + q;

    const hp_vector previous = hp_vector_at(row->to + i);
    hp_vector u = hp_vector_at(row->from + i);
    if (row->momentum != 0)
        u = hp_vector_choose(rule.is_solid,
                             hp_vector_fma(hp_vector_of(row->momentum), u - previous, u), u);
    hp_vector_store(row->sums + i, sum);
    hp_vector_store(row->previous + i, previous);
    hp_vector_store(row->to + i, hp_vector_rule_step(method, &rule, u, sum));
}

HP_INLINE void step_segments(hp_segment_method method, const row_pointers *row, hp_step_values now,
                             const hp_pattern *pattern, ptrdiff_t first, ptrdiff_t end) {
    for (int lane = 0; lane < HP_LANES; lane += HP_VECTOR_LANES) {
        const hp_vector_rule rule = hp_vector_rule_of(method, pattern, lane, now);
        const hp_vector sheet_weight =
            row->has_fluxes ? hp_vector_at(pattern->sheet_weight + lane) : (hp_vector){0};
        for (ptrdiff_t s = first; s < end; s++)
            step_vector(method, row, rule, sheet_weight, s * HP_LANES + lane);
    }
}

static void step_cell_by_cell(const row_work *at, int s) {
    const hp_cpu_work *work = at->work;
    real *to = work->to;
    for (int i = s * HP_LANES; i < hp_min((s + 1) * HP_LANES, work->tables->grid.nx); i++)
        to[at->left + i] = hp_full_cell_step(work->tables, at->step, work->from, to, i, at->row);
}

static void step_without_links(const row_work *at) {
    const hp_cpu_work *work = at->work;
    real *moving = scratch_row(at, MOVING_ROW);
    real *fluxes = scratch_row(at, FLUX_ROW);
    const row_pointers row = {
        .from = (const real *)work->from + at->left,
        .celsius = at->own.celsius,
        .above = at->above.potential,
        .own = at->own.potential,
        .below = at->below.potential,
        .spreads = scratch_row(at, SPREAD_ROW),
        .moving = moving,
        .fluxes = fluxes,
        .has_moving = find_moving_sources(at, moving),
        .has_fluxes = find_sheet_fluxes(at, fluxes),
        .to = (real *)work->to + at->left,
        .sums = scratch_row(at, SUM_ROW),
        .previous = scratch_row(at, PREVIOUS_ROW),
        .momentum = at->step.momentum,
        .codes = work->tables->codes + at->left,
        .pitch = at->map->grid.pitch,
    };
    const hp_step_values now = hp_step_values_of(work, 0);
    const hp_segment *segments = hp_segments_of(at->map, at->row);
    const int count = hp_divide_up(at->map->grid.nx, HP_LANES);
    for (int s = 0, end = 0; s < count; s = end) {
        const hp_segment segment = segments[s];
        end = hp_min(s + hp_max(segment.even_columns, 1), count);
        hp_pattern unpooled;
        if (segment.pattern == HP_NO_PATTERN)
            hp_pattern_decode(work->tables, s * HP_LANES, at->row, &unpooled);
        const hp_pattern *pattern =
            segment.pattern == HP_NO_PATTERN ? &unpooled : at->map->pool.patterns + segment.pattern;
        if (segment.method == HP_SEGMENT_FIXED)
            for (ptrdiff_t i = (ptrdiff_t)s * HP_LANES; i < (ptrdiff_t)end * HP_LANES;
                 i += HP_VECTOR_LANES)
                hp_vector_store(row.to + i, hp_vector_at(row.from + i));
        else if (segment.method <= HP_SEGMENT_MIXED)
            step_segments(HP_SEGMENT_MIXED, &row, now, pattern, s, end);
        else if (segment.method <= HP_SEGMENT_TIMED)
            step_segments(HP_SEGMENT_TIMED, &row, now, pattern, s, end);
        else
            step_cell_by_cell(at, s);
    }
}

/* ---- Links ---- */

/* As hp_link_neighbour, which would work that temperature out again. */
HP_INLINE real link_neighbour(const row_work *at, const hp_link *link, int column) {
    const real *const beyond[HP_SIDES] = {[HP_LEFT] = at->own.celsius - 1,
                                          [HP_RIGHT] = at->own.celsius + 1,
                                          [HP_BOTTOM] = at->below.celsius,
                                          [HP_TOP] = at->above.celsius};
    return link->end == HP_TO_SOLID ? beyond[link->slot][column] : 0;
}

static void step_linked_cells(const row_work *at) {
    const hp_tables *tables = at->work->tables;
    const hp_override *overrides = tables->overrides;
    const int *starts = tables->override_starts + (at->row - tables->grid.first_row + HP_HALO);
    const hp_segment *segments = hp_segments_of(at->map, at->row);
    const real *from = (const real *)at->work->from + at->left;
    real *to = (real *)at->work->to + at->left;
    for (int i = starts[0]; i < starts[1]; i++) {
        const hp_override *own = &overrides[i];
        const int column = own->column;
        if (own->link_count == 0 || segments[column / HP_LANES].method == HP_SEGMENT_GENERAL)
            continue;
        real sum = scratch_row(at, SUM_ROW)[column];
        for (int number = 0; number < own->link_count; number++) {
            const hp_link *link = hp_link_of(tables, own, number);
            sum += hp_link_flow(tables, link, at->step.timed_values, at->own.celsius[column],
                                link_neighbour(at, link, column));
        }
        const real r = hp_kind_of(tables, tables->codes[at->left + column])->r * at->step.length;
        const real previous = scratch_row(at, PREVIOUS_ROW)[column];
        to[column] =
            hp_full_rule_step(r, sum, hp_carried_on(from[column], at->step.momentum, previous));
    }
}

/* ---- The kernel ---- */

static hp_row_values values_of(const hp_cpu_work *work, real *scratch, int row) {
    real *room = scratch + work->tables->grid.pitch * 2 * ((row + 1) % 3);
    return hp_row_values_of(work->tables, work->from, row, room);
}

static void step_band(const hp_cpu_work *work, const hp_segment_map *map, real *scratch, int first,
                      int end) {
    const hp_tables *tables = work->tables;
    const hp_grid *grid = &tables->grid;
    memcpy(scratch + SPREAD_ROW * grid->pitch, tables->full.spreads, grid->nx * sizeof(real));
    hp_row_values above = values_of(work, scratch, first - 1);
    hp_row_values own = values_of(work, scratch, first);
    for (int row = first; row < end; row++) {
        const hp_row_values below = values_of(work, scratch, row + 1);
        const row_work at = {work,
                             map,
                             hp_full_step_of(&work->steps),
                             row,
                             hp_grid_index(grid, 0, row),
                             above,
                             own,
                             below,
                             scratch};
        step_without_links(&at);
        if (tables->full.link_count > 1) /* the first is a sheet's film */
            step_linked_cells(&at);
        above = own;
        own = below;
    }
}

static void step(void *state, const hp_cpu_work *work) {
    const hp_sweeper *sweeper = state;
    const hp_grid *grid = &work->tables->grid;
    const int end = grid->first_row + grid->rows;
#pragma omp parallel for num_threads(hp_threads_for(grid->nx, grid->rows, work->threads))          \
    schedule(static, 1)
    for (int row = grid->first_row; row < end; row += BAND_ROWS) {
        HP_IEEE_MODE;
        real *scratch = sweeper->scratch + omp_get_thread_num() * grid->pitch * SCRATCH_ROWS;
        step_band(work, &sweeper->map, scratch + HP_ROW_ALIGNMENT, row,
                  hp_min(row + BAND_ROWS, end));
    }
}

const hp_cpu_stepper HP_VARIANT(hp_full) = {1, hp_sweeper_create, hp_sweeper_update,
                                            hp_sweeper_destroy, step};
