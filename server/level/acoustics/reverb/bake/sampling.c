#include "level/acoustics/reverb/bake/sampling.h"

#include "base/sort.h"
#include "level/acoustics/surfaces.h"
#include "level/scatter.h"

// Triangles are cut down to this, so that each piece can have the density that its place calls for.
#define LONGEST_SIDE_M 12.0F
#define SAMPLES_PER_PATCH 16.0F
#define SAMPLES_IF_SMALL 40.0F
#define OFF_SURFACE_M 0.004F
// A door or a pane may be small, and still be the way in. A wide face has samples enough.
#define DENSER_ON_A_WAY_IN 4.0F

enum {
    ORDER_SQUARE_BITS = 6, // of a place key, for 64 m
    ORDER_SEED_BITS = 16,
    ORDER_INDEX_BITS = 28,
    CANDIDATES_IN_BATCH = 2048,
};

typedef struct SubTriangle {
    Vec3 corners[3];
} SubTriangle;

// A sample before it is known to be exposed.
typedef struct Candidate {
    SurfaceSample sample;
    uint32_t triangle; // of the level's mesh, or of level_door_mesh()
} Candidate;

typedef struct Sampler {
    ReverbDraft *draft;
    ARRAY(Candidate) candidates;

    // Of the piece in hand.
    Candidate next;
    float size_m;
    bool has_back;
} Sampler;

// The rays' directions go by the four steps of the R4 sequence, two along each axis of the lattice.
static void add_candidates(void *context, const ScatteredPoint *point)
{
    Sampler *sampler = context;
    if (patches_size_m(&sampler->draft->patches, point->at) != sampler->size_m) {
        return;
    }
    Candidate candidate = sampler->next;
    candidate.sample.radial = point->column * 3679390609U + point->row * 2700274805U;
    candidate.sample.turn = point->column * 3152041523U + point->row * 2313257647U;
    for (int side = 0; side <= sampler->has_back; side++) {
        candidate.sample.at = vec3_add_scaled(point->at, candidate.sample.normal, OFF_SURFACE_M);
        ARRAY_PUSH(&sampler->candidates, candidate);
        candidate.sample.normal = vec3_scale(candidate.sample.normal, -1);
    }
}

// Half of a level's sides are inside its walls. One that seems so at its middle and its corners is left out at once.
static bool is_inside_wall(const Sampler *sampler, const Vec3 corners[3], Vec3 middle, Vec3 normal)
{
    bool is_inside = true;
    for (int i = 0; i < 4 && is_inside; i++) {
        Vec3 at = vec3_add_scaled(i < 3 ? vec3_lerp(corners[i], middle, 0.15F) : middle, normal, OFF_SURFACE_M);
        is_inside = surfaces_is_in_thin_solid(sampler->draft->level->rays, at, normal);
    }
    return is_inside;
}

static void sample_piece(Sampler *sampler, const SubTriangle *piece)
{
    const Patches *patches = &sampler->draft->patches;
    const Vec3 *corners = piece->corners;
    SurfaceSample *sample = &sampler->next.sample;
    Vec3 middle = vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], 0.5F), 0.67F);
    float finest_m = patches_size_m(patches, middle);
    float coarsest_m = finest_m;
    for (int corner = 0; corner < 3; corner++) {
        float size_m = patches_size_m(patches, corners[corner]);
        finest_m = min_f(finest_m, size_m);
        coarsest_m = max_f(coarsest_m, size_m);
    }
    Vec3 area_normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    float per_patch = (patches->is_small ? SAMPLES_IF_SMALL : SAMPLES_PER_PATCH) *
                      (sample->is_door || sample->is_thin ? DENSER_ON_A_WAY_IN : 1);
    bool has_many = vec3_length(area_normal) / 2 > 3 * square_f(finest_m) / per_patch;
    sample->normal = vec3_unit_or(area_normal, vec3(0, 1, 0));
    sampler->has_back = !has_many || !is_inside_wall(sampler, corners, middle, vec3_scale(sample->normal, -1));
    // A corner of it may reach into a place of finer patches.
    for (sampler->size_m = has_many ? max_f(finest_m / 2, patches->finest_m) : finest_m; sampler->size_m <= coarsest_m;
         sampler->size_m *= 2) {
        sample->area_m2 = square_f(sampler->size_m) / per_patch;
        scatter_over(corners, sample->area_m2, 0, add_candidates, sampler);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves a side
static void cut_and_sample(Sampler *sampler, SubTriangle piece)
{
    int longest = 0;
    float longest_m2 = 0;
    for (int side = 0; side < 3; side++) {
        float length_m2 = vec3_distance_squared(piece.corners[side], piece.corners[(side + 1) % 3]);
        longest = length_m2 > longest_m2 ? side : longest;
        longest_m2 = max_f(longest_m2, length_m2);
    }
    if (longest_m2 <= square_f(LONGEST_SIDE_M)) {
        sample_piece(sampler, &piece);
        return;
    }
    Vec3 start = piece.corners[longest];
    Vec3 end = piece.corners[(longest + 1) % 3];
    Vec3 apex = piece.corners[(longest + 2) % 3];
    Vec3 middle = vec3_lerp(start, end, 0.5F);
    cut_and_sample(sampler, (SubTriangle){{start, middle, apex}});
    cut_and_sample(sampler, (SubTriangle){{middle, end, apex}});
}

static void sample_mesh(Sampler *sampler, const Mesh *mesh, bool is_doors)
{
    const Level *level = sampler->draft->level;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        if (is_doors || rays_stops_air(level->rays, i)) {
            bool is_thin = !is_doors &&
                           material_is_thin(&level->def->materials.items[mesh->triangles.items[i].material]) &&
                           !surfaces_is_wide(level, i);
            sampler->next = (Candidate){{.is_door = is_doors, .is_thin = is_thin}, i};
            cut_and_sample(sampler,
                           (SubTriangle){{mesh_corner(mesh, i, 0), mesh_corner(mesh, i, 1), mesh_corner(mesh, i, 2)}});
        }
    }
}

