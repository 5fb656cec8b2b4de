/* Where the host's C meets the stencil kernels. The back end (backend/cuda/stepping.c) fills in an
 * hp_launch, and hands it to the hp_stencil_kernel that the kernel's own file defines. */
#pragma once

#include "backend/steps.h"
#include "kernels/module.h"
#include "model/picture.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns a CUDA call's failure to the caller. */
#define HP_CUDA_TRY(call)                                                                          \
    do {                                                                                           \
        const cudaError_t cuda_result = (call);                                                    \
        if (cuda_result != cudaSuccess)                                                            \
            return cuda_result;                                                                    \
    } while (0)

/* The fields and the codes are allocated with this many cells to spare at their ends. So a kernel
 * may load whole chunks there with no test, if it does not use what it gets. */
enum { HP_SLACK_CELLS = 256 };

/* Every pointer is to device memory. */
typedef struct hp_launch {
    hp_tables tables;
    int first_row, rows; /* to step; all columns */
    hp_steps steps;      /* from 1 to the kernel's depth; their lengths are in host memory */
    const void *from;    /* real; its ghost cells are up to date */
    void *to;            /* for a step with momentum, it comes with the field of the step before */
    bool follows; /* `to` is the last launch's `from`, so it has the cells that never change */
    hp_picture picture; /* the whole plate at a pixel per cell; `pixels` is NULL for none */
    void *state;        /* what the kernel's `prepare` made */
    cudaStream_t stream;
    hp_size block;              /* threads, for a kernel that has a `tiling` */
    int wanted_depth;           /* for `prepare`: see hp_kernel_setup */
    const hp_module *module;    /* the student's kernel, or NULL */
    int spared_multiprocessors; /* for `prepare`: how many to leave free for other streams */
} hp_launch;

typedef struct hp_stencil_kernel {
    int depth; /* steps that one launch can take */
    bool writes_pixels;
    bool steps_timed_ring; /* it gives the ring (model/grid.h) the temperatures that depend on t */
    cudaError_t (*launch)(const hp_launch *launch);
    /* `prepare` follows each change to `cells` of the host's `tables`. It makes `launch->state` if
     * that is NULL, and `release` frees it. */
    cudaError_t (*prepare)(hp_launch *launch, const hp_tables *tables, hp_box cells);
    void (*release)(void *state);
    /* How blocks of a given size lie on the plate; NULL for a kernel that chooses its own. */
    hp_tiling (*tiling)(hp_size block);
    /* For a kernel that plans its work: the cells of a job; false past the last. */
    bool (*job_at)(const void *state, int index, hp_box *cells);
    /* If not NULL, gives the depth for the plate that was prepared. A launch that is deeper than
     * `depth` may overwrite `from`. */
    int (*depth_on_plate)(const void *state);
    /* For a kernel that is guarded: the memory that it reads of what `prepare` made. */
    hp_range (*own_table)(const hp_launch *launch);
    /* Takes this kernel's place on a plate that needs the full rule. If NULL, the back end does all
     * of that rule but its stencil (model/full_lookup.h). */
    const struct hp_stencil_kernel *in_full;
} hp_stencil_kernel;

#define HP_KERNEL(symbol, ...)                                                                     \
    extern const hp_stencil_kernel hp_##symbol##_kernel_f32, hp_##symbol##_kernel_f64;
#include "kernels/ladder/bugs/list.h"
#include "kernels/list.h"
HP_KERNEL(student, "whatever the launch's module holds")
HP_KERNEL(marching, "the full rule in one launch")
#undef HP_KERNEL

#ifdef __cplusplus
}
#endif
