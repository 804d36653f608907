/* Shaders: the programs that the batch draws with. They need the window's context. */
#ifndef RP_SHADER_H
#define RP_SHADER_H

#include <stdbool.h>

/* Zero is no shader. */
typedef unsigned rp_shader;

/* The quickest, which tints a texel and nothing more. A triangle has only one tint. */
rp_shader rp_shader_plain(void);

/* The same without a picture. */
rp_shader rp_shader_solid(void);

/* One that calls the GLSL function `effect' in SOURCE, which is named in the driver's
 * errors by its own line numbers, and leaves transparent pixels alone. */
rp_shader rp_shader_new(const char *source);

void rp_shader_free(rp_shader shader);

/* How many numbers the uniform NAME takes: zero if SHADER does not use it, and
 * negative if it is of a type that cannot be set. */
int rp_shader_uniform_size(rp_shader shader, const char *name);

/* Whether SHADER uses NAME, and that is one sampler2D. Its number is a texture unit. */
bool rp_shader_is_sampler(rp_shader shader, const char *name);

/* Gives the uniform NAME the numbers that it wants. */
void rp_shader_set(rp_shader shader, const char *name, const float *numbers);

#endif
