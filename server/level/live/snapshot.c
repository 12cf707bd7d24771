#include "level/live/snapshot.h"

#include "level/acoustics/part_edges.h"

#include <string.h>

enum {
    TREE_BYTES_PER_TRIANGLE = 100
};

LevelSnapshot *snapshot_take(const LevelDef *own, const Rays *own_rays, PieceArray pieces, const LevelDef *tuned)
{
    LevelSnapshot *snapshot = NEW(LevelSnapshot);
    *snapshot = (LevelSnapshot){.own = *own, .own_rays = own_rays, .pieces = pieces};
    LevelDef *def = &snapshot->def;
    def->acoustics = tuned->acoustics;
    def->materials.items = ARENA_NEW(&snapshot->arena, Material, tuned->materials.count);
    for (; def->materials.count < tuned->materials.count; def->materials.count++) {
        def->materials.items[def->materials.count] = tuned->materials.items[def->materials.count];
    }
    snapshot->level.def = def;
    return snapshot;
}

LevelSnapshot *snapshot_of_part(LevelPart *part, const LevelDef *tuned)
{
    LevelSnapshot *snapshot = snapshot_take(&part->def, NULL, (PieceArray){0}, tuned);
    snapshot->part = part_retain(part);
    return snapshot;
}

void snapshot_destroy(LevelSnapshot *snapshot)
{
    if (!snapshot) {
        return;
    }
    Level *level = &snapshot->level;
    navmesh_close(level->navmesh);
    reverb_close(level->reverb);
    acoustic_graph_close(level->acoustic_graph);
    rays_destroy(level->rays);
    free(level->bytes.navmesh.bytes);
    free(level->bytes.reverb.bytes);
    free(level->bytes.acoustic_graph.bytes);
    for (uint32_t i = 0; i < snapshot->own_part_edges.count; i++) {
        free(snapshot->own_part_edges.items[i]);
    }
    ARRAY_FREE(&snapshot->own_part_edges);
    ARRAY_FREE(&snapshot->part_edges);
    rays_destroy(snapshot->part_rays);
    mesh_free(&snapshot->def.mesh);
    part_release(snapshot->part);
    pieces_free(&snapshot->pieces);
    ARRAY_FREE(&snapshot->zones);
    arena_free(&snapshot->arena);
    free(snapshot);
}

static float box_surface_m2(const Piece *piece)
{
    const float *half_m = piece->half_m;
    return 8 * (half_m[0] * half_m[1] + half_m[1] * half_m[2] + half_m[2] * half_m[0]);
}

// The parts, and then the boxes from the smallest.
static int compare_by_need(const void *first, const void *second)
{
    const Piece *a = first;
    const Piece *b = second;
    float sizes[] = {a->part ? -1 : box_surface_m2(a), b->part ? -1 : box_surface_m2(b)};
    return sizes[0] != sizes[1] ? (sizes[0] < sizes[1] ? -1 : 1) : (a->key > b->key) - (a->key < b->key);
}

// A game may park spare boxes far away, and none is refused. Those beyond the level's limits are left out, the largest
// first: they still block sight, bodies and the straight line.
static uint32_t choose_pieces(const LevelSnapshot *snapshot, Piece *chosen)
{
    uint32_t offered = snapshot->pieces.count;
    if (offered == 0) {
        return 0;
    }
    memcpy(chosen, snapshot->pieces.items, offered * sizeof *chosen);
    qsort(chosen, offered, sizeof *chosen, compare_by_need);
    Bounds extent = rays_own_bounds(snapshot->own_rays);
    uint64_t triangle_count = snapshot->own.mesh.triangles.count;
    LevelSurface surface = rays_own_surface(snapshot->own_rays);
    uint32_t count = 0;
    for (const Piece *piece = chosen; piece < chosen + offered; piece++) {
        Box box = piece_box(piece);
        Bounds wider = bounds_joined(extent, box_bounds(&box));
        LevelSurface larger = level_surface_with(surface, piece_surface(piece), 1);
        if (piece->part || (level_surface_fits(larger, &(Error){0}) &&
                            level_fits(triangle_count + BOX_TRIANGLES, 0, wider, &(Error){0}))) {
            extent = wider;
            triangle_count += piece_triangle_count(piece);
            surface = larger;
            chosen[count++] = *piece;
        }
    }
    return count;
}

