/* From tables to the rule for one cell, on the host and on the device. */
#pragma once

#include "model/tables.h"
#include "physics/rule.h"

typedef struct __attribute__((aligned(16))) HP_TYPED(hp_kind_rule) {
    real r, q;
    int weight_row, weight_column;
    real faces_weight;
    int16_t timed_index;
    uint16_t needs; /* physics/needs.h */
    uint16_t group; /* of a cell that is not solid */
    bool is_solid;
    bool has_temperature; /* unlike an insulated edge, say */
    bool meets_flux;      /* so q is not power alone */
    double conductivity;  /* turns a sum into W per metre of depth */
    double capacity;      /* J/K of one cell, per metre of depth */
} hp_kind_rule;

/* Heat from a held or ambient temperature that is in no neighbouring cell. */
typedef struct HP_TYPED(hp_own_exchange) {
    real weight;
    real celsius; /* 0 if it depends on t */
    int timed_index, group;
} hp_own_exchange;

enum { HP_MAX_OWN_SOURCES = 8 };

/* A cut cell (cut_cell.h) steps with its kind's r, so its weights and q are divided by `bulk`. */
typedef struct HP_TYPED(hp_override) {
    int column;
    uint8_t exchange_count, source_count; /* only a cut cell has any */
    uint8_t link_count;                   /* its non-linear links: see full_lookup.h */
    int first_link;
    real q;                        /* adds to the kind's */
    real weights[HP_SIDES];        /* by hp_side */
    real exchange_weight, ambient; /* the exchanges as one: their sum, and their mean */
    double bulk;                   /* its heat capacity over its kind's */
    double share;                  /* of it that is solid */
    hp_own_exchange exchanges[1 + HP_MAX_FACETS]; /* the first is through a sheet's faces */
    /* Powers and fluxes that depend on t. */
    real source_scales[HP_MAX_OWN_SOURCES];
    int16_t source_indices[HP_MAX_OWN_SOURCES];
} hp_override;

/* All that a cell's step depends on, but for temperatures and time-dependent values. */
typedef struct HP_TYPED(hp_cell) {
    hp_rule rule; /* `q` lacks any part that depends on t */
    real faces_weight, ambient;
    int timed_index;
    bool solid;
    const hp_override *own; /* or NULL */
} hp_cell;

HP_INLINE const hp_kind_rule *hp_kind_of(const hp_tables *tables, unsigned code) {
    return (const hp_kind_rule *)tables->kinds + (code & HP_KIND_MASK);
}

HP_INLINE unsigned hp_needs_of(const hp_tables *tables, unsigned code) {
    return hp_kind_of(tables, code)->needs | (code & HP_OVERRIDDEN ? HP_NEEDS_OVERRIDE : 0);
}

HP_INLINE real hp_weight_between(const hp_tables *tables, int weight_row, int weight_column) {
    return ((const real *)tables->weights)[weight_row + weight_column];
}

/* The cell must be marked HP_OVERRIDDEN. */
HP_INLINE const hp_override *hp_override_at(const hp_tables *tables, int column, int row) {
    const hp_override *overrides = (const hp_override *)tables->overrides;
    const int *starts = tables->override_starts + (row - tables->grid.first_row + HP_HALO);
    int low = starts[0];
    int high = starts[1] - 1;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (overrides[middle].column < column)
            low = middle + 1;
        else
            high = middle;
    }
    return &overrides[low];
}

/* Applies the cell's own overrides and values on top of its kind's coefficients, and gives its
 * override, or NULL. */
HP_INLINE const hp_override *hp_add_own_values(const hp_tables *tables, unsigned code, int column,
                                               int row, hp_rule *rule, real *faces_weight,
                                               real *ambient) {
    const ptrdiff_t index = hp_grid_index(&tables->grid, column, row);
    const hp_override *own = code & HP_OVERRIDDEN ? hp_override_at(tables, column, row) : NULL;
    if (own) {
        rule->q += own->q;
        rule->east = own->weights[HP_RIGHT];
        rule->west = own->weights[HP_LEFT];
        rule->north = own->weights[HP_TOP];
        rule->south = own->weights[HP_BOTTOM];
    }
    if (tables->sources)
        rule->q += ((const real *)tables->sources)[index];
    if (tables->ambients)
        *ambient = ((const real *)tables->ambients)[index];
    if (own && own->exchange_count > 0) {
        *faces_weight = own->exchange_weight;
        *ambient = own->ambient;
    }
    return own;
}

