#include "sim/tweens.h"

#include "sim/easing.h"
#include "world/rows.h"

#include <math.h>
#include <stdlib.h>

typedef enum { DOUBLE, FLOAT, WHOLE, COLOR } number_kind;

/* What tweens must have in common to be stepped in one loop. It has no padding. */
typedef struct {
    const rp_schema *schema; /* NULL if a field is gone */
    uint16_t ease, real_time;
    uint32_t field_count;
    struct {
        uint8_t index; /* among the component's */
        uint8_t kind;
    } fields[RP_MAX_FIELDS];
} shape;

typedef struct {
    rp_entity script, target;
    double start, ticks;
} entry;

typedef struct {
    double from, to;
} ends;

/* Entries that come together and have the same shape. */
typedef struct {
    shape shape;
    size_t first, end;
    size_t first_ends; /* each entry has one for each field */
} group;

struct rp_tween_batch {
    const rp_schema *const *schemas;
    size_t schema_count;
    int64_t *serials;
    entry *entries;
    size_t count, serial_capacity, entry_capacity;
    ends *ends;
    size_t ends_count, ends_capacity;
    group *groups;
    size_t group_count, group_capacity;
};

rp_tween_batch *rp_tween_batch_new(void) { return rp_allocate(1, sizeof(rp_tween_batch)); }

void rp_tween_batch_reset(rp_tween_batch *batch, const rp_schema *const *schemas,
                          size_t count) {
    batch->schemas = schemas;
    batch->schema_count = count;
    batch->count = batch->ends_count = batch->group_count = 0;
}

/* Adding. */

static group *last_group(const rp_tween_batch *batch) {
    return batch->group_count ? &batch->groups[batch->group_count - 1] : NULL;
}

static const rp_schema *find_schema(const rp_tween_batch *batch, uint64_t name) {
    const rp_schema *last = batch->group_count ? last_group(batch)->shape.schema : NULL;
    if (last && last->name->hash == name)
        return last;
    for (size_t i = 0; i < batch->schema_count; i++)
        if (batch->schemas[i]->name->hash == name)
            return batch->schemas[i];
    return NULL;
}

/* The field of numbers that has NAME, or else had it; or NULL. */
static const rp_field *find_field(const rp_schema *schema, uint64_t name) {
    const rp_field *found = NULL;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const rp_field *field = &schema->fields[i];
        if (field->name->hash == name || (!found && field->was && field->was->hash == name))
            found = field;
    }
    return found &&
                   (found->type == RP_F64 || found->type == RP_F32 || found->type == RP_I32)
               ? found
               : NULL;
}

/* Adds the ends of the fields that follow TWEEN in its BYTES, and returns its shape. */
static shape add_fields(rp_tween_batch *batch, const rp_tween *tween, const char *bytes) {
    shape result = {.schema = find_schema(batch, tween->component),
                    .ease = tween->ease,
                    .real_time = tween->real_time != 0,
                    .field_count = tween->field_count};
    batch->ends = rp_reserve(batch->ends, &batch->ends_capacity,
                             batch->ends_count + tween->field_count + 1, sizeof(ends));
    for (uint32_t i = 0; i < tween->field_count; i++) {
        rp_tweened_field tweened;
        memcpy(&tweened, bytes + rp_tween_size(i), sizeof tweened);
        batch->ends[batch->ends_count++] = (ends){tweened.from, tweened.to};
        const rp_field *field =
            result.schema ? find_field(result.schema, tweened.name) : NULL;
        if (!field) {
            result.schema = NULL;
            continue;
        }
        result.fields[i].index = field - result.schema->fields;
        result.fields[i].kind = field->type == RP_F64   ? DOUBLE
                                : field->type == RP_F32 ? FLOAT
                                : tweened.is_color      ? COLOR
                                                        : WHOLE;
    }
    return result;
}

void rp_tween_batch_add(rp_tween_batch *batch, rp_script script, const void *bytes,
                        size_t size) {
    rp_tween tween = {0};
    memcpy(&tween, bytes, size < sizeof tween ? 0 : sizeof tween);
    if (size != rp_tween_size(tween.field_count) || tween.field_count > RP_MAX_FIELDS ||
        tween.ease >= RP_EASE_COUNT)
        tween = (rp_tween){0};

    const size_t first_ends = batch->ends_count;
    const shape its = add_fields(batch, &tween, bytes);
    if (!batch->group_count || memcmp(&its, &last_group(batch)->shape, sizeof its) != 0) {
        batch->groups = rp_reserve(batch->groups, &batch->group_capacity,
                                   batch->group_count + 1, sizeof(group));
        batch->groups[batch->group_count++] = (group){its, batch->count, 0, first_ends};
    }
    batch->serials = rp_reserve(batch->serials, &batch->serial_capacity, batch->count + 1,
                                sizeof(int64_t));
    batch->entries =
        rp_reserve(batch->entries, &batch->entry_capacity, batch->count + 1, sizeof(entry));
    batch->serials[batch->count] = script.serial;
    batch->entries[batch->count] =
        (entry){script.entity, tween.target, tween.start, tween.ticks};
    last_group(batch)->end = ++batch->count;
}

/* Stepping. */

static int32_t nearest(double value, double least, double most) {
    return (int32_t)nearbyint(fmin(fmax(value, least), most));
}

