// Reductions, which turn a field into a few numbers, and repeat exactly.
//
// Floating-point addition gives different bits in different orders, and atomicAdd adds in whatever
// order threads arrive. So there is none here. Each warp sums a row's worth of cells in a fixed
// order, and in a second launch one warp sums their results. Within a warp, shuffles add as a tree:
//
//     lane   0  1  2  3  4  5  6  7
//            +  +  +  +  <- from 4 lanes up       32 lanes take five rounds
//            +  +  <- from 2 up
//            +  <- from 1 up
#include "kernels/launch.h"
#include "kernels/passes/passes.h"
#include "model/tally.h"

namespace {

constexpr int warp_size = 32;
constexpr int warps_per_block = 4;
constexpr unsigned all_lanes = 0xffffffff;

__device__ int warp_number() {
    return blockIdx.x * warps_per_block + threadIdx.y;
}

// Lane 0 gets the result.
__device__ double merge_lanes(int entry, double value) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
        value = hp_tally_merge(entry, value, __shfl_down_sync(all_lanes, value, distance));
    return value;
}

__device__ double sum_lanes(double value) {
    return merge_lanes(HP_TALLY_FLOWS, value);
}

// Adds each lane's watts to the flow of its group of surfaces. A ballot shows which lanes still
// have some, and the first of them names the group to sum next. Most warps touch no surface at all.
__device__ void add_flows(double *flows, double watts, int group) {
    while (const unsigned waiting = __ballot_sync(all_lanes, watts != 0)) {
        const int turn = __shfl_sync(all_lanes, group, __ffs(waiting) - 1);
        const double sum = sum_lanes(group == turn ? watts : 0);
        if (threadIdx.x == 0)
            flows[turn] += sum;
        if (group == turn)
            watts = 0;
    }
}

// Tallies the flows of a cell that meets no surface. False for any other.
__device__ __forceinline__ bool tally_quickly(const hp_tables &tables, bool is_full,
                                              const real *field, const real *timed_values,
                                              int column, int row, double &power, double &faces) {
    const ptrdiff_t index = hp_grid_index(&tables.grid, column, row);
    if (hp_cell_is_inert(&tables, index))
        return true;
    const uint16_t *code = tables.codes + index;
    if (!is_full || !hp_is_inner_cell(code, tables.grid.pitch) ||
        hp_kind_of(&tables, *code)->meets_flux)
        return false;
    hp_tally_inner_cell(&tables, field, timed_values, column, row, &power, &faces);
    return true;
}

template <bool is_full>
__global__ void tally_rows(const __grid_constant__ hp_tables tables, const real *field,
                           const real *timed_values, bool only_flows, double *tallies) {
    if (warp_number() >= tables.grid.rows)
        return;
    double *tally = tallies + ptrdiff_t{warp_number()} * (HP_TALLY_FLOWS + tables.group_count);

    double own[HP_TALLY_FLOWS];
    for (int entry = 0; entry < HP_TALLY_FLOWS; entry++)
        own[entry] = hp_tally_start(entry);
    double faces = 0;
    for (int first = 0; first < tables.grid.nx; first += warp_size) {
        // A warp goes down a slope, so that all share the slow cells of a level surface.
        const int row =
            tables.grid.first_row + (warp_number() + first / warp_size) % tables.grid.rows;
        const int column = first + threadIdx.x;
        const bool counts = column < tables.grid.nx &&
                            !(only_flows && tally_quickly(tables, is_full, field, timed_values,
                                                          column, row, own[HP_TALLY_POWER], faces));
        if (!__any_sync(all_lanes, counts))
            continue;
        const hp_cell_flows flows =
            counts ? hp_tally_cell(&tables, is_full, field, timed_values, column, row, own)
                   : hp_cell_flows{};
#pragma unroll
        for (int i = 0; i < HP_CELL_FLOWS; i++)
            add_flows(tally + HP_TALLY_FLOWS, flows.watts[i], flows.groups[i]);
    }
    add_flows(tally + HP_TALLY_FLOWS, faces, HP_GROUP_FACES);
#pragma unroll
    for (int entry = 0; entry < HP_TALLY_FLOWS; entry++) {
        const double merged = merge_lanes(entry, own[entry]);
        if (threadIdx.x == 0)
            tally[entry] = merged;
    }
}

