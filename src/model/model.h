/* The plate as cells: what each is made of, in double precision and with no temperatures.
 *
 * A cell costs two bytes: a code that names its kind. To build a model, create it, add what the
 * regions need, paint rows, cut the cells that outlines cross, and finish. After that it changes
 * only through hp_model_edit. */
#pragma once

#include "base/expr.h"
#include "model/curves.h"
#include "model/cut_cell.h"
#include "model/material.h"
#include "model/staircase.h"
#include "model/surface.h"
#include "model/thermostat.h"
#include "physics/step_limits.h"

#include <pthread.h>

enum {
    HP_NONE = -1,
    HP_MAX_MATERIALS = 255,
    HP_MAX_KINDS = HP_KIND_MASK + 1,
    /* The rows that a slab paints on either side: its halo, and all that those cells depend on. */
    HP_PAINTED_HALO = HP_HALO + HP_STAIRCASE_REACH,
};

/* Two materials, by name, and the resistance wherever they touch. */
typedef struct hp_joint {
    char between[2][HP_NAME_SIZE];
    double resistance; /* m^2 K/W */
} hp_joint;

/* In either order. */
bool hp_joint_joins(const hp_joint *joint, const char *a, const char *b);

/* What the model works out for a material whose properties vary (physics/curve.h). */
typedef struct hp_material_curves {
    hp_curve potential;
    hp_heat_store store;
    hp_interval sound; /* the temperatures at which its expressions are sound */
    /* Over the temperatures so far, as shares of the nominal values. */
    double most_conductivity, least_capacity;
} hp_material_curves;

/* The marks of a kind. */
enum {
    HP_PAINTED =
        1 << 0,      /* a brush or a pixel shaped the whole cell, so its surface is a staircase */
    HP_CUT = 1 << 1, /* it has an hp_cut_cell */
    HP_CUT_TIMED = 1 << 2,         /* in which a power or a surface depends on t */
    HP_CUT_POWER_PAINTED = 1 << 3, /* all of whose parts now have the kind's power */
};

/* A material whose heat capacity varies, and its share of a cut cell's, in HP_WHOLE_STOREs. Shares
 * are rounded so that cells fall into kinds, each with one curve of temperature. */
typedef struct hp_kind_store {
    int16_t material, share;
} hp_kind_store;

enum { HP_KIND_STORES = 2, HP_WHOLE_STORE = 1024 };

/* Kind 0 is the void beyond the ring: no material and no surface. */
typedef struct hp_kind {
    int material;        /* HP_NONE if the cell is not solid */
    int power;           /* of a solid cell, or HP_NONE */
    int surface;         /* of a cell that is not solid, or HP_NONE */
    unsigned flux_sides; /* a bit for each hp_side on which the cell meets a flux edge */
    unsigned marks;
    hp_kind_store stores[HP_KIND_STORES]; /* of a cut cell */
} hp_kind;

typedef struct hp_known_spots hp_known_spots;

/* Others read these fields; only the functions of this folder write them. */
typedef struct hp_model {
    hp_grid grid;
    double cell_size;
    uint16_t *codes; /* laid out by `grid` */
    hp_faces faces;
    bool is_axisymmetric; /* about the left edge */
    unsigned needs;       /* those of physics/needs.h that belong to a whole plate */
    int threads;          /* for work on many rows */

    hp_kind *kinds;
    hp_material materials[HP_MAX_MATERIALS]; /* the first fills the plate */
    hp_expr **powers;                        /* W/m^3 */
    hp_surface *surfaces;                    /* the first four are the edges */
    char **groups;                           /* names; "" for HP_GROUP_UNNAMED */
    int kind_count, material_count, power_count, surface_count, group_count;
    void *kind_tree, *power_tree, *surface_tree, *group_tree; /* for tsearch */

    hp_material *lawful; /* the scene's materials, used yet or not */
    hp_laws *laws;       /* theirs */
    hp_joint *joints;
    int lawful_count, joint_count;
    double (*joint_resistances)[HP_MAX_MATERIALS]; /* between `materials`; NULL with no joints */
    hp_curves curves;
    hp_material_curves material_curves[HP_MAX_MATERIALS];
    hp_curve *temperatures; /* for each kind */
    int curved_kinds;       /* how many of those have been made */

    hp_cut_cell *cuts; /* in reading order */
    size_t cut_count;
    size_t *cut_starts; /* the first in each row of the plate, and then their count; or NULL */
    bool has_facets, has_leaks;
    bool has_thin_layers;      /* under a cell thick */
    hp_step_limits *limits;    /* for each tile: see step_limits.c */
    hp_known_spots *spots;     /* see spot.h */
    pthread_mutex_t kind_lock; /* rows are painted in parallel */

    hp_thermostat thermostats[HP_MAX_THERMOSTATS];
    int thermostat_count, own_power_count;
} hp_model;

