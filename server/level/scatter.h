// Points spread evenly over a surface. They come from a jittered lattice in the world's own axes, so they are the same
// however the surface is cut into triangles, and in whatever order those come.
#pragma once

#include "base/box.h"

typedef struct ScatteredPoint {
    Vec3 at;
    uint32_t column, row; // in the lattice
} ScatteredPoint;

typedef void PointVisitor(void *context, const ScatteredPoint *point);

// One point for each `area_m2`. Another `seed` gives other points. Most of those outside `within` are left out.
void scatter_over(const Vec3 corners[3], Bounds within, float area_m2, uint64_t seed, PointVisitor *visit,
                  void *context);

// For whatever a bake draws at random at a point: the same for points that only rounding tells apart.
uint64_t scatter_seed_at(Vec3 point);
