// Finds the points near a place. It is rebuilt whole, in linear time, unless it is given the same points as before.
//
//     spatial_hash_clear(hash);
//     spatial_hash_add(hash, id, at);  // for each point
//     spatial_hash_build(hash);
//     spatial_hash_find(hash, centre, 16, &found);
#pragma once

#include "base/memory.h"
#include "base/vec3.h"

typedef struct SpatialHash SpatialHash;

// Cells are cubes. A side of one or two times the usual search radius works well.
SpatialHash *spatial_hash_create(float cell_m);
void spatial_hash_destroy(SpatialHash *hash);

void spatial_hash_clear(SpatialHash *hash);
void spatial_hash_add(SpatialHash *hash, uint32_t id, Vec3 at);
void spatial_hash_build(SpatialHash *hash);
// Builds for the last time, and frees what only another build would need.
void spatial_hash_freeze(SpatialHash *hash);

// Replaces `found` with the ids within `radius_m`, in an order that depends only on what was added.
// Any number of threads may search at once.
void spatial_hash_find(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found);
// The same, but appends.
void spatial_hash_find_more(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found);

// Points that are near each other mostly have keys that are. Work done in this order finds the cache warm.
uint32_t spatial_hash_place_key(Vec3 at);
