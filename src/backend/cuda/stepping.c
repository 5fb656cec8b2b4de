/* Launching a batch of steps, and the picture that follows it. */
#include "backend/cuda/state.h"

#include <string.h>

hp_launch hp_cuda_launch_of(const hp_cuda_state *cuda, int index) {
    const hp_slab_part *part = &cuda->parts[index];
    return (hp_launch){.tables = cuda->field.tables,
                       .first_row = part->first_row,
                       .rows = part->rows,
                       .from = cuda->field.values,
                       .to = cuda->spare,
                       .state = part->kernel_state,
                       .stream = cuda->field.stream,
                       .block = cuda->block,
                       .wanted_depth = cuda->wanted_depth,
                       .module = cuda->module,
                       .spared_multiprocessors = part->spared_multiprocessors};
}

void hp_cuda_forget_graphs(hp_cuda_state *cuda) {
    for (size_t i = 0; i < HP_COUNT(cuda->graphs); i++) {
        if (cuda->graphs[i])
            cudaGraphExecDestroy(cuda->graphs[i]);
        cuda->graphs[i] = NULL;
    }
    cuda->batches_since_update = 0;
}

void hp_cuda_release_kernel(hp_cuda_state *cuda) {
    for (hp_slab_part *part = cuda->parts; part < cuda->parts + HP_SLAB_PARTS; part++) {
        if (part->kernel_state)
            cuda->kernel->release(part->kernel_state);
        part->kernel_state = NULL;
    }
}

/* Whether the kernel does only the stencil of the full rule (kernels/passes/full_rule.cu). */
static bool needs_passes(const hp_cuda_state *cuda) {
    return hp_needs_full_rule(cuda->field.tables.needs) && !cuda->chosen->in_full;
}

cudaError_t hp_cuda_prepare_kernel(hp_cuda_state *cuda, const hp_tables *tables, hp_box cells) {
    hp_cuda_forget_graphs(cuda);
    /* An edit may bring a plate to the full rule, or back. */
    const hp_stencil_kernel *in_full =
        hp_needs_full_rule(tables->needs) ? cuda->chosen->in_full : NULL;
    const hp_stencil_kernel *wanted = in_full ? in_full : cuda->chosen;
    if (wanted != cuda->kernel)
        hp_cuda_release_kernel(cuda);
    cuda->kernel = wanted;
    if (needs_passes(cuda))
        HP_CUDA_TRY(hp_cuda_allocate_pass_fields(cuda));
    for (int i = 0; i < HP_SLAB_PARTS && cuda->parts[i].rows > 0; i++) {
        hp_launch launch = hp_cuda_launch_of(cuda, i);
        const cudaError_t result = cuda->kernel->prepare(&launch, tables, cells);
        cuda->parts[i].kernel_state = launch.state;
        HP_CUDA_TRY(result);
    }
    return cudaSuccess;
}

int hp_cuda_depth_on_plate(const hp_cuda_state *cuda) {
    const hp_stencil_kernel *kernel = cuda->kernel;
    const void *plan = cuda->parts[HP_WHOLE_SLAB].kernel_state;
    return kernel->depth_on_plate ? kernel->depth_on_plate(plan) : kernel->depth;
}

static cudaError_t launch_between_passes(hp_cuda_state *cuda, hp_launch launch) {
    launch.from = cuda->potentials.memory;
    launch.to = cuda->conduction.memory;
    HP_CUDA_TRY(HP_RUN_PASS(follow_curves, &cuda->field, true, cuda->potentials.memory));
    HP_CUDA_TRY(cuda->kernel->launch(&launch));
    return HP_RUN_PASS(finish_step, &cuda->field, launch.steps, launch.to, cuda->spare);
}

/* `picture`, if not NULL, is written by the last launch. A launch is at most 16 steps, or one
 * batch of a small plate, which keeps it far inside a display's watchdog. */
static cudaError_t launch_steps(hp_cuda_state *cuda, const hp_steps *steps,
                                const hp_picture *picture) {
    const hp_tables *tables = &cuda->field.tables;
    for (int done = 0; done < steps->count;) {
        hp_launch launch = hp_cuda_launch_of(cuda, HP_WHOLE_SLAB);
        launch.steps = hp_steps_part(tables, steps, done, hp_cuda_depth_on_plate(cuda));
        launch.follows = done > 0;
        done += launch.steps.count;
        if (picture && done == steps->count)
            launch.picture = *picture;
        HP_CUDA_TRY(needs_passes(cuda) ? launch_between_passes(cuda, launch)
                                       : cuda->kernel->launch(&launch));
        hp_cuda_swap_fields(cuda, HP_SPARE_FIELD);
        /* Between the launches of such a kernel, only periodic copies need a refresh. */
        const bool ring_will_do = cuda->kernel->steps_timed_ring && done < steps->count;
        HP_CUDA_TRY(hp_cuda_refresh_halo(
            cuda, ring_will_do ? NULL : hp_last_timed_row(tables, &launch.steps)));
    }
    return cudaSuccess;
}

_Static_assert(HP_MAX_BATCH % (2 * HP_LONGEST_PASS) == 0,
               "a whole batch ends in the field it began in");

static cudaError_t record_batch(hp_cuda_state *cuda, const hp_steps *steps,
                                cudaGraphExec_t *graph) {
    cudaGraph_t recorded = NULL;
    HP_CUDA_TRY(cudaStreamBeginCapture(cuda->field.stream, cudaStreamCaptureModeThreadLocal));
    const cudaError_t launched = launch_steps(cuda, steps, NULL);
    const cudaError_t ended = cudaStreamEndCapture(cuda->field.stream, &recorded);
    cudaError_t result = launched != cudaSuccess ? launched : ended;
    if (result == cudaSuccess)
        result = cudaGraphInstantiate(graph, recorded, 0);
    if (recorded)
        cudaGraphDestroy(recorded);
    return result;
}

