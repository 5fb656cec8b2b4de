#include "support/testing.h"

#include <math.h>
#include <string.h>

hp_error test_error;

void test_status(hp_status actual, hp_status expected, const char *words, const char *file,
                 int line) {
    const char *message = actual == HP_OK ? "" : test_error.message;
    if (actual == expected && strstr(message, words))
        return;
    print_error("expected status %d \"%s\", got %d \"%s\"\n", expected, words, actual, message);
    _fail(file, line);
}

void test_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

double test_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}
