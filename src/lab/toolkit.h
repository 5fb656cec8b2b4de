/* The CUDA toolkit's libraries, which are looked for only when a kernel is to be compiled. */
#pragma once

/* Opens lib`name`.so.`major`, for good, as if it were linked; NULL if there is none. */
void *hp_toolkit_open(const char *name, int major);

/* Ends a message about a library that was not found. */
#define HP_TOOLKIT_ADVICE                                                                          \
    "which comes with the CUDA toolkit; if it is installed, set CUDA_HOME or LD_LIBRARY_PATH"
