/* Covering the survey's parcels with jobs, at little cost.
 *
 * Each band of parcels is cut into tracts, one for each job that passes through it. Tracts that lie
 * exactly one below another make one job:
 *
 *     |   plain   | |idle     |        a wide method is cheap, but must stay clear of the curve
 *     |   plain   | |idle     |
 *     |plain| | |idle         |        a narrow method can go anywhere
 *     |plain| | |idle         |
 *
 * Dynamic programming finds a band's cheapest tracts: from the right end back to the left, the best
 * way to cover all from a parcel on is one tract, and then a best way that is known already. To
 * start a job is dear, so a tract that goes on from the band above costs less than a new one. And a
 * new one must suit a few bands to come. */
#include "base/array.h"
#include "kernels/fused/plan.h"

#include <stdlib.h>

/* Idle cells need no registers. Their jobs are cut only so that many blocks can copy them. */
static const hp_job methods[] = {{.serves = HP_IDLE, .chunks = 8, .cycles = 1},
                                 HP_METHODS(HP_METHOD_JOB)};

enum {
    METHOD_COUNT = HP_COUNT(methods),
    BANDS_TO_COME = 4,
    LIKELY_BANDS = 6, /* that a new job lasts, where the bands are not alike */
};

/* The cheapest way to cover a band from some parcel to its right end. */
typedef struct way {
    double cycles;
    hp_tract first;
    int above; /* the parcel at which the band above's tract over this one starts */
} way;

static unsigned features_of(const hp_survey *survey, hp_box parcels) {
    unsigned features = 0;
    for (int band = parcels.row; band < hp_min(parcels.row + parcels.rows, survey->bands); band++)
        for (int x = parcels.column; x < parcels.column + parcels.columns; x++)
            features |= hp_survey_band(survey, band)[x].features;
    return features;
}

static void consider(way *ways, int x, hp_tract tract, double cycles) {
    cycles += ways[x + tract.parcels].cycles;
    if (tract.parcels > 0 && cycles < ways[x].cycles) {
        ways[x].cycles = cycles;
        ways[x].first = tract;
    }
}

/* Of each of a job's rows. Jobs are cut until every team has one, and each part must start afresh.
 * So on a small plate, a wide method is mostly starts. */
static double cycles_of(const hp_survey *survey, const hp_job *method) {
    const double rows_of_part = (double)hp_box_size(survey->cells) / survey->teams /
                                hp_job_columns(method->chunks, survey->depth);
    const double starts = method->serves == HP_IDLE ? 0 : 1 / rows_of_part;
    return method->cycles * (1 + starts * hp_job_start_rows(survey->depth));
}

static void cover_band(hp_survey *survey, int band, int likely_bands, way *ways) {
    double cycles[METHOD_COUNT];
    for (int i = 0; i < METHOD_COUNT; i++)
        cycles[i] = cycles_of(survey, &methods[i]);
    const int end = survey->across;
    const hp_parcel *above = band > 0 ? hp_survey_band(survey, band - 1) : NULL;
    for (int x = 0; x < end; x++)
        ways[x] = (way){INFINITY, {0}, above && !above[x].tract.parcels ? ways[x - 1].above : x};
    ways[end] = (way){0, {0}, end};

    const double dearness =
        1 + (double)hp_job_start_rows(survey->depth) / (likely_bands * HP_PARCEL);
    int clear[METHOD_COUNT] = {0}; /* the parcels from x on that each method could take */
    for (int x = end - 1; x >= 0; x--) {
        const hp_tract old = above ? above[x].tract : (hp_tract){0};
        if (hp_supports(methods[old.method].serves,
                        features_of(survey, (hp_box){x, band, old.parcels, 1})))
            consider(ways, x, old, cycles[old.method]);

        const unsigned features = features_of(survey, (hp_box){x, band, 1, BANDS_TO_COME});
        for (int i = 0; i < METHOD_COUNT; i++) {
            const int most = hp_job_columns(methods[i].chunks, survey->depth) / HP_PARCEL;
            clear[i] = hp_supports(methods[i].serves, features) ? hp_min(clear[i] + 1, most) : 0;
            /* As far as it can go, or to where a tract of the band above could go on. */
            const int short_of = hp_max(ways[x + clear[i]].above - x, 0);
            consider(ways, x, (hp_tract){i, clear[i]}, dearness * cycles[i]);
            consider(ways, x, (hp_tract){i, short_of}, dearness * cycles[i]);
        }
    }
    hp_parcel *parcels = hp_survey_band(survey, band);
    for (int x = 0, next = 0; x < end; x++) {
        parcels[x].tract = x == next ? ways[x].first : (hp_tract){0};
        next += parcels[x].tract.parcels;
    }
}

/* The first band after this one that has other features. */
static int next_unlike(const hp_survey *survey, int band) {
    const hp_parcel *own = hp_survey_band(survey, band);
    while (++band < survey->bands)
        for (int x = 0; x < survey->across; x++)
            if (hp_survey_band(survey, band)[x].features != own[x].features)
                return band;
    return band;
}

bool hp_cover_bands(hp_survey *survey, int first, int end) {
    way *ways = calloc((size_t)survey->across + 1, sizeof *ways);
    /* The bands above may now choose otherwise, and the band below may now do better. */
    first = hp_max(first - BANDS_TO_COME + 1, 0);
    end = hp_min(end + 1, survey->bands);
    for (int band = first, unlike = first; ways && band < end; band++) {
        if (band == unlike)
            unlike = next_unlike(survey, band);
        cover_band(survey, band, hp_max(unlike - band, LIKELY_BANDS), ways);
    }
    const bool covered = ways != NULL;
    free(ways);
    return covered;
}

bool hp_job_list_add(hp_job_list *list, hp_job job) {
    if (HP_MAKE_ROOM(list->jobs, list->count, list->capacity, NULL) != HP_OK)
        return false;
    list->jobs[list->count++] = job;
    return true;
}

static bool goes_on(const hp_survey *survey, int x, int band) {
    if (band == 0 || band == survey->bands)
        return false;
    const hp_tract above = hp_survey_band(survey, band - 1)[x].tract;
    const hp_tract own = hp_survey_band(survey, band)[x].tract;
    return above.method == own.method && above.parcels == own.parcels;
}

bool hp_cover_list(const hp_survey *survey, hp_job_list *busy, hp_job_list *idle) {
    for (int band = 0; band < survey->bands; band++) {
        const hp_parcel *parcels = hp_survey_band(survey, band);
        for (int x = 0; x < survey->across; x += parcels[x].tract.parcels) {
            if (goes_on(survey, x, band))
                continue;
            hp_box all = {x, band, parcels[x].tract.parcels, 1};
            while (goes_on(survey, x, band + all.rows))
                all.rows++;
            const hp_job *method = &methods[parcels[x].tract.method];
            /* The next method is as wide, and needs no tables. */
            hp_job job = method[method->serves == HP_MIXED && !survey->shares_tables];
            job.cells = hp_survey_cells(survey, all);
            if (!hp_job_list_add(job.serves == HP_IDLE ? idle : busy, job))
                return false;
        }
    }
    return true;
}
