// The two ways in. A GPU traces every pixel alike. A CPU takes short cuts wherever a tile shows only the mat.
#ifdef __CUDACC__
extern "C" __global__ void render(const Stage* stage) {
  const Settings& s = *stage->settings;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < s.view.width && y < s.view.height) trace_and_store(*stage, x, y, bare_pixel(s, x, y, grey(1)));
}
#else
const int AREA = TILE * TILE;
// Shadows on the mat are soft, so they are sampled only every PITCH pixels, and the more thoroughly there.
const int PITCH = 4, KNOTS = TILE / PITCH + 1, THOROUGHNESS = 3;

static V mat_openness(const Stage& stage, int x, int y) {
  const View& view = stage.settings->view;
  V p = on_mat(view, ray_through(view, x - .5f, y - .5f)) + vec(0, 0, UP_FROM_SURFACE), sum = grey(0);
  int cell = cell_under(view, p.x, p.y), samples = THOROUGHNESS * view.samples;
  if (is_empty(stage.shading[0], cell) && is_empty(stage.shading[1], cell) && is_empty(stage.shading[SKY], cell))
    return grey(1);
  Spiral directions = spiral(x, y, samples);
  for (int i = 0; i < samples; i++) sum = sum + sample_openness(stage, p, vec(0, 0, 1), i & 1, next(directions));
  return sum * (1.f / samples);
}

// A row for each number and a column for each pixel, since compilers do not vectorise an array of structs.
struct BareTile { float colour[3][AREA], exposure[AREA]; int developed[3][AREA]; };

// Shades several pixels with each instruction. For that, every call must be inlined and every inner loop unrolled.
__attribute__((flatten, noinline)) static void shade_bare(const Settings s, int left, int top,
                                                          const V (*__restrict knots)[KNOTS], BareTile* __restrict tile) {
  for (int i = 0; i < AREA; i++) {
    int x = i % TILE, y = i / TILE;
    V open = grey(0);
    UNROLL for (int k = 0; k < KNOTS * KNOTS; k++) {
      float across = 1 - fabsf((x + .5f) / PITCH - k % KNOTS), down = 1 - fabsf((y + .5f) / PITCH - k / KNOTS);
      open = open + knots[k / KNOTS][k % KNOTS] * (fmaxf(across, 0) * fmaxf(down, 0));
    }
    Bare bare = bare_pixel(s, left + x, top + y, open);
    V light = bare.light * bare.exposure;
    tile->colour[0][i] = bare.colour.x, tile->developed[0][i] = developed(light.x);
    tile->colour[1][i] = bare.colour.y, tile->developed[1][i] = developed(light.y);
    tile->colour[2][i] = bare.colour.z, tile->developed[2][i] = developed(light.z);
    tile->exposure[i] = bare.exposure;
  }
}

static void render_tile_row(const Stage& stage, int top) {
  const View& view = stage.settings->view;
  V knots[KNOTS][KNOTS] = {};
  BareTile tile;
  bool follows_bare = false;
  for (int left = 0; left < view.width; left += TILE) {
    bool is_bare = is_empty(stage.in_view, tile_of(view, left, top));
    for (int row = 0; is_bare && row < KNOTS; row++) {
      knots[row][0] = follows_bare ? knots[row][KNOTS - 1] : mat_openness(stage, left, top + row * PITCH);
      for (int k = 1; k < KNOTS; k++) knots[row][k] = mat_openness(stage, left + k * PITCH, top + row * PITCH);
    }
    follows_bare = is_bare;
    shade_bare(*stage.settings, left, top, knots, &tile);
    for (int i = 0; i < AREA; i++) {
      int x = left + i % TILE, y = top + i / TILE;
      if (x >= view.width || y >= view.height) continue;
      Bare bare = {vec(tile.colour[0][i], tile.colour[1][i], tile.colour[2][i]), grey(0), tile.exposure[i]};
      if (is_bare) store(stage, x, y, tile.developed[0][i], tile.developed[1][i], tile.developed[2][i], 0);
      else trace_and_store(stage, x, y, bare);
    }
  }
}

// `first_row` is a multiple of TILE.
extern "C" void render(const Stage* stage, int first_row, int end_row) {
  for (int top = first_row; top < end_row; top += TILE) render_tile_row(*stage, top);
}
#endif
