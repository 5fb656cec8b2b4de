/* A model's lifetime, and its lists: materials, powers, surfaces, groups and kinds. */
#include "model/internal.h"

#include "base/threads.h"

#include <stdlib.h>
#include <string.h>

static const char *const fixed_groups[HP_GROUP_FIRST_NAMED] = {"left", "right", "bottom",
                                                               "top",  "faces", ""};

static hp_status fail_too_varied(hp_error *error) {
    return hp_fail(error, HP_BAD_INPUT,
                   "the plate has more than %d different combinations of material, power and "
                   "surface; an expression of x and y can stand for many regions",
                   HP_MAX_KINDS);
}

static bool same_value(const hp_expr *a, const hp_expr *b) {
    return a && b ? strcmp(hp_expr_text(a), hp_expr_text(b)) == 0 : a == b;
}

static hp_status add_group(hp_model *model, const char *name, int *index, hp_error *error) {
    for (*index = 0; *index < model->group_count; ++*index)
        if (strcmp(model->groups[*index], name) == 0)
            return HP_OK;
    model->groups[*index] = strdup(name);
    if (!model->groups[*index])
        return hp_fail_memory(error);
    model->group_count++;
    return HP_OK;
}

static hp_status append_surface(hp_model *model, const hp_surface *surface, int group,
                                hp_error *error) {
    hp_surface added = {.boundary = surface->boundary, .h = surface->h, .group = group};
    HP_TRY(hp_expr_clone(surface->value, &added.value, error));
    model->surfaces[model->surface_count++] = added;
    return HP_OK;
}

static hp_status fill(hp_model *model, const hp_model_desc *desc, hp_error *error) {
    /* The lists never move, so threads can read them while one adds. Pages cost nothing unused. */
    model->kinds = calloc(HP_MAX_KINDS, sizeof(hp_kind));
    model->powers = calloc(HP_MAX_KINDS, sizeof(hp_expr *));
    model->surfaces = calloc(HP_MAX_KINDS, sizeof(hp_surface));
    model->groups = calloc(HP_MAX_KINDS + HP_GROUP_FIRST_NAMED, sizeof(char *));
    model->codes = calloc(hp_grid_size(&model->grid), sizeof(uint16_t));
    if (!model->kinds || !model->powers || !model->surfaces || !model->groups || !model->codes)
        return hp_fail_memory(error);
    HP_TRY(hp_expr_clone(desc->faces.ambient, &model->faces.ambient, error));

    int index = 0;
    for (int group = 0; group < HP_GROUP_FIRST_NAMED; group++)
        HP_TRY(add_group(model, fixed_groups[group], &index, error));
    HP_TRY(hp_model_add_kind(model, (hp_kind){HP_NONE, HP_NONE, HP_NONE, 0}, &index, error));
    for (int side = 0; side < HP_SIDES; side++) {
        HP_TRY(append_surface(model, &desc->edges[side], side, error));
        HP_TRY(hp_model_add_kind(model, (hp_kind){HP_NONE, HP_NONE, side, 0}, &index, error));
    }
    HP_TRY(hp_model_add_material(model, &desc->material, &index, error));
    HP_TRY(hp_model_add_kind(model, (hp_kind){index, HP_NONE, HP_NONE, 0}, &index, error));

    const hp_box cells = hp_model_paintable(model);
#pragma omp parallel for num_threads(model->threads) if (cells.rows > 1024)
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        uint16_t *codes = hp_model_code(model, 0, row);
        for (int column = 0; column < cells.columns; column++)
            codes[column] = (uint16_t)index;
    }
    return HP_OK;
}

hp_status hp_model_create(const hp_model_desc *desc, hp_model **model, hp_error *error) {
    hp_model *made = calloc(1, sizeof *made);
    *model = NULL;
    if (!made)
        return hp_fail_memory(error);
    made->grid = desc->grid;
    made->cell_size = desc->cell_size;
    made->threads = hp_thread_count(desc->threads);
    made->faces = (hp_faces){.h = desc->faces.h, .thickness = desc->faces.thickness};
    pthread_mutex_init(&made->kind_lock, NULL);

    const hp_status status = fill(made, desc, error);
    if (status == HP_OK)
        *model = made;
    else
        hp_model_destroy(made);
    return status;
}

void hp_model_destroy(hp_model *model) {
    if (!model)
        return;
    for (int i = 0; i < model->power_count; i++)
        hp_expr_destroy(model->powers[i]);
    for (int i = 0; i < model->surface_count; i++)
        hp_expr_destroy(model->surfaces[i].value);
    for (int i = 0; i < model->group_count; i++)
        free(model->groups[i]);
    hp_expr_destroy(model->faces.ambient);
    pthread_mutex_destroy(&model->kind_lock);
    free(model->codes);
    free(model->kinds);
    free(model->powers);
    free(model->surfaces);
    free(model->groups);
    free(model->curved);
    free(model->limits);
    free(model);
}

hp_status hp_model_add_material(hp_model *model, const hp_material *material, int *index,
                                hp_error *error) {
    for (*index = 0; *index < model->material_count; ++*index) {
        const hp_material *known = &model->materials[*index];
        if (strcmp(known->name, material->name) == 0 &&
            known->conductivity == material->conductivity && known->density == material->density &&
            known->specific_heat == material->specific_heat)
            return HP_OK;
    }
    if (model->material_count == HP_MAX_MATERIALS)
        return hp_fail(error, HP_BAD_INPUT, "a plate holds at most %d materials", HP_MAX_MATERIALS);
    model->materials[model->material_count++] = *material;
    return HP_OK;
}

hp_status hp_model_add_power(hp_model *model, const hp_expr *power, int *index, hp_error *error) {
    for (*index = 0; *index < model->power_count; ++*index)
        if (same_value(model->powers[*index], power))
            return HP_OK;
    if (model->power_count == HP_MAX_KINDS)
        return fail_too_varied(error);

    hp_expr *own = NULL;
    double constant = 1;
    HP_TRY(hp_expr_clone(power, &own, error));
    const hp_status status =
        hp_expr_uses(own) ? HP_OK : hp_expr_evaluate(own, (hp_point){0, 0}, 0, &constant, error);
    if (status == HP_OK && constant != 0) {
        model->powers[model->power_count++] = own;
        return HP_OK;
    }
    hp_expr_destroy(own);
    *index = HP_NONE;
    return status;
}

hp_status hp_model_add_surface(hp_model *model, const hp_surface *surface, const char *name,
                               int *index, hp_error *error) {
    if (model->surface_count == HP_MAX_KINDS)
        return fail_too_varied(error);
    int group = 0;
    HP_TRY(add_group(model, name ? name : "", &group, error));
    for (*index = HP_SIDES; *index < model->surface_count; ++*index) {
        const hp_surface *known = &model->surfaces[*index];
        if (known->group == group && known->boundary == surface->boundary &&
            known->h == surface->h && same_value(known->value, surface->value))
            return HP_OK;
    }
    return append_surface(model, surface, group, error);
}

hp_status hp_model_add_kind(hp_model *model, hp_kind kind, int *index, hp_error *error) {
    pthread_mutex_lock(&model->kind_lock);
    int found = model->kind_count - 1; /* regions paint in order, so the newest is the likeliest */
    while (found >= 0 && memcmp(&model->kinds[found], &kind, sizeof kind) != 0)
        found--;
    if (found < 0 && model->kind_count < HP_MAX_KINDS) {
        found = model->kind_count++;
        model->kinds[found] = kind;
    }
    pthread_mutex_unlock(&model->kind_lock);
    *index = found;
    return found < 0 ? fail_too_varied(error) : HP_OK;
}
