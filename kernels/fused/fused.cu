// The fastest kernel, which takes many steps in each launch. This file is the host's side of it.
//
// A one-step kernel reads and writes the whole field for a few operations on each cell, so it runs
// at the speed of memory. The cure is temporal blocking: load a part of the plate into registers,
// take it through several steps there, and only then write it back. Arithmetic becomes the limit.
//
// The price is a halo. A step of a cell needs its four neighbours, so n steps of a part need the n
// layers of cells around it. Those are stepped too, and each step spoils one more of them:
//
//     loaded      h h h # # # # # # h h h       #  the part
//     1 step      . h h # # # # # # h h .       h  its halo, which a neighbouring part owns
//     2 steps     . . h # # # # # # h . .       .  invalid, since a neighbour was missing
//     3 steps     . . . # # # # # # . . .
//
// At the plate's edges, the ghost cells (model/grid.h) are the halo. There are two kernels, and
// this is the order in which to read them:
//
//     jobs.h         the parts: jobs for one kernel, and tiles for the other
//     lanes.cuh      one step of a row that is spread over a warp; both kernels use it
//     pipeline.cuh   `streaming`, for any plate: warps move down it, 8 or 16 steps a launch
//     belt.cuh           how its rows get from memory to each warp in turn, and back
//     methods.cuh        where its coefficients come from
//     catalogue.h        and those of cut cells, cooled faces and values that vary
//     resident.cuh   `resident`, for a plate that fits in registers: hundreds of steps a launch
//     plan.h         how the host cuts the plate up for either
#include "kernels/buffer.h"
#include "kernels/fused/catalogue.cuh"
#include "kernels/fused/pipeline.cuh"
#include "kernels/fused/plan.h"
#include "kernels/fused/resident.cuh"

#include <cstdlib>
#include <utility>

namespace {

// A way for `streaming` to step the plate, at one depth. The buffers are the device's copies of the
// lists.
struct Route {
    hp_survey survey;
    hp_schedule schedule;
    int blocks, teams; // each block has this many teams of warps
    hp_cuda_buffer jobs, idle_jobs, firsts;
};

// What is kept from one launch to the next.
struct Plan {
    int multiprocessors, f64_ratio;
    int shared_bytes;       // that a block can have
    double bytes_per_cycle; // that memory can move
    bool cooperates;        // the device can promise to run all of a launch's blocks at once

    // For `streaming`. A deep launch halves the traffic to memory, but has twice the halo.
    Route shallow, deep;
    bool goes_deep, shares_tables;
    Catalogue catalogue;

    // For `resident`. The list is empty if the plate does not suit it.
    hp_tile_list tile_list;
    hp_cuda_buffer tiles, arrivals;

