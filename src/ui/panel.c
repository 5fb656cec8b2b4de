/* The side panel: the scene picker and the controls that are always there, over a row of tabs. */
#include "ui/state.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    void (*show)(hp_viewer *viewer);
} tabs[] = {
    {"Scene", hp_tab_scene}, {"Paint", hp_tab_paint},     {"Physics", hp_tab_physics},
    {"View", hp_tab_view},   {"Measure", hp_tab_measure}, {"GPU", hp_tab_gpu},
};

enum { TABS = HP_COUNT(tabs) };

void hp_panel_next_tab(hp_viewer *viewer) {
    viewer->look.tab = (viewer->look.tab + 1) % TABS;
}

void hp_panel_open_tab(hp_viewer *viewer, void (*show)(hp_viewer *viewer)) {
    for (int i = 0; i < TABS; i++)
        if (tabs[i].show == show)
            viewer->look.tab = i;
}

/* ---- Controls that several tabs have ---- */

bool hp_panel_temperature(const hp_viewer *viewer, const char *label, double *celsius) {
    const double span = viewer->scene_colouring.high - viewer->scene_colouring.low;
    return hp_gui_number(label, celsius, hp_round_step(span / 200), HP_ABSOLUTE_ZERO, HP_HOTTEST,
                         "°C");
}

bool hp_panel_convection(double *h) {
    return hp_gui_number("Coefficient h", h, hp_round_step(fmax(*h / 100, 0.1)), 0, 1e7,
                         "W/(m²·K)");
}

bool hp_panel_watts(const char *label, double *value, const char *unit) {
    const hp_unit prefix = hp_prefix_unit(fmax(fabs(*value), 1));
    double shown = *value / prefix.size;
    if (!hp_gui_number(label, &shown, hp_round_step(fmax(fabs(shown) / 100, 0.01)),
                       -1e15 / prefix.size, 1e15 / prefix.size,
                       hp_label_format("%s%s", prefix.name, unit).text))
        return false;
    *value = shown * prefix.size;
    return true;
}

void hp_panel_tool(hp_viewer *viewer, hp_tool tool, int place, int count) {
    if (hp_gui_button(hp_tools[tool].name, place, count,
                      viewer->tool == tool ? HP_BUTTON_ON : HP_BUTTON_PLAIN))
        hp_tools_choose(viewer, (int)tool);
    hp_gui_tip(hp_label_format("Key: %d", tool + 1).text);
}

/* ---- The top ---- */

/* Read the first time that it is asked for, since that takes a parse. */
static const char *title_of(hp_viewer *viewer, size_t index, const hp_builtin_scene *page) {
    hp_label *title = &viewer->page_titles[index];
    hp_scene *scene = NULL;
    if (!title->text[0] && hp_scene_parse(page->yaml, NULL, &scene, NULL) == HP_OK)
        *title = hp_label_format("%s", scene->title);
    hp_scene_destroy(scene);
    return title->text;
}

static void show_picker(hp_viewer *viewer) {
    const char *present = viewer->source.name;
    if (!hp_gui_begin_list("##scene", 0, hp_label_format("Scene: %s", viewer->source.stem).text)) {
        hp_gui_tip("Page Up and Page Down step through the scenes");
        return;
    }
    const char *chosen = NULL;
    hp_builtin_scene page;
    for (size_t i = 0; i < HP_MOST_PAGES && hp_builtin_scene_at(i, &page); i++)
        if (hp_gui_choice(title_of(viewer, i, &page), strcmp(page.name, present) == 0))
            chosen = page.name;
    /* The file named on the command line stays within reach. */
    if (viewer->first_is_file &&
        hp_gui_choice(viewer->desc.name, strcmp(viewer->desc.name, present) == 0))
        chosen = viewer->desc.name;
    hp_gui_end_list();
    if (chosen)
        hp_act_open(viewer, chosen);
}

static void show_transport(hp_viewer *viewer) {
    static const struct {
        const char *label, *tip;
        void (*act)(hp_viewer *viewer);
    } buttons[] = {
        {"Step", "Take one time step (.)", hp_act_step},
        {"Reset", "Go back to the scene's start (R)", hp_act_reset},
        {"Steady", "Jump to the steady state (S)", hp_act_steady},
    };
    if (hp_gui_button(viewer->playing ? "Pause###play" : "Play###play", 0, 4, HP_BUTTON_ON))
        hp_act_play(viewer);
    hp_gui_tip("Space");
    for (int i = 0; i < (int)HP_COUNT(buttons); i++) {
        if (hp_gui_button(buttons[i].label, i + 1, 4, HP_BUTTON_PLAIN))
            buttons[i].act(viewer);
        hp_gui_tip(buttons[i].tip);
    }
}

static void show_speed(hp_viewer *viewer) {
    hp_pace *pace = &viewer->pace;
    double least = 0;
    double most = 0;
    hp_speed_limits(viewer, &least, &most);
    if (viewer->desc.steps_per_frame > 0)
        hp_gui_reading(HP_COLOUR_MUTED, "Speed", "%lld steps a frame",
                       (long long)viewer->desc.steps_per_frame);
    else
        hp_gui_slider("Speed", &pace->speed, least, most,
                      hp_label_format("%s per second", hp_label_time(pace->speed).text).text);

    const char *name = pace->limited ? "Reached, flat out" : "Reached";
    hp_gui_reading(HP_COLOUR_MUTED, viewer->playing && !viewer->stability.armed ? name : "Reached",
                   "%s per second", hp_label_time(viewer->playing ? pace->reached : 0).text);
}

void hp_panel_show(hp_viewer *viewer) {
    if (!viewer->look.panel)
        return;
    hp_gui_begin_panel("panel", viewer->areas.panel);
    show_picker(viewer);
    show_transport(viewer);
    show_speed(viewer);
    for (int i = 0; i < TABS; i++)
        if (hp_gui_tab(tabs[i].name, i, TABS, i == viewer->look.tab))
            viewer->look.tab = i;
    hp_gui_begin_page(tabs[viewer->look.tab].name);
    tabs[viewer->look.tab].show(viewer);
    hp_gui_end_page();
    hp_gui_end();
}
