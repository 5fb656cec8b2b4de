/* The conductances of cut cells: to their surfaces and to their faces. */
#include "scene/cut_paths.h"

#include "physics/coefficients.h"

static double film_of(const hp_tile *tile, int surface) {
    return hp_surface_resistance(&tile->geometry->surfaces[surface],
                                 tile->geometry->layout->mesh.cell_size);
}

double hp_tile_conductance(const hp_tile *tile, hp_path path, int surface) {
    return path.area > 0 ? path.area / (path.resistance + film_of(tile, surface)) : 0;
}

hp_stack hp_tile_stack_round(const hp_tile *tile, const hp_tile_cell *cell, hp_point a,
                             hp_point b) {
    const hp_bounds box = {fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)};
    hp_stack stack = hp_stack_within(&tile->stack, box, tile->room);
    stack.is_simple = !cell->section.is_intricate;
    for (int side = 0; side < HP_SIDES; side++) {
        const hp_tile_cell *next = hp_tile_neighbour(tile, cell, side);
        stack.is_simple &= !next || !next->section.is_intricate;
    }
    return stack;
}

/* The ends lie on chords of the true outlines, so a little of something else there is passed over
 * as a stray. `last` is the material at the end, or HP_NONE. */
static double joints_along(const hp_tile *tile, const hp_trace *trace, int first, int last) {
    double sum = 0;
    int previous = first;
    int stray = first;
    for (int i = 0; i < trace->count; i++) {
        const int material = trace->matter[i].material;
        const bool is_stray = (i == 0 && trace->count > 1 && trace->matter[1].material == first) ||
                              (i > 0 && i + 1 == trace->count && previous == last);
        stray = is_stray && material != first ? material : stray;
        if (material == HP_NONE || is_stray)
            continue;
        sum += hp_tile_joint(tile, previous, material);
        previous = material;
    }
    /* But two pieces of one material that do not meet have something between them. */
    if (first == last && sum == 0)
        return 2 * hp_tile_joint(tile, first, stray);
    return sum + hp_tile_joint(tile, previous, last);
}

/* Here too a little of a cut-out at the ends is passed over. */
hp_between hp_cut_cross_to(const hp_tile *tile, const hp_tile_cell *cell, hp_point end,
                           hp_point way, int last) {
    const hp_point from = hp_moved(cell->centre, 1, cell->section.anchor);
    const hp_point to = hp_moved(cell->centre, 1, end);
    const hp_stack stack = hp_tile_stack_round(tile, cell, from, to);
    hp_trace trace;
    hp_trace_line(&stack, from, to, &trace);
    hp_between found = {INFINITY, joints_along(tile, &trace, cell->section.material, last),
                        HP_NO_LAYERS, 0, false};
    double length = 0;
    for (int i = 0; i < trace.count; i++) {
        const double share = trace.ends[i + 1] - trace.ends[i];
        if (trace.matter[i].material != HP_NONE) {
            const int material = trace.matter[i].material;
            hp_layers_add(tile->geometry->model, material,
                          share / hp_tile_conductivity_along(tile, material, way), &found.layers);
            length += share;
            found.runs += i == 0 || !hp_same_substance(trace.matter[i], trace.matter[i - 1]);
        } else if ((i > 0 && i + 1 < trace.count) ||
                   share * hp_length(hp_moved(to, -1, from)) > 0.05) {
            return found;
        } else {
            found.is_grazed = true;
        }
    }
    found.resistivity = length > 0 ? found.layers.whole / length : INFINITY;
    return found;
}

double hp_cut_resistance_to(const hp_tile *tile, const hp_tile_cell *cell, hp_point end,
                            hp_point normal, double otherwise) {
    const double through_coats = hp_cut_resistance_to_surface(tile, cell, end, normal);
    if (!isnan(through_coats))
        return through_coats;
    const hp_point anchor = cell->section.anchor;
    const hp_between between = hp_cut_cross_to(tile, cell, end, normal, HP_NONE);
    const double mean = isinf(between.resistivity) ? otherwise : between.resistivity;
    return fabs(hp_dot(normal, hp_moved(end, -1, anchor))) * mean + between.joints +
           hp_dot(normal, hp_moved(anchor, -1, cell->shift)) /
               hp_own_conductivity(tile, cell, normal);
}

/* ---- Surfaces within the cell ---- */

static hp_point normal_of(const hp_tile_cell *cell, int facet) {
    return hp_unit(cell->section.skins[facet].vector);
}

bool hp_tile_film_varies(const hp_tile *tile, const hp_tile_cell *cell, int surface) {
    const hp_model *model = tile->geometry->model;
    return isfinite(film_of(tile, surface)) &&
           (hp_film_varies(&tile->geometry->surfaces[surface].film) ||
            (model && model->material_curves[cell->section.material].potential.count > 0));
}

