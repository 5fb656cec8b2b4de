// What a rung of the ladder, or a student's kernel, knows of the plate. They all have one form:
//
//     __global__ void step(const real *from, real *to, const Plate plate)
//
// A step reads `from` and writes `to`, and then the two swap. Each points at the top left cell, and
// has HP_HALO layers of ghost cells all round (model/grid.h). Those may be read and must not be
// written, so no kernel needs a special case for an edge.
//
//                       from[i - pitch]
//         from[i - 1]   from[i]           from[i + 1]      -->  to[i]       i = plate.index(x, y)
//                       from[i + pitch]
//
// A kernel's parameters live in constant memory, which hands one value to a whole warp at no cost.
// So the materials' coefficients travel in the Plate. A __constant__ array would be as fast, but
// every simulation in the process would share it.
#pragma once

#include "model/colour.h"
#include "model/lookup.h"

// Each kernel's file is compiled once for each precision, so its names must stay its own.
#define HP_PRECISION HP_TYPED(precision)
inline namespace HP_PRECISION {

// Looking up a cell's coefficients takes fourteen loads, where its temperatures take five. But most
// of a plate is plain, so one byte for each patch of cells says whether they can do without.
struct PlatePatches {
    static constexpr int width = 32, height = 8;
    // A byte below `plain_kinds` is the kind that all the patch's cells have. They are unheated,
    // and have only their own material for neighbours, so r is all that they need.
    enum : uint8_t { plain_kinds = 64, cut_out, mixed };

    const uint8_t *map;      // a byte for each patch, row by row
    int across;              // patches in a row
    real rates[plain_kinds]; // each kind's r, for the length of this step
};

enum class PlateRates { in_parameters, in_global_memory };

struct Plate {
    int width, height; // in cells; a very large plate comes in several bands of rows
    int pitch;         // cells from one row to the next

    __host__ __device__ int index(int x, int y) const {
        return y * pitch + x;
    }
    __device__ bool holds(int x, int y) const {
        return x < width && y < height;
    }

    // The temperature of cell (x, y) one step later (physics/rule.h). North is the row above.
    template <PlateRates rates = PlateRates::in_parameters>
    __device__ real next(int x, int y, real centre, real east, real west, real north,
                         real south) const {
        const hp_differences d = hp_differences_of(centre, east, west, north, south);
        // A warp's cells usually lie in one patch, so its threads all take the same branch below.
        const unsigned patch =
            __ldg(patches.map + unsigned(y) / PlatePatches::height * patches.across +
                  unsigned(x) / PlatePatches::width);
        if (patch < PlatePatches::plain_kinds) {
            const real r = rates == PlateRates::in_parameters
                               ? patches.rates[patch]
                               : hp_kind_of(&tables, patch)->r * length;
            return hp_rule_step_plain(r, centre, d);
        }
        if (patch == PlatePatches::cut_out)
            return centre;
        const hp_cell cell = hp_cell_at(&tables, x, first_row + y);
        if (hp_needs_full_rule(tables.needs)) // passes before and after the kernel do the rest
            return hp_cell_conduction(&tables, cell.rule, x, d);
        if (!cell.solid)
            return hp_cell_held(&cell, timed_values, centre);
        // A kernel holds the registers of its most demanding branch, taken or not, and the more it
        // holds, the fewer threads fit. So the weights are looked up only once the source is known.
        const real q = hp_cell_rule(&tables, &cell, timed_values, centre).q;
        hp_rule rule = hp_cell_at(&tables, x, first_row + y).rule;
        rule.q = q;
        rule.r *= length;
        return hp_rule_step(rule, centre, d);
    }

    // With interop, `pixels` is OpenGL's own buffer: this store is all that a frame needs.
    __device__ void paint(int x, int y, real celsius) const {
        if (pixels)
            pixels[y * width + x] = hp_colour(colours, celsius);
    }

    int first_row; // of this band, in the whole plate
    hp_tables tables;
    const real *timed_values;
    real length;      // of this step over Euler's: 1, except in a super-step's stages
    uint32_t *pixels; // null, except in the last step of a frame
    hp_colours colours;
    PlatePatches patches;
};

} // namespace HP_PRECISION