/* ---- Building. The model clones every expression that it is given. ---- */

typedef struct hp_model_desc {
    hp_grid grid;
    double cell_size;
    hp_material material;
    hp_surface edges[HP_SIDES];        /* `group` is ignored */
    const char *edge_groups[HP_SIDES]; /* the names that their flows go under; NULL for their own */
    hp_faces faces;
    bool is_axisymmetric;
    const hp_material *materials; /* all that may be added later, with their laws */
    const hp_laws *laws;
    int material_count;
    const hp_joint *joints;
    int joint_count;
    int threads; /* 0 for OpenMP's default */
} hp_model_desc;

hp_status hp_model_create(const hp_model_desc *desc, hp_model **model, hp_error *error);
void hp_model_destroy(hp_model *model);

/* Each gives the index of an equal entry, adding one if need be. A power of 0 is HP_NONE. A
 * surface joins the group `name`, or HP_GROUP_UNNAMED for NULL; its own `group` is ignored. */
hp_status hp_model_add_material(hp_model *model, const hp_material *material, int *index,
                                hp_error *error);
hp_status hp_model_add_power(hp_model *model, const hp_expr *power, int *index, hp_error *error);
hp_status hp_model_add_surface(hp_model *model, const hp_surface *surface, const char *name,
                               int *index, hp_error *error);

/* An own power is shared with no other region, so it can change. These come before all others. */
hp_status hp_model_add_own_power(hp_model *model, const hp_expr *power, hp_error *error);
/* These two take the expression, which must use the same variables as the power does. */
void hp_model_replace_own_power(hp_model *model, int index, hp_expr *power);
void hp_model_add_thermostat(hp_model *model, hp_thermostat thermostat);
/* NULL if that power has none. */
const hp_thermostat *hp_model_thermostat_of(const hp_model *model, int power);
/* Sets each thermostat by its bit, and says whether any has changed. */
bool hp_model_switch(hp_model *model, uint64_t switched_off);
/* A copy, for free(), that can be switched and limited anew, but shares all else. NULL if memory
 * runs out. */
hp_model *hp_model_borrow(const hp_model *model);

/* What a region does to the cells it covers. */
typedef struct hp_paint {
    int surface;  /* cuts them out, clearing their power; or HP_NONE */
    int material; /* makes them solid; or HP_NONE */
    bool sets_power;
    int power;         /* for those that are then solid */
    bool is_staircase; /* the cells become HP_PAINTED */
} hp_paint;

/* The cells to paint: the slab and, in a cluster, the halo rows that other processes hold. */
hp_box hp_model_paintable(const hp_model *model);
/* The row of the plate that `row` shows: itself, except past a periodic edge. */
int hp_model_plate_row(const hp_model *model, int row);

/* Paints cell `column + i` of `row` for each i below `count` where `covered[i]` is not 0.
 * Threads may paint different rows at once. */
hp_status hp_model_paint(hp_model *model, const hp_paint *paint, int row, int column, int count,
                         const uint8_t *covered, hp_error *error);

/* Takes `cells`, even if it fails. They are in reading order, and include all in paintable rows. */
hp_status hp_model_cut(hp_model *model, hp_cut_cell *cells, size_t count, hp_error *error);

hp_status hp_model_finish(hp_model *model, hp_error *error);

/* ---- Reading. `column` and `row` may lie in the halo. ---- */

static inline const hp_kind *hp_model_kind(const hp_model *model, int column, int row) {
    return &model->kinds[model->codes[hp_grid_index(&model->grid, column, row)] & HP_KIND_MASK];
}

static inline bool hp_model_is_solid(const hp_model *model, int column, int row) {
    return hp_model_kind(model, column, row)->material != HP_NONE;
}

static inline bool hp_model_wraps(const hp_model *model, hp_side side) {
    return model->surfaces[side].boundary == HP_PERIODIC;
}

static inline int hp_model_plate_column(const hp_model *model, int column) {
    return hp_model_wraps(model, HP_LEFT) ? hp_wrap(column, model->grid.nx) : column;
}

/* The metres of depth that a column of cells stands for. Totals are in W and J about an axis, and
 * are per metre of depth on a plane. */
static inline double hp_model_depth(const hp_model *model, int column) {
    return model->is_axisymmetric ? hp_ring_depth(column, model->cell_size) : 1;
}

/* That of the face on `side`, over the column's own. */
static inline double hp_model_face_ratio(const hp_model *model, int column, int side) {
    return model->is_axisymmetric ? 1 + hp_side_columns(side) * hp_ring_spread(column) : 1;
}

