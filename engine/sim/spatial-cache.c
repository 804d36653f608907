#include "sim/spatial-cache.h"

#include "sim/spatial-hash.h"
#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

/* Rows that are compared at once; and how far a ray is followed at first. */
enum { STRIDE = 64, FIRST_STRETCH = 64 };

/* The role of an item in the index is its archetype, or this. */
#define FLAWED UINT32_MAX

/* A table as it was last seen. */
typedef struct {
    rp_column entities;
    rp_column fields[RP_COLLIDER_FIELDS];
    rp_numbers items; /* by row */
} mirror;

/* One with a flaw is indexed as being everywhere, so that every question meets it. */
typedef struct {
    rp_collider collider;
    rp_flaw flaw;
    bool tiled;
} item;

struct rp_survey {
    const rp_store *store;
    rp_stock stock;
    mirror *mirrors; /* by archetype */
    uint32_t mirror_count;
    item *items;
    size_t item_count, item_capacity;
    rp_numbers spare; /* items */
    rp_numbers changed, found;
    rp_index *index;
    rp_entity *entities;
    size_t entity_capacity;
};

rp_survey *rp_survey_new(const rp_store *store) {
    rp_survey *survey = rp_allocate(1, sizeof *survey);
    survey->store = store;
    survey->index = rp_index_new();
    return survey;
}

/* Keeping up with the world. */

static void truncate_mirror(rp_survey *survey, mirror *seen, uint32_t rows) {
    while (seen->items.count > rows) {
        const uint32_t number = seen->items.items[--seen->items.count];
        rp_index_remove(survey->index, number);
        rp_numbers_add(&survey->spare, number);
    }
}

static void clear_mirror(rp_survey *survey, mirror *seen) {
    if (!seen->items.count)
        return;
    truncate_mirror(survey, seen, 0);
    rp_column_clear(&seen->entities);
    for (int i = 0; i < RP_COLLIDER_FIELDS; i++)
        rp_column_clear(&seen->fields[i]);
}

void rp_survey_free(rp_survey *survey) {
    for (uint32_t i = 0; i < survey->mirror_count; i++) {
        clear_mirror(survey, &survey->mirrors[i]);
        free(survey->mirrors[i].items.items);
    }
    rp_index_free(survey->index);
    free(survey->mirrors);
    free(survey->items);
    free(survey->spare.items);
    free(survey->changed.items);
    free(survey->found.items);
    free(survey->entities);
    free(survey);
}

/* Adds to CHANGED the rows that two chunks, which start at row FIRST, disagree on. */
static void compare_chunks(const rp_chunk *a, const rp_chunk *b, uint32_t first,
                           rp_numbers *changed) {
    const size_t size = rp_type_size(a->type);
    const uint32_t count = a->count < b->count ? a->count : b->count;
    if (!memcmp(a->cells, b->cells, count * size))
        return;
    for (uint32_t start = 0; start < count; start += STRIDE) {
        const uint32_t end = start + STRIDE < count ? start + STRIDE : count;
        if (!memcmp(a->cells + start * size, b->cells + start * size, (end - start) * size))
            continue;
        for (uint32_t row = start; row < end; row++)
            if (size == sizeof(rp_cell)
                    ? ((const uint64_t *)a->cells)[row] != ((const uint64_t *)b->cells)[row]
                    : memcmp(a->cells + row * size, b->cells + row * size, size) != 0)
                rp_numbers_add(changed, first + row);
    }
}

static void follow_column(rp_column *seen, const rp_column *live, rp_numbers *changed) {
    if (seen->spine == live->spine)
        return;
    const size_t before = changed->count;
    const uint32_t rows = seen->length < live->length ? seen->length : live->length;
    bool stale = seen->length != live->length;
    for (uint32_t i = 0; i < rp_chunks_for(rows); i++) {
        const rp_chunk *then = rp_column_chunk(seen, i), *now = rp_column_chunk(live, i);
        if (then != now) {
            compare_chunks(then, now, i * RP_CHUNK_ROWS, changed);
            stale |= !now->pinned;
        }
    }
    if (stale || changed->count > before) {
        rp_column_clear(seen);
        *seen = rp_column_share(live);
    }
}

static uint32_t new_item(rp_survey *survey) {
    if (survey->spare.count)
        return survey->spare.items[--survey->spare.count];
    survey->items = rp_reserve(survey->items, &survey->item_capacity,
                               survey->item_count + 1, sizeof(item));
    return survey->item_count++;
}

