#include "level/acoustics/bake/draft.h"

#include "base/random.h"

void draft_scatter(const Draft *draft, uint64_t seed,
                   float (*weigh)(const Draft *draft, uint32_t triangle, Vec3 normal), SurfaceVisitor *visit,
                   void *context)
{
    const Mesh *mesh = &draft->level->def->mesh;
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        Vec3 area_normal = mesh_area_normal(mesh, triangle);
        Vec3 normal = vec3_unit_or(area_normal, vec3(0, 1, 0));
        Random random = random_stream(mesh_triangle_hash(mesh, triangle), seed);
        uint32_t count =
            (uint32_t)(weigh(draft, triangle, normal) * vec3_length(area_normal) / 2 + random_unit(&random));
        for (uint32_t i = 0; i < count; i++) {
            Vec3 on_side =
                vec3_lerp(mesh_corner(mesh, triangle, 1), mesh_corner(mesh, triangle, 2), random_unit(&random));
            visit(context, triangle, vec3_lerp(mesh_corner(mesh, triangle, 0), on_side, sqrtf(random_unit(&random))),
                  normal);
        }
    }
}
