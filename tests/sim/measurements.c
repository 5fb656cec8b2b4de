/* A back end's measurements against sums that are made here, from the field and the model. */
#include "support/full_plate.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static hp_sim_options backend;
static const hp_sim_options reference = {.backend = "cpu", .kernel = "reference"};

static double *field_of(hp_sim *sim) {
    const hp_sim_info info = hp_sim_describe(sim);
    double *field = malloc(sizeof(double) * (size_t)info.nx * (size_t)info.ny);
    assert_non_null(field);
    assert_ok(hp_sim_get_field(sim, field, &test_error));
    return field;
}

static hp_totals totals_of(hp_sim *sim) {
    hp_readout readout;
    assert_ok(hp_sim_measure(sim, NULL, 0, &readout, &test_error));
    return readout.totals;
}

static void totals_describe_the_field(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const test_plate plate = test_plate_from_seed(seed, 150);
        hp_sim *sim = test_plate_start(&plate, &backend);
        assert_ok(hp_sim_step(sim, 5, &test_error));
        const hp_totals totals = totals_of(sim);
        double *now = field_of(sim);
        assert_ok(hp_sim_step(sim, 1, &test_error));
        double *next = field_of(sim);

        hp_totals expected = {.min = INFINITY, .max = -INFINITY};
        for (int i = 0; i < plate.nx * plate.ny; i++) {
            if (!hp_model_is_solid(hp_sim_model(sim), i % plate.nx, i / plate.nx))
                continue;
            expected.solid_cells++;
            expected.min = fmin(expected.min, now[i]);
            expected.max = fmax(expected.max, now[i]);
            expected.mean += now[i];
            expected.largest_change = fmax(expected.largest_change, fabs(next[i] - now[i]));
        }
        assert_int_equal(totals.solid_cells, expected.solid_cells);
        assert_int_equal(totals.not_finite_cells, 0);
        assert_near(totals.min, expected.min, 0);
        assert_near(totals.max, expected.max, 0);
        assert_near(totals.largest_change, expected.largest_change, 0);
        assert_near(totals.mean, expected.mean / (double)expected.solid_cells, 1e-10);
        free(now);
        free(next);
        hp_sim_destroy(sim);
    }
}

static void assert_mean(double mean, double sum, int count) {
    if (count == 0)
        assert_true(isnan(mean));
    else
        assert_near(mean, sum / count, 1e-11);
}

static void line_means_describe_the_field(void **state) {
    (void)state;
    enum { SIDE = 90 };
    for (uint64_t seed = 100; seed < 120; seed++) {
        const test_plate plate = test_plate_from_seed(seed, SIDE);
        hp_sim *sim = test_plate_start(&plate, &backend);
        double *field = field_of(sim);
        double sums[2][SIDE] = {{0}};
        int counts[2][SIDE] = {{0}};
        for (int i = 0; i < plate.nx * plate.ny; i++) {
            const int lines[2] = {i / plate.nx, i % plate.nx};
            for (int way = 0; way < 2 && hp_model_is_solid(hp_sim_model(sim), lines[1], lines[0]);
                 way++) {
                sums[way][lines[way]] += field[i];
                counts[way][lines[way]]++;
            }
        }
        double means[2][SIDE];
        assert_ok(hp_sim_line_means(sim, means[0], means[1], &test_error));
        for (int way = 0; way < 2; way++)
            for (int line = 0; line < (way == 0 ? plate.ny : plate.nx); line++)
                assert_mean(means[way][line], sums[way][line], counts[way][line]);
        free(field);
        hp_sim_destroy(sim);
    }
}

static void flows_and_probes_repeat_and_match_the_reference(void **state) {
    (void)state;
    enum { POINTS = 50 };
    for (uint64_t seed = 200; seed < 240; seed++) {
        const test_plate plate = test_plate_from_seed(seed, 150);
        hp_sim *sims[] = {test_plate_start(&plate, &reference), test_plate_start(&plate, &backend),
                          test_plate_start(&plate, &backend)};
        const hp_model *model = hp_sim_model(sims[0]);
        hp_point points[POINTS];
        uint64_t places = seed;
        for (int i = 0; i < POINTS; i++) {
            points[i].x = round(3 * test_random(&places) * plate.nx) / 3 * model->cell_size;
            points[i].y = round(3 * test_random(&places) * plate.ny) / 3 * model->cell_size;
        }
        hp_readout readouts[3];
        for (int i = 0; i < 3; i++) {
            assert_ok(hp_sim_step(sims[i], 11, &test_error));
            assert_ok(hp_sim_measure(sims[i], points, POINTS, &readouts[i], &test_error));
        }

        const hp_totals *expected = &readouts[0].totals;
        assert_memory_equal(readouts[0].probes, readouts[1].probes, POINTS * sizeof(double));
        for (int group = 0; group < model->group_count; group++)
            assert_near(readouts[1].totals.flows[group], expected->flows[group],
                        1e-11 * (expected->inflow + expected->outflow));
        assert_memory_equal(readouts[1].totals.flows, readouts[2].totals.flows,
                            model->group_count * sizeof(double));
        assert_memory_equal(&readouts[1].totals, &readouts[2].totals, offsetof(hp_totals, flows));

        assert_ok(hp_sim_measure_flows(sims[2], &readouts[2], &test_error));
        for (int group = 0; group < model->group_count; group++)
            assert_near(readouts[2].totals.flows[group], expected->flows[group],
                        1e-6 * (expected->inflow + expected->outflow));
        assert_near(readouts[2].totals.generated, expected->generated,
                    1e-6 * fabs(expected->generated));
        for (int i = 0; i < 3; i++)
            hp_sim_destroy(sims[i]);
    }
}