/* Each of red, green and blue goes its own way. */
static int32_t mix_colors(ends colors, double part) {
    const int32_t from = nearest(colors.from, 0, INT32_MAX),
                  to = nearest(colors.to, 0, INT32_MAX);
    int32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int32_t a = from >> shift & 0xff, b = to >> shift & 0xff;
        mixed |= nearest(a + (b - a) * part, 0, 0xff) << shift;
    }
    return mixed;
}

static double mix(ends values, double part) {
    return values.from + (values.to - values.from) * part;
}

/* Sets COUNT CELLS to so many PARTS of the way between VALUES, which are STRIDE apart. */
static void set_cells(void *cells, number_kind kind, const ends *values, size_t stride,
                      const double *parts, uint32_t count) {
    if (kind == DOUBLE)
        for (uint32_t i = 0; i < count; i++)
            ((double *)cells)[i] = mix(values[i * stride], parts[i]);
    else if (kind == FLOAT)
        for (uint32_t i = 0; i < count; i++)
            ((float *)cells)[i] = (float)mix(values[i * stride], parts[i]);
    else
        for (uint32_t i = 0; i < count; i++)
            ((int32_t *)cells)[i] =
                kind == COLOR
                    ? mix_colors(values[i * stride], parts[i])
                    : nearest(mix(values[i * stride], parts[i]), INT32_MIN, INT32_MAX);
}

static bool is_going(const entry *tween, double now) {
    return now - tween->start + RP_TIME_TOLERANCE < tween->ticks;
}

static double time_of(rp_world *world, bool real_time) {
    const uint64_t tick = rp_world_tick(world);
    return real_time ? (double)tick : rp_clock_time(*rp_world_clock(world), tick);
}

/* Steps the entry FIRST of the group IN, and as many of those after it as are in the next
 * rows, for their SCRIPTS and for their targets. Returns how many, or none if it is over.
 */
static uint32_t step_rows(const rp_tween_batch *batch, const group *in, size_t first,
                          rp_rows scripts, double now, rp_world *world) {
    const shape *form = &in->shape;
    const entry *tweens = &batch->entries[first];
    if (!form->schema)
        return 0;
    const rp_rows targets = form->schema->resource ? rp_resource_rows(world, form->schema)
                                                   : rp_rows_from(world, tweens->target);
    if (!targets.count)
        return 0;

    double parts[RP_CHUNK_ROWS];
    uint32_t count = 0;
    for (const uint32_t most = scripts.count < targets.count ? scripts.count
                                                             : targets.count;
         count < most && is_going(&tweens[count], now) &&
         (count == 0 || (tweens[count].script == scripts.entities[count] &&
                         tweens[count].target == targets.entities[count]));
         count++)
        parts[count] = (now - tweens[count].start) / tweens[count].ticks;
    for (uint32_t i = 0; form->ease != RP_LINEAR && i < count; i++)
        parts[i] = rp_ease(form->ease, parts[i]);

    const ends *values =
        &batch->ends[in->first_ends + (first - in->first) * form->field_count];
    for (uint32_t i = 0; i < form->field_count; i++) {
        void *cells = rp_rows_cells(world, targets,
                                    (rp_field_id){form->schema, form->fields[i].index});
        if (!cells)
            return 0;
        const number_kind kind = form->fields[i].kind;
        if (count)
            set_cells(cells, kind, &values[i], form->field_count, parts, count);
        else /* exactly at its end */
            set_cells(cells, kind == COLOR ? WHOLE : kind,
                      &(ends){values[i].to, values[i].to}, 0, &(double){0}, 1);
    }
    return count;
}

/* How many of the entries are of scripts with less than SERIAL. */
static size_t count_before(const rp_tween_batch *batch, int64_t serial) {
    size_t low = 0;
    for (size_t high = batch->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (batch->serials[middle] < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_to_group(const void *index, const void *item) {
    const group *other = item;
    return (*(const size_t *)index >= other->end) - (*(const size_t *)index < other->first);
}

rp_script rp_step_tweens(const rp_tween_batch *batch, rp_world *world, int64_t first,
                         int64_t end) {
    const double times[] = {time_of(world, false), time_of(world, true)};
    const bool frozen = rp_world_clock(world)->scale == 0;
    const size_t last = count_before(batch, end);
    size_t next = count_before(batch, first);
    if (next >= last)
        return (rp_script){0};
    for (const group *in = bsearch(&next, batch->groups, batch->group_count, sizeof(group),
                                   compare_to_group);
         next < last; in++) {
        const size_t stop = in->end < last ? in->end : last;
        if (frozen && !in->shape.real_time)
            next = stop;
        while (next < stop) {
            rp_rows scripts = rp_rows_from(world, batch->entries[next].script);
            if (scripts.count > stop - next)
                scripts.count = stop - next;
            const uint32_t count =
                scripts.count
                    ? step_rows(batch, in, next, scripts, times[in->shape.real_time], world)
                    : 0;
            if (!count)
                return (rp_script){batch->serials[next], batch->entries[next].script};
            next += count;
        }
    }
    return (rp_script){0};
}

bool rp_step_tween(const rp_tween_batch *batch, rp_world *world) {
    return step_rows(batch, batch->groups, 0, (rp_rows){.count = 1},
                     time_of(world, batch->groups->shape.real_time), world);
}