/* Its value at the cell's centre when the run starts. */
static double first_temperature(const hp_tile *tile, const hp_tile_cell *cell,
                                const hp_expr *expr) {
    double celsius = 0;
    const hp_point at = hp_tile_in_metres(tile, cell, (hp_point){0, 0});
    return hp_expr_evaluate(expr, at, 0, &celsius, NULL) == HP_OK ? celsius : 0;
}

/* An estimate of h dx / k, for a surface that has come to the temperature of its surroundings. An
 * h of T counts as on the way there in a quench. */
static double biot_number(const hp_tile *tile, const hp_tile_cell *cell, int surface) {
    const hp_model *model = tile->geometry->model;
    if (!model)
        return 0;
    const hp_surface *it = &model->surfaces[surface];
    const double ambient = first_temperature(tile, cell, it->value);
    const hp_interval radiant = hp_interval_of(first_temperature(tile, cell, it->film.radiant));
    const hp_film_terms radiation = {.emissivity = it->film.emissivity};
    const hp_film_terms convection = {.h = it->film.h, .h_integral = it->film.h_integral};
    const double h =
        it->h + hp_film_most_slope(model, &radiation, radiant, 0) +
        hp_film_most_slope(model, &convection, (hp_interval){ambient, ambient + 500}, 0);
    const int material = cell->section.material;
    const double k = hp_tile_conductivity(tile, material) *
                     hp_curve_slopes(&model->curves, model->material_curves[material].potential,
                                     hp_interval_of(ambient))
                         .low;
    return h * model->cell_size / k;
}

/* A centre outside the solid has a negative resistance to the surface, which a film that varies
 * might come to outweigh. A shift into the solid mends that. But on a slant, the links that it
 * shortens also speed up the heat that runs along the surface, as in a fin. So there it suits only
 * a strong film, which soon draws such heat off. */
static bool suits_shift(const hp_tile *tile, const hp_tile_cell *cell, int surface) {
    bool is_slanted = false;
    for (int i = 0; i < cell->section.skin_count; i++)
        is_slanted |= fabs(normal_of(cell, i).x * normal_of(cell, i).y) > 1e-6;
    return !is_slanted || biot_number(tile, cell, surface) > 0.5;
}

/* As much of the film as counts towards a cell's depth. */
static double sure_film_of(const hp_tile *tile, const hp_tile_cell *cell, int surface) {
    return hp_tile_film_varies(tile, cell, surface) && suits_shift(tile, cell, surface)
               ? 0
               : film_of(tile, surface);
}

static double depth_under(const hp_tile *tile, const hp_tile_cell *cell, int facet) {
    const hp_facet *it = &cell->made.facets[facet];
    return (it->path.resistance + sure_film_of(tile, cell, it->surface)) *
           hp_own_conductivity(tile, cell, normal_of(cell, facet));
}

void hp_cut_deepen(const hp_tile *tile, const hp_tile_cell *cell, hp_path *path, hp_point normal,
                   int surface) {
    const double film = hp_tile_film_varies(tile, cell, surface) ? 0 : film_of(tile, surface);
    path->resistance =
        fmax(path->resistance, HP_LEAST_DEPTH / hp_own_conductivity(tile, cell, normal) - film);
}

static void deepen_facet(const hp_tile *tile, hp_tile_cell *cell, int facet, double least) {
    hp_facet *it = &cell->made.facets[facet];
    it->path.resistance =
        fmax(it->path.resistance, least / hp_own_conductivity(tile, cell, normal_of(cell, facet)) -
                                      sure_film_of(tile, cell, it->surface));
}

/* The temperature is taken further from the surface. In a wall that is nearer to the other side,
 * which leaves the resistance through it as it is. Gives the depth that all then have at least. */
static double shift_into_wall(const hp_tile *tile, hp_tile_cell *cell, int shallow) {
    hp_facet *facets = cell->made.facets;
    const hp_point normal = normal_of(cell, shallow);
    const double depth = depth_under(tile, cell, shallow);
    for (int i = 0; i < cell->made.facet_count; i++) {
        if (hp_dot(normal, normal_of(cell, i)) > -0.7)
            continue;
        const double wanted = fmin(HP_LEAST_DEPTH, (depth + depth_under(tile, cell, i)) / 2);
        if (wanted < 1e-3)
            break;
        facets[shallow].path.resistance +=
            (wanted - depth) / hp_own_conductivity(tile, cell, normal);
        facets[i].path.resistance -= (wanted - depth) / hp_own_conductivity(tile, cell, normal);
        cell->shift = hp_moved(cell->shift, depth - wanted, normal);
        return wanted;
    }
    cell->shift = hp_moved(cell->shift, depth - HP_LEAST_DEPTH, normal);
    return HP_LEAST_DEPTH;
}

