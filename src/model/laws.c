/* Properties that depend on temperature: their curves, and the limits that they set. */
#define HP_REAL_BITS 64
#include "model/internal.h"
#include "model/moving.h"
#include "physics/film.h"

#include <string.h>

/* A heat capacity below this share of its nominal value is taken for a mistake. */
#define LEAST_CAPACITY 1e-9

static const hp_laws *laws_of(const hp_model *model, const hp_material *material) {
    static const hp_laws none = {.nominal = 0};
    for (int i = 0; i < model->lawful_count; i++)
        if (hp_materials_equal(&model->lawful[i], material))
            return &model->laws[i];
    return &none;
}

/* A property as a share of `nominal`. Without a law it has the constant `value`. */
static hp_product share_of(const hp_expr *law, double value, double nominal) {
    return (hp_product){(law ? 1 : value) / nominal, {law, NULL}};
}

static hp_product times(hp_product a, hp_product b) {
    return (hp_product){a.scale * b.scale, {a.factors[0], b.factors[0]}};
}

static bool is_one(const hp_product *product) {
    return product->scale == 1 && !product->factors[0] && !product->factors[1];
}

static hp_status integrate(hp_model *model, int index, const hp_integrand *property,
                           hp_curve *curve, hp_error *error) {
    if (is_one(&property->below) && is_one(&property->above))
        return HP_OK;
    hp_interval sound = HP_EVERY_NUMBER;
    hp_error cause;
    if (hp_curve_integrate(&model->curves, property, curve, &sound, &cause) != HP_OK)
        return hp_fail(error, cause.status, "a property of '%s': %s", model->materials[index].name,
                       cause.message);
    hp_interval *own = &model->material_curves[index].sound;
    *own = (hp_interval){fmax(own->low, sound.low), fmin(own->high, sound.high)};
    return HP_OK;
}

hp_status hp_model_add_curves(hp_model *model, int index, hp_error *error) {
    const hp_material *material = &model->materials[index];
    const hp_laws *laws = laws_of(model, material);
    hp_expr *const *law = laws->of;
    const bool melts = material->latent_heat > 0;
    hp_material_curves *made = &model->material_curves[index];
    *made = (hp_material_curves){
        .store = {.share = 1, .melting_point = material->melting_point, .latent = melts, .mass = 1},
        .sound = HP_EVERY_NUMBER,
        .most_conductivity = 1,
        .least_capacity = 1};

    const double k = material->conductivity;
    hp_integrand property = {.split = melts ? material->melting_point : INFINITY,
                             .nominal = laws->nominal};
    property.above = property.below = share_of(law[HP_CONDUCTIVITY_LAW], k, k);
    if (melts && material->liquid_conductivity > 0)
        property.above =
            share_of(law[HP_LIQUID_CONDUCTIVITY_LAW], material->liquid_conductivity, k);
    HP_TRY(integrate(model, index, &property, &made->potential, error));
    if (!hp_material_can_step(material))
        return HP_OK;

    const double c = material->specific_heat;
    const hp_product density = share_of(law[HP_DENSITY_LAW], material->density, material->density);
    property.least = LEAST_CAPACITY;
    property.above = property.below = times(density, share_of(law[HP_SPECIFIC_HEAT_LAW], c, c));
    if (melts && material->liquid_specific_heat > 0)
        property.above = times(
            density, share_of(law[HP_LIQUID_SPECIFIC_HEAT_LAW], material->liquid_specific_heat, c));
    double melting_density = material->density;
    if (melts && law[HP_DENSITY_LAW])
        HP_TRY(hp_expr_evaluate(law[HP_DENSITY_LAW], (hp_point){0, 0}, material->melting_point,
                                &melting_density, error));
    made->store.latent = fmax(melting_density, 0) / material->density * material->latent_heat / c;
    made->store.mass = 1 / c;
    return integrate(model, index, &property, &made->store.sensible, error);
}

hp_status hp_model_add_film_curve(hp_model *model, hp_film_terms *film, hp_error *error) {
    if (!(hp_expr_uses(film->h) & HP_USES_TEMPERATURE))
        return HP_OK;
    const hp_product h = {1, {film->h, NULL}};
    hp_interval sound;
    hp_error cause;
    if (hp_curve_integrate(&model->curves, &(hp_integrand){h, h, INFINITY, 100, 0},
                           &film->h_integral, &sound, &cause) == HP_OK)
        return HP_OK;
    return hp_fail(error, cause.status, "h = %s: %s", hp_expr_text(film->h), cause.message);
}

/* ---- Kinds ---- */

int hp_kind_stores(const hp_model *model, const hp_kind *kind,
                   hp_heat_store stores[HP_KIND_STORES]) {
    if (kind->material == HP_NONE)
        return 0;
    if (!(kind->marks & HP_CUT)) {
        stores[0] = model->material_curves[kind->material].store;
        return hp_model_stores_vary(model, kind->material);
    }
    int count = 0;
    for (; count < HP_KIND_STORES && kind->stores[count].share > 0; count++) {
        stores[count] = model->material_curves[kind->stores[count].material].store;
        stores[count].share = (double)kind->stores[count].share / HP_WHOLE_STORE;
        stores[count].mass *= stores[count].share;
    }
    return count;
}

