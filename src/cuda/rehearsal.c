/* A student's kernel takes its first step on a plate under guard (lab/guard.h). It works on a copy
 * of the field, and in place: then a reach too far cannot pass by landing in the other field. */
#include "cuda/check.h"
#include "cuda/state.h"

static hp_range range_of(const hp_cuda_buffer *buffer) {
    return (hp_range){(uintptr_t)buffer->memory, buffer->capacity};
}

static cudaError_t step_under_guard(hp_cuda_state *cuda, const hp_module *guarded,
                                    hp_guard_state *guard) {
    cudaStream_t stream = cuda->field.stream;
    hp_launch launch = hp_cuda_launch_of(cuda);
    launch.module = guarded;
    launch.from = launch.to;
    launch.steps = 1;
    launch.drive = cuda->drive.memory;
    *guard = (hp_guard_state){
        .field = {(uintptr_t)launch.to, hp_grid_size(&launch.tables.grid) * cuda->real_size},
        .tables = {cuda->kernel->own_table(&launch), range_of(&cuda->codes), range_of(&cuda->kinds),
                   range_of(&cuda->weights), range_of(&cuda->exceptions),
                   range_of(&cuda->exception_starts), range_of(&cuda->sources),
                   range_of(&cuda->ambients), range_of(&cuda->drive)}};

    void *on_device = NULL;
    HP_CUDA_PASS(hp_module_find(guarded, "hp_the_guard", &on_device));
    HP_CUDA_PASS(cudaMemcpyAsync(on_device, guard, sizeof *guard, cudaMemcpyHostToDevice, stream));
    if (cuda->drive.memory)
        HP_CUDA_PASS(cudaMemsetAsync(cuda->drive.memory, 0, cuda->drive.capacity, stream));
    HP_CUDA_PASS(cuda->upkeep->copy(&cuda->field, launch.to));
    HP_CUDA_PASS(cuda->kernel->launch(&launch));
    HP_CUDA_PASS(cudaMemcpyAsync(guard, on_device, sizeof *guard, cudaMemcpyDeviceToHost, stream));
    return cudaStreamSynchronize(stream);
}

static hp_status explain(const hp_cuda_state *cuda, const char *file, const hp_mishap *mishap,
                         hp_error *error) {
    static const char *const deeds[] = {
        [HP_OUTSIDE_PLATE] = "outside the plate and its margin",
        [HP_OUTSIDE_SHARED] = "outside the shared arrays",
        [HP_OUTSIDE_LOCAL] = "outside the local arrays",
        [HP_MISALIGNED] = "at an address that is no multiple of the type's size",
        [HP_NOT_IN_MASK] = "leaves its own lane out of a mask",
        [HP_TRAPPED] = "traps",
        [HP_ASSERTED] = "fails its assertion",
        [HP_ENDLESS] = "is in a loop that does not end in time",
        [HP_TOO_MANY_ARRAYS] = "has more arrays and strings than can be guarded"};
    const char *verb = mishap->kind > HP_MISALIGNED ? "" : mishap->writes ? "writes " : "reads ";
    const hp_tables *tables = &cuda->field.tables;
    return hp_fail(error, HP_FAILED,
                   "%s was stopped: line %d %s%s, in thread (%d, %d) of block (%d, %d), on a "
                   "plate of %d x %d in %s",
                   file, mishap->line, verb, deeds[mishap->kind], mishap->thread[0],
                   mishap->thread[1], mishap->block[0], mishap->block[1], tables->grid.nx,
                   tables->grid.ny, hp_precision_name(tables->precision));
}

hp_status hp_cuda_rehearse(hp_cuda_state *cuda, const hp_kernel_setup *setup, hp_error *error) {
    const hp_kernel_image *image = &setup->images[cuda->field.tables.precision];
    hp_module *guarded = NULL;
    hp_guard_state guard = {0};
    cudaError_t result = hp_module_load(&image->builds[HP_GUARDED], image->symbol, &guarded);
    if (result == cudaSuccess)
        result = step_under_guard(cuda, guarded, &guard);
    hp_module_destroy(guarded);
    HP_TRY(hp_cuda_check(result, "rehearsing the kernel", error));
    if (guard.mishap.kind == HP_NO_MISHAP)
        return HP_OK;
    *setup->mishap = guard.mishap;
    return explain(cuda, setup->file, &guard.mishap, error);
}
