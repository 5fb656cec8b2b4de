/* How long a step may be. The worst cell decides, and the worst of each tile is kept, so that an
 * edit costs only the tiles that it touches. */
#include "base/ieee_mode.h"
#include "model/internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 64 };

static const hp_step_limits no_limits = {INFINITY, INFINITY};

static hp_step_limits tighter(hp_step_limits a, hp_step_limits b) {
    return (hp_step_limits){a.automatic < b.automatic ? a.automatic : b.automatic,
                            a.stable < b.stable ? a.stable : b.stable};
}

/* The most by which a cell's conductivities may exceed their nominal values, and the least share
 * that its heat capacity may have of its own. */
typedef struct variation {
    double conductivity, capacity;
} variation;

static variation variation_of(const hp_model *model, int column, int row) {
    if (!hp_model_limits_vary(model))
        return (variation){1, 1};
    hp_part parts[HP_MAX_PARTS];
    variation found = {0, hp_model_cut_cell(model, column, row) ? 1 : INFINITY};
    for (int i = hp_model_parts(model, column, row, parts); i-- > 0;) {
        const hp_material_curves *curves = &model->material_curves[parts[i].material];
        found = (variation){fmax(found.conductivity, curves->most_conductivity),
                            fmin(found.capacity, curves->least_capacity)};
    }
    return found;
}

/* The weights met so far, by the kinds on both sides of a face. A mixture has few such pairs,
 * though no cell is like its neighbour. No solid is kind 0, so zeroed entries match nothing. */
typedef struct known_weights {
    struct known_weight {
        uint16_t own, next;
        double weight;
    } items[HP_SIDES][16][16];
} known_weights;

static double weight_of(const hp_model *model, int column, int row, int side,
                        known_weights *known) {
    const uint16_t own = *hp_model_code(model, column, row);
    if (!known || own & HP_OVERRIDDEN)
        return hp_model_weight(model, column, row, side);
    const uint16_t next =
        *hp_model_code(model, column + hp_side_columns(side), row + hp_side_rows(side));
    struct known_weight *it = &known->items[side][own % 16][next % 16];
    if (it->own != own || it->next != next)
        *it = (struct known_weight){own, next, hp_model_weight(model, column, row, side)};
    return it->weight;
}

static hp_step_limits limits_of_cell(const hp_model *model, int column, int row,
                                     known_weights *known) {
    const int index = hp_model_kind(model, column, row)->material;
    if (index == HP_NONE)
        return no_limits;
    const hp_material *material = &model->materials[index];
    const hp_cut_cell *cut = hp_model_cut_cell(model, column, row);
    const double dx = model->cell_size;
    const variation own = variation_of(model, column, row);

    double all =
        hp_sheet_weight(material->conductivity, model->faces.h + model->faces.film.most_slope,
                        model->faces.thickness, dx) *
        hp_model_solid_share(model, column, row);
    const double upright = hp_conductivity_towards(material, HP_TOP) / material->conductivity;
    const double best = own.conductivity * fmax(upright, 1);
    /* However well what lies beyond conducts, heat must also cross the cell itself. */
    const double most = own.conductivity < 1 ? (cut ? 6 : 2) * best : INFINITY;
    for (int i = 0; cut && i < cut->facet_count; i++) {
        const hp_facet *it = &cut->facets[i];
        /* But a surface may lie right at the cell's temperature. */
        const double crossing =
            it->path.area * best / (it->path.resistance * material->conductivity);
        all += fmin(hp_model_path_conductance(model, it->path, it->surface) /
                        material->conductivity * fmax(own.conductivity, 1),
                    crossing > 0 ? fmax(most, crossing) : INFINITY);
    }
    double solid = 0;
    for (int side = 0; side < HP_SIDES; side++) {
        const int x = column + hp_side_columns(side);
        const int y = row + hp_side_rows(side);
        const bool is_solid = hp_model_is_solid(model, x, y);
        const double factor =
            fmax(own.conductivity, is_solid ? variation_of(model, x, y).conductivity : 1);
        const double weight = fmin(weight_of(model, column, row, side, known) * factor, most) *
                              hp_model_face_ratio(model, column, side);
        all += weight;
        solid += is_solid ? weight : 0;
    }
    /* Weights are now taken relative to the best that the material conducts. */
    const double k = material->conductivity * best;
    all /= best;
    const double seconds = hp_model_capacity(model, column, row) * own.capacity * (dx * dx) / k;
    hp_step_limits limits = hp_cell_step_limits(seconds, all, solid / best);
    /* A cut cell has no checkerboard to damp. A speck that meets nothing sets no limit of its own.
     */
    if (cut && seconds > 0)
        limits.automatic =
            fmin(seconds / all, 0.2 * hp_cell_capacity(material, dx) * own.capacity / k);
    return limits;
}

