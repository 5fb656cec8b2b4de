// The parameters of the fused kernels. They are the facts of an hp_launch, but with `real` pointers
// where the host's C, which serves both precisions, has `void` ones.
#pragma once

#include "kernels/fused/catalogue.h"
#include "kernels/launch.h"
#include "model/colour.h"
#include "model/lookup.h"

// Each kernel's file is compiled once for each precision, so its names must stay its own.
namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff; // a shuffle's mask: a bit for each lane that takes part

struct Step {
    hp_tables tables;
    int first_row, end_row;
    const real *from;
    real *to;
    const real *timed_values;
    uint32_t *pixels; // or null
    hp_colours colours;
    hp_catalogue catalogue = {}; // if a method needs it

    explicit Step(const hp_launch &launch)
        : tables(launch.tables), first_row(launch.first_row),
          end_row(launch.first_row + launch.rows), from(static_cast<const real *>(launch.from)),
          to(static_cast<real *>(launch.to)),
          timed_values(static_cast<const real *>(launch.steps.timed_values)),
          pixels(launch.picture.pixels),
          colours(pixels ? hp_colours_of(&launch.picture) : hp_colours{}) {}

    __device__ ptrdiff_t index(int column, int row) const {
        return hp_grid_index(&tables.grid, column, row);
    }

    __device__ bool steps(int column, int row) const {
        return 0 <= column && column < tables.grid.nx && first_row <= row && row < end_row;
    }

    // The nearest row that a launch may read.
    __device__ int stored_row(int row) const {
        return max(first_row - HP_HALO, min(row, end_row + HP_HALO - 1));
    }

    __device__ const uint32_t *numbers_at(int column, int row) const {
        return catalogue.numbers + hp_grid_index(&catalogue.grid, column, row);
    }

    // With interop, `pixels` is OpenGL's own buffer: this store is all that a frame needs.
    __device__ void write_pixel(int column, int row, real celsius) const {
        pixels[ptrdiff_t{row} * tables.grid.nx + column] = hp_colour(colours, celsius);
    }
};

// What multiplies r in each step of a launch. As a kernel's parameter it lies in constant memory,
// which an instruction can read at no cost in registers.
template <int most> struct Lengths {
    real at[most] = {};

    explicit Lengths(const hp_steps &steps) {
        for (int i = 0; i < steps.count; i++)
            at[i] = real(hp_step_length(&steps, i));
    }
};

} // namespace
