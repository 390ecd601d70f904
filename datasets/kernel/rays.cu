// What a ray meets. The structs mirror the dtypes in solids.py and staging.py.
enum Kind { SPHERE, ROUND, SQUARE };
const int BUNDLE = 8;

// A solid spanning -1 to 1 in its own frame. A frustum narrows to its taper at the top.
struct Part { Affine from_shape; float taper_x, taper_y, shade; int kind, material; };
// Parts with their bounding boxes, laid out so that one instruction tests all of them.
struct Bundle { float low[3][BUNDLE], high[3][BUNDLE]; Part parts[BUNDLE]; int count; };
struct Finish { V colours[7], pattern; float gloss, grain, wash; };
// A shape standing somewhere on the table.
struct Thing {
  Affine from_table;
  V low, high;
  Finish finish;
  float scale, relief, texture_shift;
  int first_bundle, bundle_count, owner, picture_start, picture_width, picture_height;
};
// For each cell of a grid, the things that matter there: members[starts[cell]] up to members[starts[cell + 1]].
struct Bins { const int *starts, *members; };
struct Solids { const Bundle* bundles; const Thing* things; };
// `normal` is in the part's frame.
struct Hit { float distance; V normal; const Thing* thing; const Part* part; };

const float NEAREST_HIT = .01f, NEVER = 1e30f;

FN float off_zero(float x) { return fabsf(x) < 1e-9f ? 1e-9f : x; }
FN V reciprocal(V d) { return vec(1 / off_zero(d.x), 1 / off_zero(d.y), 1 / off_zero(d.z)); }

FN bool meets_box(V low, V high, V origin, V per_step, float reach) {
  V p = (low - origin) * per_step, q = (high - origin) * per_step;
  float enter = fmaxf(fmaxf(fminf(p.x, q.x), fminf(p.y, q.y)), fmaxf(fminf(p.z, q.z), 0.f));
  float leave = fminf(fminf(fmaxf(p.x, q.x), fmaxf(p.y, q.y)), fminf(fmaxf(p.z, q.z), reach));
  return enter <= leave;
}

// These three give the distance at which the line enters the solid, or NEVER. `o` is its point nearest the centre.
FN float enter_sphere(V o, V d, V& normal) {
  float inside = 1 - dot(o, o);
  if (inside < 0) return NEVER;
  float t = -sqrtf(inside / dot(d, d));
  normal = o + d * t;
  return t;
}

FN float enter_round(float taper, V o, V d, V& normal) {
  float waist = (1 + taper) / 2, slope = (taper - 1) / 2;
  float cap = d.z < 0 ? 1 : -1, to_cap = (cap - o.z) / off_zero(d.z);
  V p = o + d * to_cap;
  if (length(p.x, p.y) <= waist + slope * cap) {
    normal = vec(0, 0, cap);
    return to_cap;
  }
  float radius = waist + slope * o.z;
  float a = d.x * d.x + d.y * d.y - slope * slope * d.z * d.z, b = o.x * d.x + o.y * d.y - radius * slope * d.z;
  float discriminant = b * b - a * (o.x * o.x + o.y * o.y - radius * radius);
  if (discriminant <= 0) return NEVER;
  float t = (-b - sqrtf(discriminant)) / off_zero(a);
  p = o + d * t;
  normal = vec(p.x, p.y, -slope * (waist + slope * p.z));
  return fabsf(p.z) <= 1 ? t : NEVER;
}

FN float enter_square(float taper_x, float taper_y, V o, V d, V& normal) {
  float enter = -NEVER, leave = NEVER;
  UNROLL for (int face = 0; face < 6; face++) {
    float sign = face & 1 ? -1 : 1, taper = face < 2 ? taper_x : face < 4 ? taper_y : 1, lean = (1 - taper) / 2;
    V out = face < 2 ? vec(sign, 0, lean) : face < 4 ? vec(0, sign, lean) : vec(0, 0, sign);
    float along = off_zero(dot(out, d)), t = (1 - lean - dot(out, o)) / along;
    if (along > 0) leave = fminf(leave, t);
    else if (t > enter) enter = t, normal = out;
  }
  return enter <= leave ? enter : NEVER;
}

FN bool meets_part(const Part& part, V origin, V direction, Hit& hit) {
  V o = moved(part.from_shape, origin), d = turned(part.from_shape, direction), normal = grey(0);
  float skipped = -dot(o, d) / dot(d, d);  // starting beside the part keeps single precision exact enough
  o = o + d * skipped;
  if (dot(o, o) > 3) return false;
  float t = skipped + (part.kind == SPHERE  ? enter_sphere(o, d, normal)
                       : part.kind == ROUND ? enter_round(part.taper_x, o, d, normal)
                                            : enter_square(part.taper_x, part.taper_y, o, d, normal));
  if (t < NEAREST_HIT || t >= hit.distance) return false;
  hit.distance = t, hit.normal = normal, hit.part = &part;
  return true;
}

// One bit for each part whose box the ray passes through. Most of the tracing time is spent here.
FN int boxes_met(const Bundle& b, V origin, V per_step, float reach) {
  int met = 0;
#ifdef USE_AVX
  const float from[3] = {origin.x, origin.y, origin.z}, rate[3] = {per_step.x, per_step.y, per_step.z};
  __m256 enter = _mm256_setzero_ps(), leave = _mm256_set1_ps(reach);
  UNROLL for (int axis = 0; axis < 3; axis++) {
    __m256 p = (_mm256_loadu_ps(b.low[axis]) - from[axis]) * rate[axis];
    __m256 q = (_mm256_loadu_ps(b.high[axis]) - from[axis]) * rate[axis];
    enter = _mm256_max_ps(enter, _mm256_min_ps(p, q));
    leave = _mm256_min_ps(leave, _mm256_max_ps(p, q));
  }
  met = _mm256_movemask_ps(_mm256_cmp_ps(enter, leave, _CMP_LE_OQ));
#else
  for (int i = 0; i < BUNDLE; i++) {
    V low = vec(b.low[0][i], b.low[1][i], b.low[2][i]), high = vec(b.high[0][i], b.high[1][i], b.high[2][i]);
    met |= (int)meets_box(low, high, origin, per_step, reach) << i;
  }
#endif
  return met & ((1 << b.count) - 1);
}

FN int lowest_bit(int bits) {
#ifdef __CUDACC__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

FN bool is_empty(const Bins& bins, int cell) { return bins.starts[cell] == bins.starts[cell + 1]; }

// The nearest of a cell's things within `reach`, or with ANY the first found. `thing` is null on a miss.
template <bool ANY> FN Hit trace(const Solids& solids, const Bins& bins, int cell, V origin, V direction, float reach) {
  Hit hit = {reach, grey(0), 0, 0};
  V per_step = reciprocal(direction);
  for (int i = bins.starts[cell]; i < bins.starts[cell + 1]; i++) {
    const Thing& thing = solids.things[bins.members[i]];
    if (!meets_box(thing.low, thing.high, origin, per_step, hit.distance)) continue;
    V o = moved(thing.from_table, origin), d = turned(thing.from_table, direction), per_local_step = reciprocal(d);
    for (int b = 0; b < thing.bundle_count; b++) {
      const Bundle& bundle = solids.bundles[thing.first_bundle + b];
      for (int met = boxes_met(bundle, o, per_local_step, hit.distance); met; met &= met - 1) {
        if (!meets_part(bundle.parts[lowest_bit(met)], o, d, hit)) continue;
        hit.thing = &thing;
        if (ANY) return hit;
      }
    }
  }
  return hit;
}
