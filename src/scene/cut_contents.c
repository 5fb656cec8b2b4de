/* What cut cells hold, and how they are kept from setting the time step.
 *
 * A sliver has little heat capacity, but its conductances need not be small. So it borrows a share
 * of its neighbours' contents, which changes no total. The measure of contents is the sum of area
 * times conductivity: a cell that has enough of that is at most twice as quick as a whole cell of
 * its quickest material, and the steady state does not come to depend on heat capacities. */
#include "scene/cut_tile.h"

#include "physics/coefficients.h"
#include "scene/start_means.h"

/* A whole cell's step allows weights of 5 for no overshoot, and of 8 for stability, where those
 * towards solids count twice. These are the most for half of that step, with room for a sheet. */
#define MOST_WEIGHT 9.0
#define MOST_STABLE_WEIGHT 16.0

static double capacity_of(const hp_tile *tile, int material) {
    return hp_cell_capacity(&tile->geometry->materials[material], 1);
}

static bool leak_alike(const hp_leak *a, const hp_leak *b) {
    return a->to_power == 0 || b->to_power == 0 || a->surface == b->surface;
}

static void join_parts(hp_part *into, hp_part part) {
    hp_leak *leak = &into->leak;
    if (part.leak.to_power > 0 || leak->to_power > 0) {
        /* The heat that leaks stays the same, if both have one resistance to the surface. */
        const double own = into->share * leak->to_power;
        const double added = part.share * part.leak.to_power;
        *leak = (hp_leak){own > added ? leak->surface : part.leak.surface,
                          (own + added) / (into->share + part.share),
                          (own * leak->to_surface + added * part.leak.to_surface) / (own + added)};
    }
    into->share += part.share;
}

/* With no room left, two parts that have the same power become one. */
static void add_part(hp_contents *into, hp_part part) {
    hp_part *parts = into->parts;
    for (hp_part *it = parts; it < parts + into->part_count; it++) {
        if (it->power == part.power && it->material == part.material &&
            leak_alike(&it->leak, &part.leak)) {
            join_parts(it, part);
            return;
        }
    }
    if (into->part_count < HP_MAX_PARTS) {
        parts[into->part_count++] = part;
        return;
    }
    for (int i = HP_MAX_PARTS; i > 0; i--) {
        hp_part *moved = i == HP_MAX_PARTS ? &part : &parts[i];
        for (hp_part *it = parts; it < parts + i; it++) {
            if (it->power == moved->power) {
                join_parts(it, *moved);
                *moved = part;
                return;
            }
        }
    }
    join_parts(parts, part);
}

static void add_contents(hp_contents *into, const hp_contents *from, double share) {
    into->start =
        into->part_count == 0 || into->start == from->start ? from->start : HP_MIXED_START;
    for (int i = 0; i < from->part_count; i++) {
        hp_part part = from->parts[i];
        part.share *= share;
        add_part(into, part);
    }
    into->weight += share * from->weight;
    into->degrees += share * from->degrees;
    into->enthalpy += share * from->enthalpy;
    into->coldest = fmin(into->coldest, from->coldest);
    into->hottest = fmax(into->hottest, from->hottest);
}

/* Contents are shares of their cell's volume, which about an axis is not the next cell's. */
static void move_contents(const hp_tile *tile, hp_tile_cell *into, const hp_tile_cell *from,
                          const hp_contents *contents, double share) {
    add_contents(&into->contents, contents,
                 share * hp_tile_girth(tile, into, from->centre.x - into->centre.x));
}

/* ---- Heated ribbons ---- */

/* The share of its part's volume that a ribbon stands for. */
static double share_of_ribbon(const hp_tile *tile, const hp_tile_cell *cell,
                              const hp_ribbon *ribbon) {
    const hp_section *section = &cell->section;
    double own = 0;
    double sum = 0;
    for (const hp_ribbon *it = section->ribbons; it < section->ribbons + section->ribbon_count;
         it++) {
        const double x = it->middle.x + it->shape.taper * it->shape.lean / 3.0;
        const double volume =
            it->part == ribbon->part ? it->area * hp_tile_girth(tile, cell, x) : 0;
        own = it == ribbon ? volume : own;
        sum += volume;
    }
    return own / sum;
}