__global__ void merge_rows(const double *tallies, int rows, int entries, double *total) {
    const int entry = warp_number();
    if (entry >= entries)
        return;
    double own = hp_tally_start(entry);
    for (ptrdiff_t row = threadIdx.x; row < rows; row += warp_size)
        own = hp_tally_merge(entry, own, tallies[row * entries + entry]);
    own = merge_lanes(entry, own);
    if (threadIdx.x == 0)
        total[entry] = own;
}

// A warp for each row, and then one for each column.
__global__ void sum_lines_kernel(const __grid_constant__ hp_tables tables, const real *field,
                                 double *sums, double *counts) {
    const hp_grid &grid = tables.grid;
    const int line = warp_number();
    if (line >= grid.rows + grid.nx)
        return;
    const bool is_row = line < grid.rows;
    double sum = 0;
    double count = 0;
    for (int i = threadIdx.x; i < (is_row ? grid.nx : grid.rows); i += warp_size) {
        const ptrdiff_t index = is_row ? hp_grid_index(&grid, i, grid.first_row + line)
                                       : hp_grid_index(&grid, line - grid.rows, grid.first_row + i);
        if (hp_kind_of(&tables, tables.codes[index])->is_solid) {
            sum += hp_celsius_at(&tables, field, index);
            count++;
        }
    }
    sum = sum_lanes(sum);
    count = sum_lanes(count);
    if (threadIdx.x == 0) {
        sums[line] = sum;
        counts[line] = count;
    }
}

__global__ void gather_kernel(const __grid_constant__ hp_tables tables, const real *field,
                              const ptrdiff_t *indices, double *values, int count) {
    const int i = warp_number() * warp_size + threadIdx.x;
    if (i < count)
        values[i] = hp_celsius_at(&tables, field, indices[i]);
}

constexpr dim3 block(warp_size, warps_per_block);

int blocks_for(int warps) {
    return hp_divide_up(warps, warps_per_block);
}

} // namespace

cudaError_t HP_TYPED(hp_gather_pass)(const hp_device_field *field, const ptrdiff_t *indices,
                                     double *values, int count) {
    gather_kernel<<<blocks_for(hp_divide_up(count, warp_size)), block, 0, field->stream>>>(
        field->tables, static_cast<const real *>(field->values), indices, values, count);
    return cudaGetLastError();
}

cudaError_t HP_TYPED(hp_tally_pass)(const hp_device_field *field, const void *timed_values,
                                    bool only_flows, double *scratch, double *total) {
    const int rows = field->tables.grid.rows;
    const int entries = HP_TALLY_FLOWS + field->tables.group_count;
    HP_CUDA_TRY(cudaMemsetAsync(scratch, 0, sizeof(double) * rows * entries, field->stream));
    const auto kernel =
        hp_needs_full_rule(field->tables.needs) ? tally_rows<true> : tally_rows<false>;
    kernel<<<blocks_for(rows), block, 0, field->stream>>>(
        field->tables, static_cast<const real *>(field->values),
        static_cast<const real *>(timed_values), only_flows, scratch);
    merge_rows<<<blocks_for(entries), block, 0, field->stream>>>(scratch, rows, entries, total);
    return cudaGetLastError();
}

cudaError_t HP_TYPED(hp_sum_lines_pass)(const hp_device_field *field, double *sums,
                                        double *counts) {
    const hp_grid &grid = field->tables.grid;
    sum_lines_kernel<<<blocks_for(grid.rows + grid.nx), block, 0, field->stream>>>(
        field->tables, static_cast<const real *>(field->values), sums, counts);
    return cudaGetLastError();
}
