/* Where a conductor ends: at a junction, at a break in a foil, or at a butt joint.
 *
 *     ---------+ +---------      Other links take layers to be wider than a cell. Here heat comes
 *       near   | |   far         along the conductor's sides, and crosses a seam that is only as
 *     ---------+ +---------      wide as the conductor, which may be a small part of a cell.
 */
#include "scene/cut_paths.h"

#define WIDEST_GAP 2.0 /* cells */
#define WITHIN 0.02    /* cells: this far behind a flank lies the conductor, even if it is curved */

static double trace_near(const hp_tile *tile, const hp_tile_cell *cell, hp_point from, hp_point to,
                         hp_trace *trace) {
    return hp_trace_on_plate(&tile->stack, tile->room, hp_moved(cell->centre, 1, from),
                             hp_moved(cell->centre, 1, to), trace);
}

/* ---- Junctions and breaks ---- */

enum { FURTHEST = 3, MOST_PIECES = 32 }; /* that a search follows; the first is in cells */

typedef struct place {
    const hp_tile_cell *cell;
    int piece;
} place;

typedef struct search {
    place found[MOST_PIECES];
    int count;
    hp_point way;
    bool meets;   /* it touches the first cell's own piece, or some other conductor */
    bool goes_on; /* further than it is followed */
} search;

/* Notes a piece that the conductor goes on as. */
static void note(search *it, const hp_tile_cell *cell, const hp_face_run *run) {
    const hp_tile_cell *first = it->found[0].cell;
    const hp_point offset = hp_moved(cell->centre, -1, first->centre);
    if (hp_dot(offset, it->way) < -0.75) /* back where it came from */
        return;
    for (int i = 0; i < it->count; i++)
        if (it->found[i].cell == cell && it->found[i].piece == run->piece)
            return;
    it->meets |= (cell == first && run->bond == HP_OWN) || run->has_peer;
    if (it->count < MOST_PIECES && fmax(fabs(offset.x), fabs(offset.y)) < FURTHEST)
        it->found[it->count++] = (place){cell, run->piece};
    else
        it->goes_on = true;
}

static void follow(const hp_tile *tile, search *it, place from, int side) {
    const hp_tile_cell *next = hp_tile_neighbour(tile, from.cell, side);
    for (hp_stretch on = hp_before_stretches(from.cell, next ? next : from.cell, side);
         hp_next_stretch(&on);) {
        if (on.near->piece != from.piece || on.end - on.start <= 10 * HP_INSET)
            continue;
        if (!next)
            it->goes_on = true;
        else if (on.near->material == on.far->material)
            note(it, next, on.far);
    }
}

/* Whether the own piece lies between two sides within 8 degrees of parallel. A wedge, as in a sharp
 * corner of an insulating wall, comes to an end instead of going on. */
static bool is_strip(const hp_section *section) {
    const hp_cut_side *sides = section->sides;
    return section->side_count == 2 && sides[0].distance + sides[1].distance > 0 &&
           sides[0].normal_x * sides[1].normal_x + sides[0].normal_y * sides[1].normal_y < -0.99F;
}

/* The same where the other side lies in the next cell. */
static bool is_half_strip(const hp_tile *tile, const hp_tile_cell *cell) {
    return cell->section.flank_count == 1 &&
           hp_strip_thickness(&tile->stack, tile->room, cell->centre, cell->section.flanks[0],
                              cell->section.material) > 0;
}

/* Whether the own piece goes on as a neighbour's own, by a face that looks along `way`. */
static bool has_way_on(const hp_tile *tile, const hp_tile_cell *cell, hp_point way) {
    for (int side = 0; side < HP_SIDES; side++) {
        const hp_tile_cell *next = hp_tile_neighbour(tile, cell, side);
        if (!next || hp_dot(hp_way_to(side), way) <= 0)
            continue;
        for (hp_stretch it = hp_before_stretches(cell, next, side); hp_next_stretch(&it);)
            if (it.near->bond == HP_OWN && it.far->bond == HP_OWN && it.end - it.start > 0.1)
                return true;
    }
    return false;
}

