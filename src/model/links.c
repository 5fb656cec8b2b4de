#define HP_REAL_BITS 64
#include "model/links.h"

#include "model/internal.h"
#include "physics/full_rule.h"

static bool has_potential(const hp_model *model, int material) {
    return material != HP_NONE && model->material_curves[material].potential.count > 0;
}

/* `poorest`, or a material of the cell that conducts worse. Ties go to the first material. */
static int poorest_in(const hp_model *model, int column, int row, int poorest) {
    const hp_cut_cell *cut = hp_model_cut_cell(model, column, row);
    for (int i = 0; cut && i < cut->part_count; i++) {
        const int material = cut->parts[i].material;
        const double k = model->materials[material].conductivity;
        const double least = model->materials[poorest].conductivity;
        poorest = k < least || (k == least && material < poorest) ? material : poorest;
    }
    return poorest;
}

int hp_model_path_material(const hp_model *model, int column, int row, hp_path path) {
    const int own = hp_model_kind(model, column, row)->material;
    /* The cell's best conductor cannot be two cells thick. */
    if (!(path.resistance * model->materials[own].conductivity > 2))
        return own;
    const int poorest = poorest_in(model, column, row, own);
    const double contact = hp_model_joint_resistance(model, own, poorest) / model->cell_size;
    return contact > path.resistance / 2 ? HP_NONE : poorest;
}

/* Those that the scene found between two cut cells, unless a brush has made one whole; or NULL. */
static const hp_layers *known_layers(const hp_model *model, int column, int row, hp_side side) {
    const hp_cut_cell *cut = hp_model_cut_cell(model, column, row);
    const bool is_known =
        cut && cut->layers[side].whole > 0 &&
        hp_model_cut_cell(model, column + hp_side_columns(side), row + hp_side_rows(side));
    return is_known ? &cut->layers[side] : NULL;
}

bool hp_model_is_surface_link(const hp_model *model, int column, int row, int surface) {
    if (hp_surface_is_film(&model->surfaces[surface]) ||
        hp_surface_moves(&model->surfaces[surface]))
        return true;
    if (isinf(hp_surface_resistance(&model->surfaces[surface], 1)))
        return false;
    const int own = hp_model_kind(model, column, row)->material;
    return has_potential(model, own) || has_potential(model, poorest_in(model, column, row, own));
}

bool hp_model_is_link(const hp_model *model, int column, int row, hp_side side) {
    if (!(model->needs & (HP_NEEDS_FILM | HP_NEEDS_POTENTIAL | HP_NEEDS_MOVING)))
        return false;
    const hp_kind *next =
        hp_model_kind(model, column + hp_side_columns(side), row + hp_side_rows(side));
    if (next->material == HP_NONE)
        return next->surface != HP_NONE &&
               hp_model_is_surface_link(model, column, row, next->surface);
    const int own = hp_model_kind(model, column, row)->material;
    const hp_layers *known = known_layers(model, column, row, side);
    if (!known && own == next->material)
        return false;
    return has_potential(model, own) || has_potential(model, next->material) ||
           (known && known->resistances[0] + known->resistances[1] > 0);
}

/* Of three materials that vary, the least counts as constant. */
void hp_layers_add(const hp_model *model, int material, double resistance, hp_layers *layers) {
    layers->whole += resistance;
    if (!model || !has_potential(model, material))
        return;
    double *kept = layers->resistances;
    const int slot = layers->materials[0] == material   ? 0
                     : layers->materials[1] == material ? 1
                                                        : kept[1] < kept[0];
    if (layers->materials[slot] == material) {
        kept[slot] += resistance;
    } else if (resistance > kept[slot]) {
        layers->materials[slot] = material;
        kept[slot] = resistance;
    }
}

hp_layers hp_model_layers(const hp_model *model, int column, int row, hp_side side) {
    const hp_layers *known = known_layers(model, column, row, side);
    if (known)
        return *known;
    const int own = hp_model_kind(model, column, row)->material;
    const int next =
        hp_model_kind(model, column + hp_side_columns(side), row + hp_side_rows(side))->material;
    const int ends[2] = {hp_min(own, next), hp_max(own, next)};
    hp_layers layers = HP_NO_LAYERS;
    for (int i = 0; i < 2; i++)
        hp_layers_add(model, ends[i],
                      0.5 / hp_conductivity_towards(&model->materials[ends[i]], side), &layers);
    hp_layers_add(model, HP_NONE, hp_model_joint_resistance(model, own, next) / model->cell_size,
                  &layers);
    return layers;
}

double hp_model_link_factor(const hp_model *model, int column, int row, hp_side side, double own,
                            double beyond) {
    if (!(model->needs & HP_NEEDS_POTENTIAL))
        return 1;
    const hp_layers layers = hp_model_layers(model, column, row, side);
    hp_resistances layered = {
        .shares = {layers.resistances[0] / layers.whole, layers.resistances[1] / layers.whole}};
    for (int i = 0; i < 2; i++)
        if (layers.materials[i] != HP_NONE)
            layered.potentials[i] = model->material_curves[layers.materials[i]].potential;
    /* Round-off would swamp the mean over a smaller drop. */
    const double middle = (own + beyond) / 2;
    const double half = fmax(fabs(beyond - own) / 2, 1e-7 * (1 + fabs(middle)));
    return hp_drive_through(model->curves.pieces, &layered, middle - half, middle + half) /
           (2 * half);
}
