/* Sharing out the window, and drawing the plate in its part.
 *
 *     +-------+--------------------------+
 *     |       | header                   |
 *     | panel | stage         colour bar |
 *     |       | charts                   |
 *     |       | footer                   |
 *     +-------+--------------------------+
 */
#include "ui/state.h"

#include "render/gl.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

enum {
    /* With interop, up to this many cells are worth a pixel each: the stencil writes them as it
     * goes, which saves a launch. */
    MOST_WHOLE_CELLS = 4096 * 4096,
    SHARP_CELL = 12, /* when zoomed in until cells are this wide, they are drawn as squares */
    SURFACE_SAMPLES = 512,
    SOFTWARE_SURFACE_SAMPLES = 224,
};

/* ---- Arranging ---- */

/* Text grows with the window, so that full screen on a projector reads from the back row. */
static float choose_em(const hp_viewer *viewer, hp_rect window, float density) {
    float content_scale = 1;
    glfwGetWindowContentScale(viewer->desc.window, &content_scale, NULL);
    const float fitted = fminf(window.height / 42, window.width / 64);
    const float em = fmaxf(fitted, 14 * content_scale / density) * (float)viewer->look.text_scale;
    return fminf(roundf(em), 96);
}

/* What is left of `room` for the plate, after its colour bar. */
static hp_rect stage_in(hp_rect room, float em) {
    return hp_rect_inset(room, 0, 0, 5 * em, roundf(em / 2));
}

static float cell_width_on(const hp_camera *plate, hp_rect stage) {
    return fminf(stage.width / plate->nx, stage.height / plate->ny);
}

/* The charts go below the plate or beside it, whichever leaves it larger. */
static void share_with_charts(hp_areas *areas, const hp_camera *plate, hp_rect room) {
    const float height = roundf(0.3F * room.height);
    const float width = roundf(0.33F * room.width);
    const hp_rect above = stage_in(hp_rect_inset(room, 0, 0, 0, height), areas->em);
    const hp_rect beside = stage_in(hp_rect_inset(room, 0, 0, width, 0), areas->em);
    areas->charts_stack = cell_width_on(plate, beside) > cell_width_on(plate, above);
    areas->stage = areas->charts_stack ? beside : above;
    areas->charts = areas->charts_stack
                        ? hp_rect_inset(room, room.width - width, 0, 0, roundf(areas->em / 2))
                        : hp_rect_inset(room, 0, room.height - height + areas->em / 2, 0, 0);
}

void hp_stage_arrange(hp_viewer *viewer) {
    hp_areas *areas = &viewer->areas;
    const hp_rect window = areas->window;
    const float em = areas->em = choose_em(viewer, window, areas->density);
    const float panel = viewer->look.panel ? roundf(fminf(21 * em, window.width / 2)) : 0;
    areas->panel = (hp_rect){0, 0, panel, window.height};

    const hp_rect rest = hp_rect_inset(window, panel + em, 0, em, 0);
    areas->header = (hp_rect){rest.x, 0, rest.width, 3 * em};
    areas->footer = (hp_rect){rest.x, rest.height - 2 * em, rest.width, 2 * em};
    const hp_rect room = hp_rect_inset(rest, 0, roundf(3.3F * em), 0, 2 * em);
    areas->stage = stage_in(room, em);
    areas->charts = (hp_rect){0};
    /* The plate must not jump from under a tool, so a first chart waits for the drag to end. */
    if (viewer->drag.kind == HP_DRAG_NONE)
        areas->has_charts = hp_chart_count(viewer) > 0;
    if (areas->has_charts)
        share_with_charts(areas, &viewer->camera, room);
    hp_camera_set_stage(&viewer->camera, areas->stage);
    areas->stage = viewer->camera.stage;
}

void hp_stage_measure_window(hp_viewer *viewer) {
    int width = 0;
    int height = 0;
    int pixels_across = 0;
    glfwGetWindowSize(viewer->desc.window, &width, &height);
    glfwGetFramebufferSize(viewer->desc.window, &pixels_across, NULL);
    viewer->areas.window = (hp_rect){0, 0, width, height};
    /* A resize between the two questions would give any ratio at all. */
    const float density = width > 0 ? (float)pixels_across / width : 1;
    viewer->areas.density = density >= 0.5F && density <= 4 ? density : 1;
    hp_stage_arrange(viewer);
}

/* ---- Filling the buffers ---- */

static bool has_lines(const hp_viewer *viewer) {
    const hp_model *model = hp_sim_model(hp_viewer_sim(viewer));
    const bool has_parts =
        model->material_count > 1 || model->power_count > 0 || model->surface_count > HP_SIDES;
    return (viewer->look.outlines && has_parts) || viewer->look.isotherms;
}

static hp_view choose_picture_view(const hp_viewer *viewer, hp_view visible) {
    const int nx = viewer->camera.nx;
    const int ny = viewer->camera.ny;
    const int64_t cells = (int64_t)nx * ny;
    const bool interop = hp_presenter_path(viewer->presenter) == HP_PRESENT_INTEROP;
    return interop && cells <= MOST_WHOLE_CELLS ? (hp_view){{0, 0, nx, ny}, nx, ny} : visible;
}