bool hp_cut_runs_into(const hp_tile *tile, const hp_tile_cell *cell, const hp_face_run *own,
                      int side, const hp_face_run *beyond) {
    const hp_tile_cell *next = hp_tile_neighbour(tile, cell, side);
    if (!next || own->bond != HP_OWN || beyond->bond == HP_OWN ||
        beyond->material != own->material ||
        !(is_strip(&cell->section) || is_half_strip(tile, cell)))
        return false;
    const hp_point along = {-cell->section.sides[0].normal_y, cell->section.sides[0].normal_x};
    const double sense = hp_dot(along, hp_way_to(side)) < 0 ? -1 : 1;
    search it = {{{next, beyond->piece}},
                 1,
                 hp_moved((hp_point){0, 0}, sense, along),
                 beyond->has_peer,
                 false};
    for (int i = 0; i < it.count && !it.meets; i++)
        for (int towards = 0; towards < HP_SIDES; towards++)
            follow(tile, &it, it.found[i], towards);
    /* To join two that only pass each other is wrong, but less so than to cut one. A half of a
     * strip has the other half to go on by. */
    return it.meets || (it.goes_on && is_strip(&cell->section) && !has_way_on(tile, cell, it.way));
}

/* ---- Butt joints ---- */

/* What parts the own pieces of two cells. Heights are along the normal, from the first's centre. */
typedef struct seam {
    hp_point normal;   /* from the first to the second */
    double heights[2]; /* of their two ends */
    double resistance; /* between those, as in hp_path; NAN if the flank does not face the other */
    hp_layers layers;  /* that make it up */
} seam;

/* Looks straight out from a flank of `cells[from]`, for the other's material. */
static seam look_out(const hp_tile *tile, const hp_tile_cell *const cells[2], int from,
                     const hp_flank *flank) {
    const int own = cells[from]->section.material;
    const hp_point start = hp_moved(flank->middle, -WITHIN, flank->normal);
    hp_trace trace;
    const double length =
        trace_near(tile, cells[from], start, hp_moved(start, WIDEST_GAP, flank->normal), &trace);
    int first = 0;
    while (first < trace.count && trace.matter[first].material != own)
        first++;
    while (first < trace.count && trace.matter[first].material == own)
        first++;

    const double sense = from ? -1 : 1;
    seam made = {hp_moved((hp_point){0, 0}, sense, flank->normal), .resistance = NAN,
                 .layers = HP_NO_LAYERS};
    const double base = hp_dot(
        made.normal, hp_moved(start, 1, hp_moved(cells[from]->centre, -1, cells[0]->centre)));
    const hp_model *model = tile->geometry->model;
    for (int i = first; i < trace.count && trace.ends[first] * length < 2 * WITHIN; i++) {
        const int material = trace.matter[i].material;
        if (material == HP_NONE)
            break;
        hp_layers_add(model, HP_NONE, hp_tile_joint(tile, trace.matter[i - 1].material, material),
                      &made.layers);
        if (material == cells[!from]->section.material) {
            made.heights[from] = base + sense * length * trace.ends[first];
            made.heights[!from] = base + sense * length * trace.ends[i];
            made.resistance = made.layers.whole;
            break;
        }
        hp_layers_add(model, material,
                      length * (trace.ends[i + 1] - trace.ends[i]) /
                          hp_tile_conductivity_along(tile, material, made.normal),
                      &made.layers);
    }
    return made;
}

/* Traces a face as it lies when it is slid along `axis` to a height. Gives the share of it that is
 * then on the plate. */
static double trace_face_at(const hp_tile *tile, const hp_tile_cell *cell, int side, hp_point axis,
                            hp_point normal, double height, hp_trace *trace) {
    hp_point ends[2];
    for (int i = 0; i < 2; i++) {
        const hp_point end = hp_on_face(side, i - 0.5);
        ends[i] = hp_moved(end, (height - hp_dot(normal, end)) / hp_dot(normal, axis), axis);
    }
    return trace_near(tile, cell, ends[0], ends[1], trace) /
           hp_length(hp_moved(ends[1], -1, ends[0]));
}

static double share_of(const hp_tile *tile, const hp_tile_cell *cell, int side,
                       const hp_trace *trace, int material) {
    double share = 0;
    for (int i = 0; i < trace->count; i++)
        if (trace->matter[i].material == material)
            share +=
                hp_area_on_face(tile, cell, side, trace->ends[i] - 0.5, trace->ends[i + 1] - 0.5);
    return share;
}

/* Where a gap's filling goes on past the conductor, heat bulges round the rim. Each rim adds
 * ln(2)/pi of the conductivity there, up to `most`. `end` crosses the conductor, and `middle` the
 * gap. */
