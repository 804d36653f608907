#include "media/shader.h"

#include <GL/glew.h>
#include <SDL.h>

static const char vertex_stage[] =
    "layout(location = 0) in vec3 rp_at;\n"
    "layout(location = 1) in vec2 rp_texel;\n"
    "layout(location = 2) in vec4 rp_color;\n"
    "uniform mat4 rp_projection;\n"
    "out vec2 rp_uv;\n"
    "RP_SHADING out vec4 rp_tint;\n"
    "void main() {\n"
    "  gl_Position = rp_projection * vec4(rp_at, 1.0);\n"
    "  rp_uv = rp_texel;\n"
    "  rp_tint = vec4(rp_color.rgb * rp_color.a, rp_color.a);\n"
    "}\n";

static const char fragment_heading[] = "uniform sampler2D rp_picture;\n"
                                       "in vec2 rp_uv;\n"
                                       "RP_SHADING in vec4 rp_tint;\n"
                                       "out vec4 rp_result;\n";

static const char plain_main[] =
    "void main() { rp_result = rp_tint * texture(rp_picture, rp_uv); }\n";

static const char solid_main[] = "void main() { rp_result = rp_tint; }\n";

/* An effect sees colours that are not multiplied by their alpha. */
static const char effect_main[] =
    "uniform vec3 rp_view;\n"      /* its corner in dots, and the dots in a pixel */
    "uniform vec2 rp_view_size;\n" /* in pixels */
    "uniform float rp_cutoff, rp_fading;\n"
    "vec4 effect(vec4 color, vec2 uv, vec2 pixel);\n"
    "vec4 rp_straight(vec4 c) { return c.a > 0.0 ? vec4(c.rgb / c.a, c.a) : vec4(0.0); }\n"
    "vec4 texel(vec2 uv) { return rp_straight(texture(rp_picture, uv)); }\n"
    "vec2 texel_size() { return 1.0 / vec2(textureSize(rp_picture, 0)); }\n"
    "vec4 texel(sampler2D image, vec2 uv) { return rp_straight(texture(image, uv)); }\n"
    "vec4 premultiplied_texel(vec2 uv) { return texture(rp_picture, uv); }\n"
    "vec4 from_premultiplied(vec4 c) { return rp_straight(c); }\n"
    "vec2 pixel_to_uv(vec2 pixel) { return pixel / rp_view_size; }\n"
    "void main() {\n"
    "  vec4 c = effect(rp_straight(rp_tint) * texel(rp_uv), rp_uv,\n"
    "                  (gl_FragCoord.xy - rp_view.xy) / rp_view.z);\n"
    "  c = clamp(c, 0.0, 1.0);\n"
    "  c.a *= 1.0 - rp_fading;\n"
    "  if (c.a <= rp_cutoff) discard;\n"
    "  rp_result = vec4(c.rgb * c.a, c.a);\n"
    "}\n"
    "#line 1\n";

enum { LONGEST_LOG = 4096 };

/* Whether a stage or a program has STATUS. If not, its log becomes the error. */
static bool succeeded(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get,
                      PFNGLGETSHADERINFOLOGPROC get_log) {
    GLint success;
    get(object, status, &success);
    if (!success) {
        char log[LONGEST_LOG];
        get_log(object, sizeof log, NULL, log);
        SDL_SetError("%s", log);
    }
    return success;
}

static bool add_stage(GLuint program, GLenum kind, const char *const *pieces, int count) {
    const GLuint stage = glCreateShader(kind);
    glShaderSource(stage, count, pieces, NULL);
    glCompileShader(stage);
    glAttachShader(program, stage);
    glDeleteShader(stage); /* once the program has gone */
    return succeeded(stage, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
}

static bool link_stages(GLuint program) {
    glLinkProgram(program);
    return succeeded(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
}

static rp_shader build(const char *shading, const char *main, const char *rest) {
    const char *start = "#version 330 core\n#define RP_SHADING ";
    const GLuint program = glCreateProgram();
    if (add_stage(program, GL_VERTEX_SHADER, (const char *[]){start, shading, vertex_stage},
                  3) &&
        add_stage(program, GL_FRAGMENT_SHADER,
                  (const char *[]){start, shading, fragment_heading, main, rest}, 5) &&
        link_stages(program))
        return program;
    glDeleteProgram(program);
    return 0;
}

rp_shader rp_shader_plain(void) { return build("flat\n", plain_main, ""); }

rp_shader rp_shader_solid(void) { return build("flat\n", solid_main, ""); }

rp_shader rp_shader_new(const char *source) {
    return build("smooth\n", effect_main, source);
}

void rp_shader_free(rp_shader shader) { glDeleteProgram(shader); }

/* Zero if SHADER does not use the uniform NAME. */
static GLint property_of(rp_shader shader, const char *name, GLenum property) {
    GLuint index;
    GLint value = 0;
    glGetUniformIndices(shader, 1, &name, &index);
    if (index != GL_INVALID_INDEX)
        glGetActiveUniformsiv(shader, 1, &index, property, &value);
    return value;
}

int rp_shader_uniform_size(rp_shader shader, const char *name) {
    if (property_of(shader, name, GL_UNIFORM_SIZE) > 1)
        return -1;
    switch (property_of(shader, name, GL_UNIFORM_TYPE)) {
    case 0:
        return 0;
    case GL_FLOAT:
    case GL_INT:
    case GL_BOOL:
    case GL_SAMPLER_2D:
        return 1;
    case GL_FLOAT_VEC2:
        return 2;
    case GL_FLOAT_VEC3:
        return 3;
    case GL_FLOAT_VEC4:
        return 4;
    default:
        return -1;
    }
}

bool rp_shader_is_sampler(rp_shader shader, const char *name) {
    return property_of(shader, name, GL_UNIFORM_TYPE) == GL_SAMPLER_2D &&
           property_of(shader, name, GL_UNIFORM_SIZE) == 1;
}

void rp_shader_set(rp_shader shader, const char *name, const float *numbers) {
    const PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv,
                                           glUniform4fv};
    const GLint location = glGetUniformLocation(shader, name);
    const int count = rp_shader_uniform_size(shader, name);
    glUseProgram(shader);
    const GLint type = property_of(shader, name, GL_UNIFORM_TYPE);
    if (type == GL_INT || type == GL_SAMPLER_2D)
        glUniform1i(location, (GLint)fmaxf(fminf(numbers[0], 2e9F), -2e9F));
    else if (count > 0)
        setters[count - 1](location, 1, numbers);
}
