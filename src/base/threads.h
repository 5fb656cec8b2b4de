#pragma once

#include <omp.h>

/* Wherever a number of threads may be given, 0 stands for OpenMP's default. */
static inline int hp_thread_count(int wanted) {
    return wanted > 0 ? wanted : omp_get_max_threads();
}
