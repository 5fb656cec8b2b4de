/* Planning the fused kernel's work (jobs.h). It is plain C, and is tested without a GPU.
 *
 *     survey.c   which features each part of the plate has      \
 *     cover.c    which jobs cover it                             |  for `streaming`
 *     share.c    which team does which jobs: the schedule       /
 *     tiles.c    how tiles and their slices cover the plate        for `resident`
 *
 * neighbourhoods.c numbers the cells for the catalogue, which some of the methods read.
 *
 * A plan is mended after each change to the plate. It decides speed, and never a result. */
#pragma once

#include "backend/cuda/device.h"
#include "kernels/fused/catalogue.h"
#include "kernels/fused/jobs.h"
#include "model/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hp_job_list {
    hp_job *jobs;
    int count;
    size_t capacity;
} hp_job_list;

/* The plate is surveyed in square parcels of this many cells a side, and a row of parcels is a
 * band. A job is a whole number of parcels wide, so its rows start aligned. */
enum { HP_PARCEL = HP_ROW_ALIGNMENT };

/* A job's part of a band. */
typedef struct hp_tract {
    uint8_t method, parcels;
} hp_tract;

typedef struct hp_parcel {
    unsigned features;
    hp_tract tract; /* that starts here, or zeros */
} hp_parcel;

typedef struct hp_survey {
    hp_box cells; /* that a launch steps: whole rows */
    int depth, teams;
    bool shares_tables; /* they are small enough for the mixed method */
    int across, bands;  /* of parcels */
    hp_parcel *parcels;
} hp_survey;

/* Team t does jobs firsts[t] up to firsts[t + 1] of the list. */
typedef struct hp_schedule {
    hp_job_list list, idle;
    int *firsts;
    int depth;
    int64_t cycles;    /* that the busiest team takes */
    unsigned features; /* all that the jobs of the mixed and listed methods serve */
} hp_schedule;

/* The cells that the jobs own, and those that they step, halos included. */
typedef struct hp_schedule_work {
    double useful, stepped;
} hp_schedule_work;

typedef struct hp_tile_list {
    hp_tile *tiles; /* column by column */
    int count, capacity;
    int slowest; /* the last of HP_SLICE_SHAPES that is used */
} hp_tile_list;

typedef struct hp_neighbourhoods {
    hp_neighbourhood *list; /* by number */
    int *slots;             /* numbers, by hash; twice the capacity */
    int count, capacity;
} hp_neighbourhoods;

/* Most GeForce cards do f64 at 1/32 or 1/64 of their f32 rate. Then memory is never the limit. */
HP_INLINE bool hp_arithmetic_is_slow(int f64_ratio) {
    return sizeof(real) == sizeof(double) && f64_ratio >= HP_SLOW_F64_RATIO;
}

/* A job costs this many rows besides its own, for its halo and for filling the belt. */
HP_INLINE int hp_job_start_rows(int depth) {
    return 2 * depth + 3;
}

HP_INLINE hp_parcel *hp_survey_band(const hp_survey *survey, int band) {
    return survey->parcels + (ptrdiff_t)band * survey->across;
}

/* The cells of a box of parcels. */
HP_INLINE hp_box hp_survey_cells(const hp_survey *survey, hp_box parcels) {
    const hp_box cells = {parcels.column * HP_PARCEL, survey->cells.row + parcels.row * HP_PARCEL,
                          parcels.columns * HP_PARCEL, parcels.rows * HP_PARCEL};
    return hp_box_intersect(cells, survey->cells);
}

/* Functions that return bool give false when memory runs out. Structs start as zeros. The macros
 * give each precision's copy of a function a name of its own (base/real.h). */

/* The features of `count` adjacent cells of a row. With `has_row_above`, those of the faces between
 * them and the cells above count too. */
#define hp_survey_row HP_TYPED(hp_survey_row)
unsigned hp_survey_row(const hp_tables *tables, int column, int row, int count, bool has_row_above);

/* Set `cells`, `depth` and `teams` first. Looks again at `changed`, the first time at everything,
 * and covers that again. */
#define hp_survey_update HP_TYPED(hp_survey_update)
bool hp_survey_update(hp_survey *survey, const hp_tables *tables, hp_box changed);
#define hp_survey_release HP_TYPED(hp_survey_release)
void hp_survey_release(hp_survey *survey);

/* Chooses tracts again, now that the features of bands [first, end) have changed. */
#define hp_cover_bands HP_TYPED(hp_cover_bands)
bool hp_cover_bands(hp_survey *survey, int first, int end);
/* Adds the jobs that the tracts make. */
#define hp_cover_list HP_TYPED(hp_cover_list)
bool hp_cover_list(const hp_survey *survey, hp_job_list *busy, hp_job_list *idle);
#define hp_job_list_add HP_TYPED(hp_job_list_add)
bool hp_job_list_add(hp_job_list *list, hp_job job);

/* Cuts the survey's jobs up so that this many teams, which all run at once, finish together. */
#define hp_schedule_make HP_TYPED(hp_schedule_make)
bool hp_schedule_make(hp_schedule *schedule, const hp_survey *survey, int teams);
#define hp_schedule_count HP_TYPED(hp_schedule_count)
hp_schedule_work hp_schedule_count(const hp_schedule *schedule);
/* An estimate of the time for each step, on a device whose memory has this speed. */
#define hp_schedule_step_cycles HP_TYPED(hp_schedule_step_cycles)
double hp_schedule_step_cycles(const hp_schedule *schedule, double bytes_per_cycle);
/* Whether to follow the schedule, on a device whose f32 is `f64_ratio` times as fast as its f64.
 * If not, one step a launch is faster. */
#define hp_schedule_pays HP_TYPED(hp_schedule_pays)
bool hp_schedule_pays(const hp_schedule *schedule, int f64_ratio);
#define hp_schedule_release HP_TYPED(hp_schedule_release)
void hp_schedule_release(hp_schedule *schedule);

/* Set `capacity` first, and free `tiles` last. Follows a change to `cells`, covering the plate with
 * the quickest slices that will do; `count` is 0 if the plate is too large, or too complex. */
#define hp_tiles_update HP_TYPED(hp_tiles_update)
bool hp_tiles_update(hp_tile_list *list, const hp_tables *tables, hp_box cells);

/* Writes the number of each of `cells`, row after row. An overridden cell gets 0, for now. */
#define hp_neighbourhoods_number HP_TYPED(hp_neighbourhoods_number)
bool hp_neighbourhoods_number(hp_neighbourhoods *known, const hp_tables *tables, hp_box cells,
                              uint32_t *numbers);
#define hp_neighbourhoods_release HP_TYPED(hp_neighbourhoods_release)
void hp_neighbourhoods_release(hp_neighbourhoods *known);

#ifdef __cplusplus
}
#endif