static void flows_alone_match_the_totals_by_the_full_rule(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TEST_FULL_PLATES; seed++) {
        const test_plate plate = {.seed = seed, .nx = 131, .ny = 37, .precision = HP_F64};
        hp_sim *sims[] = {test_full_plate_start(&plate, &reference),
                          test_full_plate_start(&plate, &backend)};
        for (int i = 0; i < 2; i++)
            assert_ok(hp_sim_step(sims[i], 11, &test_error));
        const hp_totals expected = totals_of(sims[0]);
        hp_readout alone;
        assert_ok(hp_sim_measure_flows(sims[1], &alone, &test_error));
        for (int group = 0; group < hp_sim_model(sims[0])->group_count; group++)
            assert_near(alone.totals.flows[group], expected.flows[group],
                        1e-11 * (expected.inflow + expected.outflow));
        assert_near(alone.totals.generated, expected.generated, 1e-11 * fabs(expected.generated));
        for (int i = 0; i < 2; i++)
            hp_sim_destroy(sims[i]);
    }
}

static void a_readout_is_of_the_moment_it_was_asked_for(void **state) {
    (void)state;
    const test_plate plate = {.seed = 1, .nx = 64, .ny = 64, .precision = HP_F64};
    hp_sim *sim = test_plate_start(&plate, &backend);
    const double start = totals_of(sim).max;
    hp_readout readout;
    assert_fails(hp_sim_collect(sim, &readout, &test_error), HP_BAD_INPUT, "no measurement");

    assert_ok(hp_sim_request(sim, NULL, 0, true, &test_error));
    assert_ok(hp_sim_step(sim, 100, &test_error));
    assert_ok(hp_sim_collect(sim, &readout, &test_error));
    assert_int_equal(readout.steps, 0);
    assert_near(readout.totals.max, start, 0);
    assert_true(totals_of(sim).max < start);
    hp_sim_destroy(sim);
}

static void a_blow_up_is_counted_and_can_be_undone(void **state) {
    (void)state;
    test_plate plate = {.seed = 3, .nx = 301, .ny = 70, .precision = HP_F32};
    plate.features = PLATE_OPEN_EDGES | PLATE_CUT_OUTS;
    hp_sim *sim = test_plate_start(&plate, &backend);
    hp_sim *untouched = test_plate_start(&plate, &reference);
    double *start = field_of(sim);

    hp_edit edit = {.type = HP_EDIT_TIME_STEP, .value = 3 * hp_sim_step_limits(sim).stable};
    assert_ok(hp_sim_edit(sim, &edit, &test_error));
    assert_ok(hp_sim_step(sim, 400, &test_error));
    assert_true(totals_of(sim).not_finite_cells > 0);

    edit.value = 0;
    assert_ok(hp_sim_edit(sim, &edit, &test_error));
    assert_ok(hp_sim_set_field(sim, start, &test_error));
    assert_ok(hp_sim_step(sim, 17, &test_error));
    assert_ok(hp_sim_step(untouched, 17, &test_error));
    test_same_fields(&plate, untouched, sim);
    free(start);
    hp_sim_destroy(sim);
    hp_sim_destroy(untouched);
}

int main(int argc, char **argv) {
    backend = test_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_describe_the_field),
        cmocka_unit_test(line_means_describe_the_field),
        cmocka_unit_test(flows_and_probes_repeat_and_match_the_reference),
        cmocka_unit_test(flows_alone_match_the_totals_by_the_full_rule),
        cmocka_unit_test(a_readout_is_of_the_moment_it_was_asked_for),
        cmocka_unit_test(a_blow_up_is_counted_and_can_be_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
