#include "level/acoustics/bake/instances.h"

#include "base/random.h"

// Nothing farther from a part can cut its edges or change their shape.
#define MARGIN_M 0.1F

enum {
    // A part with more of other faces about it is baked in place, since few of its own edges would hold.
    MOST_OTHERS = 4096,
    MOST_OTHERS_PER_TRIANGLE = 4,
};

typedef struct OtherFace {
    Bounds bounds;
    Vec3 normal; // of unit length, or none
    float offset_m;
} OtherFace;

// A triangle of the level, on its way to the instances near it.
typedef struct FaceDealing {
    Arena *arena;
    Vec3 corners[3];
    const Piece *owner; // or null
    ARRAY(Instance *) crowded;
} FaceDealing;

static bool is_crowded(const Instance *instance)
{
    return instance->other_count > MOST_OTHERS + MOST_OTHERS_PER_TRIANGLE * piece_triangle_count(instance->piece);
}

static bool offer_face(void *context, void *item)
{
    FaceDealing *dealing = context;
    Instance *instance = item;
    if (instance->piece == dealing->owner) {
        return true;
    }
    Vec3 corners[3];
    Bounds bounds = bounds_empty();
    for (int i = 0; i < 3; i++) {
        corners[i] = transform_point_back(&instance->piece->transform, dealing->corners[i]);
        bounds = bounds_including(bounds, corners[i]);
    }
    if (bounds_overlap(bounds, bounds_grown(instance->piece->part->bounds, MARGIN_M))) {
        Vec3 normal =
            vec3_unit_or(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])), vec3(0, 0, 0));
        OtherFace *face = ARENA_NEW(dealing->arena, OtherFace, 1);
        *face = (OtherFace){bounds, normal, vec3_dot(normal, corners[0])};
        bounds_tree_add(&instance->others, bounds, face);
        instance->other_count++;
        if (is_crowded(instance)) {
            ARRAY_PUSH(&dealing->crowded, instance);
        }
    }
    return true;
}

// The instances that still take faces.
typedef struct Takers {
    BoundsTree tree;
    const Instance *first;
    BoundsLeaf *leaves;
} Takers;

static void deal_faces(FaceDealing *dealing, Takers *takers, const Mesh *mesh, uint32_t first, uint32_t count)
{
    for (uint32_t triangle = first; triangle < first + count; triangle++) {
        for (int i = 0; i < 3; i++) {
            dealing->corners[i] = mesh_corner(mesh, triangle, i);
        }
        bounds_tree_within(&takers->tree, mesh_triangle_bounds(mesh, triangle), offer_face, dealing);
        while (dealing->crowded.count > 0) {
            const Instance *crowded = dealing->crowded.items[--dealing->crowded.count];
            bounds_tree_remove(&takers->tree, takers->leaves[crowded - takers->first]);
        }
    }
}

static void find_others(const LevelDef *def, Instances *instances)
{
    Takers takers = {.first = instances->list.items, .leaves = NEW_ARRAY(BoundsLeaf, instances->list.count)};
    for (uint32_t i = 0; i < instances->list.count; i++) {
        takers.leaves[i] = bounds_tree_add(&takers.tree, takers.first[i].bounds, &instances->list.items[i]);
    }
    FaceDealing dealing = {.arena = &instances->arena};
    uint32_t first = def->mesh.triangles.count - def->of_pieces.triangles;
    deal_faces(&dealing, &takers, &def->mesh, 0, first);
    for (const Piece *piece = def->pieces.items; piece < END_OF(def->pieces); first += piece_triangle_count(piece++)) {
        dealing.owner = piece;
        deal_faces(&dealing, &takers, &def->mesh, first, piece_triangle_count(piece));
    }
    ARRAY_FREE(&dealing.crowded);
    bounds_tree_free(&takers.tree);
    free(takers.leaves);
}

static void offer_piece(const Level *level, const Piece *piece, uint32_t first_triangle, Instances *instances)
{
    uint64_t key = part_edges_key(piece->part, level->def);
    const Baked *bytes = level_find_part_edges(level, key);
    const PartEdges *edges = bytes ? bytes->bytes : NULL;
    if (edges && edges->trunks_hash == part_trunks_hash(level->rays, first_triangle, piece_triangle_count(piece))) {
        Box box = piece_box(piece);
        instances->list.items[instances->list.count++] =
            (Instance){piece, edges, hash_chain(key, piece->key), first_triangle,
                       .bounds = bounds_grown(box_bounds(&box), 2 * MARGIN_M)};
    }
}

Instances instances_create(const Level *level)
{
    const LevelDef *def = level->def;
    Instances instances = {0};
    instances.list.items = ARENA_NEW(&instances.arena, Instance, def->pieces.count);
    uint32_t first = def->mesh.triangles.count - def->of_pieces.triangles;
    for (const Piece *piece = def->pieces.items; piece < END_OF(def->pieces); first += piece_triangle_count(piece++)) {
        if (piece->part) {
            offer_piece(level, piece, first, &instances);
        }
    }
    if (instances.list.count > 0) {
        find_others(def, &instances);
    }
    uint32_t count = 0;
    for (Instance *found = instances.list.items; found < END_OF(instances.list); found++) {
        if (is_crowded(found)) {
            bounds_tree_free(&found->others);
        } else {
            instances.list.items[count++] = *found;
        }
    }
    instances.list.count = count;
    return instances;
}

void instances_free(Instances *instances)
{
    for (Instance *instance = instances->list.items; instance < END_OF(instances->list); instance++) {
        bounds_tree_free(&instance->others);
    }
    arena_free(&instances->arena);
}

const Instance *instances_of_triangle(const Instances *instances, uint32_t triangle)
{
    const Instance *instance = instances->list.items;
    uint32_t count = instances->list.count;
    for (; count > 1; count -= count / 2) {
        instance += instance[count / 2].first_triangle <= triangle ? count / 2 : 0;
    }
    return count > 0 && triangle - instance->first_triangle < piece_triangle_count(instance->piece) ? instance : NULL;
}

typedef struct ClearSearch {
    Bounds bounds;
    bool is_clear;
} ClearSearch;

static bool misses_face(void *context, void *item)
{
    ClearSearch *search = context;
    const OtherFace *face = item;
    Vec3 half = vec3_scale(vec3_sub(search->bounds.max, search->bounds.min), 0.5F);
    float reach_m = fabsf(face->normal.x) * half.x + fabsf(face->normal.y) * half.y + fabsf(face->normal.z) * half.z;
    search->is_clear = !bounds_overlap(search->bounds, face->bounds) ||
                       fabsf(vec3_dot(face->normal, vec3_add(search->bounds.min, half)) - face->offset_m) > reach_m;
    return search->is_clear;
}

bool instance_is_clear(const Instance *instance, Bounds bounds)
{
    ClearSearch search = {bounds, true};
    bounds_tree_within(&instance->others, search.bounds, misses_face, &search);
    return search.is_clear;
}
