/* What dragging on the stage does: brushes, probes, the profile line and the cameras. */
#include "ui/state.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

const hp_tool_info hp_tools[HP_TOOLS] = {
    [HP_TOOL_HEAT] = {"Heat", "Makes the plate hot where you drag, and lets the heat spread.",
                      HP_COLOUR_ACCENT, HP_EDIT_TEMPERATURE},
    [HP_TOOL_COOL] = {"Cool", "Makes the plate cold. A right drag does this with any brush.",
                      HP_COLOUR_COLD, HP_EDIT_TEMPERATURE},
    [HP_TOOL_MATERIAL] = {"Material",
                          "Paints a solid: a conductor as a bridge, or an insulator "
                          "as a wall.",
                          HP_COLOUR_TEXT, HP_EDIT_MATERIAL},
    [HP_TOOL_HELD] = {"Held",
                      "Paints a region that keeps its temperature, whatever heat it gives "
                      "or takes.",
                      HP_COLOUR_BAD, HP_EDIT_HELD},
    [HP_TOOL_POWER] = {"Power", "Makes the solid generate heat, as a chip or a wire does.",
                       HP_COLOUR_VIOLET, HP_EDIT_POWER},
    [HP_TOOL_AIR] = {"Air", "Cuts the solid away, and lets a fluid cool or warm what is left.",
                     HP_COLOUR_COLD, HP_EDIT_CONVECTION},
    [HP_TOOL_ERASE] = {"Erase", "Puts back the plate's own material, with no power.",
                       HP_COLOUR_MUTED, HP_EDIT_ERASE},
    [HP_TOOL_PROBE] = {"Probe",
                       "Click to place a probe, drag to move it, and right-click to "
                       "remove it.",
                       .colour = HP_COLOUR_GOOD},
    [HP_TOOL_PROFILE] = {"Profile",
                         "Drag a line to plot the temperature along it. Right-click to "
                         "remove it.",
                         .colour = HP_COLOUR_GOOD},
};

/* ---- Settings ---- */

double hp_tools_least_radius(const hp_viewer *viewer) {
    return 0.75 * viewer->camera.cell_size; /* over half a diagonal, so no dab misses every cell */
}

double hp_tools_most_radius(const hp_viewer *viewer) {
    const hp_camera *plate = &viewer->camera;
    return fmax(0.25 * hp_max(plate->nx, plate->ny), 1) * plate->cell_size;
}

void hp_tools_set_radius(hp_viewer *viewer, double radius) {
    viewer->brush.radius =
        fmin(fmax(radius, hp_tools_least_radius(viewer)), hp_tools_most_radius(viewer));
}

/* The material least like the plate's own, so that the first stroke shows something. */
static size_t contrasting_material(const hp_scene *scene, const hp_material *own) {
    const char *name = own->conductivity > 5 ? "glass" : "copper";
    size_t chosen = 0;
    for (size_t i = 0; i < scene->material_count; i++)
        if (strcmp(scene->materials[i].name, name) == 0)
            chosen = i;
    return chosen;
}

void hp_tools_start(hp_viewer *viewer) {
    const hp_material *own = &hp_sim_model(hp_viewer_sim(viewer))->materials[0];
    const double grain = hp_round_step(hp_viewer_span(viewer) / 200);
    const double low = round(viewer->scene_colouring.low / grain) * grain;
    const double high = round(viewer->scene_colouring.high / grain) * grain;
    hp_brush *brush = &viewer->brush;
    hp_tools_set_radius(viewer, 0.1 * hp_tools_most_radius(viewer));
    brush->values[HP_TOOL_HEAT] = brush->values[HP_TOOL_HELD] = high;
    brush->values[HP_TOOL_COOL] = fmax(low - (high - low) / 4, HP_ABSOLUTE_ZERO);
    brush->values[HP_TOOL_AIR] = low;
    /* Enough for a dab to rise through a good part of the colour range. */
    brush->values[HP_TOOL_POWER] =
        hp_round_step(0.2 * own->conductivity * (high - low) / (brush->radius * brush->radius));
    brush->h = 25;
    brush->material = contrasting_material(hp_viewer_scene(viewer), own);
}

void hp_tools_choose(hp_viewer *viewer, int tool) {
    viewer->tool = (hp_tool)tool;
    viewer->look.surface = false; /* tools work on the flat plate */
    hp_panel_open_tab(viewer, tool < HP_BRUSHES ? hp_tab_paint : hp_tab_measure);
}

void hp_tools_next_material(hp_viewer *viewer) {
    const hp_scene *scene = hp_viewer_scene(viewer);
    if (viewer->tool == HP_TOOL_MATERIAL)
        viewer->brush.material = (viewer->brush.material + 1) % scene->material_count;
    hp_tools_choose(viewer, HP_TOOL_MATERIAL);
}

/* ---- Dragging ---- */

static hp_point cursor_point(const hp_viewer *viewer) {
    return hp_camera_to_plate(&viewer->camera, viewer->input.cursor);
}

static hp_point onto_plate(const hp_camera *plate, hp_point point) {
    return (hp_point){fmin(fmax(point.x, 0), plate->nx * plate->cell_size),
                      fmin(fmax(point.y, 0), plate->ny * plate->cell_size)};
}

