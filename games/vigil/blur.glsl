// Average nine texels that are STRIDE apart.
uniform vec2 stride;

vec4 effect(vec4 color, vec2 uv, vec2 pixel) {
  vec3 sum = vec3(0);
  for (int i = -4; i <= 4; i++)
    sum += premultiplied_texel(uv + stride * i * texel_size()).rgb * (5 - abs(i));
  return vec4(sum / 25, 1.0);
}
