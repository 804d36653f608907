/* A primitive that lets a hash table take the contents of another, for saves that must keep
 * a table's identity. Scheme cannot copy a table's entries, since only those who use the
 * table know its hash function. */
#include "guile/init.h"
#include "guile/primitives.h"

/* Exchanges the contents of A and B, unless one of them is weak. Returns true if it has. */
static SCM swap_hash_tables(SCM a, SCM b) {
    if (!SCM_HASHTABLE_P(a) || !SCM_HASHTABLE_P(b)) {
        return SCM_BOOL_F;
    }
    const SCM buckets = SCM_HASHTABLE_VECTOR(a);
    const scm_t_hashtable counts = *SCM_HASHTABLE(a);
    SCM_SET_HASHTABLE_VECTOR(a, SCM_HASHTABLE_VECTOR(b));
    *SCM_HASHTABLE(a) = *SCM_HASHTABLE(b);
    SCM_SET_HASHTABLE_VECTOR(b, buckets);
    *SCM_HASHTABLE(b) = counts;
    return SCM_BOOL_T;
}

void rp_init_refilling(void) {
    rp_define_primitives(
        (const rp_primitive[]){{"%swap-hash-tables!", 2, swap_hash_tables}, {0}});
}
