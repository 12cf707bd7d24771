#include "level/acoustics/reverb/bake/sampling.h"

#include "base/random.h"
#include "level/acoustics/surfaces.h"
#include "level/scatter.h"

enum {
    FEW_SAMPLES = 6,
    // The parts of a tile's result.
    TILE_PATCHES = 0,
    TILE_CHOSEN = 1,
};

typedef struct TileScratch {
    Patches patches; // the tile's alone
    SurfaceSamples samples;
    KeyArray order, by_patch;
    IdArray chosen;
} TileScratch;

typedef struct TileSampling {
    const ReverbDraft *draft;
    const Tiles *tiles;
    uint64_t zones_hash;
    TileScratch scratch[WORKERS_MAX];
} TileSampling;

// Half of a level's sides are inside its walls. One that seems so at its middle and its corners is left out at once.
static bool has_back_in_wall(const Rays *rays, const SurfacePiece *piece)
{
    const Vec3 *corners = piece->corners;
    Vec3 middle = vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], 0.5F), 0.67F);
    Vec3 inward =
        vec3_unit_or(vec3_cross(vec3_sub(corners[2], corners[0]), vec3_sub(corners[1], corners[0])), vec3(0, -1, 0));
    bool is_inside = true;
    for (int i = 0; i < 4 && is_inside; i++) {
        Vec3 at = vec3_add_scaled(i < 3 ? vec3_lerp(corners[i], middle, 0.15F) : middle, inward, OFF_SURFACE_M);
        is_inside = surfaces_is_in_thin_solid(rays, at, inward);
    }
    return is_inside;
}

// A patch's first sample is its seed, so their order must not be that of the triangles.
static void order_samples(const Tiles *tiles, const Job *job, TileScratch *scratch)
{
    IdList pieces = bins_items(&tiles->bins, job->index);
    scratch->samples.count = scratch->order.count = 0;
    for (const uint32_t *id = pieces.items; id < END_OF(pieces); id++) {
        const SurfacePiece *piece = &tiles->pieces.items[*id];
        uint32_t first = scratch->samples.count;
        tiles_sample_piece(tiles, job->index, piece, &scratch->samples);
        bool has_back = scratch->samples.count - first <= FEW_SAMPLES || !has_back_in_wall(job->level->rays, piece);
        for (uint32_t i = first; i < scratch->samples.count; i++) {
            if (has_back || !scratch->samples.items[i].is_on_back) {
                ARRAY_PUSH(&scratch->order, scatter_seed_at(scratch->samples.items[i].at) << 32 | i);
            }
        }
    }
    sort_keys(&scratch->order);
}

// False where the sample is buried.
static bool find_spot(const ReverbDraft *draft, const SurfaceSample *sample, Spot *spot)
{
    const Rays *rays = draft->level->rays;
    // Of faces that lie on top of each other, only the one that rays hit may count.
    RayHit own;
    if (!rays_first_hit(rays, sample->at, vec3_add_scaled(sample->at, sample->normal, -2 * OFF_SURFACE_M),
                        STOPS_WITH_DOORS_SHUT, &own) ||
        own.triangle != sample->triangle || (own.door != NO_DOOR) != sample->is_door) {
        return false;
    }
    RayHit facing = {.at = vec3_add_scaled(sample->at, sample->normal, 2 * PATCH_LIFT_M)};
    if (rays_first_hit(rays, sample->at, facing.at, STOPS_WITH_DOORS_SHUT, &facing) &&
        facing.distance_m < THIN_SOLID_M && (facing.from_behind || own.from_behind)) {
        return false;
    }
    own.at = sample->at;
    *spot = patches_spot(&draft->patches, &own, facing.at);
    return true;
}

static void add_sample(const ReverbDraft *draft, uint32_t index, TileScratch *scratch)
{
    const SurfaceSample *sample = &scratch->samples.items[index];
    Spot spot;
    uint32_t index_of_patch =
        find_spot(draft, sample, &spot) ? patches_find_or_add(&scratch->patches, &spot) : NO_PATCH;
    if (index_of_patch == NO_PATCH) {
        return;
    }
    Patch *patch = &scratch->patches.found.items[index_of_patch];
    Bands reflectance = reverb_reflectance(draft, spot.material, spot.at, spot.normal);
    patch->sample_count++;
    patch->area_m2 += sample->area_m2;
    patch->back_m2 += sample->is_on_back ? sample->area_m2 : 0;
    bands_store(bands_load(patch->reflecting_m2) + sample->area_m2 * reflectance, patch->reflecting_m2);
    ARRAY_PUSH(&scratch->by_patch, (uint64_t)index_of_patch << 32 | index);
}

