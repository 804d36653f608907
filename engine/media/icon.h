/* ICO and CUR files, whose translucent pixels SDL_image before 2.8 makes opaque. */
#ifndef RP_ICON_H
#define RP_ICON_H

#include <SDL_surface.h>

/* Gives SURFACE, which SDL_image has made of the icon SOURCE, the alpha that is there. */
void rp_icon_restore_alpha(SDL_Surface *surface, SDL_RWops *source);

#endif