static double fringe_of(const hp_tile *tile, const hp_trace *end, const hp_trace *middle,
                        int material, double most) {
    double sum = 0;
    for (int i = 1, run = 0; i < end->count; i++) {
        const int outwards =
            (end->matter[i - 1].material == material) - (end->matter[i].material == material);
        while (run + 1 < middle->count &&
               middle->ends[run + 1] < end->ends[i] + outwards * WITHIN / 10)
            run++;
        if (outwards != 0 && middle->matter[run].material != HP_NONE)
            sum += fmin(hp_tile_conductivity(tile, middle->matter[run].material), most);
    }
    return sum * M_LN2 / M_PI;
}

/* Heat runs along `axis`, so a face carries that of the part of the seam that lies in line with it.
 */
static hp_butt cross(const hp_tile *tile, const hp_tile_cell *const cells[2], int side,
                     const seam *it, hp_point axis) {
    const hp_point way = hp_way_to(side);
    const double slant = hp_dot(it->normal, axis);
    const double rise = hp_dot(way, axis);
    hp_butt made = {.layers = it->layers, .has_gap = it->heights[1] > it->heights[0]};
    if (rise < 1e-3)
        return made;
    const double near = hp_own_conductivity(tile, cells[0], axis);
    const double far = hp_own_conductivity(tile, cells[1], axis);
    const double before = fmin(fmax(it->heights[0] / slant, 0), rise);
    const double after = fmax(rise - before - (it->heights[1] - it->heights[0]) / slant, 0);
    const hp_model *model = tile->geometry->model;
    hp_layers_add(model, cells[0]->section.material, before / (near * slant), &made.layers);
    hp_layers_add(model, cells[1]->section.material, after / (far * slant), &made.layers);
    hp_trace ends[2];
    double shares[2];
    for (int i = 0; i < 2; i++) {
        shares[i] = trace_face_at(tile, cells[0], side, axis, it->normal,
                                  it->heights[i] + (i ? WITHIN : -WITHIN), &ends[i]);
        shares[i] *= share_of(tile, cells[0], side, &ends[i], cells[i]->section.material);
    }
    const int narrower = shares[1] < shares[0];
    const double gap = it->heights[1] - it->heights[0];
    made.share = shares[narrower];
    double of_seam = made.share * rise / (slant * it->resistance);
    if (made.has_gap) {
        hp_trace middle;
        trace_face_at(tile, cells[0], side, axis, it->normal, it->heights[0] + gap / 2, &middle);
        of_seam += fringe_of(tile, &ends[narrower], &middle, cells[narrower]->section.material,
                             gap / it->resistance);
    }
    if (made.share > 0)
        made.conductance =
            fmin(1 / (1 / of_seam + (before / near + after / far) / (made.share * rise)),
                 made.share * fmax(near, far));
    return made;
}

static bool are_parallel(hp_point a, hp_point b) {
    return fabs(hp_dot(a, b)) > 0.95;
}

bool hp_cut_find_butt(const hp_tile *tile, const hp_tile_cell *cell, const hp_tile_cell *next,
                      int side, hp_butt *butt) {
    const hp_tile_cell *const cells[2] = {cell, next};
    const hp_flank *flanks[2 * HP_MAX_FLANKS];
    int count = 0;
    bool has_corner = false;
    for (int from = 0; from < 2; from++) {
        for (int i = 0; i < cells[from]->section.flank_count; i++, count++) {
            flanks[count] = &cells[from]->section.flanks[i];
            has_corner |= !are_parallel(flanks[count]->normal, flanks[0]->normal);
        }
    }
    seam found = {.resistance = NAN};
    const hp_flank *lengthwise = NULL;
    for (int i = 0; i < count && has_corner; i++) {
        const seam it = look_out(tile, cells, i >= cell->section.flank_count, flanks[i]);
        if (isnan(it.resistance)) {
            lengthwise =
                lengthwise && lengthwise->length > flanks[i]->length ? lengthwise : flanks[i];
            continue;
        }
        /* The two simply touch, or the seam turns a corner as a coat does. */
        if (it.resistance == 0 || (found.resistance > 0 && hp_dot(it.normal, found.normal) < 0.95))
            return false;
        found = it;
    }
    if (isnan(found.resistance) || !lengthwise || are_parallel(lengthwise->normal, found.normal))
        return false;
    const hp_point axis = {-lengthwise->normal.y, lengthwise->normal.x};
    *butt = cross(tile, cells, side, &found,
                  hp_moved((hp_point){0, 0}, hp_dot(axis, found.normal) < 0 ? -1 : 1, axis));
    return true;
}
