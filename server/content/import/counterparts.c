#include "content/import/counterparts.h"

#include "content/import/box_fit.h"
#include "level/rays.h"

#define SLIVER_M 0.001F
#define TOUCH_M 0.02F
// How far apart a collider and its mesh may be, and how much of a collider may stick out at an edge.
#define REACH_M 0.2F
#define OVERHANG_M 0.5F
#define SAMPLE_SPACING_M 0.25F
enum {
    MAX_SAMPLES_ACROSS = 48,
    MAX_SAMPLES_OF_TRIANGLE = 256,
};

typedef struct Finder {
    const Import *import;
    const Rays *visible; // a hit's `material` is its part
} Finder;

// The part that most samples met, if any has a majority (Boyer and Moore's vote).
typedef struct Vote {
    int32_t part;
    uint32_t lead, found_count;
} Vote;

static void vote_for(Vote *vote, int32_t part)
{
    if (part != NO_PART) {
        vote->part = vote->lead == 0 ? part : vote->part;
        vote->lead = vote->part == part ? vote->lead + 1 : vote->lead - 1;
        vote->found_count++;
    }
}

static void set_all(int32_t *found, TriangleRange triangles, int32_t part)
{
    for (uint32_t i = 0; i < triangles.count; i++) {
        found[triangles.first + i] = part;
    }
}

static bool cast(const Finder *finder, Vec3 at, Vec3 direction, float from_m, float to_m, RayHit *hit)
{
    return rays_first_hit(finder->visible, vec3_add_scaled(at, direction, from_m), vec3_add_scaled(at, direction, to_m),
                          STOPS_SIGHT, hit);
}

// `faces_alike` is set where a surface was met from its front.
static int32_t part_near(const Finder *finder, Vec3 at, Vec3 normal, bool *faces_alike)
{
    RayHit hit;
    bool found = cast(finder, at, normal, TOUCH_M, -TOUCH_M, &hit) || cast(finder, at, normal, REACH_M, -REACH_M, &hit);
    *faces_alike |= found && !hit.from_behind;
    return found ? (int32_t)hit.material : NO_PART;
}

static float area_m2_of(const Finder *finder, uint32_t triangle)
{
    return vec3_length(mesh_area_normal(&finder->import->mesh, triangle)) / 2;
}

// No ray can be aimed at it.
static bool is_sliver(const Finder *finder, uint32_t triangle)
{
    const Mesh *mesh = &finder->import->mesh;
    float longest_m = 0;
    for (int corner = 0; corner < 3; corner++) {
        longest_m = max_f(longest_m, vec3_distance(mesh_corner(mesh, triangle, corner),
                                                   mesh_corner(mesh, triangle, (corner + 1) % 3)));
    }
    return 2 * area_m2_of(finder, triangle) <= SLIVER_M * longest_m;
}

static int32_t counterpart_of_triangle(const Finder *finder, uint32_t triangle, bool *faces_alike)
{
    const Mesh *mesh = &finder->import->mesh;
    Vec3 normal = vec3_unit_or(mesh_area_normal(mesh, triangle), vec3(0, 1, 0));
    float area_m2 = area_m2_of(finder, triangle);
    uint32_t count = (uint32_t)clamp_f(area_m2 / (SAMPLE_SPACING_M * SAMPLE_SPACING_M), 4, MAX_SAMPLES_OF_TRIANGLE);
    Vote vote = {.part = NO_PART};
    for (uint32_t i = 0; i < count; i++) {
        // Steps of the golden ratio cover it evenly.
        float across = fmodf(0.5F + 0.618034F * (float)i, 1);
        Vec3 edge = vec3_lerp(mesh_corner(mesh, triangle, 1), mesh_corner(mesh, triangle, 2), across);
        Vec3 at = vec3_lerp(mesh_corner(mesh, triangle, 0), edge, sqrtf(((float)i + 0.5F) / (float)count));
        vote_for(&vote, part_near(finder, at, normal, faces_alike));
    }
    float bare_share = 1 - (float)vote.found_count / (float)count;
    return bare_share <= 0.25F && bare_share * area_m2 <= 1 ? vote.part : NO_PART;
}

