/* A primitive for the broad phase of picking entities with the mouse, which has to look at
 * every entity. Components are known by the names of their fields, as a game may have its
 * own. */
#include "guile/datum.h"
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/schemas.h"
#include "guile/world.h"
#include "world/entity.h"
#include "world/query.h"

enum { X, Y, WIDTH, HEIGHT };
enum { SCALE_X, SCALE_Y, FRAME, IMAGE };
enum { MAX_FIELDS = 4, REMEMBERED_FRAMES = 256 };

typedef struct {
    const rp_schema *schema; /* NULL if the game has no such component */
    rp_field_id fields[MAX_FIELDS];
} component;

typedef struct {
    const rp_world *world;
    component position, sprite, hitbox;
    SCM frame_reach;
    struct {
        const rp_atom *image;
        int32_t frame;
        double reach;
    } frames[REMEMBERED_FRAMES];
} job;

static component to_component(SCM schema, const char *const names[MAX_FIELDS]) {
    component found = {.schema = rp_to_schema(schema)};
    for (int i = 0; i < MAX_FIELDS && names[i]; i++)
        found.fields[i] = rp_to_field(schema, scm_from_utf8_symbol(names[i]));
    return found;
}

static component to_optional(SCM schema, const char *const names[MAX_FIELDS]) {
    return scm_is_true(schema) ? to_component(schema, names) : (component){0};
}

static rp_cell cell_of(const job *work, rp_entity entity, rp_field_id field) {
    rp_cell cell = {0};
    rp_get(work->world, entity, field, RP_PRESENT, &cell);
    return cell;
}

static double number_of(const job *work, rp_entity entity, rp_field_id field) {
    const rp_cell cell = cell_of(work, entity, field);
    switch (rp_field_type(field)) {
    case RP_F64:
        return cell.f64;
    case RP_F32:
        return cell.f32;
    case RP_I32:
        return cell.i32;
    default:
        return NAN;
    }
}

static bool has(const job *work, rp_entity entity, const component *wanted) {
    return wanted->schema && rp_has(work->world, entity, wanted->schema);
}

static double sprite_reach(job *work, rp_entity entity) {
    const rp_field_id *fields = work->sprite.fields;
    if (!has(work, entity, &work->sprite) || rp_field_type(fields[IMAGE]) != RP_SYMBOL ||
        rp_field_type(fields[FRAME]) != RP_I32)
        return 0;
    const rp_atom *image = cell_of(work, entity, fields[IMAGE]).atom;
    if (!image)
        return 0;
    const int32_t frame = cell_of(work, entity, fields[FRAME]).i32;
    const size_t slot = (image->serial * 31 + (uint32_t)frame) % REMEMBERED_FRAMES;
    if (work->frames[slot].image != image || work->frames[slot].frame != frame) {
        work->frames[slot].reach = scm_to_double(
            scm_call_2(work->frame_reach, rp_from_atom(image), scm_from_int32(frame)));
        work->frames[slot].image = image;
        work->frames[slot].frame = frame;
    }
    return work->frames[slot].reach * fmax(fabs(number_of(work, entity, fields[SCALE_X])),
                                           fabs(number_of(work, entity, fields[SCALE_Y])));
}

static double hitbox_reach(const job *work, rp_entity entity) {
    double reach = 0;
    if (has(work, entity, &work->hitbox))
        for (int i = X; i <= HEIGHT; i++)
            reach += fabs(number_of(work, entity, work->hitbox.fields[i]));
    return reach;
}

/* Returns the entities whose POSITION is NEAR to POINT, or whose SPRITE or HITBOX may reach
 * it. Those two may be #f. FRAME_REACH gives, for an image and a frame, a distance from the
 * origin that the frame is within. */
static SCM entities_reaching(SCM position, SCM sprite, SCM hitbox, SCM point, SCM near,
                             SCM frame_reach) {
    typedef const char *const names[MAX_FIELDS];
    job work = {.world = rp_world_to_read(),
                .position = to_component(position, (names){"x", "y"}),
                .sprite =
                    to_optional(sprite, (names){"scale-x", "scale-y", "frame", "image"}),
                .hitbox = to_optional(hitbox, (names){"x", "y", "width", "height"}),
                .frame_reach = frame_reach};
    const rp_point at = rp_to_pair(point);
    const double least = rp_to_real(near);
    rp_query query;
    rp_to_query(scm_list_1(position), SCM_EOL, &query);

    scm_dynwind_begin(0);
    size_t count;
    rp_entity *entities = rp_query_list(work.world, &query, &count);
    scm_dynwind_free(entities);
    SCM found = SCM_EOL;
    for (size_t i = 0; i < count; i++) {
        const rp_entity entity = entities[i];
        const double gap =
            fmax(fabs(at.x - number_of(&work, entity, work.position.fields[X])),
                 fabs(at.y - number_of(&work, entity, work.position.fields[Y])));
        if (gap <= least || gap <= sprite_reach(&work, entity) ||
            gap <= hitbox_reach(&work, entity))
            found = scm_cons(scm_from_uint64(entity), found);
    }
    scm_dynwind_end();
    return found;
}

void rp_init_picking(void) {
    rp_define_primitives(
        (const rp_primitive[]){{"%entities-reaching", 6, entities_reaching}, {0}});
}
