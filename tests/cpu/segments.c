/* The map of segments and its pool of patterns. */
#define HP_REAL_BITS 64

#include "backend/cpu/segments.h"
#include "model/edit.h"
#include "model/make_tables.h"
#include "scene/scene.h"
#include "support/asking.h"
#include "support/random_plate.h"

#include <string.h>

static const double dt = 1e-4;

typedef struct mapped {
    hp_tables tables;
    hp_segment_map map;
} mapped;

static mapped map_model(const hp_model *model, double time_step, int patterns) {
    mapped m = {.tables = hp_tables_begin(model, HP_F64)};
    const hp_box everything = hp_grid_stored(&model->grid);
    assert_ok(hp_tables_update(&m.tables, model, time_step, everything, &test_error));
    assert_ok(hp_segment_map_create(&m.map, &model->grid, patterns, &test_error));
    hp_segment_map_update(&m.map, &m.tables, everything);
    return m;
}

static void release(mapped *m) {
    hp_segment_map_destroy(&m->map);
    hp_tables_release(&m->tables);
}

static size_t count_segments(const mapped *m, hp_segment_method method) {
    size_t count = 0;
    for (size_t i = 0; i < hp_grid_size(&m->map.grid) / HP_LANES; i++)
        count += m->map.segments[i].method == method;
    return count;
}

static size_t count_unpooled(const mapped *m, int row, int rows) {
    size_t count = 0;
    for (int y = row; y < row + rows; y++)
        for (int s = 0; s < m->map.grid.nx / HP_LANES; s++)
            count += hp_segments_of(&m->map, y)[s].pattern == HP_NO_PATTERN;
    return count;
}

static hp_sim *start(const char *yaml, const char *kernel) {
    return start_from(yaml, &(hp_sim_options){.backend = "cpu", .kernel = kernel, .threads = 3});
}

static void a_regular_scene_needs_few_patterns(void **state) {
    (void)state;
    hp_sim *sim = start("{size: [1, 1], cells: 1000, regions: [{where: 'mod(x, 0.1) < 0.05 && y > "
                        "0.2', convection: {h: 10}}]}",
                        "blocked");
    mapped m = map_model(hp_sim_model(sim), dt, HP_MAX_PATTERNS);
    assert_in_range(m.map.pool.used, 1, 100);
    assert_in_range(count_segments(&m, HP_SEGMENT_MIXED), 8000, 20000);
    assert_true(count_segments(&m, HP_SEGMENT_PLAIN) > 60000);
    assert_int_equal(count_unpooled(&m, 0, 1000), 0);
    release(&m);
    hp_sim_destroy(sim);
}

/* Only the segments that hold the heater or the pipe's wall pay for time, and none goes by cells.
 */
static void driven_curves_cost_what_they_cover(void **state) {
    (void)state;
    hp_sim *sim = start("{size: [1, 1], cells: 400, regions: ["
                        "{circle: [0.3, 0.3, 0.05], power: '1e6*t'},"
                        "{circle: [0.7, 0.6, 0.05], convection: {h: 10, ambient: '20 + t'}}]}",
                        "blocked");
    mapped m = map_model(hp_sim_model(sim), dt, HP_MAX_PATTERNS);
    assert_in_range(count_segments(&m, HP_SEGMENT_TIMED), 2 * 40 * 4, 2 * 42 * 7);
    assert_int_equal(count_segments(&m, HP_SEGMENT_GENERAL), 0);
    release(&m);
    hp_sim_destroy(sim);
}

static void speckle_leaves_room_for_even_parts(void **state) {
    (void)state;
    hp_sim *sim = start("{size: [1, 1], cells: 128, regions: ["
                        "{where: 'y > 0.5 && random(x, y) < 0.5', material: steel}]}",
                        "blocked");
    mapped m = map_model(hp_sim_model(sim), dt, 160);
    assert_true(count_unpooled(&m, 0, 64) > 500);
    assert_int_equal(count_unpooled(&m, 66, 60), 0);
    release(&m);
    hp_sim_destroy(sim);
}

static void an_unknown_term_takes_the_general_path(void **state) {
    (void)state;
    hp_sim *sim = start("cells: 64", "blocked");
    mapped m = map_model(hp_sim_model(sim), dt, HP_MAX_PATTERNS);
    assert_true(count_segments(&m, HP_SEGMENT_PLAIN) > 0);
    const uint16_t code = m.tables.codes[hp_grid_index(&m.tables.grid, 0, 0)];
    ((hp_kind_rule *)hp_kind_of(&m.tables, code))->needs |= 1 << 15;
    hp_segment_map_update(&m.map, &m.tables, hp_grid_stored(&m.tables.grid));
    assert_int_equal(count_segments(&m, HP_SEGMENT_GENERAL), 64 * 64 / HP_LANES);
    release(&m);
    hp_sim_destroy(sim);
}

static void assert_same_map(const mapped *fresh, const mapped *edited) {
    for (size_t i = 0; i < hp_grid_size(&fresh->map.grid) / HP_LANES; i++) {
        const hp_segment expected = fresh->map.segments[i];
        const hp_segment actual = edited->map.segments[i];
        assert_int_equal(actual.method, expected.method);
        assert_int_equal(actual.even_columns, expected.even_columns);
        if (expected.pattern == HP_NO_PATTERN || actual.pattern == HP_NO_PATTERN)
            assert_int_equal(actual.pattern, expected.pattern);
        else
            assert_memory_equal(&edited->map.pool.patterns[actual.pattern],
                                &fresh->map.pool.patterns[expected.pattern], sizeof(hp_pattern));
    }
    assert_int_equal(edited->map.pool.count, fresh->map.pool.count);
}

static void edits_leave_the_map_as_if_it_were_new(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const test_plate plate = test_plate_from_seed(seed, 120);
        hp_model *model = test_plate_model(&plate);
        mapped edited = map_model(model, dt, HP_MAX_PATTERNS);
        uint64_t edits = seed;
        for (int round = 0; round < 40; round++) {
            const hp_edit edit = test_random_edit(&plate, &edits);
            const double time_step = dt * (1 + round % 3 % 2);
            hp_box changed = {0};
            if (edit.type != HP_EDIT_TEMPERATURE)
                assert_ok(hp_model_edit(model, &edit, &changed, &test_error));
            assert_ok(hp_tables_update(&edited.tables, model, time_step, changed, &test_error));
            hp_segment_map_update(&edited.map, &edited.tables, changed);

            mapped fresh = map_model(model, time_step, HP_MAX_PATTERNS);
            assert_same_map(&fresh, &edited);
            release(&fresh);
        }
        release(&edited);
        hp_model_destroy(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_regular_scene_needs_few_patterns),
        cmocka_unit_test(driven_curves_cost_what_they_cover),
        cmocka_unit_test(speckle_leaves_room_for_even_parts),
        cmocka_unit_test(an_unknown_term_takes_the_general_path),
        cmocka_unit_test(edits_leave_the_map_as_if_it_were_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