/* Under a film that varies, a surface that still has a negative resistance takes the cell's own
 * temperature. That is off by up to h dx / k of the drop across the film. */
static void drop_negative_resistances(const hp_tile *tile, hp_tile_cell *cell) {
    hp_facet *facets = cell->made.facets;
    for (int i = 0; i < cell->made.facet_count; i++) {
        const double resistance = facets[i].path.resistance;
        if (resistance >= 0 || !hp_tile_film_varies(tile, cell, facets[i].surface))
            continue;
        facets[i].path.resistance = 0;
        /* A wall keeps the resistance through it, unless its other side would lie too shallow. */
        for (int j = 0; j < cell->made.facet_count; j++) {
            double *other = &facets[j].path.resistance;
            if (hp_dot(normal_of(cell, i), normal_of(cell, j)) > -0.7 || *other <= 0)
                continue;
            const double least = fmin(depth_under(tile, cell, j), HP_LEAST_DEPTH);
            *other = fmax(*other + resistance, 0);
            deepen_facet(tile, cell, j, least);
        }
    }
}

void hp_cut_surfaces(const hp_tile *tile, hp_tile_cell *cell) {
    const hp_section *section = &cell->section;
    hp_cut_cell *made = &cell->made;
    hp_point vector = {0, 0};
    double area = 0;
    bool is_one_surface = true;
    int shallowest = 0;
    for (int i = 0; i < section->skin_count; i++) {
        const hp_skin *skin = &section->skins[i];
        const hp_point normal = normal_of(cell, i);
        const double resistance =
            skin->is_own ? skin->distance / hp_own_conductivity(tile, cell, normal)
                         : hp_cut_resistance_to(
                               tile, cell, skin->middle, normal,
                               1 / hp_tile_conductivity_along(tile, skin->material, normal));
        const hp_path path = {skin->area * hp_tile_girth(tile, cell, skin->middle.x), resistance};
        made->facets[made->facet_count++] =
            (hp_facet){skin->surface, path, hp_tile_in_metres(tile, cell, skin->middle)};
        if (depth_under(tile, cell, i) < depth_under(tile, cell, shallowest))
            shallowest = i;
        vector = hp_moved(vector, 1, skin->vector);
        area += skin->area;
        is_one_surface &= skin->surface == section->skins[0].surface;
    }
    if (made->facet_count > 0 && depth_under(tile, cell, shallowest) < HP_LEAST_DEPTH) {
        /* To drop the cell moves the surface a little, which does no harm where the surface nearly
         * decides the temperature. */
        const hp_facet *facet = &made->facets[shallowest];
        const double depth = (facet->path.resistance + film_of(tile, facet->surface)) *
                             hp_own_conductivity(tile, cell, normal_of(cell, shallowest));
        cell->is_shallow = depth < HP_LEAST_DEPTH && is_one_surface &&
                           hp_length(vector) > 0.6 * area && section->lost_width == 0 &&
                           section->side_count < 2;
        const double least = shift_into_wall(tile, cell, shallowest);
        for (int i = 0; i < made->facet_count; i++)
            deepen_facet(tile, cell, i, least);
    }
    drop_negative_resistances(tile, cell);
}

/* ---- Faces ---- */

void hp_cut_faces(const hp_tile *tile, hp_tile_cell *cell) {
    for (int side = 0; side < HP_SIDES; side++) {
        hp_path *paths = cell->made.faces[side];
        double rest = 0; /* the conductivity of all but the own piece, times its area */
        double middle = 0;
        double start = -0.5;
        for (int i = 0; i < cell->section.run_counts[side]; i++) {
            const hp_face_run *run = &cell->section.runs[side][i];
            const double length =
                run->material == HP_NONE ? 0 : hp_area_on_face(tile, cell, side, start, run->end);
            paths[run->bond != HP_OWN].area += length;
            if (run->bond != HP_OWN && length > 0) {
                rest += length * hp_tile_conductivity_along(tile, run->material, hp_way_to(side));
                middle = (start + run->end) / 2;
            }
            start = run->end;
        }
        paths[0].resistance = 0.5 / hp_own_conductivity(tile, cell, hp_way_to(side));
        paths[1].resistance = rest > 0 ? 0.5 * paths[1].area / rest : 0;

        /* A layer between the own piece and an edge or a cut-out is in series with it. */
        const hp_tile_cell *next = hp_tile_neighbour(tile, cell, side);
        if (paths[0].area == 0 && rest > 0 && (!next || next->section.material == HP_NONE))
            paths[1].resistance =
                fmax(paths[0].resistance,
                     hp_cut_resistance_to(tile, cell, hp_on_face(side, middle), hp_way_to(side),
                                          2 * paths[1].resistance));
    }
}
