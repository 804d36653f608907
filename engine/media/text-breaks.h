/* Where text may be divided: into letters, and into lines.
 *
 * A letter is what Unicode calls a grapheme cluster: a character with its accents, or a
 * whole emoji. */
#ifndef RP_TEXT_BREAKS_H
#define RP_TEXT_BREAKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint32_t *characters;
    size_t count;
} rp_string;

/* Whether CHARACTER is a letter by itself, runs from left to right, needs no shaping, and
 * is of a script with spaces between words: Latin, Greek, Cyrillic, and most signs. Text
 * that has only these is spared most of the work. */
static inline bool rp_is_simple(uint32_t character) {
    if (character < 0x300)
        return character != 0xad; /* the soft hyphen */
    return (character >= 0x370 && character <= 0x482) ||
           (character >= 0x48a && character <= 0x52f) ||
           (character >= 0x1e00 && character <= 0x1fff) ||
           (character >= 0x2010 && character <= 0x2027) ||
           (character >= 0x2030 && character <= 0x205e) ||
           (character >= 0x2070 && character <= 0x20cf) ||
           (character >= 0x2100 && character <= 0x2bff);
}

bool rp_is_all_simple(rp_string string);

/* Sets STARTS, for each character, to whether a letter starts with it. */
void rp_find_letters(rp_string string, char *starts);

/* Sets ALLOWED, for each character, to whether a line may start with it. That is by
 * Unicode's rules, and for Thai by a dictionary; but never between simple characters, which
 * leaves it to the caller to break at spaces. */
void rp_find_line_breaks(rp_string string, char *allowed);

#endif
