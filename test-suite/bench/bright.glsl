uniform float threshold;
vec4 effect(vec4 color, vec2 uv, vec2 pixel) {
  float level = max(color.r, max(color.g, color.b));
  return vec4(color.rgb, color.a * smoothstep(threshold, 1.0, level));
}