/* With no room left, the two of one power whose joining moves the least heat become one. */
static void move_ribbon(const hp_tile *tile, hp_tile_cell *into, const hp_tile_cell *from,
                        hp_heated_ribbon heated, double share) {
    hp_cut_cell *made = &into->made;
    const hp_point offset = hp_moved(from->centre, -1, into->centre);
    heated.x += (float)offset.x;
    heated.y += (float)offset.y;
    heated.share *= (float)(share * hp_tile_girth(tile, into, offset.x));
    if (made->ribbon_count < HP_MAX_HEATED_RIBBONS) {
        made->ribbons[made->ribbon_count++] = heated;
        return;
    }
    hp_heated_ribbon *gives = &heated;
    hp_heated_ribbon *takes = made->ribbons;
    double least = INFINITY;
    for (int i = 0; i <= HP_MAX_HEATED_RIBBONS; i++) {
        hp_heated_ribbon *a = i < HP_MAX_HEATED_RIBBONS ? &made->ribbons[i] : &heated;
        for (int j = 0; j <= HP_MAX_HEATED_RIBBONS; j++) {
            hp_heated_ribbon *b = j < HP_MAX_HEATED_RIBBONS ? &made->ribbons[j] : &heated;
            const double harm = a->share * hp_length((hp_point){a->x - b->x, a->y - b->y});
            if (a != b && a->power == b->power && harm < least) {
                gives = a;
                takes = b;
                least = harm;
            }
        }
    }
    takes->share += gives->share;
    *gives = heated;
}

static void hand_out_ribbons(const hp_tile *tile, const hp_tile_cell *cell, int index, hp_part part,
                             const hp_destination *goes) {
    const hp_section *section = &cell->section;
    for (const hp_ribbon *it = section->ribbons; it < section->ribbons + section->ribbon_count;
         it++) {
        const hp_heated_ribbon heated = {
            (float)it->middle.x, (float)it->middle.y,       it->shape,
            (float)part.share,   (float)part.leak.to_power, (float)part.leak.to_surface,
            (int16_t)part.power, (int16_t)part.leak.surface};
        for (int i = 0; i < 2 && it->part == index; i++) {
            const double share = i ? goes->far_share : 1 - goes->far_share;
            if (share > 0)
                move_ribbon(tile, hp_tile_near(tile, cell, goes->cells[i]), cell, heated,
                            share * share_of_ribbon(tile, cell, it));
        }
    }
}

/* ---- Starting temperatures ---- */

/* A file may have no value for a cell whose centre is cut out; then a neighbour's serves. */
static double from_file(const hp_array *field, int column, int row) {
    for (int i = 0; i < 9; i++) {
        const int x = column + (i + 1) % 3 - 1;
        const int y = row + (i / 3 + 1) % 3 - 1;
        if (hp_box_holds((hp_box){0, 0, field->nx, field->ny}, x, y) &&
            !hp_value_is_missing(hp_array_value(field, x, y)))
            return hp_array_value(field, x, y);
    }
    return NAN;
}

/* NAN if there is none. */
static double start_of_part(const hp_tile *tile, const hp_tile_cell *cell,
                            const hp_section_part *part) {
    const hp_start *start =
        &hp_region_at(tile->geometry->layout, (size_t)part->matter.start)->start;
    if (!start->value)
        return from_file(&start->field, hp_wrap(cell->made.column, start->field.nx),
                         hp_wrap(cell->made.row, start->field.ny));
    const hp_point at = hp_expr_is_random(start->value) ? (hp_point){0, 0} : part->inside;
    double celsius = NAN;
    return hp_expr_evaluate(start->value, hp_tile_in_metres(tile, cell, at), 0, &celsius, NULL) ==
                   HP_OK
               ? celsius
               : NAN;
}

/* Gives a part's contents the mean of a rough start, in place of its value at one point. */
static void average_start(const hp_tile *tile, const hp_tile_cell *cell, int index,
                          hp_contents *own) {
    const hp_model *model = tile->geometry->model;
    const hp_section *section = &cell->section;
    const hp_start_survey *survey = &tile->geometry->starts[own->start];
    const int material = own->parts[0].material;
    hp_contents mean = HP_NO_CONTENTS;
    for (const hp_ribbon *it = section->ribbons; it < section->ribbons + section->ribbon_count;
         it++) {
        if (it->part != index)
            continue;
        const hp_footprint footprint =
            hp_footprint_of_trapezium(model, hp_tile_in_metres(tile, cell, it->middle), it->shape);
        const hp_start_mean found = hp_start_mean_over(model, survey, footprint, material);
        const double weight = own->weight * share_of_ribbon(tile, cell, it);
        mean.degrees += weight * found.value;
        mean.enthalpy += weight * found.enthalpy;
        own->coldest = fmin(own->coldest, found.bounds.low);
        own->hottest = fmax(own->hottest, found.bounds.high);
    }
    if (isnan(mean.degrees))
        return;
    own->start = HP_MIXED_START;
    own->degrees = mean.degrees;
    own->enthalpy = mean.enthalpy;
}

