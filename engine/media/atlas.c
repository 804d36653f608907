#include "media/atlas.h"

#include "media/canvas.h"
#include "world/hash.h"
#include "world/memory.h"

#include <GL/glew.h>

/* A driver takes milliseconds to make a page of the largest size. */
enum { FIRST_SIDE = 512, LARGEST_SIDE = 2048 };

enum { WHITE_SIDE = 2, SPARE_PAGES = 4, FIRST_SLOTS = 256 };

/* One texture, filled by shelf packing: pictures go along a shelf, and shelves go down the
 * page. */
typedef struct {
    GLuint texture;
    rp_size size; /* zero if one picture has all of it */
    bool smooth;
    int x, y, shelf_height;
} page;

typedef struct {
    uint64_t key;
    rp_atlas_entry entry;
} slot;

struct rp_atlas {
    page *pages;
    size_t page_count;
    size_t most_pages; /* zero until a frame has shown how many it takes */
    int side;          /* of a new page */
    bool outgrown;     /* whether there are pages of less than that */
    slot *slots;
    size_t slot_count; /* a power of two */
    size_t used_slots;
};

rp_atlas *rp_atlas_new(void) {
    rp_atlas *atlas = rp_allocate(1, sizeof *atlas);
    atlas->side = FIRST_SIDE;
    atlas->slot_count = FIRST_SLOTS;
    atlas->slots = rp_allocate(FIRST_SLOTS, sizeof(slot));
    return atlas;
}

static void clear(rp_atlas *atlas) {
    while (atlas->page_count)
        glDeleteTextures(1, &atlas->pages[--atlas->page_count].texture);
    memset(atlas->slots, 0, atlas->slot_count * sizeof(slot));
    atlas->used_slots = atlas->most_pages = 0;
    atlas->outgrown = false;
}

void rp_atlas_free(rp_atlas *atlas) {
    clear(atlas);
    free(atlas->pages);
    free(atlas->slots);
    free(atlas);
}

void rp_atlas_trim(rp_atlas *atlas) {
    if (atlas->outgrown || (atlas->most_pages && atlas->page_count > atlas->most_pages))
        clear(atlas);
    else if (!atlas->most_pages)
        atlas->most_pages = 2 * atlas->page_count + SPARE_PAGES;
}

uint64_t rp_atlas_serial(void) {
    static uint64_t made;
    return rp_hash_add(0, ++made);
}

static slot *slot_for(const rp_atlas *atlas, uint64_t key) {
    for (size_t i = key;; i++) {
        slot *at = &atlas->slots[i & (atlas->slot_count - 1)];
        if (!at->key || at->key == key)
            return at;
    }
}

const rp_atlas_entry *rp_atlas_find(const rp_atlas *atlas, uint64_t key) {
    const slot *found = slot_for(atlas, key);
    return found->key ? &found->entry : NULL;
}

static void double_slots(rp_atlas *atlas) {
    slot *old = atlas->slots;
    const size_t count = atlas->slot_count;
    atlas->slots = rp_allocate(atlas->slot_count *= 2, sizeof(slot));
    for (size_t i = 0; i < count; i++)
        if (old[i].key)
            *slot_for(atlas, old[i].key) = old[i];
    free(old);
}

/* Takes room on ON for SIZE, if there is any, and says where. */
static bool take_room(page *on, rp_size size, int *x, int *y) {
    const bool beside = on->x + size.width <= on->size.width;
    *x = beside ? on->x : 0;
    *y = beside ? on->y : on->y + on->shelf_height;
    if (*x + size.width > on->size.width || *y + size.height > on->size.height)
        return false;
    on->shelf_height = SDL_max(beside ? on->shelf_height : 0, size.height);
    on->x = *x + size.width;
    on->y = *y;
    return true;
}

static page *keep_page(rp_atlas *atlas, page added) {
    atlas->pages = rp_resize(atlas->pages, atlas->page_count + 1, sizeof(page));
    atlas->pages[atlas->page_count] = added;
    return &atlas->pages[atlas->page_count++];
}

