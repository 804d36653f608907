/* Choosing the font for a letter. */
#ifndef RP_FONT_CHOICE_H
#define RP_FONT_CHOICE_H

#include "media/font.h"
#include "media/text-breaks.h"

/* A game's font, and then its fallbacks. */
typedef struct {
    rp_font *const *fonts;
    size_t count;
} rp_font_list;

/* The first font of LIST, or else of the system's, that has all of LETTER; or else one that
 * has its first character; or NULL. One in colour is preferred for an emoji that asks for
 * that, or that the first of LIST lacks. */
rp_font *rp_choose_font(rp_font_list list, rp_string letter);

#endif