static hp_view choose_surface_view(const hp_viewer *viewer) {
    const int nx = viewer->camera.nx;
    const int ny = viewer->camera.ny;
    const int most = viewer->software_gl ? SOFTWARE_SURFACE_SAMPLES : SURFACE_SAMPLES;
    const int stride = hp_divide_up(hp_max(nx, ny), most);
    return (hp_view){{0, 0, nx, ny}, hp_divide_up(nx, stride), hp_divide_up(ny, stride)};
}

hp_status hp_stage_advance(hp_viewer *viewer, int64_t steps, hp_error *error) {
    hp_sim *sim = hp_viewer_sim(viewer);
    const hp_look *look = &viewer->look;
    if (!viewer->drawing)
        return hp_sim_advance(sim, steps, INFINITY, NULL, error);

    if (look->surface) {
        viewer->sample_view = choose_surface_view(viewer);
        HP_TRY(hp_sim_advance(sim, steps, INFINITY, NULL, error));
    } else {
        viewer->sample_view = hp_camera_view(&viewer->camera, viewer->areas.density);
        viewer->picture_view = choose_picture_view(viewer, viewer->sample_view);
        const hp_picture picture = {.view = viewer->picture_view,
                                    .low = look->colouring.low,
                                    .high = look->colouring.high,
                                    .palette = look->colouring.colormap->palette};
        HP_TRY(hp_presenter_advance(viewer->presenter, sim, steps, INFINITY, &picture, error));
    }
    if (look->surface || look->arrows || has_lines(viewer))
        HP_TRY(hp_overlays_sample(viewer->overlays, sim, &viewer->sample_view, error));
    viewer->has_picture = true;
    return HP_OK;
}

/* ---- Drawing ---- */

double hp_isotherm_step(const hp_viewer *viewer) {
    return hp_round_step(hp_viewer_span(viewer) / 20);
}

/* OpenGL counts pixels, from the bottom. */
static void aim_at(const hp_areas *areas, hp_rect area,
                   void (*set)(GLint, GLint, GLsizei, GLsizei)) {
    const float density = areas->density;
    set((GLint)lroundf(area.x * density),
        (GLint)lroundf((areas->window.height - area.y - area.height) * density),
        (GLsizei)lroundf(area.width * density), (GLsizei)lroundf(area.height * density));
}

static void clear_to(uint32_t colour) {
    glClearColor((colour & 0xff) / 255.0F, (colour >> 8 & 0xff) / 255.0F,
                 (colour >> 16 & 0xff) / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void draw_background(const hp_areas *areas) {
    clear_to(HP_COLOUR_STAGE);
    glEnable(GL_SCISSOR_TEST);
    aim_at(areas, areas->panel, glScissor);
    clear_to(HP_COLOUR_PANEL);
    glDisable(GL_SCISSOR_TEST);
}

static hp_status draw_flat(hp_viewer *viewer, hp_overlay_style *style, hp_error *error) {
    const hp_camera *camera = &viewer->camera;
    const float density = viewer->areas.density;
    const double cell = camera->cell_size * hp_camera_scale(camera);
    const bool close_up = (cell >= SHARP_CELL && camera->zoom > 1) || viewer->stability.armed;
    hp_presenter_set_smooth(viewer->presenter, !close_up);
    hp_camera_transform(camera, viewer->picture_view.cells, style->transform);
    HP_TRY(hp_presenter_draw(viewer->presenter, style->transform, error));

    const hp_rect place = hp_camera_place(camera, viewer->sample_view.cells);
    hp_camera_transform(camera, viewer->sample_view.cells, style->transform);
    style->width = place.width * density;
    style->height = place.height * density;
    if (has_lines(viewer))
        hp_overlays_draw_lines(viewer->overlays, style);
    if (viewer->look.arrows && !viewer->stability.tripped)
        hp_overlays_draw_arrows(viewer->overlays, style, 1.7F * viewer->areas.em * density);
    return HP_OK;
}

hp_status hp_stage_draw(hp_viewer *viewer, hp_error *error) {
    const hp_areas *areas = &viewer->areas;
    const hp_look *look = &viewer->look;
    draw_background(areas);
    if (!viewer->has_picture)
        return HP_OK;

    aim_at(areas, areas->stage, glViewport);
    hp_overlay_style style = {
        .line_width = areas->em * areas->density / 14,
        .low = look->colouring.low,
        .high = look->colouring.high,
        .palette = look->colouring.colormap->palette,
        .outlines = look->outlines,
        .isotherm_step =
            look->isotherms && !viewer->stability.tripped ? hp_isotherm_step(viewer) : 0,
    };
    if (!look->surface)
        return draw_flat(viewer, &style, error);
    const hp_perspective seen = hp_orbit_look(&viewer->orbit, &viewer->camera);
    memcpy(style.transform, seen.transform, sizeof style.transform);
    hp_overlays_draw_surface(viewer->overlays, &style, seen.extent, seen.eye);
    return HP_OK;
}
