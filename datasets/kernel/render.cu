// Light, and the picture. Light mirrors lighting.py; View, Settings and Stage mirror staging.py.
struct Lamp { float slope_x, slope_y, spread; V colour; };
struct Light { Lamp lamps[2]; V sky; float flash, mat_gloss, unevenness, brightness; };
struct View {
  V eye, right, down, forward;
  float focal, centre_x, centre_y, bend_2, bend_4, width, height;
  float samples, exposure, flash_distance, top, tile_columns;
  float grid_left, grid_near, grid_cell, grid_columns, grid_rows, sky_reach;
};
struct Settings { View view; Light light; Ground ground; };
struct Stage {
  const Settings* settings;
  Solids solids;
  Bins in_view;     // by tile of the picture
  Bins shading[3];  // by cell of the table: what may hide each lamp, and the sky
  const unsigned char* pictures;
  unsigned char* pixels;
  unsigned short* owners;
};
const int SKY = 2, TILE = 8;
const float HORIZON = -.01f, UP_FROM_SURFACE = .05f;

// Not of unit length.
FN V ray_through(const View& view, float x, float y) {
  float a = (x - view.centre_x) / view.focal, b = (y - view.centre_y) / view.focal, r2 = a * a + b * b;
  float bend = 1 + r2 * (view.bend_2 + r2 * view.bend_4);
  return view.right * (a * bend) + view.down * (b * bend) + view.forward;
}
FN float steps_to_mat(const View& view, V ray) { return -view.eye.z / fminf(ray.z, HORIZON); }
FN V on_mat(const View& view, V ray) { return view.eye + ray * steps_to_mat(view, ray); }

FN float sheen(float cosine) {
  float narrow = eighth_power(fmaxf(cosine, 0));
  return narrow * narrow * narrow * narrow;
}

// What a surface sends along `-ray`. `open` is how much it sees of the two lamps and of the sky.
FN V lit(const Settings& s, V colour, float gloss, V normal, V ray, float distance, V open) {
  float nearness = s.view.flash_distance / distance, flash = s.light.flash * nearness * nearness;
  float facing = fmaxf(0, -dot(normal, ray));
  V light = s.light.sky * open.z + grey(flash * facing), shine = grey(flash * sheen(facing * facing));
  UNROLL for (int i = 0; i < 2; i++) {
    const Lamp& lamp = s.light.lamps[i];
    V toward = unit(vec(lamp.slope_x, lamp.slope_y, 1)), arriving = lamp.colour * (i ? open.y : open.x);
    light = light + arriving * fmaxf(0, dot(normal, toward));
    shine = shine + arriving * (.5f * sheen(dot(normal, unit(toward - ray))));
  }
  return colour * light + shine * gloss;
}

// A pixel as it would be if it showed only the mat.
struct Bare { V colour, light; float exposure; };
FN Bare bare_pixel(const Settings& s, int x, int y, V open) {
  V ray = ray_through(s.view, x, y), p = on_mat(s.view, ray);
  V right = on_mat(s.view, ray_through(s.view, x + 1, y)) - p, down = on_mat(s.view, ray_through(s.view, x, y + 1)) - p;
  V colour = ground_colour(s.ground, p.x, p.y, length(right.x, down.x) + 1e-3f, length(right.y, down.y) + 1e-3f);
  float distance = steps_to_mat(s.view, ray) * sqrtf(dot(ray, ray));
  V light = lit(s, colour, s.light.mat_gloss, vec(0, 0, 1), unit(ray), distance, open);
  float shadow = ramp(.4f, .7f, flat_noise(p.x * .0025f, p.y * .0025f, s.ground.seed));
  Bare bare = {colour, light, s.view.exposure * (1 - s.light.unevenness * shadow)};
  return bare;
}

// The grid has an empty border, which stands for everywhere beyond it.
FN int cell_under(const View& view, float x, float y) {
  int column = clamp((x - view.grid_left) / view.grid_cell, 0, view.grid_columns - 1);
  int row = clamp((y - view.grid_near) / view.grid_cell, 0, view.grid_rows - 1);
  return row * (int)view.grid_columns + column;
}

// Evenly spread samples of a disc or a sphere, each a cosine, a sine and a fraction.
struct Spiral { V luck; float step; };
FN Spiral spiral(int x, int y, int samples) {
  float angle = 6.2832f * hash(x, y, 1);
  Spiral start = {vec(cosf(angle), sinf(angle), (hash(x, y, 2) - 1) / samples), 1.f / samples};
  return start;
}
FN V next(Spiral& s) {
  const float COS = -.737369f, SIN = .675490f;  // of the golden angle
  return s.luck = vec(s.luck.x * COS - s.luck.y * SIN, s.luck.x * SIN + s.luck.y * COS, fmaxf(0, s.luck.z + s.step));
}

