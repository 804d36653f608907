/* Drawing the UI through the batch. */
#ifndef RP_UI_PAINT_H
#define RP_UI_PAINT_H

#include "media/batch.h"

/* Finishes the UI's frame, and draws it with the batch's draw state. FONT_KEY is a key in
 * the atlas that is new whenever the UI has been opened again. */
void rp_ui_paint(rp_batch *batch, uint64_t font_key);

#endif