static bool is_like_its_left(const uint16_t *code, ptrdiff_t pitch) {
    return !(*code & HP_OVERRIDDEN) && code[-2] == *code && code[-1] == *code && code[1] == *code &&
           code[-pitch - 1] == code[-pitch] && code[pitch - 1] == code[pitch];
}

static hp_step_limits limits_of_box(const hp_model *model, hp_box cells, known_weights *known) {
    hp_step_limits limits = no_limits;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        const uint16_t *codes = hp_model_code(model, cells.column, row);
        for (int i = 0; i < cells.columns; i++)
            if (i == 0 || !is_like_its_left(codes + i, model->grid.pitch))
                limits = tighter(limits, limits_of_cell(model, cells.column + i, row, known));
    }
    return limits;
}

static size_t tile_count(const hp_grid *grid) {
    return (size_t)hp_divide_up(grid->nx, TILE) * (size_t)hp_divide_up(grid->rows, TILE);
}

static hp_box cells_of_tile(const hp_grid *grid, int x, int y) {
    const hp_box tile = {x * TILE, grid->first_row + y * TILE, TILE, TILE};
    return hp_box_intersect(tile, hp_grid_slab(grid));
}

hp_status hp_model_update_limits(hp_model *model, hp_box cells, hp_error *error) {
    const hp_grid *grid = &model->grid;
    if (!model->limits)
        model->limits = calloc(tile_count(grid), sizeof *model->limits);
    if (!model->limits)
        return hp_fail_memory(error);

    const hp_box slab = hp_grid_slab(grid);
    const hp_box changed = hp_box_intersect(hp_box_grow(cells, 1), slab);
    if (changed.rows == 0)
        return HP_OK;
    const ptrdiff_t across = hp_divide_up(grid->nx, TILE);
    const int top = (changed.row - slab.row) / TILE;
    const int bottom = hp_divide_up(changed.row + changed.rows - slab.row, TILE);
    const int right = hp_divide_up(changed.column + changed.columns, TILE);
#pragma omp parallel for schedule(dynamic) num_threads(model->threads) if (bottom - top > 8)
    for (int y = top; y < bottom; y++) {
        HP_IEEE_MODE;
        known_weights known = {0};
        for (int x = changed.column / TILE; x < right; x++)
            model->limits[y * across + x] = limits_of_box(model, cells_of_tile(grid, x, y), &known);
    }
    return HP_OK;
}

hp_step_limits hp_model_step_limits(const hp_model *model) {
    hp_step_limits limits = no_limits;
    for (size_t i = 0; i < tile_count(&model->grid); i++)
        limits = tighter(limits, model->limits[i]);
    return limits;
}

hp_point hp_model_least_stable(const hp_model *model) {
    const hp_grid *grid = &model->grid;
    const double limit = hp_model_step_limits(model).stable;
    int tile = 0;
    while (model->limits[tile].stable > limit)
        tile++;
    const int across = hp_divide_up(grid->nx, TILE);
    const hp_box cells = cells_of_tile(grid, tile % across, tile / across);
    for (int row = cells.row; row < cells.row + cells.rows; row++)
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            if (limits_of_cell(model, column, row, NULL).stable <= limit)
                return hp_grid_centre(grid, model->cell_size, column, row);
    return hp_grid_centre(grid, model->cell_size, cells.column, cells.row);
}

hp_model *hp_model_borrow(const hp_model *model) {
    const size_t limits_size = tile_count(&model->grid) * sizeof *model->limits;
    const size_t powers_size = (size_t)model->power_count * sizeof(hp_expr *);
    hp_model *copy = malloc(sizeof *copy + limits_size + powers_size);
    if (copy) {
        memcpy(copy, model, sizeof *copy);
        copy->limits = memcpy(copy + 1, model->limits, limits_size);
        copy->powers = memcpy((char *)copy->limits + limits_size, model->powers, powers_size);
    }
    return copy;
}