bool hp_cut_start_of(const hp_tile *tile, const hp_tile_cell *cell, hp_cut_start *start) {
    double *celsius = &start->celsius;
    const hp_contents *contents = &cell->contents;
    const hp_section *section = &cell->section;
    if (cell->made.material == HP_NONE ||
        (contents->start == section->at_centre.start && section->at_centre.material != HP_NONE))
        return false;
    *celsius = contents->start == section->parts[0].matter.start
                   ? start_of_part(tile, cell, &section->parts[0])
                   : contents->degrees / contents->weight;
    if (isnan(*celsius))
        return false;
    *celsius = fmin(fmax(*celsius, contents->coldest), contents->hottest);
    /* A file's value is that of the whole cell, with all that it has borrowed. */
    const bool is_from_file =
        contents->start == section->parts[0].matter.start &&
        !hp_region_at(tile->geometry->layout, (size_t)contents->start)->start.value;
    if (contents->coldest < contents->hottest && !is_from_file)
        start->enthalpy = contents->enthalpy / contents->weight;
    return true;
}

/* A cell keeps a trace of its own piece, so that it is never empty. */
static void hand_out(const hp_tile *tile, hp_tile_cell *cell, const hp_contents *contents,
                     const hp_destination *goes, bool is_own) {
    const double kept =
        is_own && (goes->cells[0] != HP_MIDDLE_CELL || goes->far_share == 1) ? 1e-6 : 0;
    if (kept > 0)
        add_contents(&cell->contents, contents, kept);
    for (int i = 0; i < 2; i++) {
        const double share = (1 - kept) * (i ? goes->far_share : 1 - goes->far_share);
        if (share == 0)
            continue;
        hp_tile_cell *holder = hp_tile_near(tile, cell, goes->cells[i]);
        move_contents(tile, holder, cell, contents, share);
        holder->is_changed |= holder != cell;
    }
}

void hp_cut_fill(const hp_tile *tile, hp_tile_cell *cell) {
    const hp_section *section = &cell->section;
    for (const hp_section_part *part = section->parts; part < section->parts + section->part_count;
         part++) {
        const hp_matter matter = part->matter;
        const double capacity = capacity_of(tile, matter.material);
        const double share = part->area * hp_tile_girth(tile, cell, part->centroid.x);
        const double weight = share * (capacity > 0 ? capacity : 1);
        const double celsius = start_of_part(tile, cell, part);
        const hp_expr *power =
            matter.power == HP_NONE ? NULL : tile->geometry->powers[matter.power];
        const hp_point at = hp_tile_in_metres(
            tile, cell, hp_expr_is_random(power) ? (hp_point){0, 0} : part->inside);
        const hp_model *model = tile->geometry->model;
        const double melted = tile->geometry->materials[matter.material].latent_heat > 0
                                  ? hp_stated_melt(tile->geometry->layout, at)
                                  : 0;
        const hp_destination goes = hp_cut_destination(tile, cell, part);
        hp_contents own = {
            1,
            {{matter.material, matter.power, share, at, goes.leak}},
            matter.start,
            weight,
            weight * celsius,
            weight *
                (model ? hp_material_enthalpy(model, matter.material, celsius, melted) : celsius),
            celsius,
            celsius};
        const int index = (int)(part - section->parts);
        if (model && tile->geometry->starts[matter.start].rough)
            average_start(tile, cell, index, &own);
        if (hp_power_is_sharp(power))
            hand_out_ribbons(tile, cell, index, own.parts[0], &goes);
        hand_out(tile, cell, &own, &goes, part->is_own);
    }
}

/* ---- Cells just under a held surface, or one that is cooled very hard ---- */

/* Such a cell has nearly the surface's temperature, so it joins the cut-out, and leaves its
 * contents to the neighbour that lies most nearly behind it. */
