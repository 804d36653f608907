#include "world/facts.h"

#include "world/hash.h"
#include "world/table.h"

#include <math.h>

enum { LARGEST_EXACT = 12, BUCKETS_PER_DOUBLING = 3, LARGEST_DOUBLING = 32 };
enum { SYMBOL_BUCKETS = 256, DATUM_BUCKETS = 32, ROWS_SAMPLED = 64 };

/* A bucket stands for the values that count as the same. Its lowest bit becomes the
 * fact's. */
static uint64_t exactly(uint64_t value) { return value << 1 | 1; }

static uint64_t number_bucket(double number) {
    const double size = fabs(number);
    if (size <= LARGEST_EXACT && number == floor(number))
        return exactly((uint64_t)(number + LARGEST_EXACT));
    const double doublings =
        isfinite(size) ? fmin(log2(size + 1), LARGEST_DOUBLING) : LARGEST_DOUBLING + 1;
    return (uint64_t)(doublings * BUCKETS_PER_DOUBLING) << 2 | (number < 0 ? 2 : 0);
}

static uint64_t cell_bucket(rp_cell cell, rp_type type) {
    switch (type) {
    case RP_F64:
        return number_bucket(cell.f64);
    case RP_F32:
        return number_bucket(cell.f32);
    case RP_I32:
        return number_bucket(cell.i32);
    case RP_BOOL:
        return exactly(cell.flag);
    case RP_ENTITY:
        return exactly(cell.entity != 0);
    case RP_SYMBOL:
        return exactly(rp_atom_hash(cell.atom) % SYMBOL_BUCKETS);
    default:
        return exactly(rp_atom_hash(cell.atom) % DATUM_BUCKETS);
    }
}

static uint64_t fact(uint64_t subject, uint64_t bucket) {
    return rp_hash_add(subject, bucket) << 1 | (bucket & 1);
}

static void visit_column(const rp_column *column, uint64_t subject, rp_fact_visitor *visit,
                         void *context) {
    const uint32_t stride = column->length / ROWS_SAMPLED + 1;
    uint64_t previous = UINT64_MAX;
    for (uint32_t row = 0; row < column->length; row += stride) {
        const uint64_t bucket = cell_bucket(rp_column_get(column, row), column->type);
        if (bucket != previous)
            visit(fact(subject, bucket), context);
        previous = bucket;
    }
}

static void visit_table(const rp_table *table, rp_fact_visitor *visit, void *context) {
    const rp_column *column = &table->columns[RP_FIRST_FIELD_COLUMN];
    uint64_t archetype = 0;
    for (uint32_t i = 0; i < table->schema_count; i++) {
        const rp_schema *schema = table->schemas[i];
        archetype = rp_hash_add(archetype, schema->hash);
        for (uint32_t field = 0; field < schema->field_count; field++)
            visit_column(column++, rp_hash_add(schema->hash, field), visit, context);
    }
    visit(fact(archetype, number_bucket(rp_table_rows(table))), context);
}

uint64_t rp_number_fact(uint64_t subject, double number) {
    return fact(subject, number_bucket(number));
}

uint64_t rp_exact_fact(uint64_t subject, uint64_t hash) {
    return fact(subject, exactly(hash % SYMBOL_BUCKETS));
}

void rp_visit_facts(const rp_world *world, rp_archetypes archetypes, rp_fact_visitor *visit,
                    void *context) {
    for (uint32_t i = 0; i < archetypes.count; i++) {
        const rp_table *table = rp_world_table(world, archetypes.numbers[i]);
        if (rp_table_rows(table) > 0)
            visit_table(table, visit, context);
    }
}

void rp_visit_ledger_facts(const rp_ledger *ledger, uint64_t salt, rp_fact_visitor *visit,
                           void *context) {
    for (size_t i = 0; i < rp_ledger_count(ledger); i++)
        visit(fact(rp_atom_hash(rp_ledger_entry(ledger, i).key), exactly(salt)), context);
}
