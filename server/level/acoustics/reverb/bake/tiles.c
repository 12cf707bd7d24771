#include "level/acoustics/reverb/bake/tiles.h"

#include "base/random.h"
#include "level/acoustics/surfaces.h"
#include "level/scatter.h"

// Triangles are cut down to this, so that each piece reaches into few tiles.
#define LONGEST_SIDE_M 12.0F
#define SAMPLES_PER_PATCH 16.0F
#define SAMPLES_IF_SMALL 40.0F
// A door or a pane may be small, and still be the way in. A wide face has samples enough.
#define DENSER_ON_A_WAY_IN 4.0F

// Returns whether the cube has patches of this size.
static bool offer_cube(Tiles *tiles, Vec3 cube, uint32_t size)
{
    float size_m = patches_nth_size_m(tiles->patches, size);
    Bounds bounds = job_cube_bounds(cube, PATCHES_IN_CUBE * size_m);
    Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5F);
    if (!patches_fill_cube(tiles->patches, middle, size)) {
        return false;
    }
    uint64_t key = job_cube_key(middle, PATCHES_IN_CUBE * size_m);
    if (id_map_get(&tiles->found_of_key, key) == NO_ID) {
        id_map_set(&tiles->found_of_key, key, tiles->found.count);
        ARRAY_PUSH(&tiles->found, (Tile){cube, size_m});
    }
    bins_add(&tiles->bins, key, tiles->pieces.count);
    return true;
}

