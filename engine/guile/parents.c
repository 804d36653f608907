/* Primitives that place children. STOCK is the schemas (offset position sprite). */
#include "sim/parents.h"

#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/world.h"
#include "media/entity-renderer.h"

/* Schemas are never freed, so the last that passed need no second check. */
static const rp_pose_fields *to_pose_fields(SCM stock) {
    static rp_pose_fields last;
    SCM offset = scm_car(stock), position = scm_cadr(stock), sprite = scm_caddr(stock);
    if (last.offset != rp_to_schema(offset) || last.x.schema != rp_to_schema(position) ||
        last.angle.schema != rp_to_schema(sprite)) {
        const rp_pose_fields checked = {
            rp_to_stock_schema(offset, RP_OFFSET_FIELDS),
            {rp_to_stock_schema(position, RP_POSITION_FIELDS), 0},
            {rp_to_stock_schema(sprite, RP_SPRITE_FIELDS),
             rp_to_field(sprite, scm_from_latin1_symbol("angle")).index}};
        last = checked;
    }
    return &last;
}

static SCM place_family(SCM stock, SCM entity) {
    rp_world *world = rp_world_to_write();
    rp_place_family(world, to_pose_fields(stock), rp_to_entity(entity));
    return SCM_UNSPECIFIED;
}

static SCM place_children(SCM stock) {
    rp_world *world = rp_world_to_write();
    rp_place_children(world, to_pose_fields(stock));
    return SCM_UNSPECIFIED;
}

void rp_init_parents(void) {
    rp_define_primitives((const rp_primitive[]){
        {"%place-family!", 2, place_family}, {"%place-children!", 1, place_children}, {0}});
}
