/* Giving each cell the parabolas of its moving values.
 *
 * A torch should cost only what it covers. So the plate is halved again and again, down to tiles,
 * until a value's bounds (base/expr.h) show that it is level over a whole part. Only the tiles in
 * which something is not level, or has a new level, are evaluated and sent to the back end. */
#include "base/ieee_mode.h"
#include "sim/moving.h"

typedef struct fill {
    const hp_model *model;
    const hp_tables *tables;
    hp_moving *moving;
    hp_interval time;
} fill;

static ptrdiff_t place_in(hp_box box, int column, int row) {
    return (ptrdiff_t)(row - box.row) * box.columns + column - box.column;
}

static hp_box cells_of(const hp_grid *grid, hp_box tiles) {
    return hp_box_intersect((hp_box){tiles.column * HP_MOVING_TILE, tiles.row * HP_MOVING_TILE,
                                     tiles.columns * HP_MOVING_TILE, tiles.rows * HP_MOVING_TILE},
                            hp_grid_slab(grid));
}

/* ---- Where a value is level ---- */

/* With a margin, since a cut cell may have taken over a sliver of its neighbour. */
static hp_extent extent_of(const hp_model *model, hp_box tiles) {
    const double dx = model->cell_size;
    const int left = tiles.column * HP_MOVING_TILE;
    const int top = model->grid.ny - tiles.row * HP_MOVING_TILE;
    return (hp_extent){{(left - 1) * dx, (left + tiles.columns * HP_MOVING_TILE + 1) * dx},
                       {(top - tiles.rows * HP_MOVING_TILE - 1) * dx, (top + 1) * dx}};
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the side of the square */
static void find_levels(const fill *work, const hp_mover *mover, hp_box square) {
    const hp_box own = hp_box_intersect(square, mover->tiles);
    if (own.rows == 0)
        return;
    const hp_extent at = hp_extent_intersect(extent_of(work->model, square), mover->domain);
    const hp_expr_bounds bounds = hp_expr_bound(*mover->value, at.x, at.y, work->time);
    const bool is_level = bounds.value.high - bounds.value.low <= mover->negligible;
    const int half = square.rows / 2;
    if (!is_level && half > 0) {
        for (int i = 0; i < 4; i++)
            find_levels(
                work, mover,
                (hp_box){square.column + i % 2 * half, square.row + i / 2 * half, half, half});
        return;
    }
    /* It is rounded, so that a far tail leaves it the same from one step to the next. */
    const double level = is_level
                             ? bounds.value.low - remainder(bounds.value.low, mover->negligible)
                         : hp_expr_bounds_may_jump(bounds) ? HP_MAY_JUMP
                                                           : HP_IS_SMOOTH;
    for (int row = own.row; row < own.row + own.rows; row++) {
        for (int column = own.column; column < own.column + own.columns; column++) {
            double *known = &mover->levels[place_in(mover->tiles, column, row)];
            if (!is_level || *known != level)
                work->moving->states[place_in(work->moving->tiles, column, row)] = HP_TILE_STALE;
            *known = level;
        }
    }
}

/* ---- Cells ---- */

static hp_status add_term(const fill *work, hp_moving_term term, int column, int row,
                          hp_parabola *sum, hp_error *error) {
    const hp_mover *mover = hp_moving_find(work->moving, term.value);
    const double level =
        mover->levels[place_in(mover->tiles, column / HP_MOVING_TILE, row / HP_MOVING_TILE)];
    hp_parabola own = {level, 0, 0};
    if (isinf(level))
        HP_TRY(hp_parabola_fit(work->model, term, &mover->spot, work->time, level == HP_MAY_JUMP,
                               &own, error));
    sum->constant += term.scale * own.constant;
    sum->linear += term.scale * own.linear;
    sum->square += term.scale * own.square;
    return HP_OK;
}

static void store(const hp_tables *tables, const void *parabolas, int column, int row,
                  hp_parabola parabola) {
    const double numbers[HP_PARABOLA_NUMBERS] = {parabola.constant, parabola.linear,
                                                 parabola.square};
    const ptrdiff_t first = HP_PARABOLA_NUMBERS * hp_grid_index(&tables->grid, column, row);
    for (int i = 0; i < HP_PARABOLA_NUMBERS; i++)
        hp_real_set((void *)parabolas, tables->precision, first + i, numbers[i]);
}

/* A cell's moving sources. */
typedef struct term_list {
    hp_moving_term items[HP_MAX_MOVING_TERMS];
    int count;
} term_list;

/* `terms` are those of the cell to the left, unless this `is_first` in its tile's row. A whole cell
 * of the same kind has the same, but for their place. */
static void find_terms(const hp_model *model, int column, int row, bool is_first,
                       term_list *terms) {
    const hp_kind *kind = hp_model_kind(model, column, row);
    if (is_first || kind != hp_model_kind(model, column - 1, row) || kind->marks & HP_CUT ||
        kind->flux_sides)
        terms->count = hp_model_moving_terms(model, column, row, terms->items);
    else if (terms->count > 0)
        terms->items[0].footprint.at = hp_grid_centre(&model->grid, model->cell_size, column, row);
}

static hp_status fill_cell(const fill *work, int column, int row, const term_list *terms,
                           bool *has_source, hp_error *error) {
    const hp_model *model = work->model;
    const hp_full_tables *full = &work->tables->full;
    if (full->moving_sources) {
        hp_parabola q = {0, 0, 0};
        for (int i = 0; i < terms->count; i++)
            HP_TRY(add_term(work, terms->items[i], column, row, &q, error));
        store(work->tables, full->moving_sources, column, row, q);
        *has_source |= q.constant != 0 || q.linear != 0 || q.square != 0;
    }
    if (full->moving_ambients && hp_model_is_solid(model, column, row)) {
        hp_parabola ambient = {0, 0, 0};
        HP_TRY(add_term(work, hp_model_ambient_term(model, column, row), column, row, &ambient,
                        error));
        store(work->tables, full->moving_ambients, column, row, ambient);
    }
    return HP_OK;
}

static hp_box tile_at(const hp_moving *moving, int place) {
    return (hp_box){place % moving->tiles.columns,
                    moving->tiles.row + place / moving->tiles.columns, 1, 1};
}

static hp_status fill_tile(const fill *work, int place, hp_error *error) {
    HP_IEEE_MODE;
    const hp_box cells = cells_of(&work->model->grid, tile_at(work->moving, place));
    bool has_source = false;
    term_list terms = {.count = 0};
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            find_terms(work->model, column, row, column == cells.column, &terms);
            HP_TRY(fill_cell(work, column, row, &terms, &has_source, error));
        }
    }
    work->moving->states[place] = has_source ? HP_TILE_HAS_SOURCE : HP_TILE_HAS_NONE;
    return HP_OK;
}

