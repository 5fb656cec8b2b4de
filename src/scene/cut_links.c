/* The conductances between a cut cell and its four neighbours. */
#include "scene/cut_paths.h"

/* Both cells' sides of one face. */
typedef struct face {
    double aperture;      /* the share that is solid on both sides */
    double conductance;   /* the integral of k over that */
    double past_contacts; /* the same, after any contacts on the way from the own pieces */
    double other_aperture, other_conductance; /* likewise, of materials that own neither cell */
    bool is_joined;                           /* their own pieces meet in it */
    bool is_bridged; /* one's own piece goes on into the other, and touches that one's own */
    double inlet;    /* the share by which a thin conductor runs into the other cell */
    double exposed;  /* the share that is solid on the first side only */
    int surface;     /* that lies beyond that */
} face;

/* The unit normal of a border between solids in either cell, turned towards the second. */
static hp_point border_between(const hp_tile_cell *cell, const hp_tile_cell *next, int side) {
    hp_point sum = {0, 0};
    for (int i = 0; i < 2; i++) {
        const hp_section *section = i ? &next->section : &cell->section;
        /* A piece that only just reaches into a corner is too small to have sides. */
        const hp_point normal = section->side_count > 0 ? (hp_point){section->sides[0].normal_x,
                                                                     section->sides[0].normal_y}
                                                        : section->normal;
        if (section->side_count == 0 || section->sides[0].beyond != HP_NONE)
            sum = hp_moved(sum, hp_dot(normal, hp_way_to(side)) < 0 ? -1 : 1, normal);
    }
    return hp_length(sum) > 0 ? hp_unit(sum) : hp_way_to(side);
}

/* The contacts between a cell's own piece and one of its runs, which may lie beyond a coat. */
static double joints_to(const hp_tile *tile, const hp_section *section, const hp_face_run *run) {
    const int coat =
        run->bond == HP_APART && section->side_count > 0 ? section->sides[0].beyond : HP_NONE;
    if (coat == HP_NONE)
        return hp_tile_joint(tile, section->material, run->material);
    return hp_tile_joint(tile, section->material, coat) + hp_tile_joint(tile, coat, run->material);
}

/* For a stretch that is solid on both sides. */
static void add_conductances(const hp_tile *tile, const hp_tile_cell *cell,
                             const hp_tile_cell *next, int side, const hp_stretch *it, face *made) {
    const hp_face_run *a = it->near;
    const hp_face_run *b = it->far;
    const double area = hp_area_on_face(tile, cell, side, it->start, it->end);
    const double near = hp_tile_conductivity_along(tile, a->material, hp_way_to(side));
    const double far = hp_tile_conductivity_along(tile, b->material, hp_way_to(side));
    const double joint = hp_tile_joint(tile, a->material, b->material);
    made->aperture += area;
    const double k =
        near == far && joint == 0 ? near : 2 * near * far / (near + far + 2 * near * far * joint);
    made->conductance += area * k;
    /* Contacts within the cells have the area of the border that lies behind this stretch. */
    const double joints = joints_to(tile, &cell->section, a) + joints_to(tile, &next->section, b);
    const double behind =
        joints > 0 ? fmax(hp_dot(border_between(cell, next, side), hp_way_to(side)), 0) : 1;
    const double kept = behind / (behind + k * joints);
    made->past_contacts += area * k * kept;
    if (a->material != cell->section.material && a->material != next->section.material) {
        made->other_aperture += area;
        made->other_conductance += area * (joint > 0 ? k : fmin(near, far)) * kept;
    }
}

static face face_between(const hp_tile *tile, const hp_tile_cell *cell, const hp_tile_cell *next,
                         int side) {
    face made = {.surface = HP_NONE};
    for (hp_stretch it = hp_before_stretches(cell, next, side); hp_next_stretch(&it);) {
        const hp_face_run *a = it.near;
        const hp_face_run *b = it.far;
        const double area = hp_area_on_face(tile, cell, side, it.start, it.end);
        if (a->material != HP_NONE && b->material == HP_NONE) {
            made.exposed += area;
            made.surface = b->surface;
        }
        if (a->material == HP_NONE || b->material == HP_NONE)
            continue;
        add_conductances(tile, cell, next, side, &it, &made);
        /* The two sides are traced a little apart, so their runs overlap a little. */
        if (it.end - it.start > (a->material == b->material ? 10 * HP_INSET : 1e-2)) {
            made.is_joined |= a->bond == HP_OWN && b->bond == HP_OWN;
            made.is_bridged |=
                a->material == b->material && a->bond + b->bond == HP_OWN + HP_TOUCHES_OWN;
            if (hp_cut_runs_into(tile, cell, a, side, b) ||
                hp_cut_runs_into(tile, next, b, hp_side_opposite(side), a))
                made.inlet += area;
        }
    }
    return made;
}