static bool stores_alike(const hp_kind *a, const hp_kind *b) {
    return a->material == b->material && (a->marks & HP_CUT) == (b->marks & HP_CUT) &&
           memcmp(a->stores, b->stores, sizeof a->stores) == 0;
}

static hp_status add_temperature_curve(hp_model *model, int index, hp_error *error) {
    hp_heat_store stores[HP_KIND_STORES];
    const int count = hp_kind_stores(model, &model->kinds[index], stores);
    if (count == 0)
        return HP_OK;
    int like = 0;
    while (!stores_alike(&model->kinds[like], &model->kinds[index]))
        like++;
    model->temperatures[index] = model->temperatures[like];
    return like < index ? HP_OK
                        : hp_curve_of_temperature(&model->curves, stores, count,
                                                  &model->temperatures[index], error);
}

/* From the lists and not the cells, so that every process of a cluster finds the same. */
static unsigned needs_of_plate(const hp_model *model) {
    unsigned needs = (model->is_axisymmetric ? HP_NEEDS_DIRECTION : 0) |
                     (hp_film_varies(&model->faces.film) ? HP_NEEDS_FILM : 0);
    if (hp_model_has_moving_source(model) || hp_model_has_moving_surface(model) ||
        hp_model_has_moving_ambient(model))
        needs |= HP_NEEDS_MOVING;
    for (int i = 0; i < model->surface_count; i++)
        needs |= hp_surface_is_film(&model->surfaces[i]) ? HP_NEEDS_FILM : 0;
    for (int i = 0; i < model->material_count; i++) {
        const hp_material *material = &model->materials[i];
        if (hp_conductivity_towards(material, HP_TOP) != material->conductivity)
            needs |= HP_NEEDS_DIRECTION;
        needs |= (model->material_curves[i].potential.count > 0 ? HP_NEEDS_POTENTIAL : 0) |
                 (hp_model_stores_vary(model, i) ? HP_NEEDS_ENTHALPY : 0);
    }
    return needs;
}

hp_status hp_model_update_curves(hp_model *model, hp_error *error) {
    model->needs = needs_of_plate(model);
    for (; model->curved_kinds < model->kind_count; model->curved_kinds++)
        HP_TRY(add_temperature_curve(model, model->curved_kinds, error));
    return HP_OK;
}

double hp_model_celsius(const hp_model *model, const hp_kind *kind, double enthalpy) {
    return hp_curve_value(model->curves.pieces, model->temperatures[kind - model->kinds], enthalpy);
}

double hp_model_melted(const hp_model *model, const hp_kind *kind, double enthalpy) {
    return hp_curve_melted(model->curves.pieces, model->temperatures[kind - model->kinds],
                           enthalpy);
}

double hp_model_enthalpy(const hp_model *model, const hp_kind *kind, double celsius,
                         double melted) {
    return hp_curve_enthalpy(&model->curves, model->temperatures[kind - model->kinds], celsius,
                             melted);
}

double hp_material_enthalpy(const hp_model *model, int material, double celsius, double melted) {
    const hp_heat_store *store = &model->material_curves[material].store;
    const double liquid = celsius == store->melting_point ? melted : celsius > store->melting_point;
    return hp_curve_value(model->curves.pieces, store->sensible, celsius) +
           store->latent * (liquid - (store->melting_point < 0));
}

bool hp_model_is_at(const hp_model *model, const hp_kind *kind, double enthalpy, double celsius,
                    hp_precision precision) {
    const double own = hp_model_celsius(model, kind, enthalpy);
    return precision == HP_F32 ? (float)own == (float)celsius : own == celsius;
}

double hp_model_remelt(const hp_model *model, const hp_kind *kind, double enthalpy, double melted,
                       hp_precision precision) {
    const double slack = (precision == HP_F32 ? 1e-6 : 1e-13) * (1 + fabs(enthalpy));
    const double celsius = hp_model_celsius(model, kind, enthalpy);
    hp_heat_store stores[HP_KIND_STORES];
    for (int i = hp_kind_stores(model, kind, stores); i-- > 0;)
        if (stores[i].latent > 0 && fabs(celsius - stores[i].melting_point) <= slack)
            return hp_model_enthalpy(model, kind, stores[i].melting_point, melted);
    return enthalpy;
}

/* ---- Step limits ---- */

bool hp_model_limits_vary(const hp_model *model) {
    return model->needs & (HP_NEEDS_FILM | HP_NEEDS_POTENTIAL | HP_NEEDS_ENTHALPY);
}

/* With room for the span to grow before it is next looked at, and rounded up to a few bits so that
 * the limits seldom change. */
static double with_room(double value) {
    int exponent = 0;
    const double fraction = frexp(1.03 * value, &exponent);
    return ldexp(ceil(32 * fraction) / 32, exponent);
}