/* Gives a box round the tiles that it filled. */
static hp_status fill_stale_tiles(const fill *work, int threads, hp_box *tiles, hp_error *error) {
    const hp_moving *moving = work->moving;
    int count = 0;
    for (int place = 0; place < (int)hp_box_size(moving->tiles); place++) {
        if (moving->states[place] != HP_TILE_STALE)
            continue;
        moving->stale[count++] = place;
        *tiles = hp_box_hull(*tiles, tile_at(moving, place));
    }
    int failed = count;
#pragma omp parallel for num_threads(threads) if (count > 16) schedule(dynamic)                    \
    reduction(min                                                                                  \
              : failed)
    for (int i = 0; i < count; i++)
        if (fill_tile(work, moving->stale[i], NULL) != HP_OK)
            failed = hp_min(failed, i);
    /* Once more for the message, which then does not depend on which thread came first. */
    return failed == count ? HP_OK : fill_tile(work, moving->stale[failed], error);
}

static void find_rows_with_source(const hp_moving *moving, hp_tables *tables) {
    int first = 0;
    int last = (int)hp_box_size(moving->tiles) - 1;
    while (first <= last && moving->states[first] != HP_TILE_HAS_SOURCE)
        first++;
    while (first < last && moving->states[last] != HP_TILE_HAS_SOURCE)
        last--;
    tables->full.moving_first = tables->full.moving_end = 0;
    if (first > last)
        return;
    const hp_box cells =
        cells_of(&tables->grid, hp_box_hull(tile_at(moving, first), tile_at(moving, last)));
    tables->full.moving_first = hp_grid_index(&tables->grid, 0, cells.row);
    tables->full.moving_end = hp_grid_index(&tables->grid, 0, cells.row + cells.rows);
}

hp_status hp_moving_fill(hp_sim *sim, double start, double end, hp_error *error) {
    if (!hp_has_moving_cells(&sim->engine->tables))
        return HP_OK;
    HP_TRY(hp_moving_survey(sim, error));
    hp_engine *engine = sim->engine;
    const fill work = {sim->model, &engine->tables, engine->moving, {start, end}};
    work.moving->filled = work.time;
    int side = 1;
    while (side * HP_MOVING_TILE < hp_max(sim->model->grid.nx, sim->model->grid.ny))
        side *= 2;
    for (int i = 0; i < work.moving->mover_count; i++) {
        hp_mover *mover = &work.moving->movers[i];
        find_levels(&work, mover, (hp_box){0, 0, side, side});
        if (mover->tiles.rows > 0 && mover->kind != HP_FORCING_SHEET_AMBIENT)
            mover->spot = hp_model_spot(sim->model, *mover->value, (start + end) / 2);
    }

    hp_box tiles = {0};
    hp_status status = fill_stale_tiles(&work, engine->threads, &tiles, error);
    find_rows_with_source(work.moving, &engine->tables);
    if (status == HP_OK && engine->backend->update_moving)
        status = engine->backend->update_moving(engine->state, &engine->tables,
                                                cells_of(&sim->model->grid, tiles), error);
    if (status != HP_OK) /* the back end lacks some tiles, so all must be filled again */
        hp_engine_forget_moving(engine);
    return status;
}

hp_status hp_moving_refill(hp_sim *sim, double start, double end, hp_error *error) {
    const hp_moving *moving = sim->engine->moving;
    return moving && moving->filled.low == start && moving->filled.high == end
               ? HP_OK
               : hp_moving_fill(sim, start, end, error);
}

hp_status hp_moving_recall(hp_sim *sim, double time, hp_error *error) {
    const hp_super_step *step = &sim->last_super_step;
    const hp_tables *tables = &sim->engine->tables;
    if (!hp_has_moving_cells(tables))
        return HP_OK;
    const double s = (time - step->start) / (step->end - step->start);
    void *row = sim->engine->timed_values;
    hp_real_set(row, tables->precision, tables->full.moving_index + HP_ROW_S, s);
    hp_real_set(row, tables->precision, tables->full.moving_index + HP_ROW_SQUARE, s * s);
    return hp_moving_refill(sim, step->start, step->end, error);
}