bool snapshot_build(LevelSnapshot *snapshot, Error *error)
{
    LevelDef *def = &snapshot->def;
    mesh_append(&def->mesh, &snapshot->own.mesh, NULL);
    def->doors = snapshot->own.doors;
    def->links = snapshot->own.links;
    def->areas = snapshot->own.areas;
    Piece *chosen = NEW_ARRAY(Piece, snapshot->pieces.count);
    if (level_add_pieces(def, chosen, choose_pieces(snapshot, chosen), &snapshot->arena, error)) {
        snapshot->level.rays =
            snapshot->own_rays ? rays_create_sharing(def, snapshot->own_rays, error) : rays_create(def, error);
    }
    free(chosen);
    return snapshot->level.rays != NULL;
}

bool snapshot_bake_navmesh(LevelSnapshot *snapshot, const NavSettings *body, const Level *earlier, BakeContext context,
                           Error *error)
{
    Level *level = &snapshot->level;
    Baked *baked = &level->bytes.navmesh;
    context.earlier = earlier ? earlier->bytes.navmesh : (Baked){0};
    if (navmesh_bake(level, body, &context, baked, error)) {
        level->navmesh = navmesh_open(level->def, baked->bytes, baked->size, error);
    }
    return level->navmesh != NULL;
}

static bool add_part_edges(LevelSnapshot *snapshot, const LevelPart *part, const Level *first, const Level *earlier,
                           Workers *workers, Error *error)
{
    KeyedBake bake = {.key = part_edges_key(part, &snapshot->def)};
    if (level_find_part_edges(&snapshot->level, bake.key)) {
        return true;
    }
    const Baked *lasting = first ? level_find_part_edges(first, bake.key) : NULL;
    const Baked *passing = earlier ? level_find_part_edges(earlier, bake.key) : NULL;
    if (lasting || passing) {
        bake.baked = lasting ? *lasting : (Baked){memory_copy(passing->bytes, passing->size), passing->size};
    } else if (!part_edges_bake(part, &snapshot->def, workers, &snapshot->part_rays, &bake.baked, error)) {
        return false;
    }
    if (!lasting) {
        ARRAY_PUSH(&snapshot->own_part_edges, bake.baked.bytes);
    }
    ARRAY_PUSH(&snapshot->part_edges, bake);
    snapshot->level.bytes.parts.items = snapshot->part_edges.items;
    snapshot->level.bytes.parts.count = snapshot->part_edges.count;
    return true;
}

bool snapshot_bake_routes(LevelSnapshot *snapshot, const Level *first, const Level *earlier, BakeContext context,
                          Error *error)
{
    Level *level = &snapshot->level;
    for (const Piece *piece = snapshot->def.pieces.items; piece < END_OF(snapshot->def.pieces); piece++) {
        if (piece->part && !add_part_edges(snapshot, piece->part, first, earlier, context.workers, error)) {
            return false;
        }
    }
    Baked *graph = &level->bytes.acoustic_graph;
    context.earlier = earlier ? earlier->bytes.acoustic_graph : (Baked){0};
    *graph = acoustic_graph_bake(level, &context);
    level->acoustic_graph = acoustic_graph_open(level->def, graph->bytes, graph->size, error);
    return level->acoustic_graph != NULL;
}

bool snapshot_bake_reflections(LevelSnapshot *snapshot, const Level *earlier, BakeContext context, Error *error)
{
    Level *level = &snapshot->level;
    context.earlier = earlier ? earlier->bytes.reverb : (Baked){0};
    Baked reverb = level->bytes.reverb = reverb_bake(level, &snapshot->zones, &context);
    level->reverb = reverb_open(level->acoustic_graph, reverb.bytes, reverb.size, error);
    return level->reverb != NULL;
}

size_t snapshot_size(const LevelSnapshot *snapshot)
{
    const Level *level = &snapshot->level;
    const Mesh *mesh = &snapshot->def.mesh;
    return level->bytes.acoustic_graph.size + level->bytes.reverb.size + level->bytes.navmesh.size +
           mesh->vertices.count * sizeof(Vec3) + mesh->triangles.count * sizeof(Triangle) +
           (size_t)snapshot->def.of_pieces.triangles * TREE_BYTES_PER_TRIANGLE;
}
