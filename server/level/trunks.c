#include "level/trunks.h"

#include "base/bounds_tree.h"
#include "base/id_map.h"

#define SHORTEST_M 2.5F
// Height to width. Anything stouter is a pillar or a stack of crates, which players take for cover.
#define SLENDERNESS 5.0F
// Anything nearer than this may be a fence or a wall that it belongs to.
#define CLEARING_M 0.3F
#define STEEP_NORMAL_Y 0.5F

// Slender, steep triangles that share corners. The first of them stands for all.
typedef struct Post {
    uint32_t joined_to;
    Bounds bounds;
    const struct Post *neighbour; // two may stand close together, but not three
    bool is_crowded;
} Post;

typedef struct TrunkSearch {
    const LevelDef *def;
    ARRAY(Post) posts;
    BoundsTree clearings;

    // The thing in hand.
    Bounds bounds;
    Vec3 corner, normal;
    const Post *post; // that it is of, or null
} TrunkSearch;

static Post *root_of(const TrunkSearch *search, uint32_t index)
{
    Post *posts = search->posts.items;
    while (posts[index].joined_to != index) {
        index = posts[index].joined_to = posts[posts[index].joined_to].joined_to;
    }
    return &posts[index];
}

static bool is_slender(Bounds bounds)
{
    return max_f(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) <= WIDEST_TRUNK_M;
}

static bool is_tall_and_slender(const Post *post)
{
    Vec3 size = vec3_sub(post->bounds.max, post->bounds.min);
    return is_slender(post->bounds) && size.y >= max_f(SHORTEST_M, SLENDERNESS * max_f(size.x, size.z));
}

static bool is_airtight(const LevelDef *def, uint32_t triangle)
{
    return def->materials.items[def->mesh.triangles.items[triangle].material].airtight;
}

static void add_to_posts(TrunkSearch *search, uint32_t triangle, IdMap *post_of_corner)
{
    const Mesh *mesh = &search->def->mesh;
    uint32_t index = search->posts.count;
    ARRAY_PUSH(&search->posts, (Post){index, .bounds = mesh_triangle_bounds(mesh, triangle)});
    for (int corner = 0; corner < 3; corner++) {
        uint64_t key = place_hash(mesh_corner(mesh, triangle, corner));
        uint32_t other = id_map_get(post_of_corner, key);
        if (other == NO_ID) {
            id_map_set(post_of_corner, key, index);
            continue;
        }
        Post *root = root_of(search, other);
        Post *own = root_of(search, index);
        root->bounds = bounds_joined(root->bounds, own->bounds);
        own->joined_to = root->joined_to;
    }
}

// Round its upper half, which a slope does not reach, and up to the sky.
static Bounds clearing_of(const Post *post)
{
    Bounds clearing = bounds_grown(post->bounds, CLEARING_M);
    clearing.min.y = (post->bounds.min.y + post->bounds.max.y) / 2;
    clearing.max.y += LEVEL_MAX_EXTENT_M;
    return clearing;
}

// Returns whether it found any that may be a trunk.
static bool find_posts(TrunkSearch *search, uint32_t first)
{
    const Mesh *mesh = &search->def->mesh;
    IdMap post_of_corner = {0};
    for (uint32_t triangle = first; triangle < mesh->triangles.count; triangle++) {
        Vec3 normal = mesh_area_normal(mesh, triangle);
        if (is_slender(mesh_triangle_bounds(mesh, triangle)) && is_airtight(search->def, triangle) &&
            fabsf(normal.y) < STEEP_NORMAL_Y * vec3_length(normal)) {
            add_to_posts(search, triangle, &post_of_corner);
        }
    }
    id_map_free(&post_of_corner);
    bool found = false;
    for (uint32_t i = 0; i < search->posts.count; i++) {
        Post *post = &search->posts.items[i];
        if (post->joined_to == i && is_tall_and_slender(post)) {
            bounds_tree_add(&search->clearings, clearing_of(post), post);
            found = true;
        }
    }
    return found;
}

static bool lies_within(Bounds inner, Bounds outer)
{
    return vec3_equal(vec3_min(inner.min, outer.min), outer.min) &&
           vec3_equal(vec3_max(inner.max, outer.max), outer.max);
}

static bool plane_cuts(Vec3 point, Vec3 normal, Bounds bounds)
{
    Vec3 half = vec3_scale(vec3_sub(bounds.max, bounds.min), 0.5F);
    return fabsf(vec3_dot(normal, vec3_sub(vec3_add(bounds.min, half), point))) <=
           1.001F * vec3_dot(half, vec3(fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)));
}

static bool look_for_owner(void *context, void *item)
{
    TrunkSearch *search = context;
    const Post *post = item;
    search->post =
        lies_within(search->bounds, post->bounds) && (!search->post || post < search->post) ? post : search->post;
    return true;
}

// A post's caps are part of it too.
static void take_triangle(TrunkSearch *search, uint32_t triangle)
{
    const Mesh *mesh = &search->def->mesh;
    search->bounds = mesh_triangle_bounds(mesh, triangle);
    search->corner = mesh_corner(mesh, triangle, 0);
    search->normal = mesh_area_normal(mesh, triangle);
    search->post = NULL;
    if (is_slender(search->bounds)) {
        Bounds column = {search->bounds.min, vec3_raised(search->bounds.max, LEVEL_MAX_EXTENT_M)};
        bounds_tree_within(&search->clearings, column, look_for_owner, search);
    }
}

static bool crowd_post(void *context, void *item)
{
    const TrunkSearch *search = context;
    Post *post = item;
    Bounds clearing = clearing_of(post);
    if (bounds_overlap(search->bounds, clearing) && !lies_within(search->bounds, post->bounds) &&
        plane_cuts(search->corner, search->normal, clearing)) {
        post->is_crowded |= !search->post || (post->neighbour && post->neighbour != search->post);
        post->neighbour = search->post;
    }
    return true;
}

static void find_crowded(TrunkSearch *search)
{
    const LevelDef *def = search->def;
    for (uint32_t triangle = 0; triangle < def->mesh.triangles.count; triangle++) {
        if (is_airtight(def, triangle)) {
            take_triangle(search, triangle);
            bounds_tree_within(&search->clearings, search->bounds, crowd_post, search);
        }
    }
    search->post = NULL;
    search->normal = vec3(0, 0, 0);
    for (const DoorDef *door = def->doors.items; door < END_OF(def->doors); door++) {
        search->bounds = box_bounds(&door->box);
        bounds_tree_within(&search->clearings, search->bounds, crowd_post, search);
    }
}

static bool *mark_trunks(TrunkSearch *search, uint32_t first)
{
    const Mesh *mesh = &search->def->mesh;
    bool *are_trunks = NULL;
    for (uint32_t triangle = first; triangle < mesh->triangles.count; triangle++) {
        take_triangle(search, triangle);
        const Post *post = search->post;
        if (post && !post->is_crowded && !(post->neighbour && post->neighbour->is_crowded) &&
            is_airtight(search->def, triangle)) {
            are_trunks = are_trunks ? are_trunks : NEW_ARRAY(bool, mesh->triangles.count);
            are_trunks[triangle] = true;
        }
    }
    return are_trunks;
}

bool *trunks_find(const LevelDef *def, uint32_t first)
{
    TrunkSearch search = {.def = def};
    bool *are_trunks = NULL;
    if (find_posts(&search, first)) {
        find_crowded(&search);
        are_trunks = mark_trunks(&search, first);
    }
    ARRAY_FREE(&search.posts);
    bounds_tree_free(&search.clearings);
    return are_trunks;
}
