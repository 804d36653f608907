// Keep only what shines.
vec4 effect(vec4 color, vec2 uv, vec2 pixel) {
  return vec4(color.rgb * step(0.995, max(color.r, max(color.g, color.b))), 1.0);
}
