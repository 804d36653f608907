uniform vec2 stride;
vec4 effect(vec4 color, vec2 uv, vec2 pixel) {
  vec4 sum = vec4(0);
  for (int i = -4; i <= 4; i++)
    sum += premultiplied_texel(uv + pixel_to_uv(stride * i)) * (5 - abs(i));
  return from_premultiplied(sum / 25);
}