static void read_item(rp_survey *survey, const rp_view *view, uint32_t archetype,
                      uint32_t row) {
    const uint32_t number = survey->mirrors[archetype].items.items[row];
    item *read = &survey->items[number];
    read->flaw = (rp_flaw){0};
    read->tiled = view->starts[RP_TILEMAP];
    rp_record record;
    rp_record_of_row(view, row, RP_COLLIDER_FIELDS, &record);
    if (rp_read_collider(&record, &read->collider, &read->flaw))
        rp_index_put(survey->index, number, read->collider.shape.box,
                     rp_category_of(&read->collider, archetype));
    else if (read->flaw.kind)
        rp_index_put(survey->index, number, rp_grown((rp_box){0}, 4 * RP_FARTHEST),
                     (rp_category){.role = FLAWED});
    else
        rp_index_remove(survey->index, number);
}

static void follow_table(rp_survey *survey, const rp_view *view, uint32_t archetype) {
    mirror *seen = &survey->mirrors[archetype];
    rp_numbers *changed = &survey->changed;
    follow_column(&seen->entities, &view->table->columns[RP_ENTITY_COLUMN], changed);
    for (int i = 0; i < RP_COLLIDER_FIELDS; i++) {
        const rp_column *live = rp_view_column(view, i);
        if (live)
            follow_column(&seen->fields[i], live, changed);
    }
    const uint32_t rows = rp_table_rows(view->table);
    truncate_mirror(survey, seen, rows);
    while (seen->items.count < rows) {
        rp_numbers_add(changed, seen->items.count);
        rp_numbers_add(&seen->items, new_item(survey));
    }
    while (changed->count)
        read_item(survey, view, archetype, changed->items[--changed->count]);
}

static void follow_world(rp_survey *survey, rp_question question) {
    if (question.again)
        return;
    const uint32_t count = rp_store_all_archetypes(survey->store).count;
    if (survey->mirror_count < count)
        survey->mirrors = rp_resize(survey->mirrors, count, sizeof(mirror));
    while (survey->mirror_count < count)
        survey->mirrors[survey->mirror_count++] = (mirror){0};

    const bool redefined = memcmp(survey->stock.schemas, question.stock->schemas,
                                  sizeof survey->stock.schemas) != 0;
    survey->stock = *question.stock;
    for (uint32_t i = 0; i < count; i++) {
        rp_view view;
        const bool wanted =
            rp_view_table(question.stock, rp_world_table(question.world, i), &view);
        if (redefined || !wanted)
            clear_mirror(survey, &survey->mirrors[i]);
        if (wanted)
            follow_table(survey, &view, i);
    }
}

/* Questions. */

/* A row outlasts its entity and its components until the outermost query ends. */
static bool is_collider(rp_question question, const item *candidate) {
    const rp_world *world = question.world;
    const rp_schema *const *schemas = question.stock->schemas;
    const rp_entity entity = candidate->collider.entity;
    if (!candidate->tiled)
        return rp_has(world, entity, schemas[RP_POSITION]) &&
               rp_has(world, entity, schemas[RP_HITBOX]);
    return rp_has(world, entity, schemas[RP_TILEMAP]) &&
           (rp_has(world, entity, schemas[RP_SOLID]) ||
            rp_has(world, entity, schemas[RP_TRIGGER]));
}

typedef struct {
    rp_question question;
    const rp_collider *asker; /* whose masks count, or NULL */
} criteria;

static bool may_be_asked(rp_category category, const void *context) {
    const criteria *wanted = context;
    return category.role == FLAWED ||
           ((!wanted->asker || rp_masks_agree(wanted->asker, category)) &&
            rp_query_may_match(wanted->question.world, wanted->question.filter,
                               category.role));
}

/* Sets the survey's found items to the sound ones that are asked and touch AREA, and whose
 * masks agree with those of ASKER unless that is NULL. */
static rp_flaw gather(rp_survey *survey, rp_question question, rp_box area,
                      const rp_collider *asker) {
    rp_numbers *found = &survey->found;
    found->count = 0;
    rp_index_find(survey->index, area,
                  (rp_index_filter){may_be_asked, &(criteria){question, asker}}, found);
    rp_flaw flaw = {0};
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const item *candidate = &survey->items[found->items[i]];
        if (!rp_query_matches(question.world, question.filter,
                              candidate->collider.entity) ||
            !is_collider(question, candidate))
            continue;
        if (!candidate->flaw.kind)
            found->items[kept++] = found->items[i];
        else if (!flaw.kind || candidate->flaw.entity < flaw.entity)
            flaw = candidate->flaw;
    }
    found->count = kept;
    survey->entities =
        rp_reserve(survey->entities, &survey->entity_capacity, kept + 1, sizeof(rp_entity));
    return flaw;
}