/* ---- To a solid ---- */

/* Whether a cut-out parts the cell's solid: two of its skins face each other. */
static bool has_slot(const hp_section *section) {
    const hp_skin *end = section->skins + section->skin_count;
    for (const hp_skin *a = section->skins; a < end; a++)
        for (const hp_skin *b = a + 1; b < end; b++)
            if (hp_dot(a->vector, b->vector) < 0 && a->distance + b->distance < 0)
                return true;
    return false;
}

/* Between cells whose own pieces do not meet, heat crosses the layers between them in series. The
 * conductance is that which gives the true flux through the face when heat flows along the layers'
 * normal. It is asked from the left or the lower cell only, so that both have the same number. */
static double conductance_across(const hp_tile *tile, const hp_tile_cell *cell,
                                 const hp_tile_cell *next, int side, const face *shared,
                                 const hp_between *between, hp_layers *layers) {
    const hp_point way = hp_way_to(side);
    const hp_point through = border_between(cell, next, side);
    const double near = hp_own_conductivity(tile, cell, through);
    const double far = hp_own_conductivity(tile, next, through);
    const hp_point from = cell->section.anchor;
    const hp_point to = hp_moved(way, 1, next->section.anchor);
    const double mean = between->resistivity;
    if (shared->is_bridged && mean > 1.5 / fmin(near, far))
        return shared->conductance;
    if (isinf(mean))
        return 0;
    *layers = between->layers;

    /* A resistance is the normal's product with this, over its product with `way`. */
    const hp_point drop =
        hp_moved(hp_moved(hp_moved((hp_point){0, 0}, mean, hp_moved(to, -1, from)), 1 / near, from),
                 -1 / far, next->section.anchor);
    const double sense = hp_dot(cell->section.normal, next->section.normal) < 0 ? -1 : 1;
    hp_point normal = hp_unit(hp_moved(cell->section.normal, sense, next->section.normal));
    /* Across layers, anchors lie further apart than centres. Where they do not, both lie along one
     * border, as on either side of the stem of a T, and its normal says nothing of what parts them.
     */
    const double rise = hp_dot(normal, way);
    if (!(rise / hp_dot(normal, drop) >= 0) ||
        fabs(hp_dot(normal, hp_moved(to, -1, from))) < fabs(rise) / 4)
        normal = way;
    const double best = fmax(near, far);
    const double in_series = shared->aperture * hp_dot(normal, way) / hp_dot(normal, drop);
    const double across =
        in_series >= 0 && in_series < best ? in_series : fmin(best, 1 / mean) * shared->aperture;
    /* Strata allow for a coat's curve. But they are of one line, and a coat may be uneven. */
    const double through_coats =
        shared->aperture * (cell->made.strata.is_smooth
                                ? hp_cut_conductance_to(tile, cell, side)
                                : hp_cut_conductance_to(tile, next, hp_side_opposite(side)));
    if (fabs(through_coats - across) < across / 2 && through_coats < best)
        return through_coats;
    if (between->runs > 2 || near == far || mean > 1.001 / fmin(near, far))
        return across;

    /* Between two materials that conduct alike, the flow along their border matters as much. */
    const double along = 1 - hp_dot(normal, way) * hp_dot(normal, way);
    return across + fmin(near, far) / best * along * (shared->conductance - across);
}

/* The same with any contact resistances in series. Their area is the border's share of the face.
 * Both set `layers`, unless the heat crosses just the two own materials, much as in whole cells. */