// One sample of `open` for `lit`: the sky, and one lamp standing for both.
FN V sample_openness(const Stage& stage, V p, V normal, int lamp_number, V luck) {
  const Settings& s = *stage.settings;
  const Lamp& lamp = s.light.lamps[lamp_number];
  int cell = cell_under(s.view, p.x, p.y);
  float lamp_open = 2, sky_open = 1;
  if (!is_empty(stage.shading[lamp_number], cell)) {
    float out = lamp.spread * sqrtf(luck.z);
    V toward = vec(lamp.slope_x + luck.x * out, lamp.slope_y + luck.y * out, 1);
    if (trace<true>(stage.solids, stage.shading[lamp_number], cell, p, toward, s.view.top).thing) lamp_open = 0;
  }
  if (!is_empty(stage.shading[SKY], cell)) {
    float z = 1 - 2 * luck.z, out = sqrtf(fmaxf(0, 1 - z * z));
    V toward = unit(normal + vec(-luck.y * out, luck.x * out, z));
    if (toward.z < 0) sky_open = .25f;  // light off the mat
    else if (trace<true>(stage.solids, stage.shading[SKY], cell, p, toward, s.view.sky_reach).thing) sky_open = .15f;
  }
  return vec(lamp_number ? 0 : lamp_open, lamp_number ? lamp_open : 0, sky_open);
}

FN bool is_flat_print(int material) {
  return material == DIE || material == PRINT || material == RULER || material == PICTURE;
}

// The mean of several rays through a pixel that may show a thing.
FN V traced_pixel(const Stage& stage, int x, int y, int tile, const Bare& bare, int& owner) {
  const float GOLDEN = .618034f;
  const Settings& s = *stage.settings;
  int samples = s.view.samples, mat_samples = 0;
  Spiral directions = spiral(x, y, samples);
  V sum = grey(0), mat_open = grey(0), ray = grey(0), colour = grey(0), normal = grey(0);
  Hit shaded = {0, grey(0), 0, 0};
  for (int i = 0; i < samples; i++) {
    // Samples come in opposite pairs, so that their mean is the pixel's centre.
    float side = i & 1 ? -1 : 1, dx = (i / 2 + .5f) / samples, dy = frac(i / 2 * GOLDEN + .81f) - .5f;
    ray = unit(ray_through(s.view, x + side * dx, y + side * dy));
    float skipped = fmaxf(0, (s.view.top - s.view.eye.z) / fminf(ray.z, HORIZON));
    V origin = s.view.eye + ray * skipped;
    Hit hit = trace<false>(stage.solids, stage.in_view, tile, origin, ray, steps_to_mat(s.view, ray) - skipped);
    V p = origin + ray * hit.distance;
    V face = vec(0, 0, 1);
    if (hit.thing) {
      const Thing& thing = *hit.thing;
      V in_shape = normal_back(hit.part->from_shape, hit.normal);
      face = unit(normal_back(thing.from_table, in_shape) * vec(1, 1, thing.relief));
      bool same_face = hit.thing == shaded.thing && hit.part == shaded.part &&
                       (hit.part->material != BASE || hit.normal.z == shaded.normal.z);
      if (!same_face || is_flat_print(hit.part->material)) {  // textures cost more than rays
        V local = moved(thing.from_table, p), texture = local * thing.scale + vec(thing.texture_shift, 0, 0);
        Spot spot = {p, texture, moved(hit.part->from_shape, local), unit(hit.normal), face.z};
        colour = thing_colour(s.ground, stage.pictures, hit, spot, bare.colour);
        normal = sculpted(hit, spot, face);
        shaded = hit;
      }
      if (i == 0) owner = thing.owner;
      if (thing.relief < 1) face = vec(0, 0, 1);
    }
    V open = sample_openness(stage, p + face * UP_FROM_SURFACE, face, (i + i / 2) & 1, next(directions));
    if (hit.thing) sum = sum + lit(s, colour, hit.thing->finish.gloss, normal, ray, skipped + hit.distance, open);
    else mat_open = mat_open + open, mat_samples++;
  }
  if (mat_samples) {
    V open = mat_open * (1.f / mat_samples);
    sum = sum + lit(s, bare.colour, s.light.mat_gloss, vec(0, 0, 1), ray, steps_to_mat(s.view, ray), open) * mat_samples;
  }
  return sum * (1.f / samples);
}

// A shoulder for highlights, then close to a gamma of 2.2.
FN int developed(float light) {
  float root = sqrtf(clamp(light / (1 + .25f * light), 0, 1));
  return (int)(255 * (.82f * root + .18f * sqrtf(root)) + .5f);
}

FN void store(const Stage& stage, int x, int y, int red, int green, int blue, int owner) {
  long long index = (long long)y * (int)stage.settings->view.width + x;
  stage.pixels[3 * index] = red, stage.pixels[3 * index + 1] = green, stage.pixels[3 * index + 2] = blue;
  stage.owners[index] = owner;
}

FN int tile_of(const View& view, int x, int y) { return y / TILE * (int)view.tile_columns + x / TILE; }

FN void trace_and_store(const Stage& stage, int x, int y, const Bare& bare) {
  int owner = 0;
  V light = traced_pixel(stage, x, y, tile_of(stage.settings->view, x, y), bare, owner) * bare.exposure;
  store(stage, x, y, developed(light.x), developed(light.y), developed(light.z), owner);
}
