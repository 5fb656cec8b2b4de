/* Every kernel of a back end against the scalar reference, on seeded random plates. */
#include "support/cut_plate.h"
#include "support/full_plate.h"
#include "support/testing.h"

#include "backend/lab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static hp_sim_options backend;
static const hp_sim_options reference = {.backend = "cpu", .kernel = "reference"};

enum { MAX_KERNELS = 16 };

/* The reference, then one simulation for each of the back end's other kernels. */
typedef struct lineup {
    test_plate plate;
    hp_sim *sims[MAX_KERNELS];
    int count;
} lineup;

static lineup line_up_by(hp_sim *(*start)(const test_plate *, const hp_sim_options *),
                         test_plate plate) {
    lineup all = {.plate = plate, .sims = {start(&plate, &reference)}, .count = 1};
    hp_kernel_info kernel;
    for (size_t i = 0; hp_kernel_at(i, &kernel); i++) {
        if (strcmp(kernel.backend, backend.backend) != 0 || strcmp(kernel.name, "reference") == 0)
            continue;
        hp_sim_options options = backend;
        options.kernel = kernel.name;
        options.threads = 1 + (int)(plate.seed % 3);
        all.sims[all.count++] = start(&plate, &options);
        /* Left to itself, it would keep most of these plates in its registers. */
        static const hp_kernel_setup depths[] = {{.depth = 8}, {.depth = 16}};
        for (size_t j = 0; j < HP_COUNT(depths) && strcmp(kernel.name, "fused") == 0; j++) {
            options = hp_with_setup(options, &depths[j]);
            all.sims[all.count++] = start(&plate, &options);
        }
    }
    assert_true(all.count > 1);
    return all;
}

static lineup line_up(test_plate plate) {
    return line_up_by(test_plate_start, plate);
}

static void step_and_compare(const lineup *all, int steps) {
    for (int i = 0; i < all->count; i++)
        assert_ok(hp_sim_step(all->sims[i], steps, &test_error));
    for (int i = 1; i < all->count; i++)
        test_same_fields(&all->plate, all->sims[0], all->sims[i]);
}

static void dismiss(const lineup *all) {
    for (int i = 0; i < all->count; i++)
        hp_sim_destroy(all->sims[i]);
}

static void small_plates_match(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const lineup all = line_up(test_plate_from_seed(seed, 70));
        step_and_compare(&all, 1 + (int)(seed % 19));
        step_and_compare(&all, 8);
        dismiss(&all);
    }
}

/* Wide enough for the shortcuts that fast kernels take where nothing changes. */
static void large_plates_match(void **state) {
    (void)state;
    for (uint64_t seed = 1000; seed < 1020; seed++) {
        const lineup all = line_up(test_plate_from_seed(seed, 1100));
        step_and_compare(&all, 17 + (int)(seed % 8));
        step_and_compare(&all, 8); /* short calls may take another path than long ones */
        step_and_compare(&all, 3);
        dismiss(&all);
    }
}

/* Plates of every size up to one that fills a large GPU's registers, with few features. */
static void simple_plates_match(void **state) {
    (void)state;
    const bool on_gpu = strcmp(backend.backend, "cuda") == 0;
    for (int side = 301; side < (on_gpu ? 2500 : 900); side += 143) {
        const lineup all =
            line_up((test_plate){.seed = (uint64_t)side,
                                 .nx = side,
                                 .ny = side - 37,
                                 .features = PLATE_OPEN_EDGES | (side % 3 ? 0 : PLATE_SOURCES),
                                 .precision = side % 4 ? HP_F32 : HP_F64});
        step_and_compare(&all, 19 + side % 16);
        dismiss(&all);
    }
}

/* Several batches, so that whatever is prepared once is used again, from either field. */
static void long_runs_match(void **state) {
    (void)state;
    for (uint64_t seed = 2000; seed < 2012; seed++) {
        const lineup all = line_up(test_plate_from_seed(seed, 40));
        step_and_compare(&all, 1031);
        step_and_compare(&all, 777);
        dismiss(&all);
    }
}

static void edited_plates_match(void **state) {
    (void)state;
    for (uint64_t seed = 3000; seed < 3040; seed++) {
        const lineup all = line_up(test_plate_from_seed(seed, seed % 8 ? 60 : 600));
        uint64_t edits = seed;
        for (int round = 0; round < 6; round++) {
            const hp_edit edit = test_random_edit(&all.plate, &edits);
            for (int i = 0; i < all.count; i++)
                assert_ok(hp_sim_edit(all.sims[i], &edit, &test_error));
            step_and_compare(&all, seed % 8 == 1 ? 600 : 9);
        }
        dismiss(&all);
    }
}

/* Euler steps, a super-step and an edit, on a plate of each seed in each precision. */
static void try_each(hp_sim *(*start)(const test_plate *, const hp_sim_options *), uint64_t seeds,
                     int scale) {
    for (uint64_t seed = 0; seed < 2 * seeds; seed++) {
        const lineup all =
            line_up_by(start, (test_plate){.seed = seed,
                                           .nx = 140 * scale + (int)seed,
                                           .ny = 37 * scale,
                                           .precision = seed < seeds ? HP_F32 : HP_F64});
        uint64_t edits = seed;
        step_and_compare(&all, 8);
        step_and_compare(&all, 27);
        const hp_super_step_goal goal = {.until = 200 * hp_sim_describe(all.sims[0]).dt,
                                         .is_given = true};
        const hp_edit edit = test_random_edit(&all.plate, &edits);
        for (int i = 0; i < all.count; i++) {
            assert_ok(hp_sim_super_step(all.sims[i], &goal, NULL, &test_error));
            assert_ok(hp_sim_edit(all.sims[i], &edit, &test_error));
        }
        step_and_compare(&all, 8);
        step_and_compare(&all, 3);
        dismiss(&all);
    }
}