// One such collider may hold a whole level, of which only some is drawn, so each triangle is tried by itself. But one
// that only rests against visible surfaces stays whole.
static void find_for_triangles(const Finder *finder, TriangleRange triangles, int32_t *found)
{
    bool faces_alike = false;
    float covered_less_bare_m2 = 0;
    for (uint32_t i = triangles.first; i < triangles.first + triangles.count; i++) {
        bool is_alike = false;
        bool goes_with_previous = i > triangles.first && is_sliver(finder, i);
        found[i] = goes_with_previous ? found[i - 1] : counterpart_of_triangle(finder, i, &is_alike);
        faces_alike |= is_alike && found[i] != NO_PART;
        covered_less_bare_m2 += found[i] != NO_PART ? area_m2_of(finder, i) : -area_m2_of(finder, i);
    }
    if (!faces_alike && covered_less_bare_m2 < 0) {
        set_all(found, triangles, NO_PART);
    }
}

// What is visible on a line through a solid, whose faces are `half_m` to either side of `middle`. The floor that the
// solid stands on does not count: its front is turned towards the solid, where the solid's own mesh faces away.
static int32_t part_on_line(const Finder *finder, Vec3 middle, Vec3 axis, float half_m)
{
    RayHit hit;
    int enclosing = 0;
    for (int side = 0; side < 2; side++) {
        Vec3 outwards = vec3_scale(axis, side ? -1 : 1);
        if (cast(finder, middle, outwards, half_m + TOUCH_M, -max_f(0.2F * half_m, 0.001F), &hit) && !hit.from_behind) {
            return (int32_t)hit.material;
        }
        enclosing += cast(finder, middle, outwards, half_m - TOUCH_M, half_m + OVERHANG_M, &hit) && hit.from_behind;
    }
    return enclosing == 2 ? (int32_t)hit.material : NO_PART;
}

static bool ends_are_near(float low, float high, float other_low, float other_high)
{
    float slack_m = clamp_f(0.15F * (high - low), REACH_M, OVERHANG_M);
    return fabsf(low - other_low) <= slack_m && fabsf(high - other_high) <= slack_m;
}

static bool bounds_are_near(Bounds a, Bounds b)
{
    return ends_are_near(a.min.x, a.max.x, b.min.x, b.max.x) && ends_are_near(a.min.y, a.max.y, b.min.y, b.max.y) &&
           ends_are_near(a.min.z, a.max.z, b.min.z, b.max.z);
}

// Looks through the box along one axis. A mesh stands for it that has its bounds, as a railing or a table has; or
// meshes do that fill half of the view and come up to each edge, as a wall with windows does.
static int32_t counterpart_along(const Finder *finder, const PartUse *collider, const Box *box, int axis)
{
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    int columns = (int)clamp_f(2 * box->half_m[u] / SAMPLE_SPACING_M, 8, MAX_SAMPLES_ACROSS);
    int rows = (int)clamp_f(2 * box->half_m[v] / SAMPLE_SPACING_M, 8, MAX_SAMPLES_ACROSS);
    Vec3 half = vec3(box->half_m[u], box->half_m[v], 0);
    Vec3 cell = vec3(2 * half.x / (float)columns, 2 * half.y / (float)rows, 0);
    Vote vote = {.part = NO_PART};
    Bounds seen = bounds_empty();
    for (int i = 0; i < columns * rows; i++) {
        int row = i / columns;
        Vec3 spot = vec3_sub(vec3(cell.x * ((float)(i % columns) + 0.5F), cell.y * ((float)row + 0.5F), 0), half);
        Vec3 middle = vec3_add_scaled(vec3_add_scaled(box->centre, box->axes[u], spot.x), box->axes[v], spot.y);
        int32_t part = part_on_line(finder, middle, box->axes[axis], box->half_m[axis]);
        if (part != NO_PART && bounds_are_near(collider->bounds, finder->import->parts[part].bounds)) {
            return part;
        }
        seen = part == NO_PART ? seen : bounds_including(seen, spot);
        vote_for(&vote, part);
    }
    Vec3 reached = vec3_add_scaled(vec3_min(vec3_scale(seen.min, -1), seen.max), cell, 0.5F);
    bool is_spanned = half.x - reached.x <= OVERHANG_M && half.y - reached.y <= OVERHANG_M;
    return is_spanned && 2 * (int)vote.found_count > columns * rows ? vote.part : NO_PART;
}