double hp_film_most_slope(const hp_model *model, const hp_film_terms *terms, hp_interval span,
                          double time) {
    enum { SAMPLES = 64 };
    hp_film film = {.radiance = terms->emissivity * HP_STEFAN_BOLTZMANN,
                    .h_integral = terms->h_integral};
    const hp_interval origin = hp_interval_of(0);
    if (hp_expr_varies_in_time(terms->h)) {
        film.h = hp_expr_bound(terms->h, origin, origin, (hp_interval){0, 1e300}).value.high;
        if (!(film.h < 1e12))
            film.h =
                hp_expr_bound(terms->h, origin, origin, (hp_interval){0, 2 * time + 1}).value.high;
    }
    double most = 1e-6;
    for (int i = 0; i <= 2 * SAMPLES + 1; i++) {
        const int sample = i / 2;
        film.ambient = i % 2 ? span.low : span.high;
        const double celsius = span.low + (span.high - span.low) * sample / SAMPLES;
        most = fmax(most, hp_film_at(model->curves.pieces, &film, celsius).slope);
    }
    return fmin(most, 1e12);
}

static bool set(double *factor, double value) {
    const bool changes = *factor != value;
    *factor = value;
    return changes;
}

static double clamp(double value, hp_interval to) {
    return fmin(fmax(value, to.low), to.high);
}

hp_status hp_model_fit_limits(hp_model *model, hp_interval span, double time, hp_error *error) {
    bool changed = false;
    for (int i = -1; i < model->surface_count; i++) {
        hp_film_terms *film = i < 0 ? &model->faces.film : &model->surfaces[i].film;
        if (hp_film_varies(film))
            changed |=
                set(&film->most_slope, with_room(hp_film_most_slope(model, film, span, time)));
    }
    for (hp_material_curves *it = model->material_curves;
         it < model->material_curves + model->material_count; it++) {
        /* A conductivity may start from 0, which would set no limit at all. */
        const double more = fmax(1 - (span.high - span.low), 0);
        const hp_interval wider = {span.low - more, span.high + more};
        const hp_interval sound = {clamp(span.low, it->sound), clamp(span.high, it->sound)};
        if (it->potential.count > 0)
            changed |= set(
                &it->most_conductivity,
                with_room(fmax(hp_curve_slopes(&model->curves, it->potential, wider).high, 1e-6)));
        if (it->store.sensible.count > 0)
            changed |= set(
                &it->least_capacity,
                1 / with_room(1 / hp_curve_slopes(&model->curves, it->store.sensible, sound).low));
    }
    return changed ? hp_model_update_limits(model, hp_grid_slab(&model->grid), error) : HP_OK;
}

static double sharpness_of(const hp_model *model, const hp_film *film, hp_interval span) {
    enum { SAMPLES = 64 };
    const double gap = (span.high - span.low) / SAMPLES;
    double most_h = 0;
    double most_flux = 0;
    double most_bend = 0;
    for (int i = 0; i <= SAMPLES; i++) {
        const double celsius = span.low + i * gap;
        const double drop = film->ambient - celsius;
        double h[3];
        for (int j = 0; j < 3; j++)
            h[j] = hp_curve_slope(model->curves.pieces, film->h_integral, celsius + (j - 1) * gap);
        most_h = fmax(most_h, h[1]);
        most_flux = fmax(most_flux, fabs(h[1] * drop));
        most_bend =
            fmax(most_bend, fabs(h[0] * (drop + gap) - 2 * h[1] * drop + h[2] * (drop - gap)));
    }
    /* A narrow peak may lie between the samples. */
    const double unseen = hp_curve_slopes(&model->curves, film->h_integral, span).high - most_h;
    return most_flux > 0 ? fmax(most_bend / most_flux, unseen / most_h) : 0;
}

double hp_model_film_sharpness(const hp_model *model, hp_interval span, double time) {
    double most = 0;
    for (int i = -1; i < model->surface_count; i++) {
        const hp_film_terms *terms = i < 0 ? &model->faces.film : &model->surfaces[i].film;
        const hp_expr *ambient = i < 0 ? model->faces.ambient : model->surfaces[i].value;
        hp_film film = {.h_integral = terms->h_integral};
        if (film.h_integral.count > 0 &&
            hp_expr_evaluate(ambient, (hp_point){0, 0}, time, &film.ambient, NULL) == HP_OK)
            most = fmax(most, sharpness_of(model, &film, span));
    }
    return most;
}

hp_status hp_model_fail_unsound(const hp_model *model, hp_interval span, hp_error *error) {
    int worst = 0;
    double furthest = -INFINITY;
    for (int i = 0; i < model->material_count; i++) {
        const hp_interval sound = model->material_curves[i].sound;
        const double beyond = fmax(sound.low - span.low, span.high - sound.high);
        worst = beyond > furthest ? i : worst;
        furthest = fmax(furthest, beyond);
    }
    const hp_interval sound = model->material_curves[worst].sound;
    const bool is_too_hot = span.high - sound.high == furthest;
    return hp_fail(error, HP_FAILED,
                   "'%s' has gone %s %.4g °C, where an expression for one of its properties stops "
                   "being a number above 0; bound it with max(), or give a table",
                   model->materials[worst].name, is_too_hot ? "above" : "below",
                   round(1e6 * (is_too_hot ? sound.high : sound.low)) / 1e6 + 0.0);
}
