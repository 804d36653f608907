// Light the yard by its lamps.  A colour that has a channel at its highest shines by itself.
uniform sampler2D lighting;
uniform float pain;

vec4 effect(vec4 color, vec2 uv, vec2 pixel) {
  vec2 place = pixel_to_uv(pixel);
  vec3 light = texel(lighting, place).rgb;
  vec3 lit = color.rgb * light * 1.5 + light * light * 0.07;
  float shines = step(0.995, max(color.r, max(color.g, color.b)));
  float edge = smoothstep(0.3, 0.8, distance(place, vec2(0.5)));
  vec3 seen = mix(lit * (1.0 - 0.45 * edge), color.rgb, shines);
  return vec4(mix(seen, vec3(0.75, 0.05, 0.15), 0.7 * edge * pain), 1.0);
}
