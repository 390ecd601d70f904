// The colours of the mat and of everything on it. Ground mirrors ground.py, and Material mirrors solids.py.
enum Material { PAINTS = 7, BASE = PAINTS, DIE, MASONRY, FOLIAGE, PRINT, RULER, GROUND, PICTURE, CLEAR };

struct Ground {
  V first, second, blotch, accent, surround;
  float seed, turn_cos, turn_sin, roughness;
  float patch_frequency, patch_softness;
  float blotch_frequency, blotch_rarity, blotch_softness;
  float road_half_width, road_wander;
  float crack_frequency, crack_wander, crack_depth, tile_contrast;
  float stone_frequency, stone_wander, stone_strength;
  float grid_pitch, grid_line, grid_shade;
  float grain_strength, grain_frequency, cloud_strength;
  float left, near_edge, right, far_edge, wood_strength;
};

// Free of branches, so that it vectorises. `pixel_x` and `pixel_y` are a pixel's extent along the table's axes.
FN V ground_colour(const Ground& g, float x, float y, float pixel_x, float pixel_y) {
  const float ROAD_PITCH = 700;
  int seed = (int)g.seed * 64;
  float pixel = (pixel_x + pixel_y) / 2, wander = flat_mottle<3>(x * .03f, y * .03f, seed, .6f);
  float along = x * g.turn_cos + y * g.turn_sin, across = y * g.turn_cos - x * g.turn_sin;

  float patch = flat_mottle<6>(x * g.patch_frequency, y * g.patch_frequency, seed + 8, g.roughness);
  V colour = mix(g.first, g.second, ramp(-g.patch_softness, g.patch_softness, patch));
  float blotch = flat_mottle<5>(x * g.blotch_frequency, y * g.blotch_frequency, seed + 16, g.roughness);
  colour = mix(colour, g.blotch, ramp(g.blotch_rarity, g.blotch_rarity + g.blotch_softness, blotch));

  float off_road = fabsf((frac(along / ROAD_PITCH + g.seed * .37f) - .5f) * ROAD_PITCH + wander * g.road_wander);
  colour = mix(colour, g.accent, ramp(4, -4, off_road - g.road_half_width));

  float bent = wander * g.crack_wander;
  Cell slab = cell_at(along * g.crack_frequency + bent, across * g.crack_frequency - bent, seed + 24);
  float off_crack = slab.second - slab.nearest, cracked = g.crack_frequency > 0, veined = g.crack_wander > 1.1f;
  colour = colour * (1 + cracked * g.tile_contrast * (slab.luck - .5f));
  colour = colour * (1 - cracked * g.crack_depth * ramp(.12f, 0, off_crack));
  colour = mix(colour, g.accent * 2, cracked * veined * ramp(.06f, .02f, off_crack));

  Cell stone = cell_at(along * g.stone_frequency, across * g.stone_frequency, seed + 25);
  float radius = stone.luck * stone.luck * .45f + 1e-4f, out = stone.nearest + wander * g.stone_wander;
  V stone_colour = g.accent * (.3f + 1.4f * frac(stone.luck * 31));
  colour = mix(colour, stone_colour, g.stone_strength * ramp(radius, radius * .8f, out));
  colour = colour * (1 - .5f * g.stone_strength * ramp(.2f * radius + .01f, 0, fabsf(out - radius)));

  float pitch = fmaxf(g.grid_pitch, 1), gridded = g.grid_pitch > 0;
  float off_line = pitch * (.5f - fmaxf(fabsf(frac(along / pitch) - .5f), fabsf(frac(across / pitch) - .5f)));
  float line = clamp(.5f + (g.grid_line / 2 - off_line) / pixel, 0, fminf(1, g.grid_line / pixel));
  float square = hash(floorf(along / pitch), floorf(across / pitch), seed + 26) - .5f;
  colour = colour * ((1 + gridded * g.tile_contrast * square) * (1 + gridded * line * (g.grid_shade - 1)));

  float grain = flat_mottle<3>(x * g.grain_frequency, y * g.grain_frequency, seed + 32, .9f, pixel * g.grain_frequency);
  float cloud = flat_mottle<4>(x * .08f, y * .08f, seed + 40, .8f);
  colour = colour * rough_exp(g.grain_strength * grain + g.cloud_strength * cloud);

  float on_mat = clamp(.5f + fminf(x - g.left, g.right - x) / pixel_x, 0, 1) *
                 clamp(.5f + fminf(y - g.near_edge, g.far_edge - y) / pixel_y, 0, 1);
  float wood = flat_mottle<3>(x * .006f, y * .15f, seed + 48, .6f, pixel * .15f);
  return mix(g.surround * (1 + g.wood_strength * wood), colour, on_mat);
}

// Where a ray landed on a thing. `texture` moves with the thing, so a model keeps its paint from state to state.
struct Spot { V table, texture, in_part, face; float upward; };

FN V paint_colour(const Finish& f, const Part& part, V p) {
  float mottled = mottle(p * f.grain, 3, .8f), detail = ramp(.62f, .66f, noise(skew(p) * (f.grain * .8f)));
  V colour = mix(f.colours[part.material], f.colours[(part.material + 2) % PAINTS], detail * f.wash);
  float recess = ramp(.04f, 0, fabsf(mottled)), highlight = ramp(.04f, 0, fabsf(noise(skew(p) * f.grain) - .65f));
  colour = colour * (part.shade * rough_exp(f.wash * 4 * mottled) * (1 - f.wash * .8f * recess));
  return mix(colour, colour * 1.5f + grey(.4f), f.gloss * highlight);
}

