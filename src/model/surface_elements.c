#define HP_REAL_BITS 64
#include "model/surface_elements.h"

#include "model/coats.h"
#include "model/internal.h"
#include "model/links.h"
#include "physics/film.h"

static hp_surface_element *add(const hp_model *model, int column, int row, int slot, int surface,
                               hp_path path, hp_surface_elements *elements) {
    const double depth = hp_model_depth(model, column) * hp_model_face_ratio(model, column, slot);
    hp_surface_element *added = &elements->items[elements->count++];
    *added =
        (hp_surface_element){.surface = surface,
                             .slot = slot,
                             .is_speck = path.area < 1e-3,
                             .material = hp_model_path_material(model, column, row, path),
                             .area = path.area * model->cell_size * depth,
                             .conductance = hp_model_path_conductance(model, path, surface) * depth,
                             .resistance = path.resistance / (path.area * depth),
                             .is_held = model->surfaces[surface].boundary == HP_HELD};
    return added;
}

/* Half of a piece of the surface that crosses a cut cell. */
static hp_point half_along(const hp_model *model, const hp_cut_cell *cut, hp_path path) {
    hp_point normal = cut->strata.count > 0 ? cut->strata.normal : (hp_point){0, 0};
    for (const hp_cut_side *side = cut->sides; side < cut->sides + cut->side_count; side++)
        if (side->beyond == HP_NONE)
            normal = (hp_point){side->normal_x, side->normal_y};
    const double length = path.area * model->cell_size / 2;
    return (hp_point){-normal.y * length, normal.x * length};
}

/* What the layers under the surface do to an element of a cell of this kind. */
static hp_status look_under(const hp_model *model, const hp_cut_cell *cut, const hp_kind *kind,
                            double time, hp_surface_element *element, hp_error *error) {
    const hp_strata *strata = &cut->strata;
    const double dx = model->cell_size;
    const hp_point centre = hp_grid_centre(&model->grid, dx, cut->column, cut->row);
    const double height = hp_strata_height(
        strata, (hp_point){(element->at.x - centre.x) / dx, (element->at.y - centre.y) / dx});
    const double faces[2] = {strata->layers[0].top, strata->layers[strata->count - 1].bottom};
    const bool is_upper = fabs(height - faces[1]) < fabs(height - faces[0]);
    const int outer = is_upper ? strata->count - 1 : 0;
    const int way = is_upper ? -1 : 1;
    const int inner = hp_strata_end(strata, outer, way);
    if (strata->layers[outer].surface != element->surface || inner == HP_NONE ||
        strata->layers[inner].material == HP_NONE)
        return HP_OK;
    element->is_coated = strata->layers[outer + way].material != kind->material;

    hp_coat_query query = {cut,
                           kind,
                           .height = faces[is_upper],
                           .at = element->at,
                           .time = time,
                           .has_centre = hp_stratum_is_coat(&strata->layers[outer + way])};
    for (int i = 0; i < 2; i++) {
        query.ends[i] = i == is_upper ? outer : inner;
        query.resistances[i] = hp_strata_end_resistance(strata, model->materials, query.ends[i]);
    }
    hp_coat_reading reading;
    HP_TRY(hp_coat_read(model, &query, &reading, error));
    element->rise = reading.of_power;
    return HP_OK;
}