void hp_cut_drop_shallow(const hp_tile *tile, hp_tile_cell *cell) {
    if (!cell->is_shallow)
        return;
    const hp_point normal = hp_unit(cell->section.skins[0].vector);
    hp_tile_cell *heir = NULL;
    double best = 0.3;
    for (int i = 0; i < 9; i++) {
        const int across = i % 3 - 1;
        const int down = i / 3 - 1;
        hp_tile_cell *next =
            hp_tile_cell_at(tile, cell->made.column + across, cell->made.row + down);
        const double inwards = -hp_dot(normal, hp_unit((hp_point){across, -down}));
        if (next && next->section.material != HP_NONE && !next->is_shallow && inwards > best) {
            heir = next;
            best = inwards;
        }
    }
    if (!heir)
        return;
    move_contents(tile, heir, cell, &cell->contents, 1);
    for (int i = 0; i < cell->made.ribbon_count; i++)
        move_ribbon(tile, heir, cell, cell->made.ribbons[i], 1);
    cell->made.ribbon_count = 0;
    heir->is_changed = true;
    cell->made.material = HP_NONE;
    cell->made.surface = cell->made.facets[0].surface;
    cell->made.facet_count = 1;
}

/* ---- Slivers ---- */

static double measure_of(const hp_tile *tile, const hp_contents *contents) {
    double sum = 0;
    for (const hp_part *part = contents->parts; part < contents->parts + contents->part_count;
         part++)
        sum += part->share * hp_tile_conductivity(tile, part->material);
    return sum;
}

/* Sums of a cell's conductances. */
typedef struct load {
    double all, solid;
} load;

/* Without the sides that are in `left_out`. */
static load load_of(const hp_tile *tile, const hp_tile_cell *cell, unsigned left_out) {
    const hp_grid *grid = &tile->geometry->layout->mesh.grid;
    load sum = {0, 0};
    for (int side = 0; side < HP_SIDES; side++) {
        const hp_tile_cell *next = hp_tile_neighbour(tile, cell, side);
        const double conductance = left_out & (1U << side) ? 0 : cell->conductances[side];
        const bool is_whole =
            !next && hp_box_holds(hp_grid_slab(grid), cell->made.column + hp_side_columns(side),
                                  cell->made.row + hp_side_rows(side));
        /* Of a whole neighbour, only the way to the face is known. It is taken to be the same. */
        sum.all += is_whole ? conductance / 2 : conductance;
        sum.solid += is_whole                                 ? conductance / 2
                     : next && next->made.material != HP_NONE ? conductance
                                                              : 0;
    }
    for (int i = 0; i < cell->made.facet_count; i++)
        sum.all +=
            hp_tile_conductance(tile, cell->made.facets[i].path, cell->made.facets[i].surface);
    return sum;
}

static double solid_area(const hp_tile_cell *cell) {
    double area = 0;
    for (int i = 0; i < cell->section.part_count; i++)
        area += cell->section.parts[i].area;
    return area;
}

/* By what factor the cell may be quicker still. A bare foil has little to borrow, and under a film
 * that varies, the uneven temperatures that borrowing leaves would change its mean flow too. */
static double haste_of(const hp_tile *tile, const hp_tile_cell *cell) {
    if (cell->made.facet_count == 0 ||
        !hp_tile_film_varies(tile, cell, cell->made.facets[0].surface))
        return 1;
    double area = solid_area(cell);
    for (int side = 0; side < HP_SIDES; side++)
        if (hp_tile_neighbour(tile, cell, side))
            area = fmax(area, solid_area(hp_tile_neighbour(tile, cell, side)));
    return area < 0.25 ? 2 : 1;
}

/* The measure of contents that the cell needs. */
static double need_of(const hp_tile *tile, const hp_tile_cell *cell) {
    const load sum = load_of(tile, cell, 0);
    return fmax(sum.all / MOST_WEIGHT, (sum.all + sum.solid) / MOST_STABLE_WEIGHT) /
           haste_of(tile, cell);
}

/* A lender keeps a quarter more than it needs. What a borrower lacks is a negative spare. */
void hp_cut_find_spare(const hp_tile *tile, hp_tile_cell *cell) {
    const double measure = measure_of(tile, &cell->contents);
    const double need = need_of(tile, cell);
    cell->spare = measure < need ? measure - need : fmax(measure - 1.25 * need, 0);
    cell->before = cell->contents;
}

void hp_cut_ask(const hp_tile *tile, hp_tile_cell *cell) {
    double offers[HP_SIDES] = {0};
    double total = 0;
    for (int side = 0; side < HP_SIDES && cell->spare < 0; side++) {
        if (cell->made.joined & (1U << side))
            offers[side] = fmax(hp_tile_neighbour(tile, cell, side)->spare, 0);
        total += offers[side];
    }
    for (int side = 0; side < HP_SIDES && total > 0; side++)
        cell->asks[side] = offers[side] * fmin(-cell->spare / total, 1);
}