// Colours: earth, patches, speckles, rim. Pattern: where the lip starts (0 for none), patches' rarity, speckles' strength.
FN V base_colour(const Finish& f, const Part& part, const Spot& s) {
  float out = part.kind == ROUND ? length(s.in_part.x, s.in_part.y) : fmaxf(fabsf(s.in_part.x), fabsf(s.in_part.y));
  if (s.face.z < .999f || (f.pattern.x > 0 && out > f.pattern.x)) return f.colours[3];
  V colour = mix(f.colours[0], f.colours[1], ramp(f.pattern.y, f.pattern.y + .06f, mottle(s.texture * .13f, 3, .6f)));
  colour = mix(colour, f.colours[2], ramp(.66f, .7f, noise(skew(s.texture) * .45f)) * f.pattern.z);
  return colour * rough_exp(f.wash * 4 * mottle(s.texture * f.grain, 2, .9f));
}

// The two coordinates, -1 to 1, that run across the face of a box.
FN V across_face(const Spot& s) {
  return vec(fabsf(s.face.x) > .5f ? s.in_part.y : s.in_part.x, fabsf(s.face.z) > .5f ? s.in_part.y : s.in_part.z, 0);
}

FN V die_colour(const Thing& thing, const Spot& s) {
  V at = across_face(s);
  int i = roundf(at.x * 2), j = roundf(at.y * 2);
  int pips = 1 + 6 * hash(thing.texture_shift, 0, roundf(dot(s.face, vec(1, 2, 4))));
  bool pip = i == 0 && j == 0         ? pips & 1
             : i == j && i * i == 1   ? pips > 1
             : i == -j && i * i == 1  ? pips > 3
                                      : i == 0 && j * j == 1 && pips == 6;
  return thing.finish.colours[pip && length(at.x - i * .5f, at.y - j * .5f) < .19f];
}

// Colours: stone, stains. Pattern: a course's height, a brick's length, the mortar's shade.
FN V masonry_colour(const Finish& f, const Part& part, const Spot& s) {
  V p = s.texture, colour = mix(f.colours[0], f.colours[1], ramp(-.05f, .15f, mottle(p * .05f, 4, .7f)));
  colour = colour * (part.shade * rough_exp(f.wash * 3 * mottle(p * f.grain, 3, .8f)));
  bool level = s.upward > .7f;
  float course = (level ? p.y : p.z) / f.pattern.x, brick = (p.x + (level ? 0 : p.y)) / f.pattern.y + .5f * floorf(course);
  return frac(course) < .14f || frac(brick) < .08f ? colour * f.pattern.z : colour;
}

// Colours: paper, ink, a ring on round things.
FN V print_colour(const Finish& f, const Part& part, const Spot& s) {
  float out = length(s.in_part.x, s.in_part.y);
  if (part.kind == ROUND && fabsf(out - .82f) < .2f * f.wash) return f.colours[2];
  float ink = mottle(vec(s.texture.x * f.grain, s.texture.y * f.grain, 1), 2, .5f);
  return f.colours[ink > .07f && out < .5f + f.wash];
}

// The picture fills each face, with its top toward +y.
FN V picture_colour(const unsigned char* pictures, const Thing& thing, const Spot& s) {
  const float PAPER = .85f, INK = .015f;
  V at = across_face(s);
  int column = clamp((1 + at.x) / 2 * thing.picture_width, 0, thing.picture_width - 1);
  int row = clamp((1 - at.y) / 2 * thing.picture_height, 0, thing.picture_height - 1);
  const unsigned char* texel = pictures + 3 * ((long long)thing.picture_start + row * thing.picture_width + column);
  V level = vec(texel[0], texel[1], texel[2]) * (1.f / 255);
  return level * level * PAPER + grey(INK);
}

// `behind` is the mat's colour further along the ray, which shows through clear plastic.
FN V thing_colour(const Ground& ground, const unsigned char* pictures, const Hit& hit, const Spot& s, V behind) {
  const Finish& f = hit.thing->finish;
  const Part& part = *hit.part;
  switch (part.material) {
    case BASE: return base_colour(f, part, s);
    case DIE: return die_colour(*hit.thing, s);
    case MASONRY: return masonry_colour(f, part, s);
    case FOLIAGE:
      return mix(f.colours[2], f.colours[3], noise(s.texture * .2f)) *
             (part.shade * rough_exp(5 * mottle(s.texture * .5f, 3, .9f)));
    case PRINT: return print_colour(f, part, s);
    case RULER: return f.colours[frac(s.in_part.x * 90) < .25f && fabsf(s.in_part.y) > .4f];
    case GROUND: return ground_colour(ground, s.table.x, s.table.y, .5f, .5f) * part.shade;
    case PICTURE: return picture_colour(pictures, *hit.thing, s);
    case CLEAR: return s.face.z < .999f ? behind * .4f + grey(.25f * part.shade) : behind * .75f + grey(.02f);
    default: return paint_colour(f, part, s.texture);
  }
}

// Fine sculpting, as a tilt of the normal.
FN V sculpted(const Hit& hit, const Spot& s, V normal) {
  int material = hit.part->material;
  float depth = material == FOLIAGE ? 2.5f : material < PAINTS || material == MASONRY ? 2 * hit.thing->finish.wash : 0;
  if (depth == 0) return normal;
  V p = skew(s.texture) * hit.thing->finish.grain;
  return unit(normal + (vec(noise(p), noise(p + grey(9)), noise(p + vec(5, 17, 3))) - grey(.5f)) * depth);
}