static void cut_cells_match(void **state) {
    (void)state;
    const bool on_gpu = strcmp(backend.backend, "cuda") == 0;
    try_each(test_cut_plate_start, TEST_CUT_PLATES, on_gpu ? 4 : 1); /* for the widest jobs */
}

static void plates_of_the_full_rule_match(void **state) {
    (void)state;
    try_each(test_full_plate_start, TEST_FULL_PLATES, 1);
}

/* All must choose the same steps too. The long legs take more than one batch of stages. */
static void super_steps_match(void **state) {
    (void)state;
    for (uint64_t seed = 6000; seed < 6040; seed++) {
        const bool is_large = seed % 10 == 0;
        const lineup all = line_up(test_plate_from_seed(seed, is_large ? 500 : 40));
        const double dt = hp_sim_describe(all.sims[0]).dt;
        const hp_super_step_goal long_leg = {.until = (is_large ? 100 : 20000) * dt,
                                             .is_given = true};
        for (int i = 0; i < all.count; i++) {
            assert_ok(hp_sim_run_to(all.sims[i], (is_large ? 0.1 : 30) * dt, &test_error));
            assert_ok(hp_sim_super_step(all.sims[i], &long_leg, NULL, &test_error));
            assert_int_equal(hp_sim_stages(all.sims[i]), hp_sim_stages(all.sims[0]));
            assert_true(hp_sim_get_clock(all.sims[i]).control.next_length ==
                        hp_sim_get_clock(all.sims[0]).control.next_length);
        }
        step_and_compare(&all, (int)(seed % 2));
        dismiss(&all);
    }
}

static void subnormals_and_signed_zeros_match(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        const lineup all = line_up((test_plate){.seed = seed,
                                                .nx = 600,
                                                .ny = 50,
                                                .features = seed < 2 ? 0 : PLATE_MATERIALS,
                                                .precision = seed % 2 ? HP_F32 : HP_F64});
        const double smallest = all.plate.precision == HP_F32 ? 0x1p-149 : 0x1p-1074;
        static double field[600 * 50];
        uint64_t values = seed;
        for (size_t i = 0; i < HP_COUNT(field); i++)
            field[i] = round(4 * test_random(&values) - 2) * smallest;
        for (int i = 0; i < all.count; i++)
            assert_ok(hp_sim_set_field(all.sims[i], field, &test_error));
        step_and_compare(&all, 3);
        step_and_compare(&all, 8);
        dismiss(&all);
    }
}

static void pictures_match(void **state) {
    (void)state;
    for (uint64_t seed = 4000; seed < 4030; seed++) {
        const lineup all = line_up(test_plate_from_seed(seed, 300));
        hp_canvas canvas = {.width = seed % 3 ? all.plate.nx : 37,
                            .height = seed % 3 ? all.plate.ny : 91,
                            .low = 20.3,
                            .high = 77.7};
        const size_t bytes = (size_t)canvas.width * (size_t)canvas.height * 4;
        char *pixels = malloc(2 * bytes);
        assert_non_null(pixels);
        for (int i = 0; i < all.count; i++) {
            canvas.pixels = memset(pixels + (i > 0) * bytes, i, bytes);
            assert_ok(hp_sim_render(all.sims[i], (int)(seed % 11), &canvas, &test_error));
            if (i > 0)
                assert_memory_equal(pixels, pixels + bytes, bytes);
        }
        free(pixels);
        dismiss(&all);
    }
}

static void a_run_can_change_back_end_as_it_goes(void **state) {
    (void)state;
    for (uint64_t seed = 5000; seed < 5020; seed++) {
        const test_plate plate = test_plate_from_seed(seed, 90);
        hp_sim *settled = test_plate_start(&plate, &reference);
        hp_sim *moving = test_plate_start(&plate, &backend);
        const hp_sim_options unknown = {.backend = "cpu", .kernel = "none"};
        for (int leg = 0; leg < 3; leg++) {
            assert_ok(hp_sim_step(moving, 9, &test_error));
            assert_ok(hp_sim_reconfigure(moving, leg % 2 ? &backend : &reference, plate.precision,
                                         &test_error));
            assert_fails(hp_sim_reconfigure(moving, &unknown, HP_F32, &test_error), HP_BAD_INPUT,
                         "no kernel 'none'");
        }
        assert_ok(hp_sim_step(settled, 27, &test_error));
        test_same_fields(&plate, settled, moving);
        hp_sim_destroy(settled);
        hp_sim_destroy(moving);
    }
}

int main(int argc, char **argv) {
    backend = test_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_plates_match),
        cmocka_unit_test(large_plates_match),
        cmocka_unit_test(simple_plates_match),
        cmocka_unit_test(long_runs_match),
        cmocka_unit_test(edited_plates_match),
        cmocka_unit_test(cut_cells_match),
        cmocka_unit_test(plates_of_the_full_rule_match),
        cmocka_unit_test(super_steps_match),
        cmocka_unit_test(subnormals_and_signed_zeros_match),
        cmocka_unit_test(pictures_match),
        cmocka_unit_test(a_run_can_change_back_end_as_it_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