    // Where fusing does not pay (hp_schedule_pays), `naive` does all the work, and this is its
    // state.
    bool steps_singly;
    void *single_state;
};

const hp_stencil_kernel &single = HP_TYPED(hp_naive_kernel);

hp_launch for_single(hp_launch work, const Plan &plan) {
    work.state = plan.single_state;
    return work;
}

cudaError_t launch_streaming(const hp_launch &work, const Plan &plan, const Route &route) {
    const hp_schedule &schedule = route.schedule;
    Step step(work);
    step.catalogue = plan.catalogue.on_device;
    // After a batch's first launch, both fields have the idle cells. Only a picture needs them.
    if (schedule.idle.count > 0 && (!work.follows || step.pixels)) {
        copy_idle<<<dim3(schedule.idle.count, 32), 256, 0, work.stream>>>(
            step, static_cast<const hp_job *>(route.idle_jobs.memory));
        HP_CUDA_TRY(cudaGetLastError());
    }
    if (schedule.list.count == 0)
        return cudaSuccess;

    if (schedule.features & HP_NEEDS_TIME)
        HP_CUDA_TRY(plan.catalogue.set_time(work));
    const auto full = schedule.depth == HP_DEEP ? streaming<HP_DEEP> : streaming<HP_SHALLOW>;
    const auto kernel = work.steps.count == schedule.depth ? full : streaming<0>;
    const int threads = route.teams * schedule.depth / HP_LEVELS * warp_size;
    kernel<<<route.blocks, threads, route.teams * team_bytes(schedule.depth), work.stream>>>(
        step, Lengths<HP_DEEP>(work.steps), work.steps.count, route.teams,
        static_cast<const hp_job *>(route.jobs.memory),
        static_cast<const int *>(route.firsts.memory));
    return cudaGetLastError();
}

// Its blocks wait for each other, which is safe only in a cooperative launch.
cudaError_t launch_resident(const hp_launch &work, const Plan &plan) {
    cudaLaunchAttribute together = {};
    together.id = cudaLaunchAttributeCooperative;
    together.val.cooperative = 1;

    cudaLaunchConfig_t config = {};
    config.gridDim = plan.tile_list.count;
    config.blockDim = tile_threads;
    config.stream = work.stream;
    config.attrs = &together;
    config.numAttrs = 1;
    HP_CUDA_TRY(cudaMemsetAsync(plan.arrivals.memory, 0, sizeof(unsigned), work.stream));
    return cudaLaunchKernelEx(&config, work.steps.lengths ? resident<true> : resident<false>,
                              Step(work), Lengths<HP_MAX_BATCH>(work.steps), work.steps.count,
                              static_cast<const hp_tile *>(plan.tiles.memory),
                              static_cast<unsigned *>(plan.arrivals.memory));
}

cudaError_t launch(const hp_launch *work) {
    const Plan &plan = *static_cast<const Plan *>(work->state);
    if (plan.steps_singly) {
        const hp_launch one = for_single(*work, plan);
        return single.launch(&one);
    }
    if (work->steps.count <= HP_SHALLOW)
        return launch_streaming(*work, plan, plan.shallow);
    return plan.tile_list.count > 0 ? launch_resident(*work, plan)
                                    : launch_streaming(*work, plan, plan.deep);
}

// The most steps that one launch can take.
int depth_on_plate(const void *state) {
    const Plan &plan = *static_cast<const Plan *>(state);
    if (plan.steps_singly)
        return 1;
    return plan.tile_list.count > 0 ? int{HP_MAX_BATCH} : plan.goes_deep ? HP_DEEP : HP_SHALLOW;
}

cudaError_t ask_device(Plan &plan) {
    int device = 0;
    int cooperates = 0;
    int kilohertz = 0;
    int memory_kilohertz = 0;
    int bus_bits = 0;
    HP_CUDA_TRY(cudaGetDevice(&device));
    const std::pair<int *, cudaDeviceAttr> questions[] = {
        {&plan.multiprocessors, cudaDevAttrMultiProcessorCount},
        {&plan.f64_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio},
        {&plan.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin},
        {&cooperates, cudaDevAttrCooperativeLaunch},
        {&kilohertz, cudaDevAttrClockRate},
        {&memory_kilohertz, cudaDevAttrMemoryClockRate},
        {&bus_bits, cudaDevAttrGlobalMemoryBusWidth}};
    for (auto [answer, question] : questions)
        HP_CUDA_TRY(cudaDeviceGetAttribute(answer, question, device));
    plan.cooperates = cooperates;
    plan.bytes_per_cycle = 2.0 * memory_kilohertz / kilohertz * bus_bits / 8; // double data rate

    // Shared memory past 48 KiB must be asked for.
    for (auto kernel : {streaming<0>, streaming<HP_SHALLOW>, streaming<HP_DEEP>})
        HP_CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         plan.shared_bytes));
    return cudaSuccess;
}

cudaError_t plan_route(Route &route, int depth, const Plan &plan, const hp_launch &work,
                       const hp_tables *tables, hp_box cells) {
    route.blocks = hp_max(1, plan.multiprocessors - work.spared_multiprocessors);
    route.teams = hp_min(most_warps * HP_LEVELS / depth, plan.shared_bytes / team_bytes(depth));
    const int teams = route.blocks * route.teams;
    route.survey.cells = {0, work.first_row, tables->grid.nx, work.rows};
    route.survey.depth = depth;
    route.survey.teams = work.wanted_depth ? 1 : teams; // for one team, any plate is large
    if (!hp_survey_update(&route.survey, tables, cells) ||
        !hp_schedule_make(&route.schedule, &route.survey, teams))
        return cudaErrorMemoryAllocation;

    const hp_schedule &schedule = route.schedule;
    const cudaStream_t stream = work.stream;
    HP_CUDA_TRY(hp_buffer_upload(&route.jobs, schedule.list.jobs,
                                 schedule.list.count * sizeof(hp_job), stream));
    HP_CUDA_TRY(
        hp_buffer_upload(&route.firsts, schedule.firsts, (teams + 1) * sizeof(int), stream));
    return hp_buffer_upload(&route.idle_jobs, schedule.idle.jobs,
                            schedule.idle.count * sizeof(hp_job), stream);
}

cudaError_t plan_routes(Plan &plan, const hp_launch &work, const hp_tables *tables, hp_box cells) {
    plan.shares_tables = hp_tables_can_be_shared(tables);
    HP_CUDA_TRY(plan_route(plan.shallow, HP_SHALLOW, plan, work, tables, cells));
    // A cluster's slab has too few ghost rows to go deep, and slow arithmetic gains nothing by it.
    if (work.rows != tables->grid.ny ||
        (hp_arithmetic_is_slow(plan.f64_ratio) && !work.wanted_depth))
        return cudaSuccess;
    HP_CUDA_TRY(plan_route(plan.deep, HP_DEEP, plan, work, tables, cells));
    const bool can_go_deep =
        !hp_halo_changes(tables, true) && hp_depth_suits(plan.deep.schedule.features, HP_DEEP);
    const bool pays = hp_schedule_step_cycles(&plan.deep.schedule, plan.bytes_per_cycle) <
                      hp_schedule_step_cycles(&plan.shallow.schedule, plan.bytes_per_cycle);
    plan.goes_deep = can_go_deep && (work.wanted_depth ? work.wanted_depth == HP_DEEP : pays);
    return cudaSuccess;
}