static hp_status add_side(const hp_model *model, int column, int row, hp_side side, double time,
                          hp_surface_elements *elements, hp_error *error) {
    const int x = column + hp_side_columns(side);
    const int y = row + hp_side_rows(side);
    const int surface = hp_model_kind(model, x, y)->surface;
    const double ratio = hp_model_face_ratio(model, column, side);
    if (surface == HP_NONE || ratio == 0)
        return HP_OK;
    double beyond = 0;
    double flux = 0;
    HP_TRY(hp_model_surface_temperature(model, x, y, time, &beyond, error));
    HP_TRY(hp_model_flux(model, column, row, side, time, &flux, error));

    const double dx = model->cell_size;
    const hp_point centre = hp_grid_centre(&model->grid, dx, column, row);
    const hp_cut_cell *far = hp_model_cut_cell(model, x, y);
    hp_path paths[2];
    hp_model_paths_to_surface(model, column, row, side, paths);
    for (int i = 0; i < 2; i++) {
        if (paths[i].area == 0)
            continue;
        hp_surface_element *it = add(model, column, row, side, surface, paths[i], elements);
        it->column = x;
        it->row = y;
        it->at = far ? far->facets[0].at
                     : (hp_point){centre.x + (x - column) * dx / 2, centre.y - (y - row) * dx / 2};
        it->half = far ? half_along(model, far, paths[i])
                       : hp_footprint_of_face(model, it->at, side).halves[0];
        it->beyond = beyond;
        /* A link takes its value on the surface, and not from the cut-out's cell. */
        if (model->surfaces[surface].boundary != HP_FLUX &&
            (hp_expr_moves(model->surfaces[surface].value) ||
             (surface >= HP_SIDES && hp_model_is_surface_link(model, column, row, surface))))
            HP_TRY(
                hp_expr_evaluate(model->surfaces[surface].value, it->at, time, &it->beyond, error));
        it->flux = flux * dx * paths[i].area / (paths[0].area + paths[1].area) * ratio *
                   hp_model_depth(model, column);
    }
    return HP_OK;
}

hp_status hp_model_facet_elements(const hp_model *model, int column, int row, double time,
                                  hp_surface_elements *elements, hp_error *error) {
    const hp_cut_cell *cut = hp_model_cut_cell(model, column, row);
    elements->count = 0;
    elements->facet_count = cut ? cut->facet_count : 0;
    for (int i = 0; i < elements->facet_count; i++) {
        const hp_facet *facet = &cut->facets[i];
        hp_surface_element *it =
            add(model, column, row, HP_SIDES + 1 + i, facet->surface, facet->path, elements);
        it->column = column;
        it->row = row;
        it->at = facet->at;
        it->half = half_along(model, cut, facet->path);
        HP_TRY(hp_expr_evaluate(model->surfaces[facet->surface].value, facet->at, time, &it->beyond,
                                error));
    }
    return HP_OK;
}

/* A scrap of a surface at a cell's corner has no true path, and the rest of it does. */
static bool is_scrap(const hp_surface_elements *elements, const hp_surface_element *element) {
    bool found = element->is_speck;
    for (const hp_surface_element *it = elements->items; it < elements->items + elements->count;
         it++)
        found |= it->surface == element->surface && it->area > 4 * element->area;
    return found;
}

hp_status hp_model_surface_elements(const hp_model *model, int column, int row, double time,
                                    hp_surface_elements *elements, hp_error *error) {
    HP_TRY(hp_model_facet_elements(model, column, row, time, elements, error));
    for (hp_side side = HP_LEFT; side <= HP_TOP; side++)
        HP_TRY(add_side(model, column, row, side, time, elements, error));
    const hp_cut_cell *own = hp_model_cut_cell(model, column, row);
    for (hp_surface_element *it = elements->items; own && it < elements->items + elements->count;
         it++) {
        it->is_rough = !it->is_held && (own->is_rough || is_scrap(elements, it));
        const hp_cut_cell *cut =
            own->strata.count > 0 ? own : hp_model_cut_cell(model, it->column, it->row);
        if (cut && cut->strata.count > 0)
            HP_TRY(look_under(model, cut, hp_model_kind(model, column, row), time, it, error));
    }
    return HP_OK;
}

double hp_elements_temperature(const hp_surface_elements *elements, int index, double celsius,
                               bool is_at_start) {
    const hp_surface_element *it = &elements->items[index];
    const bool is_aside =
        index >= elements->facet_count && (it->surface < HP_SIDES || it->is_speck);
    double start = celsius;
    for (int i = 0; is_aside && i < elements->facet_count; i++)
        if (elements->items[i].resistance < 0)
            start = hp_element_temperature(&elements->items[i], celsius, is_at_start);
    return is_aside && it->is_speck && !it->is_held
               ? start
               : hp_element_temperature(it, start, is_at_start);
}

