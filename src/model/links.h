/* The non-linear links of a cell (physics/full_rule.h), as the host finds them. Those that lead to
 * surfaces are among its surface elements (surface_elements.h). */
#pragma once

#include "model/model.h"

/* Puts a layer in series. `material` is HP_NONE for a contact. */
void hp_layers_add(const hp_model *model, int material, double resistance, hp_layers *layers);

/* Whether the link through `side` of a solid cell is non-linear. */
bool hp_model_is_link(const hp_model *model, int column, int row, hp_side side);
/* The same for a solid cell's way to a surface. */
bool hp_model_is_surface_link(const hp_model *model, int column, int row, int surface);
/* The neighbour must be solid. Both cells find the same layers. */
hp_layers hp_model_layers(const hp_model *model, int column, int row, hp_side side);
/* The material that has most of the resistance of a path out of a solid cell; HP_NONE if a contact
 * has. */
int hp_model_path_material(const hp_model *model, int column, int row, hp_path path);

/* By how much the conductance between two solid cells exceeds the nominal one, on average between
 * their temperatures. */
double hp_model_link_factor(const hp_model *model, int column, int row, hp_side side, double own,
                            double beyond);
