/* The tables that only the full rule has (full_lookup.h). */
#include "model/full_lookup.h"
#include "model/internal.h"
#include "model/links.h"
#include "model/make_overrides.h"
#include "model/make_tables.h"
#include "model/surface_elements.h"

#include <stdlib.h>

/* Tables show their arrays as const, since kernels only read them. */
static void *resize(const void **array, size_t count, size_t size) {
    void *made = reallocarray((void *)*array, count + 1, size);
    *array = made ? made : *array;
    return made;
}

static hp_status make_pieces(hp_full_tables *full, const hp_curves *curves, hp_error *error) {
    enum { NUMBERS = sizeof(hp_piece) / sizeof(real) };
    real *numbers = resize(&full->pieces, (size_t)curves->count, sizeof(hp_piece));
    if (!numbers)
        return hp_fail_memory(error);
    for (int i = full->piece_count * NUMBERS; i < curves->count * NUMBERS; i++)
        numbers[i] = (real)((const double *)curves->pieces)[i];
    full->piece_count = curves->count;
    return HP_OK;
}

static hp_kind_curves curves_of_kind(const hp_model *model, int index) {
    const hp_kind *kind = &model->kinds[index];
    hp_kind_curves made = {.temperature = model->temperatures[index]};
    if (kind->material == HP_NONE)
        return made;
    const hp_material_curves *curves = &model->material_curves[kind->material];
    made.potential = curves->potential;
    made.sound_low = (real)curves->sound.low;
    made.sound_high = (real)curves->sound.high;
    if (hp_film_varies(&model->faces.film) || hp_model_has_moving_ambient(model))
        made.sheet_weight = (real)hp_sheet_weight(model->materials[kind->material].conductivity, 1,
                                                  model->faces.thickness, model->cell_size);
    hp_heat_store stores[HP_KIND_STORES];
    for (int i = hp_kind_stores(model, kind, stores); i-- > 0;)
        made.meltable += stores[i].latent > 0 ? stores[i].mass : 0;
    return made;
}

/* ---- Links ---- */

static hp_status set_value(const hp_model *model, const hp_expr *expr, hp_footprint footprint,
                           double otherwise, hp_link_value *value, hp_error *error) {
    const bool is_timed = hp_expr_varies_in_time(expr);
    if (expr && !is_timed)
        HP_TRY(hp_model_source(model, expr, footprint, 0, &otherwise, error));
    *value =
        (hp_link_value){(real)otherwise, is_timed ? hp_timed_index_of(model, expr) : HP_NOT_TIMED};
    return HP_OK;
}

static hp_status add_slot(hp_full_tables *full, hp_moving_term term, hp_link_value *value,
                          hp_error *error) {
    const int count = full->slot_count;
    const bool is_full = (count & (count - 1)) == 0; /* the room doubles at each power of two */
    if (is_full && !resize((const void **)&full->slots, 2 * (size_t)count, sizeof term))
        return hp_fail_memory(error);
    ((hp_moving_term *)full->slots)[full->slot_count++] = term;
    *value = (hp_link_value){0, full->moving_index + HP_FIRST_SLOT + count};
    return HP_OK;
}

static hp_status set_film(hp_full_tables *full, const hp_model *model, const hp_surface *surface,
                          hp_footprint footprint, hp_link *link, hp_error *error) {
    link->end = surface->boundary == HP_HELD ? HP_TO_HELD : HP_TO_FILM;
    link->group = surface->group;
    link->radiance = (real)(surface->film.emissivity * HP_STEFAN_BOLTZMANN);
    link->h_integral = surface->film.h_integral;
    hp_link_value *const values[HP_SURFACE_VALUES] = {&link->ambient, &link->h, &link->flux,
                                                      &link->radiant};
    const hp_value_ref refs[HP_SURFACE_VALUES] = {&surface->value, &surface->film.h,
                                                  &surface->film.flux, &surface->film.radiant};
    for (int i = 0; i < HP_SURFACE_VALUES; i++) {
        const bool is_flux = i == HP_SURFACE_FLUX || surface->includes_flux;
        const hp_moving_term term = {refs[i],
                                     is_flux ? footprint : (hp_footprint){.at = footprint.at}, 1};
        HP_TRY(hp_expr_moves(*refs[i])
                   ? add_slot(full, term, values[i], error)
                   : set_value(model, hp_surface_expr(surface, i), term.footprint,
                               i == HP_SURFACE_H ? surface->h : 0, values[i], error));
    }
    return HP_OK;
}