static double conductance_through(const hp_tile *tile, const hp_tile_cell *cell,
                                  const hp_tile_cell *next, int side, const face *shared,
                                  hp_layers *layers) {
    hp_butt butt;
    /* A gap that conducts badly is not the way, if the two also touch. */
    const bool touches = shared->is_bridged || shared->inlet > 0;
    if (hp_cut_find_butt(tile, cell, next, side, &butt) &&
        !(butt.has_gap && touches && butt.conductance < HP_PEER_SHARE * shared->conductance)) {
        const double beside = fmin(fmax(1 - butt.share, 0) / shared->other_aperture, 1);
        *layers = butt.layers;
        return butt.conductance + beside * shared->other_conductance;
    }
    if (shared->inlet > 0)
        return 1 / (1 / shared->conductance +
                    hp_tile_joint(tile, cell->section.material, next->section.material) /
                        shared->inlet);
    const hp_point normal = border_between(cell, next, side);
    const hp_between between =
        hp_cut_cross_to(tile, cell, hp_moved(hp_way_to(side), 1, next->section.anchor), normal,
                        next->section.material);
    /* Two pieces of one material, with no other solid between, can be parted only by a cut-out. */
    const bool is_broken = between.runs == 1 && !shared->is_bridged &&
                           cell->section.material == next->section.material;
    if (between.is_grazed && (is_broken || has_slot(&cell->section) || has_slot(&next->section)))
        return 0;
    const double conductance = conductance_across(tile, cell, next, side, shared, &between, layers);
    if (between.joints == 0 || conductance == 0)
        return conductance;
    const double border = cell->made.strata.is_smooth ? hp_cut_border_behind(cell, side)
                          : next->made.strata.is_smooth
                              ? hp_cut_border_behind(next, hp_side_opposite(side))
                              : hp_dot(normal, hp_way_to(side));
    const double of_joints = between.joints / (shared->aperture * border);
    layers->whole *= 1 + conductance * of_joints;
    return 1 / (1 / conductance + of_joints);
}

/* Between cells whose own pieces meet, it is the integral of k over the face, which is exact for
 * heat that flows along a border. That alone is too little for heat that crosses the border, which
 * matters as far as what lies beyond conducts too. */
static double conductance_along(const hp_tile *tile, const hp_tile_cell *cell,
                                const hp_tile_cell *next, int side, const face *shared) {
    const hp_point way = hp_way_to(side);
    const double k = hp_own_conductivity(tile, cell, way);
    const hp_cut_side *border = cell->section.sides;
    /* Within one material, what lies past a contact carries heat alongside, and not across it. */
    double conductance = next->section.material == cell->section.material ? shared->conductance
                                                                          : shared->past_contacts;
    if (cell->section.side_count == 1 && next->section.side_count == 1 &&
        border->beyond != HP_NONE && next->section.material == cell->section.material) {
        const double across = hp_dot(way, (hp_point){border->normal_x, border->normal_y});
        conductance += sqrt(fmin(hp_tile_conductivity_along(tile, border->beyond, way) / k, 1)) *
                       across * across * (k * shared->aperture - conductance);
    }
    /* Temperatures that are taken nearer each other make for a shorter link. */
    const hp_point closer = hp_moved(cell->shift, -1, next->shift);
    if (hp_length(closer) == 0)
        return conductance;
    if (next->section.material != cell->section.material) {
        /* The two materials meet in the face, and each has its own way to go. */
        const double near = fmax(0.5 - hp_dot(cell->shift, way), HP_LEAST_DEPTH / 4) / k;
        const double far = fmax(0.5 + hp_dot(next->shift, way), HP_LEAST_DEPTH / 4) /
                           hp_own_conductivity(tile, next, way);
        return conductance * (0.5 / k + 0.5 / hp_own_conductivity(tile, next, way)) / (near + far);
    }
    return conductance /
           fmin(fmax(1 - hp_dot(closer, closer) / hp_dot(closer, way), HP_LEAST_DEPTH),
                1 / HP_LEAST_DEPTH);
}

static void set_link(hp_tile_cell *cell, int side, hp_path path) {
    cell->made.links[side] = path;
    cell->made.linked |= (uint8_t)(1U << side);
    cell->is_changed = true;
}

static bool is_whole_face(const hp_tile_cell *cell, int side) {
    return cell->made.faces[side][0].area == 1;
}

static void link_solids(const hp_tile *tile, hp_tile_cell *cell, hp_tile_cell *next, int side,
                        const face *shared) {
    hp_layers layers = HP_NO_LAYERS;
    const double conductance = shared->aperture == 0 ? 0
                               : shared->is_joined
                                   ? conductance_along(tile, cell, next, side, shared)
                                   : conductance_through(tile, cell, next, side, shared, &layers);
    const bool is_plain = is_whole_face(cell, side) &&
                          is_whole_face(next, hp_side_opposite(side)) &&
                          conductance == shared->conductance;
    for (int end = 0; end < 2; end++) {
        hp_tile_cell *one = end ? next : cell;
        const int towards = end ? hp_side_opposite(side) : side;
        one->conductances[towards] = conductance;
        one->made.joined |= (uint8_t)((unsigned)shared->is_joined << towards);
        if (is_plain)
            continue;
        set_link(one, towards, (hp_path){conductance, 1});
        one->made.layers[towards] = conductance > 0 ? layers : HP_NO_LAYERS;
    }
}