static void sample_tile(void *context, const Job *job)
{
    TileSampling *sampling = context;
    TileScratch *scratch = &sampling->scratch[job->worker];
    ReverbDraft draft = reverb_draft_for_job(sampling->draft, job);
    *job->reach = bounds_grown(tiles_bounds(sampling->tiles, job->index), PATCH_LIFT_M + 2 * EDGE_STANDOFF_M);
    order_samples(sampling->tiles, job, scratch);
    scratch->patches.level = job->level;
    scratch->patches.found.count = scratch->patches.openings.count = scratch->by_patch.count = scratch->chosen.count =
        0;
    for (const uint64_t *key = scratch->order.items; key < END_OF(scratch->order); key++) {
        add_sample(&draft, (uint32_t)*key, scratch);
    }
    id_map_free(&scratch->patches.cells);
    sort_keys(&scratch->by_patch);
    for (const uint64_t *key = scratch->by_patch.items; key < END_OF(scratch->by_patch); key++) {
        ARRAY_PUSH(&scratch->chosen, (uint32_t)*key);
    }
    JOB_FINISH(job, BYTES_OF(scratch->patches.found), BYTES_OF(scratch->chosen));
}

// A patch has its door's number and its absorption, which no ray depends on.
static uint64_t tile_key(void *context, const Job *job)
{
    const TileSampling *sampling = context;
    const LevelDef *def = sampling->draft->level->def;
    uint64_t key = tiles_key(sampling->tiles, job->index) + sampling->zones_hash;
    IdList pieces = bins_items(&sampling->tiles->bins, job->index);
    for (const uint32_t *id = pieces.items; id < END_OF(pieces); id++) {
        const SurfacePiece *piece = &sampling->tiles->pieces.items[*id];
        uint32_t door = piece->is_door ? piece->triangle / BOX_TRIANGLES : 0;
        const Material *material =
            &def->materials.items[piece->is_door ? (uint32_t)def->doors.items[door].material
                                                 : def->mesh.triangles.items[piece->triangle].material];
        key = hash_more(key + door, material->absorption, sizeof material->absorption);
    }
    return key;
}

static void add_tile(Sampling *sampling, Patches *patches, uint32_t tile, const JobResult *result)
{
    LIST(const Patch) found;
    JOB_LIST(result, TILE_PATCHES, &found);
    if (found.count == 0) {
        return;
    }
    PatchGroup group = {tiles_key(&sampling->tiles, tile), tile, patches->found.count, found.count,
                        job_part(result, TILE_CHOSEN)};
    group.key = hash_more(group.key, group.chosen, result->sizes[TILE_CHOSEN]);
    for (const Patch *patch = found.items; patch < END_OF(found); patch++) {
        group.key = hash_chain(group.key, patch->sample_count);
        patches_add(patches, *patch);
    }
    ARRAY_PUSH(&sampling->groups, group);
}

Sampling sampling_find_patches(ReverbDraft *draft)
{
    static const BakeStep STEP = {tile_key, sample_tile, NULL, "surfaces", 0, TRACING_START};
    Sampling sampling = {.tiles = tiles_create(draft)};
    TileSampling *jobs = NEW(TileSampling);
    jobs->draft = draft;
    jobs->tiles = &sampling.tiles;
    jobs->zones_hash = hash_more(0, draft->zones->items, draft->zones->count * sizeof(AbsorptionZone));
    JobResult *const *results = reuse_run(draft->reuse, &STEP, jobs, sampling.tiles.bins.keys.count);
    for (uint32_t tile = 0; tile < sampling.tiles.bins.keys.count; tile++) {
        add_tile(&sampling, &draft->patches, tile, results[tile]);
    }
    for (TileScratch *scratch = jobs->scratch; scratch < jobs->scratch + WORKERS_MAX; scratch++) {
        patches_free(&scratch->patches);
        ARRAY_FREE(&scratch->samples);
        ARRAY_FREE(&scratch->order);
        ARRAY_FREE(&scratch->by_patch);
        ARRAY_FREE(&scratch->chosen);
    }
    free(jobs);
    return sampling;
}

void sampling_free(Sampling *sampling)
{
    tiles_free(&sampling->tiles);
    ARRAY_FREE(&sampling->groups);
}
