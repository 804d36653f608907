#include "world/view.h"

#include "world/private.h"

#define SAME(real, member, view, its_member)                                               \
    _Static_assert(offsetof(real, member) == offsetof(view, its_member) &&                 \
                       sizeof(((real *)0)->member) == sizeof(((view *)0)->its_member),     \
                   #view " differs from " #real)

#define SAME_ARRAY(real, view, member)                                                     \
    _Static_assert(offsetof(real, member) == offsetof(view, member) &&                     \
                       sizeof(*((real *)0)->member) == sizeof(*((view *)0)->member),       \
                   #view " differs from " #real)

/* NOLINTBEGIN(bugprone-sizeof-expression) */
_Static_assert((int)RP_VIEW_ROWS == (int)RP_CHUNK_ROWS, "a chunk has another size");
SAME(rp_chunk, refcount, rp_chunk_view, refcount);
SAME(rp_chunk, known, rp_chunk_view, known);
SAME_ARRAY(rp_chunk, rp_chunk_view, cells);
SAME(rp_chunk_list, refcount, rp_chunk_list_view, refcount);
SAME_ARRAY(rp_chunk_list, rp_chunk_list_view, chunks);
SAME(rp_column, list, rp_column_view, list);
SAME(rp_table, refcount, rp_table_view, refcount);
SAME_ARRAY(rp_table, rp_table_view, columns);
SAME(rp_world, tables, rp_world_view, tables);
SAME(rp_world, open_queries, rp_world_view, open_queries);
SAME(rp_world, deferred.count, rp_world_view, deferred_count);
/* NOLINTEND(bugprone-sizeof-expression) */
