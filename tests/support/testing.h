/* cmocka, and the assertions that it lacks. Tests run in the tests/ folder. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <hotplate/hotplate.h>

/* The error to hand to calls under assert_ok and assert_fails. */
extern hp_error test_error;

#define assert_ok(call) test_status((call), HP_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) test_status((call), (status), (words), __FILE__, __LINE__)
/* Unlike assert_float_equal, this fails on NaN. */
#define assert_near(actual, expected, tolerance)                                                   \
    test_near((actual), (expected), (tolerance), __FILE__, __LINE__)

void test_status(hp_status actual, hp_status expected, const char *words, const char *file,
                 int line);
void test_near(double actual, double expected, double tolerance, const char *file, int line);

/* Options for the back end that main's first argument names, or for the CPU. Where that back end
 * is missing, the program says why and exits as skipped. */
hp_sim_options test_backend(int argc, char **argv);

/* The next of a repeatable series of numbers in [0, 1). */
double test_random(uint64_t *seed);
