#include "media/batch.h"

#include "world/memory.h"

#include <GL/glew.h>
#include <math.h>

enum { MOST_QUADS = 16384 /* all that 16-bit indices reach */, CORNERS = 4, INDICES = 6 };

typedef struct {
    rp_point at;
    rp_point texel; /* negative for none */
    rp_color color;
} vertex;

struct rp_batch {
    GLuint program;
    GLuint layout;
    GLuint buffers[2];
    GLuint texture;
    rp_point corner;
    int calls;
    size_t quads;
    vertex vertices[MOST_QUADS][CORNERS];
};

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec2 at;\n"
    "layout(location = 1) in vec2 texel;\n"
    "layout(location = 2) in vec4 color;\n"
    "uniform vec2 canvas;\n"
    "out vec2 uv;\n"
    "flat out vec4 tint;\n"
    "void main() {\n"
    "  gl_Position = vec4(at / canvas * 2.0 - 1.0, 0.0, 1.0);\n"
    "  uv = texel;\n"
    "  tint = color;\n"
    "}\n";

static const char fragment_shader[] =
    "#version 330 core\n"
    "uniform sampler2D picture;\n"
    "in vec2 uv;\n"
    "flat in vec4 tint;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "  pixel = uv.x < -0.5 ? tint : tint * texture(picture, uv);\n"
    "}\n";

static void add_shader(GLuint program, GLenum kind, const char *source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void add_attribute(GLuint index, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(vertex),
                          (void *)offset);
}

static void lay_out(rp_batch *batch) {
    glGenVertexArrays(1, &batch->layout);
    glBindVertexArray(batch->layout);
    glGenBuffers(2, batch->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffers[0]);
    add_attribute(0, 2, GL_FLOAT, offsetof(vertex, at));
    add_attribute(1, 2, GL_FLOAT, offsetof(vertex, texel));
    add_attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(vertex, color));

    static const GLushort two_triangles[INDICES] = {0, 1, 2, 0, 2, 3};
    const size_t count = (size_t)MOST_QUADS * INDICES;
    GLushort *indices = rp_allocate(count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = i / INDICES * CORNERS + two_triangles[i % INDICES];
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    free(indices);
}

rp_batch *rp_batch_new(void) {
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, vertex_shader);
    add_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[512];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        SDL_SetError("the OpenGL driver refused the shaders: %s", log);
        glDeleteProgram(program);
        return NULL;
    }
    rp_batch *batch = rp_allocate(1, sizeof *batch);
    batch->program = program;
    lay_out(batch);
    glUseProgram(program);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return batch;
}

void rp_batch_free(rp_batch *batch) {
    glDeleteBuffers(2, batch->buffers);
    glDeleteVertexArrays(1, &batch->layout);
    glDeleteProgram(batch->program);
    free(batch);
}

void rp_batch_begin(rp_batch *batch, int width, int height) {
    glUniform2f(glGetUniformLocation(batch->program, "canvas"), (float)width,
                (float)height);
    batch->corner = (rp_point){0, 0};
    batch->quads = 0;
    batch->calls = 0;
    batch->texture = 0;
}

void rp_batch_look_at(rp_batch *batch, rp_point corner) { batch->corner = corner; }

void rp_batch_flush(rp_batch *batch) {
    if (!batch->quads)
        return;
    glBindTexture(GL_TEXTURE_2D, batch->texture);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->quads * sizeof batch->vertices[0]),
                 batch->vertices, GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)batch->quads * INDICES, GL_UNSIGNED_SHORT, NULL);
    batch->quads = 0;
    batch->calls++;
}

int rp_batch_calls(const rp_batch *batch) { return batch->calls; }

typedef struct {
    rp_point corners[CORNERS];
} quad;

static const quad untextured = {{{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}}};

static quad quad_of(rp_box box) {
    const float right = box.x + box.width;
    const float bottom = box.y + box.height;
    return (quad){{{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}}};
}

static void add(rp_batch *batch, quad shape, quad texels, rp_color color) {
    if (batch->quads == MOST_QUADS)
        rp_batch_flush(batch);
    vertex *vertices = batch->vertices[batch->quads++];
    for (int i = 0; i < CORNERS; i++) {
        const rp_point at = {shape.corners[i].x - batch->corner.x,
                             shape.corners[i].y - batch->corner.y};
        vertices[i] = (vertex){at, texels.corners[i], color};
    }
}

void rp_draw_box(rp_batch *batch, rp_box box, rp_color color) {
    add(batch, quad_of(box), untextured, color);
}

void rp_draw_line(rp_batch *batch, rp_point from, rp_point to, float width,
                  rp_color color) {
    const float length = hypotf(to.x - from.x, to.y - from.y);
    if (length == 0)
        return;
    const float dx = (from.y - to.y) / length * width / 2;
    const float dy = (to.x - from.x) / length * width / 2;
    const quad shape = {{{from.x + dx, from.y + dy},
                         {to.x + dx, to.y + dy},
                         {to.x - dx, to.y - dy},
                         {from.x - dx, from.y - dy}}};
    add(batch, shape, untextured, color);
}

void rp_draw_circle(rp_batch *batch, rp_point centre, float radius, rp_color color) {
    /* Each quad is two slices. This many keep the rim within a quarter of a pixel. */
    const int quads = (int)fminf(fmaxf(2.5F * sqrtf(fabsf(radius)), 4), 128);
    for (int i = 0; i < quads; i++) {
        quad shape = {{centre}};
        for (int j = 1; j < CORNERS; j++) {
            const int step = (2 * i + j - 1) % (2 * quads);
            const float angle = (float)M_PI * (float)step / (float)quads;
            shape.corners[j] = (rp_point){centre.x + radius * cosf(angle),
                                          centre.y + radius * sinf(angle)};
        }
        add(batch, shape, untextured, color);
    }
}

void rp_draw_texture(rp_batch *batch, rp_texture texture, rp_box part, rp_box box,
                     rp_color tint) {
    if (batch->texture && batch->texture != texture.id)
        rp_batch_flush(batch);
    batch->texture = texture.id;
    const float width = (float)texture.width;
    const float height = (float)texture.height;
    const rp_box texels = {part.x / width, part.y / height, part.width / width,
                           part.height / height};
    add(batch, quad_of(box), quad_of(texels), tint);
}
