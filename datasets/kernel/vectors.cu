// Vectors and noise. tracer.py joins the files of this folder and builds them as CUDA or as plain C++.
// Lengths are millimetres, and colours are linear light.
#ifdef __CUDACC__
#define FN __device__ inline
#define UNROLL _Pragma("unroll")
#else
#include <math.h>
#ifdef __AVX__
#include <immintrin.h>
#define USE_AVX
#endif
#define FN static inline
#define UNROLL _Pragma("GCC unroll 9")
#endif

struct V { float x, y, z; };
struct Affine { V rows[3], shift; };

FN V vec(float x, float y, float z) { V v = {x, y, z}; return v; }
FN V grey(float level) { return vec(level, level, level); }
FN V operator+(V a, V b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
FN V operator-(V a, V b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
FN V operator*(V a, V b) { return vec(a.x * b.x, a.y * b.y, a.z * b.z); }
FN V operator*(V a, float s) { return vec(a.x * s, a.y * s, a.z * s); }
FN float dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FN V unit(V a) { return a * (1 / sqrtf(dot(a, a) + 1e-20f)); }
FN V mix(V a, V b, float t) { return a + (b - a) * t; }
FN float length(float x, float y) { return sqrtf(x * x + y * y); }
FN float frac(float x) { return x - floorf(x); }
FN float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
FN float ease(float t) { return t * t * (3 - 2 * t); }
// 0 at `from`, 1 at `to`, and smooth between.
FN float ramp(float from, float to, float x) { return ease(clamp((x - from) / (to - from), 0, 1)); }
FN float eighth_power(float x) { x *= x; x *= x; return x * x; }
// Near enough to exp(x) for textures, and needs no maths library.
FN float rough_exp(float x) { return eighth_power(1 + x / 8); }

FN V turned(const Affine& m, V d) { return vec(dot(m.rows[0], d), dot(m.rows[1], d), dot(m.rows[2], d)); }
FN V moved(const Affine& m, V p) { return turned(m, p) + m.shift; }
// Carries a normal the opposite way to `m`.
FN V normal_back(const Affine& m, V n) { return m.rows[0] * n.x + m.rows[1] * n.y + m.rows[2] * n.z; }

FN unsigned hash_bits(int x, int y, int z) {
  unsigned h = x * 0x8da6b343u + y * 0xd8163841u + z * 0xcb1ab31fu;
  h = (h ^ h >> 16) * 0x7feb352du;
  return (h ^ h >> 15) * 0x846ca68bu;
}
// A fixed random number from 0 to 1 for each lattice point.
FN float hash(int x, int y, int z) { return (int)(hash_bits(x, y, z) >> 8) * (1.f / 16777216); }

// Smooth random values from 0 to 1, changing about once a unit.
FN float noise(V p) {
  int x = floorf(p.x), y = floorf(p.y), z = floorf(p.z);
  float a = ease(p.x - x), b = ease(p.y - y), c = ease(p.z - z), sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int corner = 0; corner < 8; corner++) {
    int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
    sum += hash(x + i, y + j, z + k) * (1 - a + i * (2 * a - 1)) * (1 - b + j * (2 * b - 1)) * (1 - c + k * (2 * c - 1));
  }
  return sum;
}

// A rotation that hides the lattice's axes.
FN V skew(V p) {
  return vec(.8f * p.x + .6f * p.y, -.48f * p.x + .64f * p.y + .6f * p.z, .36f * p.x - .48f * p.y + .8f * p.z);
}

// Noise at several scales, each `gain` times as strong as the coarser one. Its mean is 0.
FN float mottle(V p, int octaves, float gain) {
  float sum = 0, weight = 1, total = 0;
  for (int i = 0; i < octaves; i++) {
    p = skew(p);
    sum += weight * noise(p);
    total += weight;
    weight *= gain;
    p = p * 2.1f;
  }
  return sum / total - .5f;
}

FN float flat_noise(float px, float py, int seed) {
  int x = floorf(px), y = floorf(py);
  float a = ease(px - x), b = ease(py - y);
  float near_row = hash(x, y, seed) * (1 - a) + hash(x + 1, y, seed) * a;
  float far_row = hash(x, y + 1, seed) * (1 - a) + hash(x + 1, y + 1, seed) * a;
  return near_row * (1 - b) + far_row * b;
}

// `mottle` in a plane, at half the cost. Detail finer than `pixel` fades, as it does in a camera.
template <int OCTAVES> FN float flat_mottle(float x, float y, int seed, float gain, float pixel = 0) {
  const float MATCH_SOLID_CONTRAST = .86f;
  float sum = 0, weight = 1, total = 0;
  UNROLL for (int i = 0; i < OCTAVES; i++) {
    float along = .8f * x + .6f * y, across = .8f * y - .6f * x;
    sum += weight * (flat_noise(along, across, seed + i) - .5f) / (1 + .3f * pixel * pixel);
    total += weight;
    weight *= gain;
    x = along * 2.1f, y = across * 2.1f, pixel *= 2.1f;
  }
  return MATCH_SOLID_CONTRAST * sum / total;
}

// Among points scattered one to a unit square: the distances to the two nearest, and a random number for the nearest.
struct Cell { float nearest, second, luck; };
FN Cell cell_at(float x, float y, int seed) {
  int column = floorf(x), row = floorf(y);
  float nearest = 81, second = 81, luck = 0;
  UNROLL for (int i = 0; i < 9; i++) {
    int cx = column + i % 3 - 1, cy = row + i / 3 - 1;
    unsigned bits = hash_bits(cx, cy, seed);
    float dx = cx + (int)(bits >> 22) / 1024.f - x, dy = cy + (int)(bits >> 12 & 1023) / 1024.f - y;
    float square = dx * dx + dy * dy;
    second = fminf(second, fmaxf(square, nearest));
    luck = square < nearest ? (int)(bits >> 2 & 1023) / 1024.f : luck;
    nearest = fminf(square, nearest);
  }
  Cell cell = {sqrtf(nearest), sqrtf(second), luck};
  return cell;
}
