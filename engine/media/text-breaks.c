#include "media/text-breaks.h"

#include <string.h>
#include <thai/thwbrk.h>
#include <unigbrk.h>
#include <unilbrk.h>

enum { SOFT_HYPHEN = 0xad, LONGEST_THAI = 1024 };

bool rp_is_all_simple(rp_string string) {
    for (size_t i = 0; i < string.count; i++)
        if (!rp_is_simple(string.characters[i]))
            return false;
    return true;
}

void rp_find_letters(rp_string string, char *starts) {
    if (rp_is_all_simple(string))
        memset(starts, true, string.count);
    else
        u32_grapheme_breaks(string.characters, string.count, starts);
}

static bool is_thai(uint32_t character) { return character > 0xe00 && character <= 0xe5b; }

/* NULL if its dictionary is missing. */
static ThBrk *thai_breaker(void) {
    static ThBrk *breaker;
    static bool tried;
    if (!tried)
        breaker = th_brk_new(NULL);
    tried = true;
    return breaker;
}

/* Allows breaks between the Thai words that STRING starts with, and returns how many
 * characters it has dealt with. */
static size_t break_thai(rp_string string, char *allowed) {
    thwchar_t words[LONGEST_THAI + 1];
    int places[LONGEST_THAI];
    size_t count = 0;
    for (;
         count < string.count && count < LONGEST_THAI && is_thai(string.characters[count]);
         count++)
        words[count] = (thwchar_t)string.characters[count];
    words[count] = 0;
    const int found =
        thai_breaker() ? th_brk_wc_find_breaks(thai_breaker(), words, places, count) : 0;
    for (int i = 0; i < found; i++)
        if ((size_t)places[i] < count)
            allowed[places[i]] = true;
    return count;
}

void rp_find_line_breaks(rp_string string, char *allowed) {
    if (rp_is_all_simple(string)) {
        memset(allowed, false, string.count);
        return;
    }
    const uint32_t *characters = string.characters;
    u32_possible_linebreaks(characters, string.count, "UTF-8", allowed);
    allowed[0] = false;
    for (size_t i = 1; i < string.count; i++) {
        const bool simple = rp_is_simple(characters[i - 1]) && rp_is_simple(characters[i]);
        allowed[i] = (char)(allowed[i] == UC_BREAK_POSSIBLE && !simple &&
                            characters[i - 1] != SOFT_HYPHEN);
    }
    for (size_t i = 0; i < string.count;)
        i += is_thai(characters[i])
                 ? break_thai((rp_string){characters + i, string.count - i}, allowed + i)
                 : 1;
}