static const rp_collider *found_at(const rp_survey *survey, size_t index) {
    return &survey->items[survey->found.items[index]].collider;
}

static int compare_entities(const void *first, const void *second) {
    const rp_entity a = *(const rp_entity *)first, b = *(const rp_entity *)second;
    return (a > b) - (a < b);
}

static rp_answer answer(rp_survey *survey, rp_flaw flaw, size_t count) {
    qsort(survey->entities, count, sizeof(rp_entity), compare_entities);
    return (rp_answer){flaw, survey->entities, count};
}

rp_answer rp_survey_area(rp_survey *survey, rp_question question, rp_box area) {
    /* A point on a seam is in what begins there. */
    for (int axis = RP_X; axis < RP_AXES; axis++)
        area.high.on[axis] = rp_most(area.high.on[axis], area.low.on[axis] + 2 * RP_SKIN);
    follow_world(survey, question);
    const rp_flaw flaw = gather(survey, question, area, NULL);
    size_t count = 0;
    for (size_t i = 0; i < survey->found.count; i++)
        if (rp_shape_overlaps(&found_at(survey, i)->shape, area, NULL))
            survey->entities[count++] = found_at(survey, i)->entity;
    return answer(survey, flaw, count);
}

rp_answer rp_survey_circle(rp_survey *survey, rp_question question, rp_vector centre,
                           double radius) {
    follow_world(survey, question);
    const rp_flaw flaw = gather(survey, question,
                                rp_grown((rp_box){centre, centre}, radius + RP_SKIN), NULL);
    size_t count = 0;
    for (size_t i = 0; i < survey->found.count; i++)
        if (rp_shape_within(&found_at(survey, i)->shape, centre, radius))
            survey->entities[count++] = found_at(survey, i)->entity;
    return answer(survey, flaw, count);
}

rp_answer rp_survey_overlaps(rp_survey *survey, rp_question question, rp_entity entity) {
    follow_world(survey, question);
    rp_record record;
    rp_collider self;
    rp_flaw flaw = {0};
    if (!rp_record_of_entity(question.world, question.stock, entity, &record) ||
        !rp_read_collider(&record, &self, &flaw))
        return (rp_answer){.flaw = flaw};

    flaw = gather(survey, question, self.shape.box, &self);
    size_t count = 0;
    for (size_t i = 0; i < survey->found.count; i++) {
        const rp_collider *other = found_at(survey, i);
        const rp_shape *a = &self.shape, *b = &other->shape;
        if (other->entity != entity &&
            (a->grid ? !b->grid && rp_shape_overlaps(a, b->box, NULL)
                     : rp_shape_overlaps(b, a->box, NULL)))
            survey->entities[count++] = other->entity;
    }
    return answer(survey, flaw, count);
}

/* Most rays end soon, so it is followed a little way, and then ever farther. */
rp_answer rp_survey_ray(rp_survey *survey, rp_question question, rp_vector from,
                        rp_vector to, rp_hit *hit) {
    follow_world(survey, question);
    const rp_course ray = {{from, from}, rp_minus(to, from)};
    const double length = rp_most(fabs(ray.motion.x), fabs(ray.motion.y));
    double stretch = FIRST_STRETCH;
    for (;;) {
        *hit = (rp_hit){.time = stretch < length ? stretch / length : 1};
        const rp_flaw flaw = gather(survey, question, rp_reach_of(ray, hit->time), NULL);
        size_t count = 0;
        for (size_t i = 0; i < survey->found.count; i++) {
            const rp_collider *other = found_at(survey, i);
            rp_hit next = *hit;
            if (rp_shape_strike(&other->shape, ray, RP_ALL_FACES, &next) &&
                (!count || next.time < hit->time || other->entity < survey->entities[0])) {
                *hit = next;
                survey->entities[0] = other->entity;
                count = 1;
            }
        }
        if (count || stretch >= length)
            return answer(survey, flaw, count);
        stretch *= 4;
    }
}
