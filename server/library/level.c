// A level's life, and the triangles that a game adds to it.
#include "library/level_state.h"

#include "proto/sized.h"

#include <string.h>

static const char *copy_text(Arena *arena, const char *text)
{
    return text ? arena_copy_text(arena, text, strlen(text)) : NULL;
}

static bool check_def(const EarshotLevelDef *def, Error *error)
{
    if (def->threads > WORKERS_MAX) {
        return FAIL(error, "threads is %u, and may be at most %d", def->threads, WORKERS_MAX);
    }
    bool is_scale = def->scale == 0 || (def->scale >= 1e-6F && def->scale <= 1e6F);
    if (!is_scale || (def->scale != 0 && !def->path)) {
        return FAIL(error, "scale is %g; it is for the path of a bare mesh, and from 1e-6 to 1e6", def->scale);
    }
    return true;
}

static bool read_settings(EarshotLevel *level, const char *text, Error *error)
{
    size_t size = strlen(text);
    if (size > JSON_MAX_BYTES) {
        return FAIL(error, "the settings are longer than the limit of %zu MiB", JSON_MAX_BYTES / MEBIBYTE);
    }
    const Json *json = level->settings = json_parse("settings", text, size, &level->arena, error);
    return json &&
           (json->type == JSON_OBJECT || JSON_FAIL(json, error, "a world is an object, not %s", json_kind(json)));
}

EarshotStatus earshot_level_create(const EarshotLevelDef *def, EarshotLevel **level, EarshotReason *reason)
{
    EarshotLevelDef taken;
    Error error;
    if (level) {
        *level = NULL;
    }
    if ((!sized_take(&taken, sizeof taken, def) && def) || !level) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    if (!check_def(&taken, &error)) {
        return call_end(EARSHOT_INVALID_ARGUMENT, &error, reason);
    }
    MemoryHook memory = {taken.resize, taken.user};
    USE_MEMORY(&memory);
    EarshotLevel *made = NEW(EarshotLevel);
    *made = (EarshotLevel){.memory = memory,
                           .holders = 1,
                           .scale = taken.scale,
                           .no_cache = taken.no_cache,
                           .threads = taken.threads,
                           .jobs = {taken.run_jobs, taken.user}};
    monitor_init(&made->monitor);
    made->path = copy_text(&made->arena, taken.path);
    made->cache_folder = copy_text(&made->arena, taken.cache_folder);
    made->importer = copy_text(&made->arena, taken.importer);
    if (taken.settings && !read_settings(made, taken.settings, &error)) {
        earshot_level_destroy(made);
        return call_end(EARSHOT_BAD_DATA, &error, reason);
    }
    *level = made;
    return call_end(EARSHOT_OK, NULL, reason);
}

EarshotLevel *level_hold(EarshotLevel *level)
{
    atomic_fetch_add(&level->holders, 1);
    return level;
}

void earshot_level_destroy(EarshotLevel *level)
{
    if (!level || atomic_fetch_sub(&level->holders, 1) > 1) {
        return;
    }
    earshot_level_cancel(level);
    if (level->has_thread) {
        uv_thread_join(&level->thread);
    }
    MemoryHook memory = level->memory;
    USE_MEMORY(&memory);
    world_free(level->world);
    shipped_bakes_free(&level->shipped);
    ARRAY_FREE(&level->baked_file);
    for (GivenMesh *given = level->meshes.items; given < END_OF(level->meshes); given++) {
        mesh_free(&given->mesh);
        ARRAY_FREE(&given->materials);
    }
    ARRAY_FREE(&level->meshes);
    arena_free(&level->arena);
    monitor_destroy(&level->monitor);
    free(level);
}

EarshotStatus earshot_level_use_baked(EarshotLevel *level, const uint8_t *bytes, uint32_t length)
{
    if (!level || (!bytes && length) || length > INT32_MAX) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (level->state != EARSHOT_LEVEL_OPEN || level->path || level->meshes.count || level->is_from_bytes) {
        return EARSHOT_WRONG_STATE;
    }
    USE_MEMORY(&level->memory);
    level->is_from_bytes = true;
    put_bytes(&level->baked_file, bytes, length);
    return EARSHOT_OK;
}

// ---- Triangles ----