/* On a small grid the host takes longer to launch a kernel than the device takes to run it. So a
 * batch's launches are recorded once, as a CUDA graph, which one call then replays.
 *
 * A picture never enters a graph, since a mapped pointer may differ from one frame to the next; nor
 * do a super-step's stages, whose lengths differ from one batch to the next. */
static cudaError_t launch_whole_batch(hp_cuda_state *cuda, const hp_steps *steps) {
    enum { BATCHES_BEFORE_RECORDING = 2 }; /* recording would not pay while a brush is painting */
    if (cuda->batches_since_update < BATCHES_BEFORE_RECORDING) {
        cuda->batches_since_update++;
        return launch_steps(cuda, steps, NULL);
    }
    cudaGraphExec_t *graph = &cuda->graphs[cuda->field.values == cuda->fields[1].memory];
    if (!*graph)
        HP_CUDA_TRY(record_batch(cuda, steps, graph));
    return cudaGraphLaunch(*graph, cuda->field.stream);
}

static cudaError_t upload_palette(hp_cuda_state *cuda, const uint32_t *palette) {
    if (cuda->palette.memory && memcmp(cuda->palette_copy, palette, sizeof cuda->palette_copy) == 0)
        return cudaSuccess;
    memcpy(cuda->palette_copy, palette, sizeof cuda->palette_copy);
    return hp_cuda_upload(cuda, &cuda->palette, palette, sizeof cuda->palette_copy);
}

/* Brings the rows of a view whose cells this slab holds from the staging buffer to the host. */
static cudaError_t download_view(hp_cuda_state *cuda, const hp_view *view, void *host,
                                 size_t sample_size) {
    const hp_box own = hp_view_slab(view, &cuda->field.tables.grid);
    const size_t row_bytes = view->width * sample_size;
    HP_CUDA_TRY(hp_cuda_download(cuda, (char *)host + own.row * row_bytes,
                                 (char *)cuda->staging.memory + own.row * row_bytes,
                                 own.rows * row_bytes));
    return cudaStreamSynchronize(cuda->field.stream);
}

static cudaError_t step_into_picture(hp_cuda_state *cuda, const hp_steps *steps,
                                     const hp_picture *wanted) {
    const hp_view *view = &wanted->view;
    hp_picture picture = *wanted;
    HP_CUDA_TRY(upload_palette(cuda, wanted->palette));
    picture.palette = cuda->palette.memory;
    if (!wanted->on_device) {
        HP_CUDA_TRY(
            hp_buffer_reserve(&cuda->staging, sizeof *picture.pixels * view->width * view->height));
        picture.pixels = cuda->staging.memory;
    }

    const bool stencil_writes = steps->count > 0 && cuda->kernel->writes_pixels &&
                                !needs_passes(cuda) &&
                                hp_view_is_whole(view, &cuda->field.tables.grid);
    HP_CUDA_TRY(launch_steps(cuda, steps, stencil_writes ? &picture : NULL));
    if (!stencil_writes)
        HP_CUDA_TRY(HP_RUN_PASS(colour, &cuda->field, &picture));
    return wanted->on_device ? cudaSuccess
                             : download_view(cuda, view, wanted->pixels, sizeof *picture.pixels);
}

cudaError_t hp_cuda_upload_steps(hp_cuda_state *cuda, const hp_steps *steps, hp_steps *on_device) {
    HP_CUDA_TRY(hp_cuda_upload(cuda, &cuda->timed_values, steps->timed_values,
                               hp_timed_bytes(&cuda->field.tables, steps->count)));
    *on_device =
        (hp_steps){steps->count, cuda->timed_values.memory, steps->lengths, steps->momenta};
    return cudaSuccess;
}

hp_status hp_cuda_step(void *state, const hp_steps *wanted, const hp_picture *picture,
                       hp_error *error) {
    hp_cuda_state *cuda = hp_cuda_enter(state, "stepping", error);
    hp_steps steps;
    HP_CUDA_CHECK(cuda, hp_cuda_upload_steps(cuda, wanted, &steps));
    if (picture)
        return hp_cuda_status(cuda, step_into_picture(cuda, &steps, picture));
    const bool repeats = steps.count == HP_MAX_BATCH && !steps.lengths &&
                         hp_cuda_depth_on_plate(cuda) < HP_MAX_BATCH;
    return hp_cuda_status(cuda, repeats ? launch_whole_batch(cuda, &steps)
                                        : launch_steps(cuda, &steps, NULL));
}

hp_status hp_cuda_sample(void *state, const hp_view *view, hp_sample *samples, bool on_device,
                         hp_error *error) {
    hp_cuda_state *cuda = hp_cuda_enter(state, "sampling the field", error);
    if (on_device)
        return hp_cuda_status(cuda, HP_RUN_PASS(sample, &cuda->field, view, samples));
    HP_CUDA_CHECK(cuda,
                  hp_buffer_reserve(&cuda->staging, sizeof *samples * view->width * view->height));
    HP_CUDA_CHECK(cuda, HP_RUN_PASS(sample, &cuda->field, view, cuda->staging.memory));
    return hp_cuda_status(cuda, download_view(cuda, view, samples, sizeof *samples));
}
