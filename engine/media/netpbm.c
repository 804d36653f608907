#include "media/netpbm.h"

#include <SDL.h>

/* The digit after the P. */
enum { PLAIN_PBM = '1', PLAIN_PGM, PLAIN_PPM, PBM, PGM, PPM, PAM };

typedef struct {
    rp_bytes file;
    size_t at;
    bool damaged;
    int kind;
    uint32_t width, height, depth, most;
    bool foreign; /* its samples are neither grey nor RGB */
} reader;

/* XV's thumbnails start like a PAM, but have more on that line. */
bool rp_is_netpbm(rp_bytes file) {
    return rp_bytes_match(file, 0, "P7\n") ||
           (file.size > 2 && file.data[0] == 'P' && file.data[1] >= PLAIN_PBM &&
            file.data[1] <= PPM);
}

static int peek(const reader *self) {
    return (int)rp_little_endian(self->file, self->at, 1);
}

static void skip_line(reader *self) {
    while (peek(self) && peek(self) != '\n' && peek(self) != '\r')
        self->at++;
}

static void skip_blanks(reader *self) {
    for (; SDL_isspace(peek(self)) || peek(self) == '#'; self->at++)
        if (peek(self) == '#')
            skip_line(self);
}

static bool take_word(reader *self, const char *word) {
    skip_blanks(self);
    const bool found = rp_bytes_match(self->file, self->at, word);
    self->at += found ? strlen(word) : 0;
    return found;
}

static uint32_t take_number(reader *self, int most_digits) {
    skip_blanks(self);
    self->damaged |= !SDL_isdigit(peek(self));
    uint32_t number = 0;
    for (int i = 0; i < most_digits && SDL_isdigit(peek(self)); i++, self->at++)
        number = 10 * number + (peek(self) - '0');
    return number;
}

enum { DIGITS = 9 };

static void read_pam_header(reader *self) {
    while (!self->damaged && !take_word(self, "ENDHDR"))
        if (take_word(self, "WIDTH")) {
            self->width = take_number(self, DIGITS);
        } else if (take_word(self, "HEIGHT")) {
            self->height = take_number(self, DIGITS);
        } else if (take_word(self, "DEPTH")) {
            self->depth = take_number(self, DIGITS);
        } else if (take_word(self, "MAXVAL")) {
            self->most = take_number(self, DIGITS);
        } else {
            self->damaged = !take_word(self, "TUPLTYPE");
            self->foreign = !take_word(self, "RGB") && !take_word(self, "GRAYSCALE") &&
                            !take_word(self, "BLACKANDWHITE");
            skip_line(self);
        }
}

static void read_header(reader *self) {
    if (self->kind == PAM) {
        read_pam_header(self);
    } else {
        const bool bits = self->kind == PBM || self->kind == PLAIN_PBM;
        self->width = take_number(self, DIGITS);
        self->height = take_number(self, DIGITS);
        self->depth = self->kind == PPM || self->kind == PLAIN_PPM ? 3 : 1;
        self->most = bits ? 1 : take_number(self, DIGITS);
    }
    self->at++; /* one blank */
    self->damaged |= !self->depth || !self->most || self->most > UINT16_MAX;
}

/* The next sample, which is of a pixel in the column X. In a PBM, 1 is black. */
static uint32_t take_sample(reader *self, size_t x) {
    if (self->kind == PLAIN_PBM)
        return !take_number(self, 1);
    if (self->kind < PBM)
        return take_number(self, DIGITS);
    const size_t size = self->most > UINT8_MAX ? 2 : 1;
    const uint32_t sample = rp_big_endian(self->file, self->at, size);
    self->damaged |= self->at + size > self->file.size;
    if (self->kind != PBM || x % 8 == 7 || x + 1 == self->width)
        self->at += size;
    return self->kind == PBM ? !(sample << x % 8 & 0x80) : sample;
}

static rp_color take_color(reader *self, size_t x) {
    uint8_t levels[] = {0, UINT8_MAX, 0, UINT8_MAX};
    for (uint32_t i = 0; i < self->depth; i++)
        levels[i] = rp_level(take_sample(self, x), self->most);
    return self->depth < 3 ? (rp_color){levels[0], levels[0], levels[0], levels[1]}
                           : (rp_color){levels[0], levels[1], levels[2], levels[3]};
}

SDL_Surface *rp_netpbm_read(rp_bytes file) {
    reader self = {file, .at = 2, .kind = file.data[1]};
    read_header(&self);
    if (self.damaged)
        return rp_image_damaged(NULL);
    if (self.foreign || self.depth > 4)
        return rp_image_unsupported(NULL, "samples that are neither grey nor RGB");
    SDL_Surface *image = rp_new_image(self.width, self.height);
    for (size_t y = 0; image && y < self.height && !self.damaged; y++)
        for (size_t x = 0; x < self.width; x++)
            *rp_pixel_at(image, x, y) = take_color(&self, x);
    return self.damaged ? rp_image_damaged(image) : image;
}
