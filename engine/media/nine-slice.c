#include "media/nine-slice.h"

enum { MAX_TILES = 1024 /* each way; more than that are enlarged */ };

/* A row or a column of slices: where it goes, and the fractions of the picture that it
 * shows. */
typedef struct {
    double at, length;
    double from, share;
} span;

/* One direction of a panel. */
typedef struct {
    double size, first, last; /* of the picture */
    double at, length;        /* of the box */
} axis;

/* Returns how many SPANS it has filled. */
static int cut(const rp_nine_slice *panel, axis way, span spans[MAX_TILES + 2]) {
    const double scale = fmin(panel->scale, way.length / (way.first + way.last));
    const double middle = way.size - way.first - way.last;
    const double start = way.at + way.first * scale;
    const double room = way.length - (way.first + way.last) * scale;
    const double step = panel->tiled ? fmax(middle * panel->scale, room / MAX_TILES) : room;
    int count = 0;
    spans[count++] = (span){way.at, way.first * scale, 0, way.first / way.size};
    for (int i = 0; i < MAX_TILES && i * step < room; i++) {
        const double length = fmin(step, room - i * step);
        spans[count++] = (span){start + i * step, length, way.first / way.size,
                                middle / way.size * length / step};
    }
    spans[count++] = (span){start + room, way.last * scale, 1 - way.last / way.size,
                            way.last / way.size};
    return count;
}

static void draw_slice(rp_batch *batch, rp_patch patch, span column, span row,
                       rp_color tint) {
    patch.u += patch.width * (float)column.from;
    patch.v += patch.height * (float)row.from;
    patch.width *= (float)column.share;
    patch.height *= (float)row.share;
    if (column.length > 0 && row.length > 0)
        rp_draw_patch(
            batch, patch,
            rp_box_transform((rp_rectangle){column.at, row.at, column.length, row.length}),
            0, tint);
}

void rp_draw_nine_slice(rp_batch *batch, const rp_nine_slice *panel, rp_rectangle box,
                        rp_color tint) {
    if (!(box.width > 0 && box.height > 0 &&
          isfinite(box.x + box.y + box.width + box.height)))
        return;
    span columns[MAX_TILES + 2], rows[MAX_TILES + 2];
    const int across =
        cut(panel, (axis){panel->size.x, panel->first.x, panel->last.x, box.x, box.width},
            columns);
    const int down =
        cut(panel, (axis){panel->size.y, panel->first.y, panel->last.y, box.y, box.height},
            rows);
    for (int y = 0; y < down; y++)
        for (int x = 0; x < across; x++)
            draw_slice(batch, panel->patch, columns[x], rows[y], tint);
}
