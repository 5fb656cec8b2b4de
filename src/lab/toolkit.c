#include "lab/toolkit.h"

#include "base/basics.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* The loader's own places come first, and then those of a toolkit. */
void *hp_toolkit_open(const char *name, int major) {
    const char *const places[][2] = {{"", ""},
                                     {getenv("CUDA_HOME"), "/lib64/"},
                                     {getenv("CUDA_PATH"), "/lib64/"},
                                     {HP_TOOLKIT_LIBRARIES, "/"},
                                     {"/usr/local/cuda", "/lib64/"}};
    void *library = NULL;
    for (size_t i = 0; i < HP_COUNT(places) && !library; i++) {
        char path[PATH_MAX];
        if (!places[i][0])
            continue;
        snprintf(path, sizeof path, "%s%slib%s.so.%d", places[i][0], places[i][1], name, major);
        library = dlopen(path, RTLD_NOW);
    }
    return library;
}