// What rays tell of a candidate.
typedef struct Finding {
    Candidate *candidate;
    bool is_exposed, is_on_back;
    Spot spot;
    Bands reflectance;
} Finding;

typedef struct FindingBatch {
    const ReverbDraft *draft;
    Finding findings[CANDIDATES_IN_BATCH];
} FindingBatch;

// Most find their patch among those of earlier batches.
static void examine(void *context, uint32_t item, uint32_t worker)
{
    (void)worker;
    FindingBatch *batch = context;
    const ReverbDraft *draft = batch->draft;
    Finding *finding = &batch->findings[item];
    SurfaceSample *sample = &finding->candidate->sample;
    const Rays *rays = draft->level->rays;
    // Of faces that lie on top of each other, only the one that rays hit may count.
    RayHit own;
    if (!rays_first_hit(rays, sample->at, vec3_add_scaled(sample->at, sample->normal, -2 * OFF_SURFACE_M),
                        STOPS_WITH_DOORS_SHUT, &own) ||
        own.triangle != finding->candidate->triangle || (own.door != NO_DOOR) != sample->is_door) {
        return;
    }
    RayHit facing = {.at = vec3_add_scaled(sample->at, sample->normal, 2 * PATCH_LIFT_M)};
    if (rays_first_hit(rays, sample->at, facing.at, STOPS_WITH_DOORS_SHUT, &facing) &&
        facing.distance_m < THIN_SOLID_M && (facing.from_behind || own.from_behind)) {
        return;
    }
    own.at = sample->at;
    finding->is_exposed = true;
    finding->is_on_back = own.from_behind;
    finding->spot = patches_spot(&draft->patches, &own, facing.at);
    finding->reflectance = reverb_reflectance(draft, &finding->spot);
    sample->patch = patches_find(&draft->patches, &finding->spot);
}

static void add_to_patch(Patches *patches, const Finding *finding, SurfaceSamples *samples)
{
    SurfaceSample sample = finding->candidate->sample;
    sample.patch = sample.patch == NO_PATCH ? patches_find_or_add(patches, &finding->spot) : sample.patch;
    if (sample.patch != NO_PATCH) {
        Patch *patch = &patches->found.items[sample.patch];
        patch->area_m2 += sample.area_m2;
        patch->back_m2 += finding->is_on_back ? sample.area_m2 : 0;
        patch->reflecting_m2 += sample.area_m2 * finding->reflectance;
        ARRAY_PUSH(samples, sample);
    }
}

// A patch's first sample is its seed, so their order must not be that of the triangles.
static KeyArray order_by_place(const Sampler *sampler)
{
    KeyArray order = {0};
    for (uint32_t i = 0; i < sampler->candidates.count; i++) {
        Vec3 at = sampler->candidates.items[i].sample.at;
        uint64_t key = spatial_hash_place_key(at) >> ORDER_SQUARE_BITS << ORDER_SEED_BITS |
                       scatter_seed_at(at) >> (64 - ORDER_SEED_BITS);
        ARRAY_PUSH(&order, key << ORDER_INDEX_BITS | i);
    }
    sort_keys(&order);
    return order;
}

SurfaceSamples sampling_find_patches(ReverbDraft *draft)
{
    Sampler sampler = {.draft = draft};
    Mesh doors = level_door_mesh(draft->level->def);
    sample_mesh(&sampler, &draft->level->def->mesh, false);
    sample_mesh(&sampler, &doors, true);
    mesh_free(&doors);
    KeyArray order = order_by_place(&sampler);
    SurfaceSamples samples = {0};
    FindingBatch *batch = NEW(FindingBatch);
    batch->draft = draft;
    for (uint32_t first = 0; first < order.count; first += CANDIDATES_IN_BATCH) {
        uint32_t count = min_u32(order.count - first, CANDIDATES_IN_BATCH);
        for (uint32_t i = 0; i < count; i++) {
            batch->findings[i] =
                (Finding){.candidate = &sampler.candidates.items[order.items[first + i] % (1U << ORDER_INDEX_BITS)]};
        }
        workers_run(draft->context->workers, count, examine, batch);
        for (const Finding *finding = batch->findings; finding < batch->findings + count; finding++) {
            if (finding->is_exposed) {
                add_to_patch(&draft->patches, finding, &samples);
            }
        }
    }
    free(batch);
    ARRAY_FREE(&order);
    ARRAY_FREE(&sampler.candidates);
    return samples;
}
