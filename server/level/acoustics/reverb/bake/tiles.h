// Spreads points evenly over both sides of every surface that stops air. A tile is a cube of patches of one size, and
// lists its points on demand and without rays.
#pragma once

#include "base/bins.h"
#include "level/acoustics/reverb/bake/draft.h"

#define OFF_SURFACE_M 0.004F

typedef struct SurfaceSample {
    Vec3 at, normal;       // a little off the surface
    float area_m2;         // that it stands for
    uint32_t radial, turn; // where its rays start in their sequences, as fractions of 2^32
    uint32_t triangle;     // of the level's mesh, or of level_door_mesh()
    bool is_door, is_thin;
    bool is_on_back;
} SurfaceSample;

typedef ARRAY(SurfaceSample) SurfaceSamples;

// A triangle, or part of a large one.
typedef struct SurfacePiece {
    Vec3 corners[3];
    uint32_t triangle;
    bool is_door, is_thin;
} SurfacePiece;

typedef struct Tile {
    Vec3 cube; // job_cube_of()
    float size_m;
} Tile;

typedef struct Tiles {
    const Patches *patches;
    ARRAY(SurfacePiece) pieces;
    Bins bins; // of those, for each tile
    ARRAY(Tile) found;
    IdMap found_of_key;
} Tiles;

Tiles tiles_create(const ReverbDraft *draft);
void tiles_free(Tiles *tiles);

Bounds tiles_bounds(const Tiles *tiles, uint32_t tile);
// Stands for its samples, apart from their triangles' numbers.
uint64_t tiles_key(const Tiles *tiles, uint32_t tile);
// Replaces `samples` with those of all its pieces in turn.
void tiles_sample(const Tiles *tiles, uint32_t tile, SurfaceSamples *samples);
// Appends those of one of its pieces, for the front and the back in turn.
void tiles_sample_piece(const Tiles *tiles, uint32_t tile, const SurfacePiece *piece, SurfaceSamples *samples);