static void deal_piece(Tiles *tiles, const SurfacePiece *piece)
{
    const Vec3 *corners = piece->corners;
    Bounds bounds = bounds_including(bounds_including((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    bounds = bounds_grown(bounds, 2 * OFF_SURFACE_M);
    bool is_covered = false;
    for (uint32_t size = 0; !is_covered; size++) {
        float side_m = PATCHES_IN_CUBE * patches_nth_size_m(tiles->patches, size);
        Vec3 first = job_cube_of(bounds.min, side_m);
        Vec3 span = vec3_sub(job_cube_of(bounds.max, side_m), first);
        is_covered = true;
        for (int x = 0; x <= (int)span.x; x++) {
            for (int y = 0; y <= (int)span.y; y++) {
                for (int z = 0; z <= (int)span.z; z++) {
                    is_covered &= offer_cube(tiles, vec3_add(first, vec3((float)x, (float)y, (float)z)), size);
                }
            }
        }
    }
    ARRAY_PUSH(&tiles->pieces, *piece);
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves a side
static void cut_and_deal(Tiles *tiles, SurfacePiece piece)
{
    int longest = 0;
    float longest_m2 = 0;
    for (int side = 0; side < 3; side++) {
        float length_m2 = vec3_distance_squared(piece.corners[side], piece.corners[(side + 1) % 3]);
        longest = length_m2 > longest_m2 ? side : longest;
        longest_m2 = max_f(longest_m2, length_m2);
    }
    if (longest_m2 <= square_f(LONGEST_SIDE_M)) {
        deal_piece(tiles, &piece);
        return;
    }
    Vec3 middle = vec3_lerp(piece.corners[longest], piece.corners[(longest + 1) % 3], 0.5F);
    for (int end = 0; end < 2; end++) {
        SurfacePiece half = piece;
        half.corners[(longest + end) % 3] = middle;
        cut_and_deal(tiles, half);
    }
}

static void deal_triangle(Tiles *tiles, const Mesh *mesh, SurfacePiece whole)
{
    for (int corner = 0; corner < 3; corner++) {
        whole.corners[corner] = mesh_corner(mesh, whole.triangle, corner);
    }
    cut_and_deal(tiles, whole);
}

Tiles tiles_create(const ReverbDraft *draft)
{
    const Level *level = draft->level;
    const Mesh *mesh = &level->def->mesh;
    Tiles tiles = {.patches = &draft->patches};
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        if (rays_stops_air(level->rays, i)) {
            bool is_thin = material_is_thin(&level->def->materials.items[mesh->triangles.items[i].material]) &&
                           !surfaces_is_wide(level, i);
            deal_triangle(&tiles, mesh, (SurfacePiece){.triangle = i, .is_thin = is_thin});
        }
    }
    Mesh doors = level_door_mesh(level->def);
    for (uint32_t i = 0; i < doors.triangles.count; i++) {
        deal_triangle(&tiles, &doors, (SurfacePiece){.triangle = i, .is_door = true});
    }
    mesh_free(&doors);
    bins_close(&tiles.bins);
    return tiles;
}

void tiles_free(Tiles *tiles)
{
    ARRAY_FREE(&tiles->pieces);
    bins_free(&tiles->bins);
    ARRAY_FREE(&tiles->found);
    id_map_free(&tiles->found_of_key);
}

static const Tile *tile_at(const Tiles *tiles, uint32_t tile)
{
    return &tiles->found.items[id_map_get(&tiles->found_of_key, tiles->bins.keys.items[tile])];
}

Bounds tiles_bounds(const Tiles *tiles, uint32_t tile)
{
    const Tile *found = tile_at(tiles, tile);
    return job_cube_bounds(found->cube, PATCHES_IN_CUBE * found->size_m);
}

uint64_t tiles_key(const Tiles *tiles, uint32_t tile)
{
    uint64_t key = tiles->bins.keys.items[tile];
    IdList pieces = bins_items(&tiles->bins, tile);
    for (const uint32_t *id = pieces.items; id < END_OF(pieces); id++) {
        const SurfacePiece *piece = &tiles->pieces.items[*id];
        key = hash_more(key + piece->is_door + 2 * (uint64_t)piece->is_thin, piece->corners, sizeof piece->corners);
    }
    return key;
}

typedef struct PieceSampler {
    const Patches *patches;
    const Tile *tile;
    SurfaceSample next;
    SurfaceSamples *samples;
} PieceSampler;

// The rays' directions go by the four steps of the R4 sequence, two along each axis of the lattice.
static void add_samples(void *context, const ScatteredPoint *point)
{
    const PieceSampler *sampler = context;
    const Tile *tile = sampler->tile;
    SurfaceSample sample = sampler->next;
    sample.radial = point->column * 3679390609U + point->row * 2700274805U;
    sample.turn = point->column * 3152041523U + point->row * 2313257647U;
    for (int side = 0; side < 2; side++) {
        sample.at = vec3_add_scaled(point->at, sample.normal, OFF_SURFACE_M);
        sample.is_on_back = side;
        if (vec3_equal(job_cube_of(sample.at, PATCHES_IN_CUBE * tile->size_m), tile->cube) &&
            (tile->size_m == sampler->patches->finest_m ||
             patches_size_m(sampler->patches, sample.at) == tile->size_m)) {
            ARRAY_PUSH(sampler->samples, sample);
        }
        sample.normal = vec3_scale(sample.normal, -1);
    }
}

void tiles_sample_piece(const Tiles *tiles, uint32_t tile, const SurfacePiece *piece, SurfaceSamples *samples)
{
    const Vec3 *corners = piece->corners;
    const Tile *found = tile_at(tiles, tile);
    float per_patch = (tiles->patches->is_small ? SAMPLES_IF_SMALL : SAMPLES_PER_PATCH) *
                      (piece->is_door || piece->is_thin ? DENSER_ON_A_WAY_IN : 1);
    Vec3 area_normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    PieceSampler sampler = {tiles->patches,
                            found,
                            {.normal = vec3_unit_or(area_normal, vec3(0, 1, 0)),
                             .area_m2 = square_f(found->size_m) / per_patch,
                             .triangle = piece->triangle,
                             .is_door = piece->is_door,
                             .is_thin = piece->is_thin},
                            samples};
    Bounds within = bounds_grown(job_cube_bounds(found->cube, PATCHES_IN_CUBE * found->size_m), 2 * OFF_SURFACE_M);
    scatter_over(corners, within, sampler.next.area_m2, 0, add_samples, &sampler);
}

void tiles_sample(const Tiles *tiles, uint32_t tile, SurfaceSamples *samples)
{
    IdList pieces = bins_items(&tiles->bins, tile);
    samples->count = 0;
    for (const uint32_t *id = pieces.items; id < END_OF(pieces); id++) {
        tiles_sample_piece(tiles, tile, &tiles->pieces.items[*id], samples);
    }
}
