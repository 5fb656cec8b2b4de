// The full rule (physics/full_rule.h) in one launch for each step. It takes the fused kernel's
// place on plates that need that rule.
//
// Finding a cell's potential costs more than its stencil, so each is found about once. Each lane of
// a warp keeps the potentials of a patch of cells in its registers. Lanes pass them sideways by
// shuffles, and the first and the last lane serve only for that:
//
//     lane    0     1     2    ...   30    31
//            . .   o o   o o         o o   . .       #  stepped
//            . o   # #   # #         # #   o .       o  loaded for its potential
//            . o   # #   # #         # #   o .
//            . .   o o   o o         o o   . .
//
// A lane takes all of its cells to be of one kind. Of a solid, it steps only the inner cells, which
// are like all their neighbours. Any other cell, an outer one, would hold up its whole warp,
// perhaps for a run of Newton's method. So those are listed, and the launch's first blocks step
// them, one for each thread.
//
// division.cuh shares the cells out, inner.cuh steps a patch, and outer.cuh an outer cell.
#include "backend/full_step.h"
#include "kernels/buffer.h"
#include "kernels/marching/inner.cuh"
#include "kernels/marching/outer.cuh"

#include <initializer_list>
#include <new>

namespace {

__device__ void write_pixel(const Step &step, Cell cell) {
    const ptrdiff_t index = step.index(cell.column, cell.row);
    step.write_pixel(cell.column, cell.row, hp_celsius_at(&step.tables, step.to, index));
}

// Every other step goes `upwards`, and so begins with the rows that the L2 cache still holds.
template <bool sources_vary>
__global__ void __launch_bounds__(block_size, sources_vary ? 3 : 4)
    marching(const __grid_constant__ Step step, const hp_full_step full, const Division division,
             bool upwards) {
    const int thread = blockIdx.x * block_size + threadIdx.x;
    const int warp = thread / warp_size - hp_divide_up(division.outer_count, warp_size);
    if (thread < division.outer_count) {
        const OuterCell cell = division.outer[thread];
        step.to[step.index(cell.column, cell.row)] = outer_step(step, full, cell);
        if (step.pixels && step.steps(cell.column, cell.row))
            write_pixel(step, cell);
    } else if (warp >= 0 && warp < division.warps) {
        const int number =
            (upwards ? division.warps - 1 - warp : warp) * warp_size + thread % warp_size;
        Patch &patch = division.patches[number];
        const Cell corner = division.corner(step, number);
        march<sources_vary>(step, full, corner, patch);
#pragma unroll 1
        for (int i = 0; step.pixels && i < patch_cells; i++)
            if (patch.has(i % 2, i / 2))
                write_pixel(step, {corner.column + i % 2, corner.row + i / 2});
    }
}

// ---- The host's side ----

struct Plan {
    hp_cuda_buffer patches = {}, outer = {}, outer_count = {};
    Division division = {};
};

cudaError_t launch(const hp_launch *work) {
    const Division &division = static_cast<const Plan *>(work->state)->division;
    const hp_tables &tables = work->tables;
    const bool sources_vary = tables.sources || tables.full.moving_sources || tables.full.is_sheet;
    const int warps = hp_divide_up(division.outer_count, warp_size) + division.warps;
    const auto kernel = sources_vary ? marching<true> : marching<false>;
    kernel<<<hp_divide_up(warps, warps_per_block), block_size, 0, work->stream>>>(
        Step(*work), hp_full_step_of(&work->steps), division,
        uintptr_t(work->from) < uintptr_t(work->to));
    return cudaGetLastError();
}

cudaError_t find_outer_cells(Plan &plan, const hp_launch &work) {
    Division &division = plan.division;
    division.outer = static_cast<OuterCell *>(plan.outer.memory);
    division.outer_count = int(plan.outer.capacity / sizeof(OuterCell));
    int *count = static_cast<int *>(plan.outer_count.memory);
    HP_CUDA_TRY(cudaMemsetAsync(count, 0, sizeof *count, work.stream));
    const dim3 blocks(work.rows + 2, hp_divide_up(work.tables.grid.nx + 2, block_size));
    list_outer_cells<<<blocks, block_size, 0, work.stream>>>(Step(work), division, count);
    HP_CUDA_TRY(cudaGetLastError());
    HP_CUDA_TRY(cudaMemcpyAsync(&division.outer_count, count, sizeof *count, cudaMemcpyDeviceToHost,
                                work.stream));
    return cudaStreamSynchronize(work.stream);
}

// Outer cells hold coefficients and point into the tables, so every update lists them afresh.
cudaError_t prepare(hp_launch *work, const hp_tables *tables, hp_box) {
    if (!work->state && !(work->state = new (std::nothrow) Plan))
        return cudaErrorMemoryAllocation;
    Plan &plan = *static_cast<Plan *>(work->state);
    Division &division = plan.division;
    division.warps_across = hp_divide_up(tables->grid.nx, strip_columns);
    division.warps = division.warps_across * hp_divide_up(work->rows, patch_rows);
    HP_CUDA_TRY(hp_buffer_reserve(&plan.patches, sizeof(Patch) * warp_size * division.warps));
    HP_CUDA_TRY(hp_buffer_reserve(&plan.outer_count, sizeof(int)));
    division.patches = static_cast<Patch *>(plan.patches.memory);
    make_patches<<<hp_divide_up(division.warps, warps_per_block), block_size, 0, work->stream>>>(
        Step(*work), division);
    HP_CUDA_TRY(find_outer_cells(plan, *work));
    const size_t needed = division.outer_count * sizeof(OuterCell);
    if (needed <= plan.outer.capacity)
        return cudaSuccess;
    HP_CUDA_TRY(hp_buffer_reserve(&plan.outer, needed + needed / 4));
    return find_outer_cells(plan, *work);
}

void release(void *state) {
    Plan *plan = static_cast<Plan *>(state);
    for (hp_cuda_buffer *buffer : {&plan->patches, &plan->outer, &plan->outer_count})
        hp_buffer_release(buffer);
    delete plan;
}

} // namespace

const hp_stencil_kernel HP_TYPED(hp_marching_kernel) = [] {
    hp_stencil_kernel entry = {};
    entry.depth = 1;
    entry.writes_pixels = true;
    entry.steps_timed_ring = true;
    entry.launch = launch;
    entry.prepare = prepare;
    entry.release = release;
    return entry;
}();
