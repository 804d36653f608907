#include "media/truncation.h"

/* Whether the SIZE bytes of ENDING are anywhere after START. */
static bool has_ending(rp_bytes file, uint64_t start, const char *ending, size_t size) {
    const rp_bytes rest = rp_bytes_part(file, start, SIZE_MAX);
    return memmem(rest.data, rest.size, ending, size);
}

/* A segment before the first scan may hold a thumbnail, with an ending of its own. */
static bool is_whole_jpeg(rp_bytes file) {
    uint64_t at = 2;
    while (rp_bytes_match(file, at, "\xff") && !rp_bytes_match(file, at + 1, "\xda"))
        at += rp_bytes_match(file, at + 1, "\xff") ? 1 : 2 + rp_big_endian(file, at + 2, 2);
    return has_ending(file, at, "\xff\xd9", 2);
}

static size_t gif_palette_size(rp_bytes file, uint64_t flags_at) {
    const uint32_t flags = rp_big_endian(file, flags_at, 1);
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

/* Extensions, and then the first frame, each have blocks that end with an empty one. */
static bool is_whole_gif(rp_bytes file) {
    uint64_t at = 13 + gif_palette_size(file, 10);
    for (bool frame = false; !frame && at < file.size; at++) {
        frame = file.data[at] == ',';
        if (!frame && file.data[at] != '!')
            continue;
        at += frame ? 11 + gif_palette_size(file, at + 9) : 2;
        while (at < file.size && file.data[at])
            at += 1 + file.data[at];
    }
    return at <= file.size;
}

bool rp_is_truncated(rp_bytes file) {
    if (rp_bytes_match(file, 0, "\x89PNG"))
        return !has_ending(file, 0, "IEND", 4);
    if (rp_bytes_match(file, 0, "\xff\xd8"))
        return !is_whole_jpeg(file);
    if (rp_bytes_match(file, 0, "GIF8"))
        return !is_whole_gif(file);
    return rp_bytes_match(file, 0, "qoif") && !has_ending(file, 14, "\0\0\0\0\0\0\0\1", 8);
}
