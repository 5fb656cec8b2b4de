/* What surrounds the plate: its title and clock, the colour bar, and the footer. */
#include "ui/stage/stage.h"

#include "render/matter.h"

#include <math.h>

static const hp_xy left_middle = {0, 0.5F};
static const hp_xy right_middle = {1, 0.5F};

/* One text at each end of `area`. Where they would meet, the left one is cut short. */
static void draw_ends(const hp_viewer *viewer, hp_rect area, hp_font font, const char *left,
                      uint32_t left_colour, const char *right, uint32_t right_colour) {
    const hp_xy right_size = hp_text_size(font, right);
    hp_draw_text(font, hp_rect_point(area, 1, 0.5F), right_middle, hp_ink(viewer, right_colour),
                 right);
    hp_draw_begin_clip(hp_rect_inset(area, 0, 0, right[0] ? right_size.x + right_size.y : 0, 0));
    hp_draw_text(font, hp_rect_point(area, 0, 0.5F), left_middle, hp_ink(viewer, left_colour),
                 left);
    hp_draw_end_clip();
}

static hp_label describe_time(const hp_viewer *viewer) {
    if (hp_viewer_is_steady(viewer))
        return hp_label_format("Steady state");
    return hp_label_format("%st = %s", viewer->playing ? "" : "Paused at ",
                           hp_label_clock(hp_sim_describe(hp_viewer_sim(viewer)).time).text);
}

static void draw_header(const hp_viewer *viewer) {
    const hp_scene *scene = hp_viewer_scene(viewer);
    draw_ends(viewer, viewer->areas.header, HP_FONT_LARGE,
              scene->title[0] ? scene->title : viewer->plate->stem, HP_COLOUR_TEXT,
              describe_time(viewer).text,
              viewer->plate->stability.past_limit ? HP_COLOUR_BAD : HP_COLOUR_ACCENT);
}

/* ---- The colour bar ---- */

/* Beside the plate, and as tall, unless that would be too short to read. */
static hp_rect place_colour_bar(const hp_viewer *viewer) {
    const float em = viewer->areas.em;
    const hp_rect stage = viewer->areas.stage;
    const hp_rect plate = hp_plate_in_view(viewer);
    const float right = plate.x + plate.width;
    const float height = fminf(fmaxf(plate.height, 14 * em), stage.height);
    const hp_rect column = {roundf(right + 1.2F * em),
                            roundf(stage.y + (stage.height - height) / 2), roundf(0.9F * em),
                            roundf(height)};
    return hp_rect_inset(column, 0, roundf(1.6F * em), 0, 0);
}

static float bar_level(const hp_viewer *viewer, hp_rect bar, double celsius) {
    const double share = (celsius - viewer->plate->colouring.low) / hp_viewer_span(viewer);
    return bar.y + bar.height * (float)(1 - fmin(fmax(share, 0), 1));
}

/* The end of the bar at `down`, 0 or 1, points to the plate's extreme, which lies beyond it. */
static void draw_pointed_end(const hp_viewer *viewer, hp_rect bar, int down, double celsius) {
    const float em = viewer->areas.em;
    const hp_xy left = hp_rect_point(bar, 0, (float)down);
    const hp_xy right = hp_rect_point(bar, 1, (float)down);
    const hp_xy tip = hp_xy_move(left, bar.width / 2, (down ? 0.5F : -0.5F) * em);
    const uint32_t ink = hp_ink(viewer, HP_COLOUR_ACCENT);
    hp_draw_triangle(down ? right : left, tip, down ? left : right, hp_colour_at(viewer, celsius));
    hp_draw_path((hp_xy[]){left, tip, right}, 3, ink, em / 12);
    hp_draw_text(HP_FONT_BODY, (hp_xy){right.x + 0.55F * em, (tip.y + right.y) / 2}, left_middle,
                 ink, hp_label_tick(celsius, hp_round_step(hp_viewer_span(viewer) / 200)).text);
}

