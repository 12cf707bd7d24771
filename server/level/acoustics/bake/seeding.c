#include "level/acoustics/bake/draft.h"
#include "level/scatter.h"

typedef struct Scattering {
    SurfaceVisitor *visit;
    void *context;
    uint32_t triangle;
    Vec3 normal;
} Scattering;

static void visit_point(void *context, const ScatteredPoint *point)
{
    const Scattering *scattering = context;
    scattering->visit(scattering->context, scattering->triangle, point->at, scattering->normal);
}

void draft_scatter(const Draft *draft, uint64_t seed,
                   float (*weigh)(const Draft *draft, uint32_t triangle, Vec3 normal), SurfaceVisitor *visit,
                   void *context)
{
    const Mesh *mesh = &draft->level->def->mesh;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        Scattering scattering = {visit, context, i, vec3_unit_or(mesh_area_normal(mesh, i), vec3(0, 1, 0))};
        float per_m2 = weigh(draft, i, scattering.normal);
        if (per_m2 > 1e-4F) {
            const Vec3 corners[] = {mesh_corner(mesh, i, 0), mesh_corner(mesh, i, 1), mesh_corner(mesh, i, 2)};
            scatter_over(corners, bounds_everywhere(), 1 / per_m2, seed, visit_point, &scattering);
        }
    }
}