// A convex collider is kept or dropped whole, so that it stays closed. It is judged across its thinnest sides.
static int32_t counterpart_of_convex(const Finder *finder, const PartUse *collider)
{
    uint32_t *triangles = NEW_ARRAY(uint32_t, collider->placed.count);
    for (uint32_t i = 0; i < collider->placed.count; i++) {
        triangles[i] = collider->placed.first + i;
    }
    Box box = box_fit(&finder->import->mesh, triangles, collider->placed.count);
    free(triangles);
    float thinnest_m = min_f(min_f(box.half_m[0], box.half_m[1]), box.half_m[2]);
    int32_t part = NO_PART;
    for (int axis = 0; axis < 3; axis++) {
        if (box.half_m[axis] <= 1.25F * thinnest_m) {
            part = counterpart_along(finder, collider, &box, axis);
            if (part == NO_PART) {
                break;
            }
        }
    }
    return part;
}

static bool is_sought(const PartUse *use)
{
    return part_is_scenery(use) && part_is_collider(use) && use->placed.count > 0;
}

// The mesh of a door, a prop or an NPC counts: its collider would stay behind when it moves. That of a zone does not.
static bool can_be_counterpart(const PartUse *use)
{
    bool has_body = use->role != ROLE_AREA && use->role != ROLE_ZONE && use->role != ROLE_LIGHT;
    return use->kind == PART_VISIBLE && has_body && vec3_in_world(use->bounds.min) && vec3_in_world(use->bounds.max);
}

// A level in which each part has a material of its own. It borrows the import's vertices.
static LevelDef visible_level(const Import *import)
{
    uint32_t part_count = import->model->parts.count;
    LevelDef level = {.mesh.vertices = import->mesh.vertices,
                      .materials = {NEW_ARRAY(Material, part_count), part_count}};
    for (uint32_t i = 0; i < part_count; i++) {
        level.materials.items[i].opaque = true;
    }
    for (const Triangle *triangle = import->mesh.triangles.items; triangle < END_OF(import->mesh.triangles);
         triangle++) {
        if (can_be_counterpart(&import->parts[triangle->material])) {
            ARRAY_PUSH(&level.mesh.triangles, *triangle);
        }
    }
    return level;
}

static void find_all(const Finder *finder, int32_t *found)
{
    const Import *import = finder->import;
    for (const PartUse *use = import->parts; use < import->parts + import->model->parts.count; use++) {
        if (is_sought(use) && use->kind == PART_CONVEX_COLLIDER) {
            set_all(found, use->placed, counterpart_of_convex(finder, use));
        } else if (is_sought(use)) {
            find_for_triangles(finder, use->placed, found);
        }
    }
}

int32_t *counterparts_find(const Import *import, Error *error)
{
    int32_t *found = NEW_ARRAY(int32_t, import->mesh.triangles.count);
    bool has_colliders = false;
    for (uint32_t i = 0; i < import->mesh.triangles.count; i++) {
        found[i] = NO_PART;
        has_colliders |= is_sought(&import->parts[import->mesh.triangles.items[i].material]);
    }
    if (!has_colliders) {
        return found;
    }
    LevelDef level = visible_level(import);
    Rays *rays = rays_create(&level, error);
    if (rays) {
        find_all(&(Finder){import, rays}, found);
    } else {
        free(found);
        found = NULL;
    }
    rays_destroy(rays);
    ARRAY_FREE(&level.mesh.triangles);
    free(level.materials.items);
    return found;
}
