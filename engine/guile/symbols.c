#include "guile/symbols.h"

#include "world/hash.h"

#include <stdatomic.h>
#include <string.h>

enum { SLOTS = 4096 };

typedef struct {
    SCM symbol;
    rp_name name;
} entry;

/* Caches of the process. An entry never changes, and the collector sees both tables, so
 * they need no lock. */
static const entry *_Atomic by_symbol[SLOTS];
static const entry *_Atomic by_name[SLOTS];

static const entry *new_entry(SCM symbol, const char *text, size_t size) {
    entry *made = scm_gc_malloc(sizeof *made, "symbol");
    *made = (entry){symbol, {scm_gc_strndup(text, size, "name"), size}};
    return made;
}

SCM rp_symbol(const char *name) { return scm_permanent_object(scm_from_utf8_symbol(name)); }

rp_name rp_name_of(SCM symbol) {
    const entry *_Atomic *slot = &by_symbol[SCM_UNPACK(symbol) / 32 % SLOTS];
    const entry *known = *slot;
    if (!known || !scm_is_eq(known->symbol, symbol)) {
        size_t size;
        char *text = scm_to_utf8_stringn(scm_symbol_to_string(symbol), &size);
        *slot = known = new_entry(symbol, text, size);
        free(text);
    }
    return known->name;
}

SCM rp_symbol_named(rp_name name) {
    const entry *_Atomic *slot = &by_name[XXH3_64bits(name.text, name.size) % SLOTS];
    const entry *known = *slot;
    if (!known || known->name.size != name.size ||
        memcmp(known->name.text, name.text, name.size) != 0)
        *slot = known =
            new_entry(scm_from_utf8_symboln(name.text, name.size), name.text, name.size);
    return known->symbol;
}
