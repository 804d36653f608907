/* The widgets of the workbench: a thin C interface to Dear ImGui, fed by SDL's events and
 * drawn through the batch.
 *
 * There is only one UI. Sizes are in its points, text is UTF-8 and colours are
 * #xRRGGBB, or negative for the default. Widgets may be used only between rp_ui_begin() and
 * rp_ui_finish(), and every scope that opens must be closed, in order. */
#ifndef RP_UI_H
#define RP_UI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float x, y, width, height;
} rp_ui_box;

/* FONT is a TrueType file's bytes, which last until the UI is closed. */
void rp_ui_open(void *font, size_t size, float density);
void rp_ui_close(void);

/* Drops the events since the last frame, and lets go of the mouse and the keys. */
void rp_ui_forget_input(void);

/* Returns the font's texture, as alphas. Meshes call it RP_UI_FONT_TEXTURE. */
const uint8_t *rp_ui_font(int *width, int *height);
enum { RP_UI_FONT_TEXTURE = INT32_MAX };

/* ZOOM is how many of the window's points make one of the UI's. */
void rp_ui_begin(float width, float height, float zoom, float seconds);

typedef struct {
    float x, y, u, v;
    uint8_t color[4];
} rp_ui_vertex;

typedef struct {
    unsigned texture;
    rp_ui_box clip;
    const rp_ui_vertex *vertices;
    const uint16_t *indices; /* three to a triangle */
    size_t count;
} rp_ui_mesh;

void rp_ui_finish(void (*paint)(const rp_ui_mesh *mesh, void *context), void *context);

/* Scopes. Each of these returns whether one has opened. */

typedef enum {
    RP_UI_WINDOW,
    RP_UI_REGION,
    RP_UI_POPUP,
    RP_UI_FOLD,
    RP_UI_TABLE,
    RP_UI_ID
} rp_ui_scope;

/* A window is put at BOX if PLACED; otherwise BOX is set to where the user has it. */
bool rp_ui_window(const char *id, rp_ui_box *box, bool placed, bool fixed);

/* In this frame, keeps the window that is open behind all those for which this is not
 * called, even if it is clicked. */
void rp_ui_keep_behind(void);

bool rp_ui_region(const char *id, float width, float height);
bool rp_ui_popup(const char *id, bool opening);
bool rp_ui_fold(const char *label, bool open_at_first);
bool rp_ui_table(const char *id, int columns, float height);
bool rp_ui_id(const char *id);
void rp_ui_end(rp_ui_scope scope);

/* In a table: each column, then the headings, then cells of the rows that can be seen. */
void rp_ui_column(const char *heading, float width);
void rp_ui_rows(int count, int *first, int *end);
bool rp_ui_cell(int column);
void rp_ui_skip_rows(int count);

/* Widgets. A label or a tooltip shows only the start of a text of thousands of letters. */

void rp_ui_label(const char *text, int32_t color, bool wrapped);
bool rp_ui_button(const char *label, bool lit);
bool rp_ui_checkbox(const char *label, bool on);
bool rp_ui_selectable(const char *label, bool selected, int32_t color);
bool rp_ui_slider(const char *id, double *value, double least, double most, float width);

/* Returns the text, until the next call, when the user has finished editing it; or if it
 * is LIVE, whenever it changes. Otherwise returns NULL. It has lines if it has a HEIGHT. */
const char *rp_ui_text_box(const char *id, const char *text, const char *hint, float width,
                           float height, bool live, int32_t color);

void rp_ui_picture(const char *id, unsigned texture, float width, float height);
void rp_ui_same_line(void);
void rp_ui_shift(float across, float down); /* the next widget */
void rp_ui_separator(void);
void rp_ui_tooltip(const char *text, float x, float y); /* over everything */
void rp_ui_close_popup(void);

/* The state of the last widget, the mouse and the keyboard. */

typedef struct {
    rp_ui_box box;  /* of the last widget */
    rp_ui_box room; /* what is left for the next */
    bool visible, hovered, active;
    float mouse_x, mouse_y, wheel;
    bool down[3], pressed[3]; /* left, right and middle */
    bool control, shift, alt;
    bool typing; /* whether a box has the keyboard */
    int32_t key; /* SDL's code for one that has just gone down while none had, or 0 */
} rp_ui_state;

rp_ui_state rp_ui_get_state(void);

#ifdef __cplusplus
}
#endif

#endif