static hp_link link_to_solid(const hp_model *model, int column, int row, hp_side side,
                             double bulk) {
    const hp_layers layers = hp_model_layers(model, column, row, side);
    hp_link link = {.end = HP_TO_SOLID,
                    .slot = side,
                    .weight = (real)(hp_model_weight(model, column, row, side) *
                                     hp_model_face_ratio(model, column, side) / bulk)};
    for (int i = 0; i < 2; i++) {
        link.layered.shares[i] = (real)(layers.resistances[i] / layers.whole);
        if (layers.materials[i] != HP_NONE)
            link.layered.potentials[i] = model->material_curves[layers.materials[i]].potential;
    }
    return link;
}

/* `links` has room for a link through each side, and for each element. */
static hp_status list_links(hp_full_tables *full, const hp_model *model, int row, hp_override *own,
                            hp_link *links, hp_error *error) {
    const int column = own->column;
    for (hp_side side = HP_LEFT; side <= HP_TOP; side++)
        if (hp_model_is_solid(model, column + hp_side_columns(side), row + hp_side_rows(side)) &&
            hp_model_is_link(model, column, row, side))
            links[own->link_count++] = link_to_solid(model, column, row, side, own->bulk);

    hp_surface_elements elements;
    HP_TRY(hp_model_surface_elements(model, column, row, 0, &elements, error));
    const double watts_per_kelvin =
        model->materials[hp_model_kind(model, column, row)->material].conductivity * own->bulk *
        hp_model_depth(model, column);
    for (const hp_surface_element *it = elements.items; it < elements.items + elements.count;
         it++) {
        if (!hp_model_is_surface_link(model, column, row, it->surface))
            continue;
        hp_link *link = &links[own->link_count++];
        *link = (hp_link){.slot = it->slot,
                          .weight =
                              (real)((it->is_held ? it->conductance : it->area) / watts_per_kelvin),
                          .layered = {{hp_element_potential(model, it)}, {1}},
                          .resistance = (real)(it->resistance * it->area)};
        HP_TRY(set_film(full, model, &model->surfaces[it->surface], hp_element_footprint(it), link,
                        error));
    }
    return HP_OK;
}

/* All are made afresh after any change. They lie along outlines, so they are few. */
static hp_status make_links(hp_tables *tables, const hp_model *model, hp_error *error) {
    enum { MOST_OF_A_CELL = HP_SIDES + HP_MAX_SURFACE_ELEMENTS };
    hp_full_tables *full = &tables->full;
    size_t room = MOST_OF_A_CELL;
    hp_link *links = resize(&full->links, room, sizeof *links);
    if (!links)
        return hp_fail_memory(error);
    links[0] = (hp_link){0};
    full->slot_count = 0;
    hp_surface faces = hp_faces_film(&model->faces);
    faces.h = hp_model_has_moving_ambient(model) ? model->faces.h : 0;
    HP_TRY(set_film(full, model, &faces, (hp_footprint){0}, &links[0], error));
    full->link_count = 1;

    const hp_box slab = hp_grid_slab(&model->grid);
    for (int row = slab.row; row < slab.row + slab.rows && model->needs & HP_NONLINEAR_TERMS;
         row++) {
        const int *starts = tables->override_starts + (row - slab.row + HP_HALO);
        for (int i = starts[0]; i < starts[1]; i++) {
            hp_override *own = (hp_override *)tables->overrides + i;
            own->first_link = full->link_count;
            own->link_count = 0;
            if (!hp_box_holds(slab, own->column, row) ||
                !hp_model_is_solid(model, own->column, row))
                continue;
            if ((size_t)full->link_count + MOST_OF_A_CELL > room &&
                !(links = resize(&full->links, room *= 2, sizeof *links)))
                return hp_fail_memory(error);
            HP_TRY(list_links(full, model, row, own, links + full->link_count, error));
            full->link_count += own->link_count;
        }
    }
    return HP_OK;
}

hp_status HP_TYPED(hp_tables_update_full)(hp_tables *tables, const hp_model *model, hp_box cells,
                                          hp_error *error) {
    hp_full_tables *full = &tables->full;
    full->kind_size = sizeof(hp_kind_curves);
    full->piece_size = sizeof(hp_piece);
    full->link_size = sizeof(hp_link);
    full->is_sheet = hp_faces_are_cooled(&model->faces);
    full->ring_depth = model->is_axisymmetric ? hp_model_depth(model, 0) : 0;
    if (cells.rows == 0 && full->links)
        return HP_OK;
    hp_kind_curves *kinds = resize(&full->kinds, (size_t)model->kind_count, sizeof *kinds);
    real *spreads = resize(&full->spreads, (size_t)model->grid.nx, sizeof *spreads);
    if (!kinds || !spreads)
        return hp_fail_memory(error);
    for (int i = 0; i < model->kind_count; i++)
        kinds[i] = curves_of_kind(model, i);
    for (int column = 0; column < model->grid.nx; column++)
        spreads[column] = model->is_axisymmetric ? (real)hp_ring_spread(column) : 0;
    HP_TRY(make_pieces(full, &model->curves, error));
    return make_links(tables, model, error);
}
