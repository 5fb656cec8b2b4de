/* Keeping a simulation's tables supplied with its moving values (model/moving.h). Each of these
 * does nothing on a plate that has none. */
#pragma once

#include "model/moving.h"
#include "sim/forcing.h"
#include "sim/internal.h"

enum {
    HP_MOVING_TILE = 16, /* cells on a side. Tiles are aligned to the plate, and not to the slab */
    HP_ZONES = 16        /* on a side of a value's domain, each with the extent of its uses */
};

static inline hp_extent hp_extent_of(hp_point at) {
    return (hp_extent){hp_interval_of(at.x), hp_interval_of(at.y)};
}

static inline bool hp_extent_is_empty(hp_extent a) {
    return a.x.low > a.x.high || a.y.low > a.y.high;
}

static inline hp_extent hp_extent_hull(hp_extent a, hp_extent b) {
    return (hp_extent){hp_interval_hull(a.x, b.x), hp_interval_hull(a.y, b.y)};
}

static inline hp_extent hp_extent_intersect(hp_extent a, hp_extent b) {
    const hp_extent common = {hp_interval_intersect(a.x, b.x), hp_interval_intersect(a.y, b.y)};
    return hp_extent_is_empty(common) ? (hp_extent){HP_NO_NUMBER, HP_NO_NUMBER} : common;
}

static inline int hp_zone_of(hp_interval side, double at) {
    const double share = side.high > side.low ? (at - side.low) / (side.high - side.low) : 0;
    return hp_min(hp_max((int)(share * HP_ZONES), 0), HP_ZONES - 1);
}

/* One moving value. */
typedef struct hp_mover {
    hp_value_ref value;
    hp_forcing_kind kind;
    double negligible; /* a power of two: changes below it warm nothing by a nanokelvin */
    hp_extent zones[HP_ZONES][HP_ZONES]; /* where the slab uses it, by y and x */
    hp_extent domain;                    /* where any slab could */
    hp_box tiles;                        /* whose cells have it as a term */
    hp_spot spot;                        /* when they were last filled */
    double *levels; /* for each of those: its value throughout, or else one of these two */
} hp_mover;

#define HP_IS_SMOOTH (-INFINITY)
#define HP_MAY_JUMP INFINITY

enum { HP_TILE_STALE, HP_TILE_HAS_SOURCE, HP_TILE_HAS_NONE };

/* A survey of where the slab uses them. */
struct hp_moving {
    hp_mover *movers;
    int mover_count;
    hp_box tiles;    /* of the slab */
    uint8_t *states; /* of each of those */
    int *stale;      /* room to list them */
    hp_box *shown;   /* runs of cells that are not solid, and show a moving temperature */
    size_t shown_count;
    hp_interval filled; /* the times that the parabolas are for */
};

/* Makes the survey if the engine has none, as after an edit. */
hp_status hp_moving_survey(hp_sim *sim, hp_error *error);
void hp_moving_destroy(hp_moving *moving);
hp_mover *hp_moving_find(const hp_moving *moving, hp_value_ref value);

/* Gives each cell its parabolas from `start` to `end`; or, if those are equal, its values then. */
hp_status hp_moving_fill(hp_sim *sim, double start, double end, hp_error *error);

/* The same, but only if a measurement has replaced them since. */
hp_status hp_moving_refill(hp_sim *sim, double start, double end, hp_error *error);

/* Their values at a `time` within the last super-step, as its stages saw them, which needs no new
 * parabolas. It writes to the first row of the engine's timed values. */
hp_status hp_moving_recall(hp_sim *sim, double time, hp_error *error);

/* hp_forcing_limit_step, for the moving values. All the processes of a cluster call it together. */
hp_status hp_moving_limit_step(hp_sim *sim, hp_forcing_limits limits, double start, double *end,
                               hp_error *error);
