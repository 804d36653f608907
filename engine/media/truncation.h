/* Finding out that an image file is cut short, for the formats whose libraries would make
 * up the rest: PNG, JPEG, GIF and QOI. */
#ifndef RP_TRUNCATION_H
#define RP_TRUNCATION_H

#include "media/image-format.h"

/* False for a file of any other format. */
bool rp_is_truncated(rp_bytes file);

#endif