static double distance(hp_point a, hp_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Each edit runs from where the last one ended, so a stroke has no gaps. */
static void extend_stroke(hp_viewer *viewer) {
    hp_drag *drag = &viewer->drag;
    hp_edit edit = {.type = hp_tools[drag->brush].edit,
                    .from = drag->from,
                    .to = cursor_point(viewer),
                    .radius = viewer->brush.radius,
                    .value = viewer->brush.values[drag->brush],
                    .h = viewer->brush.h};
    if (drag->brush == HP_TOOL_MATERIAL)
        edit.material = hp_viewer_scene(viewer)->materials[viewer->brush.material];
    drag->from = edit.to;
    if (!hp_act_edit(viewer, &edit))
        drag->kind = HP_DRAG_NONE;
}

static int probe_under_cursor(const hp_viewer *viewer) {
    const double reach = 0.7 * viewer->areas.em / hp_camera_scale(&viewer->camera);
    for (int i = viewer->instruments.probe_count - 1; i >= 0; i--)
        if (distance(viewer->instruments.probes[i].at, cursor_point(viewer)) <= reach)
            return i;
    return HP_NONE;
}

static bool is_solid_at(const hp_viewer *viewer, hp_point point) {
    int column = 0;
    int row = 0;
    return hp_camera_cell_at(&viewer->camera, point, &column, &row) &&
           hp_model_is_solid(hp_sim_model(hp_viewer_sim(viewer)), column, row);
}

static void press_with_probe(hp_viewer *viewer, bool removes) {
    int probe = probe_under_cursor(viewer);
    if (removes) {
        if (probe != HP_NONE)
            hp_instruments_remove_probe(&viewer->instruments, probe);
        return;
    }
    if (probe == HP_NONE && !is_solid_at(viewer, cursor_point(viewer))) {
        hp_notify(viewer, "A probe goes on a solid part of the plate");
        return;
    }
    if (probe == HP_NONE)
        probe = hp_instruments_add_probe(&viewer->instruments, NULL, cursor_point(viewer));
    if (probe == HP_NONE) {
        hp_notify(viewer, "Up to %d probes can be placed", HP_MOST_PROBES);
        return;
    }
    viewer->drag.kind = HP_DRAG_PROBE;
    viewer->drag.probe = probe;
}

void hp_tools_press(hp_viewer *viewer, int button) {
    hp_drag *drag = &viewer->drag;
    const bool right = button == GLFW_MOUSE_BUTTON_RIGHT;
    *drag = (hp_drag){.button = button, .from = cursor_point(viewer)};
    if (button > GLFW_MOUSE_BUTTON_MIDDLE)
        return;
    if (viewer->look.surface) {
        drag->kind = HP_DRAG_ORBIT;
    } else if (button == GLFW_MOUSE_BUTTON_MIDDLE) {
        drag->kind = HP_DRAG_PAN;
    } else if (viewer->tool == HP_TOOL_PROBE) {
        press_with_probe(viewer, right);
    } else if (viewer->tool == HP_TOOL_PROFILE) {
        viewer->instruments.profile.shown &= !right;
        drag->kind = right ? HP_DRAG_NONE : HP_DRAG_PROFILE;
    } else {
        drag->kind = HP_DRAG_STROKE;
        drag->brush = right ? HP_TOOL_COOL : viewer->tool;
        /* Without them, a stroke that changes no temperature would leave nothing to see. */
        viewer->look.outlines |= hp_tools[drag->brush].edit != HP_EDIT_TEMPERATURE;
        extend_stroke(viewer);
    }
}

/* A line that is nearly level or upright becomes exactly so. */
static void stretch_profile(hp_viewer *viewer) {
    const hp_point from = onto_plate(&viewer->camera, viewer->drag.from);
    hp_point to = onto_plate(&viewer->camera, cursor_point(viewer));
    const double snap = 0.03 * distance(from, to);
    to.x = fabs(to.x - from.x) < snap ? from.x : to.x;
    to.y = fabs(to.y - from.y) < snap ? from.y : to.y;
    if (distance(from, to) * hp_camera_scale(&viewer->camera) > 3)
        hp_instruments_set_profile(&viewer->instruments, from, to);
}

void hp_tools_move(hp_viewer *viewer, hp_xy by) {
    const hp_drag *drag = &viewer->drag;
    switch (drag->kind) {
    case HP_DRAG_STROKE: /* a mouse may report a thousand times a second */
        if (distance(drag->from, cursor_point(viewer)) > viewer->brush.radius / 2)
            extend_stroke(viewer);
        break;
    case HP_DRAG_PROBE:
        if (drag->probe < viewer->instruments.probe_count &&
            is_solid_at(viewer, cursor_point(viewer)))
            hp_instruments_move_probe(&viewer->instruments, drag->probe, cursor_point(viewer));
        break;
    case HP_DRAG_PROFILE:
        stretch_profile(viewer);
        break;
    case HP_DRAG_PAN:
        hp_camera_pan(&viewer->camera, by.x, by.y);
        break;
    case HP_DRAG_ORBIT:
        hp_orbit_drag(&viewer->orbit, by.x, by.y);
        break;
    case HP_DRAG_NONE:
        break;
    }
}

void hp_tools_hold(hp_viewer *viewer) {
    const hp_drag *drag = &viewer->drag;
    if (drag->kind != HP_DRAG_STROKE)
        return;
    /* Heat keeps flowing from a brush that is held still. */
    const bool flows = viewer->playing && hp_tools[drag->brush].edit == HP_EDIT_TEMPERATURE;
    if (flows || distance(drag->from, cursor_point(viewer)) > 0)
        extend_stroke(viewer);
}

void hp_tools_release(hp_viewer *viewer) {
    hp_tools_hold(viewer);
    viewer->drag.kind = HP_DRAG_NONE;
}