static void draw_colour_bar(const hp_viewer *viewer) {
    const hp_colouring *colouring = &viewer->plate->colouring;
    const float em = viewer->areas.em;
    const hp_rect bar = place_colour_bar(viewer);
    if (bar.height < em)
        return;
    hp_draw_text(HP_FONT_BOLD, hp_xy_move(hp_rect_point(bar, 0, 0), 0, -0.6F * em), (hp_xy){0, 1},
                 hp_ink(viewer, HP_COLOUR_TEXT), "°C");
    hp_draw_box(hp_rect_inset(bar, -1, -1, -1, -1), hp_ink(viewer, HP_COLOUR_RULE), 0);
    const float slice = bar.height / HP_PALETTE_SIZE;
    for (int i = 0; i < HP_PALETTE_SIZE; i++)
        hp_draw_box((hp_rect){bar.x, bar.y + bar.height - (i + 1) * slice, bar.width, slice},
                    colouring->colormap->palette[i], 0);

    const hp_totals *totals = &viewer->plate->instruments.totals;
    const double slack = 0.002 * hp_viewer_span(viewer);
    const bool is_fixed = !viewer->look.automatic_range && totals->solid_cells > 0 &&
                          !viewer->plate->stability.blown_up;
    const bool is_above = is_fixed && totals->max > colouring->high + slack;
    const bool is_below = is_fixed && totals->min < colouring->low - slack;
    if (is_above)
        draw_pointed_end(viewer, bar, 0, totals->max);
    if (is_below)
        draw_pointed_end(viewer, bar, 1, totals->min);

    const float right = bar.x + bar.width;
    const hp_ticks ticks = hp_ticks_between(colouring->low, colouring->high, bar.height / (2 * em));
    for (int i = 0; i < ticks.count; i++) {
        const hp_xy at = {right, roundf(bar_level(viewer, bar, hp_tick_at(ticks, i)))};
        if ((is_above && at.y < bar.y + em) || (is_below && at.y > bar.y + bar.height - em))
            continue;
        hp_draw_box((hp_rect){at.x, at.y - 1, 0.3F * em, roundf(em / 14)},
                    hp_ink(viewer, HP_COLOUR_MUTED), 0);
        hp_draw_text(HP_FONT_BODY, hp_xy_move(at, 0.55F * em, 0), left_middle,
                     hp_ink(viewer, HP_COLOUR_TEXT),
                     hp_label_tick(hp_tick_at(ticks, i), ticks.step).text);
    }
}

/* ---- The footer ---- */

static hp_label describe_cell(const hp_viewer *viewer, hp_point at, int column, int row) {
    const hp_sim *sim = hp_viewer_sim(viewer);
    const hp_model *model = hp_sim_model(sim);
    const hp_kind *kind = hp_model_kind(model, column, row);
    const double span = hp_viewer_span(viewer);
    double value = NAN;
    if (kind->material == HP_NONE) {
        const hp_surface *surface = &model->surfaces[kind->surface];
        const hp_cut_out_sort sort = hp_sort_of_cut_out(surface);
        if (sort == HP_CUT_OUT_HOLE)
            return hp_label_format("An insulated hole");
        return hp_label_format(
            "%s: %s",
            sort == HP_CUT_OUT_FLUID && surface->film.emissivity == 0 ? "Fluid" : "Cut out",
            hp_describe_surface(viewer, surface, &at).text);
    }
    const hp_material *material = &model->materials[kind->material];
    const double celsius = viewer->plate->instruments.cursor_celsius;
    const bool is_melted = material->latent_heat > 0 && celsius > material->melting_point;
    const hp_label solid = hp_label_format("%s in %s%s", hp_label_temperature(celsius, span).text,
                                           material->name, is_melted ? " (liquid)" : "");
    if (kind->power == HP_NONE)
        return solid;
    hp_expr_evaluate(model->powers[kind->power], at, hp_sim_describe(sim).time, &value, NULL);
    return hp_label_format("%s, making %s", solid.text, hp_label_quantity(value, "W/m³").text);
}

