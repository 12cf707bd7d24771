#include "level/acoustics/reverb/bake/sampling.h"

#include "base/random.h"
#include "level/acoustics/surfaces.h"

// Triangles are cut down to this, so that each piece can have the density that its place calls for.
#define LONGEST_SIDE_M 12.0F
#define SAMPLES_PER_PATCH 16.0F
#define SAMPLES_IF_SMALL 40.0F
#define OFF_SURFACE_M 0.004F
// A door or a pane may be small, and still be the way in.
#define DENSER_ON_A_WAY_IN 4.0F

typedef struct SubTriangle {
    Vec3 corners[3];
} SubTriangle;

typedef struct Sampler {
    ReverbDraft *draft;
    SurfaceSamples samples;
    // Of the triangle in hand.
    uint32_t triangle; // of the level's mesh, or of level_door_mesh()
    bool is_door, is_thin;
    Random random;
    uint32_t sequence[4];
} Sampler;

// The R4 sequence: steps of the first four inverse powers of the root of x^5 = x + 1, as fractions of 2^32.
static void step_sequence(Sampler *sampler)
{
    static const uint32_t STEPS[] = {3679390609U, 3152041523U, 2700274805U, 2313257647U};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        sampler->sequence[i] += STEPS[i];
    }
}

static void add_sample(Sampler *sampler, Vec3 at, Vec3 normal, float area_m2)
{
    Patches *patches = &sampler->draft->patches;
    const Rays *rays = patches->level->rays;
    Vec3 origin = vec3_add_scaled(at, normal, OFF_SURFACE_M);
    // Of faces that lie on top of each other, only the one that rays hit may count.
    RayHit own;
    if (!rays_first_hit(rays, origin, vec3_add_scaled(at, normal, -OFF_SURFACE_M), STOPS_WITH_DOORS_SHUT, &own) ||
        own.triangle != sampler->triangle || (own.door != NO_DOOR) != sampler->is_door) {
        return;
    }
    RayHit facing = {.at = vec3_add_scaled(origin, normal, 2 * PATCH_LIFT_M)};
    if (rays_first_hit(rays, origin, facing.at, STOPS_WITH_DOORS_SHUT, &facing) && facing.distance_m < THIN_SOLID_M &&
        (facing.from_behind || own.from_behind)) {
        return;
    }
    own.at = origin;
    Spot spot = patches_spot(patches, &own, facing.at);
    uint32_t index = patches_find_or_add(patches, &spot);
    if (index != NO_PATCH) {
        Patch *patch = &patches->found.items[index];
        patch->area_m2 += area_m2;
        patch->back_m2 += own.from_behind ? area_m2 : 0;
        patch->reflecting_m2 += area_m2 * reverb_reflectance(sampler->draft, &spot);
        ARRAY_PUSH(&sampler->samples, (SurfaceSample){origin, normal, area_m2, sampler->sequence[2],
                                                      sampler->sequence[3], index, sampler->is_door, sampler->is_thin});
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
    Vec3 middle = vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], 0.5F), 0.67F);
    float size_m = patches_size_m(patches, middle);
    for (int corner = 0; corner < 3; corner++) {
        size_m = min_f(size_m, patches_size_m(patches, corners[corner]));
    }
    float area_m2 = square_f(size_m) / (patches->is_small ? SAMPLES_IF_SMALL : SAMPLES_PER_PATCH) /
                    (sampler->is_door || sampler->is_thin ? DENSER_ON_A_WAY_IN : 1);
    Vec3 area_normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    uint32_t count = (uint32_t)(vec3_length(area_normal) / 2 / area_m2 + random_unit(&sampler->random));
    Vec3 normal = vec3_unit_or(area_normal, vec3(0, 1, 0));
    for (int side = 0; side < 2 && count > 0; side++, normal = vec3_scale(normal, -1)) {
        if (side > 0 && count > 2 && is_inside_wall(sampler, corners, middle, normal)) {
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            step_sequence(sampler);
            Vec3 on_side = vec3_lerp(corners[1], corners[2], (float)sampler->sequence[0] * 0x1P-32F);
            add_sample(sampler, vec3_lerp(corners[0], on_side, sqrtf((float)sampler->sequence[1] * 0x1P-32F)), normal,
                       area_m2);
        }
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
    sampler->is_door = is_doors;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        const Material *material = is_doors ? NULL : &level->def->materials.items[mesh->triangles.items[i].material];
        if (is_doors || material->airtight) {
            sampler->triangle = i;
            sampler->is_thin = material && material_is_thin(material);
            sampler->random = random_stream(mesh_triangle_hash(mesh, i), 0);
            for (size_t dimension = 0; dimension < COUNT_OF(sampler->sequence); dimension++) {
                sampler->sequence[dimension] = (uint32_t)random_u64(&sampler->random);
            }
            cut_and_sample(sampler,
                           (SubTriangle){{mesh_corner(mesh, i, 0), mesh_corner(mesh, i, 1), mesh_corner(mesh, i, 2)}});
        }
    }
}

SurfaceSamples sampling_find_patches(ReverbDraft *draft)
{
    Sampler sampler = {.draft = draft};
    Mesh doors = level_door_mesh(draft->level->def);
    sample_mesh(&sampler, &draft->level->def->mesh, false);
    sample_mesh(&sampler, &doors, true);
    mesh_free(&doors);
    return sampler.samples;
}
