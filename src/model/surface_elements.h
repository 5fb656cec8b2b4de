/* A surface element is the part of an edge or a cut-out's wall that one solid cell exchanges heat
 * with. This gives the heat that crosses it, and its temperature. */
#pragma once

#include "model/spot.h"

enum { HP_MAX_SURFACE_ELEMENTS = 2 * HP_SIDES + HP_MAX_FACETS };

/* On a plane, all is per metre of depth. */
typedef struct hp_surface_element {
    int surface;
    int column, row; /* a cell that holds some of the cut-out, or lies beyond the edge */
    int slot;        /* its hp_side or, for a facet, its place in hp_cell_flows (tally.h) */
    int material;    /* that has most of the resistance; HP_NONE if a contact has */
    hp_point at;
    hp_point half;      /* m, from there along the surface to one end; 0 if that is not known */
    double area;        /* m^2 */
    double conductance; /* W/K, from the cell's temperature to `beyond` */
    double beyond;      /* °C: the held or ambient temperature */
    double flux;        /* W that an edge's flux brings */
    double resistance;  /* K/W, from the cell's temperature to the surface's */
    double rise;        /* K that power in a thin layer adds to the surface's temperature */
    bool is_held;
    bool is_speck;  /* so small that it may be no more than rounding */
    bool is_rough;  /* others near it show the surface's temperature better */
    bool is_coated; /* another material lies between the cell's best conductor and the surface */
} hp_surface_element;

typedef struct hp_surface_elements {
    int count, facet_count; /* those within the cell come first */
    hp_surface_element items[HP_MAX_SURFACE_ELEMENTS];
} hp_surface_elements;

hp_status hp_model_surface_elements(const hp_model *model, int column, int row, double time,
                                    hp_surface_elements *elements, hp_error *error);

/* Only those within a cut cell, and not those on its faces. */
hp_status hp_model_facet_elements(const hp_model *model, int column, int row, double time,
                                  hp_surface_elements *elements, hp_error *error);

static inline hp_footprint hp_element_footprint(const hp_surface_element *element) {
    return (hp_footprint){element->at, {element->half}, 0};
}

static inline hp_curve hp_element_potential(const hp_model *model,
                                            const hp_surface_element *element) {
    return element->material == HP_NONE ? (hp_curve){0}
                                        : model->material_curves[element->material].potential;
}

/* In these, `celsius` is the cell's temperature. */

/* An element is found with nominal properties, and without its film. This makes it right at
 * `celsius`, and its conductance the slope of the flow there. It leaves a linear one as it is. */
hp_status hp_element_linearise(const hp_model *model, hp_surface_element *element, double time,
                               double celsius, hp_error *error);

/* Fails if, with its surface at that temperature, its `h` or its material's properties are no
 * numbers that make sense. The curves that stand for them cannot tell. */
hp_status hp_element_require_sound(const hp_model *model, const hp_surface_element *element,
                                   double surface, hp_error *error);
hp_status hp_film_require_sound(const hp_film_terms *film, double celsius, hp_error *error);

/* Without any power that leaks (coats.h). */
static inline double hp_element_flow(const hp_surface_element *element, double celsius) {
    return element->flux + element->conductance * (element->beyond - celsius);
}

/* At the very start no heat has crossed yet, so there is no gradient under the surface. */
static inline double hp_element_temperature(const hp_surface_element *element, double celsius,
                                            bool is_at_start) {
    if (element->is_held)
        return element->beyond;
    return is_at_start
               ? celsius
               : celsius + element->resistance * hp_element_flow(element, celsius) + element->rise;
}

/* The same for one of a cell's elements. The cell's temperature may be taken outside the solid,
 * beyond one of its surfaces. The plate's edges then start from the temperature of that surface. */
double hp_elements_temperature(const hp_surface_elements *elements, int index, double celsius,
                               bool is_at_start);
