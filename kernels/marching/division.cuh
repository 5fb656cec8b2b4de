// Who steps which cells (marching.cu). It is worked out on the device, after each edit.
#pragma once

#include "kernels/step.cuh"

namespace {

constexpr int warps_per_block = 4, block_size = warps_per_block * warp_size;
constexpr int patch_rows = 6, patch_cells = 2 * patch_rows, strip_columns = 2 * (warp_size - 2);
static_assert(patch_rows <= HP_HALO, "the last patch's rows must all be stored");

struct Cell {
    int column, row;
};

// Where a lane's search of each curve begins: on the piece where it ended in the step before.
struct Guesses {
    uint16_t temperature, potential;
};

struct alignas(8) Patch {
    uint16_t kind;
    uint16_t steps; // a bit for each cell that its lane steps, in reading order
    Guesses guesses;

    __device__ bool has(int x, int y) const {
        return steps >> (2 * y + x) & 1;
    }
};

// A cell that no lane steps. Its coefficients take many loads to look up, so that is done once.
struct OuterCell : Cell {
    hp_cell known;
};

struct Division {
    Patch *patches; // warp by warp
    int warps_across, warps;
    OuterCell *outer;
    int outer_count;

    // A patch's first cell. Lanes that are past the plate stay within the ghost cells.
    __device__ Cell corner(const Step &step, int patch) const {
        const int warp = patch / warp_size, lane = patch % warp_size;
        const int column = warp % warps_across * strip_columns + 2 * (lane - 1);
        return {min(column, (step.tables.grid.nx + 1) / 2 * 2),
                step.first_row + warp / warps_across * patch_rows};
    }

    __device__ bool is_in_a_patch(const Step &step, Cell cell) const {
        const int row = cell.row - step.first_row;
        const int warp = row / patch_rows * warps_across + cell.column / strip_columns;
        const int lane = 1 + cell.column % strip_columns / 2;
        return patches[warp * warp_size + lane].has(cell.column % 2, row % patch_rows);
    }
};

// A thread for each patch.
__global__ void make_patches(const __grid_constant__ Step step, const Division division) {
    const int number = blockIdx.x * block_size + threadIdx.x, lane = number % warp_size;
    if (number / warp_size >= division.warps)
        return;
    const hp_tables &tables = step.tables;
    const Cell corner = division.corner(step, number);
    const int middle = min(corner.row + patch_rows / 2, step.end_row - 1);
    Patch patch = {uint16_t(tables.codes[step.index(corner.column, middle)] & HP_KIND_MASK), 0, {}};
    const bool is_solid = hp_kind_of(&tables, patch.kind)->is_solid;
    // A side neighbour's potential comes from the next lane, which must use the same curves.
    const int beside[] = {__shfl_up_sync(all_lanes, patch.kind, 1),
                          __shfl_down_sync(all_lanes, patch.kind, 1)};
#pragma unroll
    for (int i = 0; i < patch_cells; i++) {
        const Cell cell = {corner.column + i % 2, corner.row + i / 2};
        if (lane == 0 || lane == warp_size - 1 || !step.steps(cell.column, cell.row))
            continue;
        const uint16_t *code = tables.codes + step.index(cell.column, cell.row);
        const bool is_inner =
            hp_is_inner_cell(code, tables.grid.pitch) && beside[i % 2] == patch.kind;
        if (*code == patch.kind && (is_inner || !is_solid))
            patch.steps |= 1 << i;
    }
    division.patches[number] = patch;
}

// Counts the outer cells, and lists as many as there is room for. There is a thread for each cell
// and for the ring round them. A grid of blocks may be far longer along x, so x counts the rows.
__global__ void list_outer_cells(const __grid_constant__ Step step, const Division room,
                                 int *count) {
    const hp_tables &tables = step.tables;
    const Cell cell = {int(blockIdx.y * block_size + threadIdx.x) - 1,
                       step.first_row + int(blockIdx.x) - 1};
    if (cell.column > tables.grid.nx)
        return;
    const hp_kind_rule *kind = hp_kind_of(&tables, tables.codes[step.index(cell.column, cell.row)]);
    // An edge's temperature that depends on t would otherwise need a launch of its own each step.
    const bool is_outer = step.steps(cell.column, cell.row)
                              ? !room.is_in_a_patch(step, cell)
                              : !kind->is_solid && kind->timed_index != HP_NOT_TIMED;
    if (!is_outer)
        return;
    const int place = atomicAdd(count, 1);
    if (place < room.outer_count)
        room.outer[place] = {cell, hp_cell_at(&tables, cell.column, cell.row)};
}

} // namespace