/* m^2 K/W between two of the model's materials. */
static inline double hp_model_joint_resistance(const hp_model *model, int a, int b) {
    return model->joint_resistances ? model->joint_resistances[a][b] : 0;
}

/* NULL for a whole cell. */
const hp_cut_cell *hp_model_cut_cell(const hp_model *model, int column, int row);
/* Lists the solid in any cell, and gives the number of parts. */
int hp_model_parts(const hp_model *model, int column, int row, hp_part parts[HP_MAX_PARTS]);
double hp_model_solid_share(const hp_model *model, int column, int row);
/* J/(m^3 K) of a solid cell, as a mean over all of it. */
double hp_model_capacity(const hp_model *model, int column, int row);

/* The weight of the neighbour on `side` of a solid cell, relative to the cell's conductivity along
 * x. It is for nominal properties, and leaves out hp_model_face_ratio. */
double hp_model_weight(const hp_model *model, int column, int row, hp_side side);
/* The weight of the ambient temperature through the plate's faces; 0 without `faces`. */
double hp_model_faces_weight(const hp_model *model, int material);
/* All its powers, and the values of its surfaces and faces, used or not. Many are NULL. */
int hp_model_value_count(const hp_model *model);
hp_expr *hp_model_value(const hp_model *model, int index);
/* Whether any of those depends on t. All the slabs of a plate give the same answer. */
bool hp_model_has_timed_value(const hp_model *model);
/* An expression that depends on t and that some cell of this slab uses, or NULL. */
const hp_expr *hp_model_time_dependence(const hp_model *model);
/* Of this slab. Both are 0 if a material in use has no heat capacity, and infinite with no solid.
 */
hp_step_limits hp_model_step_limits(const hp_model *model);
/* The centre of a cell that sets the stable one. */
hp_point hp_model_least_stable(const hp_model *model);

/* Whether the step limits depend on the temperatures, or on the time. */
bool hp_model_limits_vary(const hp_model *model);
/* Makes them hold for any temperatures in `span`, from the start until well after `time`. */
hp_status hp_model_fit_limits(hp_model *model, hp_interval span, double time, hp_error *error);
/* W/(m^2 K): the steepest slope of a film's flux over those temperatures and times. */
double hp_film_most_slope(const hp_model *model, const hp_film_terms *terms, hp_interval span,
                          double time);
/* How sharply any h of T makes its flux turn, within a 64th of the span, as a share of the greatest
 * flux. That is about 0.002 for a power law, and 0.1 for a boiling curve. */
double hp_model_film_sharpness(const hp_model *model, hp_interval span, double time);
/* Names a material that has no sound properties somewhere in `span`, as HP_FAILED. */
hp_status hp_model_fail_unsound(const hp_model *model, hp_interval span, hp_error *error);

/* A field holds each cell's enthalpy (physics/curve.h). These turn one of a kind into °C and into
 * its melted share, and back. */
double hp_model_celsius(const hp_model *model, const hp_kind *kind, double enthalpy);
double hp_model_melted(const hp_model *model, const hp_kind *kind, double enthalpy);
double hp_model_enthalpy(const hp_model *model, const hp_kind *kind, double celsius, double melted);
/* That of one of the materials alone. `melted` counts only at its melting point. */
double hp_material_enthalpy(const hp_model *model, int material, double celsius, double melted);

static inline bool hp_model_stores_vary(const hp_model *model, int material) {
    const hp_heat_store *store = &model->material_curves[material].store;
    return store->sensible.count > 0 || store->latent > 0;
}

/* Whether that enthalpy gives that temperature, once it is rounded to the precision. */
bool hp_model_is_at(const hp_model *model, const hp_kind *kind, double enthalpy, double celsius,
                    hp_precision precision);
/* The enthalpy with another melted share, if it is at a melting point to within round-off. */
double hp_model_remelt(const hp_model *model, const hp_kind *kind, double enthalpy, double melted,
                       hp_precision precision);

/* The temperature of a cell that is not solid; 0 for one that has none. */
hp_status hp_model_surface_temperature(const hp_model *model, int column, int row, double time,
                                       double *celsius, hp_error *error);
/* W/m^3 generated in the cell, as a mean over all of it, less any that leaks (coats.h). */
hp_status hp_model_power(const hp_model *model, int column, int row, double time, double *power,
                         hp_error *error);
/* The temperature of what surrounds a sheet; 0 without `faces`. */
hp_status hp_model_ambient(const hp_model *model, int column, int row, double time, double *celsius,
                           hp_error *error);
/* W/m^2 into the cell through `side`, as a mean over that face; 0 unless that is a flux edge. */
hp_status hp_model_flux(const hp_model *model, int column, int row, hp_side side, double time,
                        double *flux, hp_error *error);