static hp_status film_of(const hp_model *model, const hp_surface_element *element, double time,
                         hp_film *film, hp_error *error) {
    const hp_surface *surface = &model->surfaces[element->surface];
    double values[HP_SURFACE_VALUES] = {0};
    for (int i = HP_SURFACE_AMBIENT + 1; i < HP_SURFACE_VALUES; i++)
        HP_TRY(i == HP_SURFACE_FLUX
                   ? hp_model_source(model, surface->film.flux, hp_element_footprint(element), time,
                                     &values[i], error)
                   : hp_expr_evaluate(hp_surface_expr(surface, i), element->at, time, &values[i],
                                      error));
    *film = (hp_film){.flux = values[HP_SURFACE_FLUX] + element->flux / element->area,
                      .h = values[HP_SURFACE_H] + surface->h,
                      .ambient = element->beyond,
                      .radiance = surface->film.emissivity * HP_STEFAN_BOLTZMANN,
                      .radiant = values[HP_SURFACE_RADIANT],
                      .h_integral = surface->film.h_integral};
    return HP_OK;
}

hp_status hp_element_linearise(const hp_model *model, hp_surface_element *element, double time,
                               double celsius, hp_error *error) {
    const hp_surface *surface = &model->surfaces[element->surface];
    const hp_piece *pieces = model->curves.pieces;
    const hp_curve potential = hp_element_potential(model, element);
    if (potential.count == 0 && !hp_surface_is_film(surface))
        return HP_OK;
    const double inner = hp_curve_slope(pieces, potential, celsius);
    double flow = 0;
    if (element->is_held) {
        flow = element->conductance * (hp_curve_value(pieces, potential, element->beyond) -
                                       hp_curve_value(pieces, potential, celsius));
        element->conductance *= inner;
    } else {
        hp_film film;
        HP_TRY(film_of(model, element, time, &film, error));
        const double resistance = element->resistance * element->area;
        const hp_film_state outer = hp_film_solve(pieces, &film, potential, resistance, celsius);
        const double rate =
            hp_curve_slope(pieces, potential, outer.celsius) + resistance * outer.slope;
        flow = element->area * outer.flux;
        element->conductance = rate > 0 ? element->area * outer.slope * inner / rate : 0;
        element->resistance = flow != 0 ? (outer.celsius - celsius) / flow : element->resistance;
    }
    element->flux = flow - element->conductance * (element->beyond - celsius);
    return HP_OK;
}

/* K. A surface may come to rest just where an expression ends, as at its fluid's temperature. */
#define SLACK 0.05

hp_status hp_film_require_sound(const hp_film_terms *film, double celsius, hp_error *error) {
    if (!(hp_expr_uses(film->h) & HP_USES_TEMPERATURE) || !isfinite(celsius))
        return HP_OK;
    double h = 0;
    for (int side = -1; side <= 1; side += 2)
        if (hp_expr_evaluate(film->h, (hp_point){0, 0}, celsius + side * SLACK, &h, NULL) == HP_OK)
            return HP_OK;
    return hp_expr_evaluate(film->h, (hp_point){0, 0}, celsius, &h, error);
}

hp_status hp_element_require_sound(const hp_model *model, const hp_surface_element *element,
                                   double surface, hp_error *error) {
    const hp_interval sound = element->material == HP_NONE
                                  ? hp_interval_of(surface)
                                  : model->material_curves[element->material].sound;
    if (surface < sound.low - SLACK || surface > sound.high + SLACK)
        return hp_model_fail_unsound(model, hp_interval_of(surface), error);
    return hp_film_require_sound(&model->surfaces[element->surface].film, surface, error);
}