/* ---- To a cut-out ---- */

/* The two paths to a face as one, for the share of it that is exposed. */
static hp_path path_to_face(const hp_tile *tile, const hp_tile_cell *cell, int side,
                            double exposed) {
    const hp_path *paths = cell->made.faces[side];
    const double conductance = paths[0].area / paths[0].resistance +
                               (paths[1].area > 0 ? paths[1].area / paths[1].resistance : 0);
    const hp_point from = hp_moved(cell->centre, 1, hp_on_face(side, -0.5));
    const hp_point to = hp_moved(cell->centre, 1, hp_on_face(side, 0.5));
    const double ratio = hp_trace_length_ratio(&tile->stack, from, to);
    return (hp_path){exposed * ratio, (paths[0].area + paths[1].area) / conductance * ratio};
}

/* The heat that would have crossed the face goes straight on to the dropped cell's surface. */
static hp_path path_past_dropped(const hp_tile *tile, const hp_tile_cell *cell,
                                 const hp_tile_cell *next, int side, const face *shared) {
    hp_point vector = {0, 0};
    hp_point middle = {0, 0};
    double area = 0;
    for (const hp_skin *skin = next->section.skins;
         skin < next->section.skins + next->section.skin_count; skin++) {
        vector = hp_moved(vector, 1, skin->vector);
        middle = hp_moved(middle, skin->area, skin->middle);
        area += skin->area;
    }
    const hp_point normal = hp_unit(vector);
    const hp_point end = hp_moved(hp_way_to(side), 1 / area, middle);
    hp_path path = {shared->aperture * fmax(hp_dot(normal, hp_way_to(side)), 0), 0};
    if (path.area > 0) {
        const double resistivity = shared->aperture / shared->conductance *
                                   hp_own_conductivity(tile, cell, hp_way_to(side)) /
                                   hp_own_conductivity(tile, cell, normal);
        path.resistance = shared->is_joined && next->section.material == cell->section.material
                              ? hp_dot(normal, hp_moved(end, -1, cell->shift)) * resistivity
                              : hp_cut_resistance_to(tile, cell, end, normal, resistivity);
    }
    hp_cut_deepen(tile, cell, &path, normal, next->made.surface);
    if (hp_side_columns(side))
        path.area *=
            hp_tile_girth(tile, cell, end.x) / hp_tile_girth(tile, cell, hp_way_to(side).x / 2);
    if (shared->exposed == 0)
        return path;
    const hp_path direct = path_to_face(tile, cell, side, shared->exposed);
    const double sum = path.area + direct.area;
    return (hp_path){sum, (path.area * path.resistance + direct.area * direct.resistance) / sum};
}

/* A surface that lies on a face, though the neighbour has solid elsewhere. */
static void add_exposed_facet(const hp_tile *tile, hp_tile_cell *cell, int side,
                              const face *shared) {
    if (shared->exposed < 1e-3 || cell->made.facet_count == HP_MAX_FACETS)
        return;
    const double area = shared->exposed * hp_tile_girth(tile, cell, hp_way_to(side).x / 2);
    cell->made.facets[cell->made.facet_count++] =
        (hp_facet){shared->surface, path_to_face(tile, cell, side, area),
                   hp_tile_in_metres(tile, cell, hp_on_face(side, 0))};
    cell->is_changed = true;
}

void hp_cut_links(const hp_tile *tile, hp_tile_cell *cell) {
    for (int side = 0; side < HP_SIDES; side++) {
        const hp_path *paths = cell->made.faces[side];
        hp_tile_cell *next = hp_tile_neighbour(tile, cell, side);
        if (!next) { /* a whole cell, or an edge, which may come to be held */
            cell->conductances[side] =
                paths[0].area / paths[0].resistance +
                (paths[1].area > 0 ? paths[1].area / paths[1].resistance : 0);
            continue;
        }
        const face shared = face_between(tile, cell, next, side);
        if (next->made.material != HP_NONE) {
            add_exposed_facet(tile, cell, side, &shared);
            if (side == HP_RIGHT || side == HP_TOP)
                link_solids(tile, cell, next, side, &shared);
            continue;
        }
        const bool is_dropped = next->section.material != HP_NONE;
        const hp_path path = is_dropped ? path_past_dropped(tile, cell, next, side, &shared)
                                        : path_to_face(tile, cell, side, shared.exposed);
        cell->conductances[side] = hp_tile_conductance(tile, path, next->made.surface);
        if (is_dropped || path.area != shared.exposed)
            set_link(cell, side, path);
    }
}