typedef struct IndexedTriangles {
    const EarshotVec3 *vertices;
    const uint32_t *indices; // null takes the vertices in order
    uint32_t vertex_count, index_count;
} IndexedTriangles;

static bool check_room(const EarshotLevel *level, const IndexedTriangles *added, Error *error)
{
    uint64_t vertices = added->vertex_count, triangles = added->index_count / 3;
    for (const GivenMesh *given = level->meshes.items; given < END_OF(level->meshes); given++) {
        vertices += given->mesh.vertices.count;
        triangles += given->mesh.triangles.count;
    }
    return (vertices <= MODEL_MAX_VERTICES && triangles <= LEVEL_MAX_TRIANGLES) ||
           FAIL(error, "the level would have more than the limit of %d triangles or %d vertices", LEVEL_MAX_TRIANGLES,
                MODEL_MAX_VERTICES);
}

static bool check_triangles(const IndexedTriangles *added, Error *error)
{
    if (added->index_count % 3) {
        return FAIL(error, "%u corners do not make whole triangles", added->index_count);
    }
    for (uint32_t i = 0; i < added->vertex_count; i++) {
        if (!isfinite(added->vertices[i].x) || !isfinite(added->vertices[i].y) || !isfinite(added->vertices[i].z)) {
            return FAIL(error, "vertex %u is not at a finite position", i);
        }
    }
    for (uint32_t i = 0; added->indices && i < added->index_count; i++) {
        if (added->indices[i] >= added->vertex_count) {
            return FAIL(error, "index %u is %u, but there are %u vertices", i, added->indices[i], added->vertex_count);
        }
    }
    return true;
}

static GivenMesh *mesh_of_part(EarshotLevel *level, const char *part)
{
    for (GivenMesh *given = level->meshes.items; given < END_OF(level->meshes); given++) {
        if (part && given->part ? strcmp(part, given->part) == 0 : part == given->part) {
            return given;
        }
    }
    ARRAY_PUSH(&level->meshes, (GivenMesh){.part = copy_text(&level->arena, part)});
    return END_OF(level->meshes) - 1;
}

static uint32_t place_of_material(GivenMesh *given, const char *name, Arena *arena)
{
    for (uint32_t i = 0; i < given->materials.count; i++) {
        if (strcmp(given->materials.items[i], name) == 0) {
            return i;
        }
    }
    ARRAY_PUSH(&given->materials, copy_text(arena, name));
    return given->materials.count - 1;
}

static void append(Mesh *mesh, const IndexedTriangles *added, uint32_t material)
{
    uint32_t first = mesh->vertices.count;
    for (const EarshotVec3 *at = added->vertices; at < added->vertices + added->vertex_count; at++) {
        ARRAY_PUSH(&mesh->vertices, (Vec3){at->x, at->y, at->z});
    }
    for (uint32_t i = 0; i < added->index_count; i += 3) {
        Triangle triangle = {.material = material};
        for (uint32_t corner = 0; corner < 3; corner++) {
            triangle.corners[corner] = first + (added->indices ? added->indices[i + corner] : i + corner);
        }
        ARRAY_PUSH(&mesh->triangles, triangle);
    }
}

EarshotStatus earshot_level_add_triangles(EarshotLevel *level, const char *part, const char *material,
                                          const EarshotVec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                                          uint32_t index_count, EarshotReason *reason)
{
    if (!level || (!vertices && vertex_count) || (!indices && index_count)) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    Error error;
    if (level->state != EARSHOT_LEVEL_OPEN || level->path || level->is_from_bytes) {
        error_set(&error, "a level takes triangles only before its bake, and only where it comes from no file");
        return call_end(EARSHOT_WRONG_STATE, &error, reason);
    }
    IndexedTriangles added = {vertices, indices, vertex_count, indices ? index_count : vertex_count};
    if (!check_room(level, &added, &error) || !check_triangles(&added, &error)) {
        return call_end(EARSHOT_BAD_DATA, &error, reason);
    }
    if (added.index_count > 0) {
        USE_MEMORY(&level->memory);
        GivenMesh *given = mesh_of_part(level, part && *part ? part : NULL);
        append(&given->mesh, &added, place_of_material(given, material ? material : "", &level->arena));
    }
    return call_end(EARSHOT_OK, NULL, reason);
}