/* Any cell whose four neighbours are stored. */
HP_INLINE hp_cell hp_cell_at(const hp_tables *tables, int column, int row) {
    const ptrdiff_t index = hp_grid_index(&tables->grid, column, row);
    const ptrdiff_t pitch = tables->grid.pitch;
    const uint16_t *code = tables->codes + index;
    const hp_kind_rule *kind = hp_kind_of(tables, *code);
    const int own = kind->weight_row;
    const int upright = own + tables->upright_weights;

    hp_cell cell;
    cell.rule.r = kind->r;
    cell.rule.q = kind->q;
    cell.rule.east = hp_weight_between(tables, own, hp_kind_of(tables, code[1])->weight_column);
    cell.rule.west = hp_weight_between(tables, own, hp_kind_of(tables, code[-1])->weight_column);
    cell.rule.north =
        hp_weight_between(tables, upright, hp_kind_of(tables, code[-pitch])->weight_column);
    cell.rule.south =
        hp_weight_between(tables, upright, hp_kind_of(tables, code[pitch])->weight_column);
    cell.faces_weight = kind->faces_weight;
    cell.ambient = (real)tables->ambient;
    cell.timed_index = kind->timed_index;
    cell.solid = kind->is_solid;

    cell.own = hp_add_own_values(tables, *code, column, row, &cell.rule, &cell.faces_weight,
                                 &cell.ambient);
    return cell;
}

/* In these, `timed_values` is the step's row of time-dependent values. */

HP_INLINE real hp_own_timed_power(const hp_override *own, const real *timed_values) {
    real sum = HP_NO_SOURCE;
    HP_NOT_UNROLLED
    for (int i = 0; i < own->source_count; i++)
        sum = hp_fma(own->source_scales[i], timed_values[own->source_indices[i]], sum);
    return sum;
}

/* All that depends on t in the q of a cell that is HP_OWN_TIMED. */
HP_INLINE real hp_own_timed_source(const hp_override *own, const real *timed_values) {
    real sum = hp_own_timed_power(own, timed_values);
    for (int i = 0; i < own->exchange_count; i++) {
        const hp_own_exchange exchange = own->exchanges[i];
        if (exchange.timed_index == HP_NOT_TIMED)
            continue;
        const real celsius = timed_values[exchange.timed_index];
        sum = hp_fma(exchange.weight, celsius, sum);
        /* hp_cell_ambient puts a sheet's changing ambient in place of the cell's. This undoes it.
         */
        if (i == 0)
            sum = hp_fma(own->exchange_weight, own->ambient - celsius, sum);
    }
    return sum;
}

HP_INLINE real hp_cell_source(const hp_cell *cell, const real *timed_values) {
    if (cell->timed_index == HP_NOT_TIMED)
        return cell->rule.q;
    return cell->rule.q + (cell->own && cell->timed_index == HP_OWN_TIMED
                               ? hp_own_timed_source(cell->own, timed_values)
                               : timed_values[cell->timed_index]);
}

HP_INLINE real hp_cell_ambient(const hp_tables *tables, const hp_cell *cell,
                               const real *timed_values) {
    return tables->ambient_index == HP_NOT_TIMED ? cell->ambient
                                                 : timed_values[tables->ambient_index];
}

/* The rule of a solid cell at temperature `c`, with every source folded into q. */
HP_INLINE hp_rule hp_cell_rule(const hp_tables *tables, const hp_cell *cell,
                               const real *timed_values, real c) {
    hp_rule rule = cell->rule;
    rule.q = hp_cell_source(cell, timed_values);
    if (tables->has_faces)
        rule.q = hp_rule_cooled_source(rule.q, cell->faces_weight,
                                       hp_cell_ambient(tables, cell, timed_values), c);
    return rule;
}

/* The next temperature of a cell that is not solid. */
HP_INLINE real hp_cell_held(const hp_cell *cell, const real *timed_values, real c) {
    return cell->timed_index == HP_NOT_TIMED ? c : timed_values[cell->timed_index];
}

/* The next temperature of any cell. */
HP_INLINE real hp_cell_step(const hp_tables *tables, const hp_cell *cell, const real *timed_values,
                            real c, hp_differences d) {
    if (cell->solid)
        return hp_rule_step(hp_cell_rule(tables, cell, timed_values, c), c, d);
    return hp_cell_held(cell, timed_values, c);
}

/* All that the full rule (full_lookup.h) asks of a stencil: `d` is then of potentials. */
HP_INLINE real hp_cell_conduction(const hp_tables *tables, hp_rule rule, int column,
                                  hp_differences d) {
    rule.q = HP_NO_SOURCE;
    return hp_rule_sum(hp_rule_spread(rule, ((const real *)tables->full.spreads)[column]), d);
}