cudaError_t plan_tiles(Plan &plan, const hp_launch &work, const hp_tables *tables, hp_box cells) {
    // A tile's halo alone is too much where arithmetic is slow.
    if (!plan.cooperates || work.wanted_depth || work.rows != tables->grid.ny ||
        hp_arithmetic_is_slow(plan.f64_ratio))
        return cudaSuccess;
    HP_CUDA_TRY(hp_buffer_reserve(&plan.arrivals, sizeof(unsigned)));
    plan.tile_list.capacity = plan.multiprocessors;
    if (!hp_tiles_update(&plan.tile_list, tables, cells))
        return cudaErrorMemoryAllocation;
    return hp_buffer_upload(&plan.tiles, plan.tile_list.tiles,
                            plan.tile_list.count * sizeof(hp_tile), work.stream);
}

// A cluster's ranks trade as many rows as a launch takes steps. So whether to fuse is decided once,
// and only for a whole plate.
cudaError_t begin(hp_launch &work, const hp_tables *tables) {
    Plan *plan = static_cast<Plan *>(work.state = calloc(1, sizeof(Plan)));
    if (!plan)
        return cudaErrorMemoryAllocation;
    HP_CUDA_TRY(ask_device(*plan));
    HP_CUDA_TRY(plan_routes(*plan, work, tables, hp_grid_stored(&tables->grid)));
    plan->steps_singly = !work.wanted_depth && work.rows == tables->grid.ny &&
                         !hp_schedule_pays(&plan->shallow.schedule, plan->f64_ratio);
    return plan_tiles(*plan, work, tables, hp_grid_stored(&tables->grid));
}

// Runs after each change to the plate, such as a brush stroke, and looks again only at `cells`.
cudaError_t prepare(hp_launch *work, const hp_tables *tables, hp_box cells) {
    const bool is_first = !work->state;
    if (is_first)
        HP_CUDA_TRY(begin(*work, tables));
    Plan &plan = *static_cast<Plan *>(work->state);
    if (plan.steps_singly) {
        hp_launch one = for_single(*work, plan);
        const cudaError_t result = single.prepare(&one, tables, cells);
        plan.single_state = one.state;
        return result;
    }
    // Jobs and tiles hold no coefficients, so a new time step leaves them as they are.
    if (!is_first && (cells.rows > 0 || plan.shares_tables != hp_tables_can_be_shared(tables))) {
        HP_CUDA_TRY(plan_routes(plan, *work, tables, cells));
        HP_CUDA_TRY(plan_tiles(plan, *work, tables, cells));
    }
    // A plate that has no detail is spared the catalogue's memory.
    const unsigned features = plan.shallow.schedule.features | plan.deep.schedule.features;
    if (!hp_supports(HP_MIXED, features) || plan.catalogue.numbers.memory)
        return plan.catalogue.update(*work, tables, cells);
    return cudaSuccess;
}

bool job_at(const void *state, int index, hp_box *cells) {
    const Plan &plan = *static_cast<const Plan *>(state);
    const hp_job_list &list =
        (depth_on_plate(state) == HP_DEEP ? plan.deep : plan.shallow).schedule.list;
    const bool exists = !plan.steps_singly && index < list.count;
    if (exists)
        *cells = list.jobs[index].cells;
    return exists;
}

void release(void *state) {
    Plan *plan = static_cast<Plan *>(state);
    for (Route *route : {&plan->shallow, &plan->deep}) {
        hp_survey_release(&route->survey);
        hp_schedule_release(&route->schedule);
        for (hp_cuda_buffer *buffer : {&route->jobs, &route->idle_jobs, &route->firsts})
            hp_buffer_release(buffer);
    }
    hp_buffer_release(&plan->tiles);
    hp_buffer_release(&plan->arrivals);
    plan->catalogue.release();
    single.release(plan->single_state);
    free(plan->tile_list.tiles);
    free(plan);
}

} // namespace

const hp_stencil_kernel HP_TYPED(hp_fused_kernel) = {.depth = HP_HALO,
                                                     .writes_pixels = true,
                                                     .steps_timed_ring = false,
                                                     .launch = launch,
                                                     .prepare = prepare,
                                                     .release = release,
                                                     .tiling = nullptr,
                                                     .job_at = job_at,
                                                     .depth_on_plate = depth_on_plate,
                                                     .own_table = nullptr,
                                                     .in_full = &HP_TYPED(hp_marching_kernel)};
