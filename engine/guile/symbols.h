/* Symbols to their names in UTF-8, and back. Any thread may use these.
 *
 * The world stores symbols by name, and a game uses the same few over and over, so the
 * latest conversions are cached in both directions. */
#ifndef RP_GUILE_SYMBOLS_H
#define RP_GUILE_SYMBOLS_H

#include "world/encoding.h"

#include <libguile.h>

/* A symbol that is never collected. */
SCM rp_symbol(const char *name);

/* The name ends with a zero byte, and lasts for as long as the stack points to it. */
rp_name rp_name_of(SCM symbol);
SCM rp_symbol_named(rp_name name);

#endif