static page *add_page(rp_atlas *atlas, rp_size wanted, bool smooth) {
    const rp_size size = {SDL_max(atlas->side, WHITE_SIDE + wanted.width),
                          SDL_max(atlas->side, wanted.height)};
    rp_color white[WHITE_SIDE * WHITE_SIDE];
    memset(white, UINT8_MAX, sizeof white);
    page *added = keep_page(atlas, (page){rp_texture_new(size, smooth), size, smooth,
                                          WHITE_SIDE, 0, WHITE_SIDE});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WHITE_SIDE, WHITE_SIDE, GL_RGBA,
                    GL_UNSIGNED_BYTE, white);
    return added;
}

static const page *find_room(rp_atlas *atlas, rp_size size, bool smooth, int *x, int *y) {
    bool full = SDL_max(WHITE_SIDE + size.width, size.height) > atlas->side;
    for (page *on = atlas->pages; on < atlas->pages + atlas->page_count; on++)
        if (on->size.width && on->smooth == smooth) {
            if (take_room(on, size, x, y))
                return on;
            full = true;
        }
    if (full && atlas->side < LARGEST_SIDE) {
        atlas->side = LARGEST_SIDE;
        atlas->outgrown = atlas->page_count;
    }
    page *added = add_page(atlas, size, smooth);
    take_room(added, size, x, y);
    return added;
}

/* Writes PICTURE at X, Y of the bound texture, with its edges repeated around it. */
static void write_bordered(rp_picture picture, int x, int y) {
    const int width = picture.size.width, height = picture.size.height;
    const struct {
        int from, to, length;
    } columns[] = {{0, -1, 1}, {0, 0, width}, {width - 1, width, 1}},
      rows[] = {{0, -1, 1}, {0, 0, height}, {height - 1, height, 1}};
    glPixelStorei(GL_UNPACK_ROW_LENGTH, picture.stride);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            glTexSubImage2D(GL_TEXTURE_2D, 0, x + columns[j].to, y + rows[i].to,
                            columns[j].length, rows[i].length, GL_RGBA, GL_UNSIGNED_BYTE,
                            picture.pixels + (ptrdiff_t)rows[i].from * picture.stride +
                                columns[j].from);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static rp_patch paste(rp_atlas *atlas, rp_picture picture, bool smooth) {
    const rp_size inner = picture.size;
    int x, y;
    const page *on =
        find_room(atlas, (rp_size){inner.width + 2, inner.height + 2}, smooth, &x, &y);
    glBindTexture(GL_TEXTURE_2D, on->texture);
    write_bordered(picture, x + 1, y + 1);
    const float width = (float)on->size.width;
    const float height = (float)on->size.height;
    return (rp_patch){on->texture,
                      (float)(x + 1) / width,
                      (float)(y + 1) / height,
                      (float)inner.width / width,
                      (float)inner.height / height,
                      smooth,
                      false,
                      {0, 0}};
}

static const rp_atlas_entry *keep_entry(rp_atlas *atlas, uint64_t key,
                                        rp_atlas_entry entry) {
    if (++atlas->used_slots > atlas->slot_count / 2)
        double_slots(atlas);
    slot *added = slot_for(atlas, key);
    *added = (slot){key, entry};
    return &added->entry;
}

const rp_atlas_entry *rp_atlas_add(rp_atlas *atlas, uint64_t key, rp_picture picture,
                                   bool smooth, rp_rectangle box) {
    return keep_entry(atlas, key, (rp_atlas_entry){paste(atlas, picture, smooth), box});
}

const rp_atlas_entry *rp_atlas_add_whole(rp_atlas *atlas, uint64_t key, rp_picture picture,
                                         bool smooth, bool repeats) {
    const GLuint texture = rp_texture_new(picture.size, smooth);
    keep_page(atlas, (page){.texture = texture});
    glPixelStorei(GL_UNPACK_ROW_LENGTH, picture.stride);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture.size.width, picture.size.height,
                    GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    if (repeats) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    }
    return keep_entry(atlas, key,
                      (rp_atlas_entry){.patch = rp_whole_patch(texture, smooth)});
}

unsigned rp_atlas_any_texture(rp_atlas *atlas) {
    for (size_t i = 0; i < atlas->page_count; i++)
        if (atlas->pages[i].size.width)
            return atlas->pages[i].texture;
    return add_page(atlas, (rp_size){0}, false)->texture;
}