static hp_label join(hp_label first, hp_label second) {
    return hp_label_format("%s%s%s", first.text, first.text[0] && second.text[0] ? "  ·  " : "",
                           second.text);
}

static hp_label describe_scales(const hp_viewer *viewer) {
    hp_label text = {""};
    const double step = hp_isotherm_step(viewer);
    if (viewer->look.isotherms)
        text = hp_label_format("isotherms every %s K", hp_label_tick(step, step).text);
    if (viewer->look.arrows && !viewer->look.surface && !viewer->plate->stability.blown_up &&
        viewer->plate->full_arrow > 0)
        text =
            join(text, hp_label_format("a full arrow is %s",
                                       hp_label_quantity(viewer->plate->full_arrow, "W/m²").text));
    const char *unit = viewer->plate->camera.is_mirrored ? "W" : "W/m";
    if (viewer->survey.line_heat > 0)
        text = join(text, hp_label_format("about %s between flux lines",
                                          hp_label_quantity(viewer->survey.line_heat, unit).text));
    return text;
}

static hp_label describe_engine(const hp_viewer *viewer) {
    const hp_sim_info info = hp_sim_describe(hp_viewer_sim(viewer));
    const char *path =
        viewer->summary.path == HP_PRESENT_INTEROP ? "CUDA, interop" : "CUDA, host copy";
    const hp_label engine = hp_label_format("%d × %d cells  ·  %s", info.nx, info.ny,
                                            viewer->device == HP_NONE ? "CPU" : path);
    if (!viewer->playing || viewer->plate->pace.frames_a_second == 0)
        return engine;
    return hp_label_format("%s  ·  %.0f fps", engine.text, viewer->plate->pace.frames_a_second);
}

/* The overlays cannot be read without their scales, so those are the last to give way. */
static void draw_facts(const hp_viewer *viewer) {
    const hp_rect footer = viewer->areas.footer;
    const float gap = 1.2F * viewer->areas.em;
    const hp_label scales = describe_scales(viewer);
    const hp_rect room = hp_rect_inset(
        footer, 0, 0, scales.text[0] ? hp_text_size(HP_FONT_SMALL, scales.text).x + gap : 0, 0);
    const bool has_legend = !viewer->look.materials && !viewer->look.surface;
    const float used = has_legend ? hp_legend_draw_row(viewer, room) : 0;
    const hp_label all =
        hp_viewer_is_figure(viewer) ? scales : join(scales, describe_engine(viewer));
    const bool all_fit = used + hp_text_size(HP_FONT_SMALL, all.text).x <= footer.width;
    draw_ends(viewer, footer, HP_FONT_SMALL, "", 0, all_fit ? all.text : scales.text,
              HP_COLOUR_MUTED);
}

static void draw_footer(const hp_viewer *viewer) {
    const hp_rect footer = viewer->areas.footer;
    const hp_point at = hp_camera_to_plate(&viewer->plate->camera, viewer->input.cursor);
    int column = 0;
    int row = 0;
    if (viewer->notices.notice.message[0])
        draw_ends(viewer, footer, HP_FONT_BODY, viewer->notices.notice.message, HP_COLOUR_ACCENT,
                  "", 0);
    else if (!viewer->look.surface && viewer->input.cursor_in_window &&
             hp_cursor_is_on_stage(viewer) &&
             hp_camera_cell_at(&viewer->plate->camera, at, &column, &row))
        draw_ends(viewer, footer, HP_FONT_BODY, describe_cell(viewer, at, column, row).text,
                  HP_COLOUR_TEXT,
                  hp_label_format("x = %s   y = %s", hp_label_length(at.x).text,
                                  hp_label_length(at.y).text)
                      .text,
                  HP_COLOUR_MUTED);
    else
        draw_facts(viewer);
}

void hp_captions_draw(const hp_viewer *viewer) {
    draw_header(viewer);
    if (viewer->look.materials && !viewer->look.surface)
        hp_legend_draw_column(viewer);
    else
        draw_colour_bar(viewer);
    draw_footer(viewer);
}
