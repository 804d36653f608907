#include "media/inheritance.h"

#include "sim/parents.h"

#include <stdlib.h>

/* Families are listed with parents first, and with each one's children together. */
typedef struct {
    rp_entity entity;
    int32_t order;
    uint32_t first_child, child_count;
    int32_t size;  /* of it and its descendants */
    int32_t start; /* the first of their turns to be drawn */
    int32_t leader_turn;
} node;

typedef struct {
    node *nodes;
    size_t count, capacity;
} forest;

static int compare_siblings(const void *first, const void *second) {
    const node *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->entity < b->entity ? -1 : 1;
}

static void add_nodes(forest *all, const rp_world *world, const rp_schema *offset,
                      const rp_entity_list *entities) {
    all->nodes =
        rp_reserve(all->nodes, &all->capacity, all->count + entities->count, sizeof(node));
    for (size_t i = 0; i < entities->count; i++) {
        rp_cell order = {0};
        rp_get(world, entities->items[i], (rp_field_id){offset, RP_OFFSET_ORDER},
               RP_PRESENT, &order);
        all->nodes[all->count++] = (node){entities->items[i], order.i32, .size = 1};
    }
}

/* Lists all families, and returns the number of their roots, which come first. */
static size_t list_families(forest *all, rp_world *world, const rp_schema *offset) {
    rp_entity_list found = {0};
    rp_list_roots(world, offset, &found);
    add_nodes(all, world, offset, &found);
    const size_t roots = all->count;
    for (size_t i = 0; i < all->count; i++) {
        found.count = 0;
        rp_list_dependents(world, all->nodes[i].entity, offset, &found);
        all->nodes[i].first_child = (uint32_t)all->count;
        all->nodes[i].child_count = (uint32_t)found.count;
        add_nodes(all, world, offset, &found);
        qsort(all->nodes + all->nodes[i].first_child, found.count, sizeof(node),
              compare_siblings);
    }
    free(found.items);
    for (size_t i = all->count; i-- > 0;)
        for (uint32_t j = 0; j < all->nodes[i].child_count; j++)
            all->nodes[i].size += all->nodes[all->nodes[i].first_child + j].size;
    return roots;
}

/* Shares out PARENT's turns among its CHILDREN, and returns the one that it keeps. */
static int32_t share_turns(const node *parent, node *children) {
    int32_t own = parent->start, next = parent->start;
    for (node *child = children; child < children + parent->child_count; child++) {
        child->start = next + (child->order >= 0);
        next += child->size;
        if (child->order < 0)
            own = next;
    }
    return own;
}

/* Adds the LOOK of a MEMBER to what it has been handed. */
static void add_look(rp_inherited *member, rp_look look) {
    if (!member->leader || (look.layer != 0 && look.layer != member->layer)) {
        member->leader = 0;
        member->layer = look.layer;
    }
    if (look.has_parallax)
        member->parallax = member->entity;
    member->alpha *= look.alpha;
    member->hidden |= look.hidden;
}

static int compare_members(const void *first, const void *second) {
    const rp_inherited *a = first, *b = second;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

rp_inheritance rp_inheritance_of(rp_world *world, const rp_schema *offset,
                                 rp_look_reader *look_of, const void *context) {
    forest all = {0};
    const size_t roots = list_families(&all, world, offset);
    rp_inherited *members = rp_allocate(all.count, sizeof *members);
    for (size_t i = 0; i < all.count; i++) {
        const node *at = &all.nodes[i];
        rp_inherited *member = &members[i];
        if (i < roots)
            member->alpha = 1;
        member->entity = at->entity;
        const rp_look look = look_of(context, at->entity);
        add_look(member, look);
        const int32_t turn = share_turns(at, all.nodes + at->first_child);
        member->rank = member->leader ? turn - at->leader_turn : 0;
        for (uint32_t j = at->first_child; j < at->first_child + at->child_count; j++) {
            members[j] = *member;
            if (!member->leader && look.leads)
                members[j].leader = at->entity;
            all.nodes[j].leader_turn = turn - member->rank;
        }
    }
    free(all.nodes);
    qsort(members, all.count, sizeof *members, compare_members);
    return (rp_inheritance){members, all.count};
}

const rp_inherited *rp_inheritance_find(rp_inheritance inheritance, rp_entity entity) {
    return inheritance.count
               ? bsearch(&(rp_inherited){.entity = entity}, inheritance.members,
                         inheritance.count, sizeof(rp_inherited), compare_members)
               : NULL;
}
