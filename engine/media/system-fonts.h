/* The fonts that are not the game's: those that Fontconfig finds on this machine, and
 * before them any that a pack has brought. Starting Fontconfig is slow, and ranking all its
 * fonts more so, and each waits until it is needed, unless window.c has had time for the
 * first. All this is for one thread. */
#ifndef RP_SYSTEM_FONTS_H
#define RP_SYSTEM_FONTS_H

#include "media/font.h"

/* The contents of the file of the font that best fits Fontconfig's PATTERN, or NULL.
 * Release them with SDL_free(). */
void *rp_system_font(const char *pattern, size_t *size);

/* The name of the default font's file, to be freed; or NULL, with SDL's error set. */
char *rp_default_font_file(void);

/* Adds font INDEX of FILE to those that come before the machine's. The first is the
 * default. Call it before any of the rest. */
void rp_add_packed_font(const char *file, int index);

/* The first font that has CHARACTER, or NULL. If COLOR, one that has it in colour comes
 * first. The font stays open. */
rp_font *rp_fallback_font(uint32_t character, bool color);

/* Calls VISIT on each font that has been opened for that, the first first. */
void rp_visit_fallback_fonts(void (*visit)(const rp_font *font, const char *file, int index,
                                           void *data),
                             void *data);

#endif
