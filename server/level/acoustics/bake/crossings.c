// Crossings are pairs of doorways on the two sides of a thin wall or an unmarked pane. They let a route that bends
// pass through it as through a shut door. The straight line needs none, so they can be far apart.
#include "level/acoustics/bake/draft.h"
#include "level/acoustics/surfaces.h"

#include "base/sort.h"
#include "level/acoustics/transmission.h"
#include "level/scatter.h"

#define SPACING_M 5.0F
#define TRIES_PER_M2 4.0F
#define THICKEST_M 0.4F

enum {
    MOST_CROSSINGS = 4096,
    MOST_TRIES = 1 << 20,
};

typedef struct WallCrossing {
    Vec3 sides[2];
    uint32_t triangle;
    float thickness_m;
    bool is_needless;
} WallCrossing;

typedef struct WallCrossings {
    const Draft *draft;
    ARRAY(WallCrossing) found;
} WallCrossings;

static Vec3 standing_off(const Draft *draft, Vec3 face, Vec3 outward)
{
    Vec3 clear = vec3_add_scaled(face, outward, EDGE_CLEARANCE_M);
    return vec3_add_scaled(clear, outward, draft_room_m(draft, clear, outward, 2 * EDGE_STANDOFF_M) / 2);
}

static bool find_crossing(const Draft *draft, uint32_t triangle, Vec3 at, Vec3 normal, WallCrossing *crossing)
{
    const Level *level = draft->level;
    Vec3 inward = vec3_scale(normal, -1);
    Wall wall;
    if (!transmission_find_wall(level, vec3_add_scaled(at, normal, EDGE_CLEARANCE_M), inward, &wall) ||
        wall.thickness_m > THICKEST_M || !material_is_thin(wall.material)) {
        return false;
    }
    *crossing = (WallCrossing){{standing_off(draft, at, normal), standing_off(draft, wall.far_face.at, inward)},
                               triangle,
                               wall.thickness_m,
                               false};
    return !rays_blocked(level->rays, crossing->sides[0], crossing->sides[1], STOPS_AS_SHUT_DOOR);
}

static bool is_over_floor(const Draft *draft, Vec3 point)
{
    RayHit hit;
    Vec3 deepest = vec3_raised(point, -LEVEL_MAX_EXTENT_M);
    return rays_first_hit(draft->level->rays, point, deepest, STOPS_WITH_DOORS_SHUT, &hit) && !hit.from_behind;
}

// A wide face would take millions of tries, so its middle speaks for it. Most are the ground: thick, or over nothing.
static bool is_worth_trying(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    const Mesh *mesh = &draft->level->def->mesh;
    Vec3 on_far_side = vec3_lerp(mesh_corner(mesh, triangle, 1), mesh_corner(mesh, triangle, 2), 0.5F);
    Vec3 middle = vec3_lerp(on_far_side, mesh_corner(mesh, triangle, 0), 1.0F / 3);
    WallCrossing crossing;
    return !surfaces_is_wide(draft->level, triangle) ||
           (find_crossing(draft, triangle, middle, normal, &crossing) && is_over_floor(draft, crossing.sides[0]) &&
            is_over_floor(draft, crossing.sides[1]));
}

static float tries_per_m2(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    const LevelDef *def = draft->level->def;
    const Material *material = &def->materials.items[def->mesh.triangles.items[triangle].material];
    bool is_thin = material->airtight && material_is_thin(material);
    return is_thin && is_worth_trying(draft, triangle, normal) ? TRIES_PER_M2 : 0;
}

static void try_crossing(void *context, uint32_t triangle, Vec3 at, Vec3 normal)
{
    WallCrossings *crossings = context;
    WallCrossing crossing;
    if (crossings->found.count < MOST_TRIES && find_crossing(crossings->draft, triangle, at, normal, &crossing)) {
        ARRAY_PUSH(&crossings->found, crossing);
    }
}

static bool joins_the_same_places(const Draft *draft, const WallCrossing *a, const WallCrossing *b)
{
    int turned = vec3_dot(vec3_sub(a->sides[0], a->sides[1]), vec3_sub(b->sides[0], b->sides[1])) < 0;
    return draft_in_view(draft, a->sides[0], b->sides[turned]) && draft_in_view(draft, a->sides[1], b->sides[!turned]);
}

static void keep_crossing(Draft *draft, const WallCrossing *crossing)
{
    for (int side = 0; side < 2; side++) {
        ARRAY_PUSH(&draft->doorways,
                   (Doorway){draft->nodes.count, NO_DOOR, NO_EDGE, 0, crossing->triangle, crossing->thickness_m});
        ARRAY_PUSH(&draft->nodes, (DraftNode){crossing->sides[side], NO_EDGE, .tier = ANCHOR_TIERS - 1});
    }
}

void draft_place_crossings(Draft *draft)
{
    WallCrossings crossings = {.draft = draft};
    draft_scatter(draft, 0, tries_per_m2, try_crossing, &crossings);
    WallCrossing *found = crossings.found.items;
    // A level that is built wholly of thin walls gets them farther apart.
    float spacing_m = max_f(SPACING_M, sqrtf((float)crossings.found.count / TRIES_PER_M2 / MOST_CROSSINGS));
    SpatialHash *places = spatial_hash_create(spacing_m);
    KeyArray order = {0}; // by their places, and not by the order of the triangles
    for (uint32_t i = 0; i < crossings.found.count; i++) {
        spatial_hash_add(places, i, found[i].sides[0]);
        ARRAY_PUSH(&order, scatter_seed_at(found[i].sides[0]) << 32 | i);
    }
    spatial_hash_freeze(places);
    IdArray near = {0};
    sort_keys(&order);
    for (const uint64_t *key = order.items; key < END_OF(order); key++) {
        const WallCrossing *crossing = &found[(uint32_t)*key];
        if (crossing->is_needless) {
            continue;
        }
        keep_crossing(draft, crossing);
        spatial_hash_find(places, crossing->sides[0], spacing_m, &near);
        for (const uint32_t *other = near.items; other < END_OF(near); other++) {
            found[*other].is_needless =
                found[*other].is_needless || joins_the_same_places(draft, crossing, &found[*other]);
        }
    }
    ARRAY_FREE(&near);
    ARRAY_FREE(&order);
    spatial_hash_destroy(places);
    ARRAY_FREE(&crossings.found);
}