void hp_cut_lend(const hp_tile *tile, hp_tile_cell *cell) {
    double asked = 0;
    for (int side = 0; side < HP_SIDES; side++)
        if (cell->made.joined & (1U << side))
            asked += hp_tile_neighbour(tile, cell, side)->asks[hp_side_opposite(side)];
    if (asked == 0)
        return;
    cell->lent_share = fmin(cell->spare / asked, 1) / measure_of(tile, &cell->before);
    cell->contents = HP_NO_CONTENTS;
    add_contents(&cell->contents, &cell->before, 1 - asked * cell->lent_share);
    cell->is_changed = true;
}

void hp_cut_borrow(const hp_tile *tile, hp_tile_cell *cell) {
    for (int side = 0; side < HP_SIDES; side++) {
        if (cell->asks[side] == 0)
            continue;
        const hp_tile_cell *lender = hp_tile_neighbour(tile, cell, side);
        move_contents(tile, cell, lender, &lender->before, cell->asks[side] * lender->lent_share);
        cell->is_changed = true;
    }
}

/* A thin conductor that lies along a grid line has no neighbour to borrow from, and a link across
 * itself that is far stronger than it needs. That is weakened, while it stays much stronger than
 * all that is in series with it. */
void hp_cut_find_link_limit(const hp_tile *tile, hp_tile_cell *cell) {
    const double measure = measure_of(tile, &cell->contents);
    cell->link_limit = INFINITY;
    if (measure >= 0.999 * need_of(tile, cell))
        return;
    const load rest = load_of(tile, cell, cell->made.joined);
    const double hasty = measure * haste_of(tile, cell);
    const double budget = fmin(MOST_WEIGHT * hasty - rest.all,
                               (MOST_STABLE_WEIGHT * hasty - rest.all - rest.solid) / 2);
    double limit = 0;
    for (int round = 0; round < HP_SIDES; round++) {
        double left = budget;
        int limited = 0;
        for (int side = 0; side < HP_SIDES; side++) {
            const double conductance =
                cell->made.joined & (1U << side) ? cell->conductances[side] : 0;
            limited += conductance > limit;
            left -= conductance > limit ? 0 : conductance;
        }
        limit = fmax(limit, left / hp_max(limited, 1));
    }
    cell->link_limit = fmax(fmax(limit, 2 * measure), 50 * rest.all);
}

void hp_cut_limit_links(const hp_tile *tile, hp_tile_cell *cell) {
    for (int side = 0; side < HP_SIDES; side++) {
        if (!(cell->made.joined & (1U << side)))
            continue;
        const double limit =
            fmin(cell->link_limit, hp_tile_neighbour(tile, cell, side)->link_limit);
        if (cell->conductances[side] <= limit)
            continue;
        cell->conductances[side] = limit;
        cell->made.links[side] = (hp_path){limit, 1};
        cell->made.linked |= (uint8_t)(1U << side);
        cell->is_changed = true;
    }
}

/* If a neighbour is painted, the paths to the face take a link's place. They too must fit. */
static void limit_faces(const hp_tile *tile, hp_tile_cell *cell, double measure) {
    const load sum = load_of(tile, cell, 0);
    const double room = fmax(MOST_WEIGHT * measure - sum.all, 0) / 2;
    for (int side = 0; side < HP_SIDES; side++) {
        hp_path *paths = cell->made.faces[side];
        for (int i = 0; i < 2 && cell->made.linked & (1U << side); i++)
            if (paths[i].area > 0)
                paths[i].resistance =
                    fmax(paths[i].resistance,
                         paths[i].area / fmax(cell->conductances[side] + room, measure));
    }
}

/* As a last resort, a cell that still has too little is given the heat capacity that it needs. */
void hp_cut_finish(const hp_tile *tile, hp_tile_cell *cell) {
    hp_cut_cell *made = &cell->made;
    double slowness = INFINITY; /* capacity over conductivity */
    made->part_count = cell->contents.part_count;
    for (int i = 0; i < made->part_count; i++) {
        const hp_part part = made->parts[i] = cell->contents.parts[i];
        made->capacity += part.share * capacity_of(tile, part.material);
        slowness = fmin(slowness, capacity_of(tile, part.material) /
                                      hp_tile_conductivity(tile, part.material));
    }
    const double need = need_of(tile, cell);
    made->capacity = slowness > 0 ? fmax(made->capacity, need * slowness) : 0;
    limit_faces(tile, cell, fmax(measure_of(tile, &cell->contents), need));
}
