#include "level/seams.h"

#include <float.h>

#define OVERLAP_M 0.002F
#define STRIP_LENGTH_M 2.0F

enum {
    MOST_STRIPS_ALONG_A_SIDE = 64
};

// One side of a triangle.
typedef struct Rim {
    const Rays *rays;
    Vec3 from, to;
    Vec3 normal, outward; // unit length; `outward` lies in the triangle's plane
    float touching_m;     // a gap that floats cannot tell from none
    uint32_t material;
} Rim;

static bool surface_continues(const Rim *rim, Vec3 on_rim, float beyond_m)
{
    Vec3 beyond = vec3_add_scaled(on_rim, rim->outward, beyond_m);
    return rays_blocked(rim->rays, vec3_add_scaled(beyond, rim->normal, WIDEST_SEAM_M / 4),
                        vec3_add_scaled(beyond, rim->normal, -WIDEST_SEAM_M / 4), STOPS_AIR);
}

// How far the face has to go on to meet another, or 0 where it meets one already or none is near.
static float gap_m(const Rim *rim, float share)
{
    Vec3 on_rim = vec3_lerp(rim->from, rim->to, share);
    if (surface_continues(rim, on_rim, rim->touching_m)) {
        return 0;
    }
    // A face at an angle may itself stop short of this one's plane, so look a little to each side of that.
    for (int side = -1; side <= 1; side += 2) {
        Vec3 start = vec3_add_scaled(on_rim, rim->normal, (float)side * (WIDEST_SEAM_M + OVERLAP_M));
        RayHit hit;
        if (rays_first_hit(rim->rays, vec3_add_scaled(start, rim->outward, rim->touching_m),
                           vec3_add_scaled(start, rim->outward, WIDEST_SEAM_M + OVERLAP_M), STOPS_AIR, &hit) &&
            vec3_dot(hit.normal, rim->outward) < -0.5F) {
            return rim->touching_m + hit.distance_m;
        }
    }
    return surface_continues(rim, on_rim, WIDEST_SEAM_M + OVERLAP_M) ? WIDEST_SEAM_M : 0;
}

// The strip is longer by its width at each end, to close the corner where three faces fall short.
static void add_strip(const Rim *rim, float first_share, float last_share, float width_m, Mesh *patches)
{
    Vec3 along = vec3_cross(rim->normal, rim->outward);
    Vec3 first = vec3_add_scaled(vec3_lerp(rim->from, rim->to, first_share), along, -width_m);
    Vec3 last = vec3_add_scaled(vec3_lerp(rim->from, rim->to, last_share), along, width_m);
    Vec3 in = vec3_scale(rim->outward, -OVERLAP_M);
    Vec3 out = vec3_scale(rim->outward, width_m);
    mesh_add_triangle(patches, vec3_add(first, in), vec3_add(first, out), vec3_add(last, out), rim->material);
    mesh_add_triangle(patches, vec3_add(first, in), vec3_add(last, out), vec3_add(last, in), rim->material);
}

static void patch_rim(const Rim *rim, Mesh *patches)
{
    uint32_t count =
        min_u32(1 + (uint32_t)(vec3_distance(rim->from, rim->to) / STRIP_LENGTH_M), MOST_STRIPS_ALONG_A_SIDE);
    float step = 1 / (float)count;
    for (uint32_t strip = 0; strip < count; strip++) {
        float first = (float)strip * step;
        float width_m = gap_m(rim, first + step / 2);
        if (width_m > 0) { // a crack may be wedge-shaped
            width_m = max_f(width_m, max_f(gap_m(rim, first + 0.05F * step), gap_m(rim, first + 0.95F * step)));
            add_strip(rim, first, first + step, width_m + OVERLAP_M, patches);
        }
    }
}

// How far floats may be out at a point, in a direction of unit length. Far off along one axis, the others are still
// exact.
static float rounding_m(Vec3 at, Vec3 direction)
{
    return 1.5F * FLT_EPSILON * (fabsf(at.x * direction.x) + fabsf(at.y * direction.y) + fabsf(at.z * direction.z));
}

static void patch_triangle(const Rays *rays, const Mesh *mesh, uint32_t triangle, Mesh *patches)
{
    Vec3 area_normal = mesh_area_normal(mesh, triangle);
    Rim rim = {rays, .normal = vec3_unit_or(area_normal, vec3(0, 0, 0)),
               .material = mesh->triangles.items[triangle].material};
    for (int corner = 0; corner < 3 && vec3_length(area_normal) > square_f(WIDEST_SEAM_M); corner++) {
        rim.from = mesh_corner(mesh, triangle, corner);
        rim.to = mesh_corner(mesh, triangle, (corner + 1) % 3);
        rim.outward = vec3_unit_or(vec3_cross(vec3_sub(rim.to, rim.from), rim.normal), vec3(0, 0, 0));
        rim.touching_m = max_f(1e-4F, max_f(rounding_m(rim.from, rim.outward), rounding_m(rim.to, rim.outward)));
        patch_rim(&rim, patches);
    }
}

void seams_patch(const Rays *rays, const LevelDef *def, Mesh *patches)
{
    for (uint32_t triangle = 0; triangle < def->mesh.triangles.count; triangle++) {
        if (def->materials.items[def->mesh.triangles.items[triangle].material].airtight) {
            patch_triangle(rays, &def->mesh, triangle, patches);
        }
    }
}
