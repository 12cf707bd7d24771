#include "recording/format/stored_world.h"

#include "base/spelling.h"

enum {
    ITEMS_PER_CHUNK = 1 << 16,
    VERTEX_SIZE = 12,
    TRIANGLE_SIZE = 16,
    MOST_BYTES = 2 * LEVEL_MAX_TRIANGLES * (3 * VERTEX_SIZE + TRIANGLE_SIZE), // of the level, and of all the parts
};

char *stored_world_json_text(const Json *json)
{
    TextBuffer text = {0};
    json_append(&text, json, false);
    return text.items;
}

const Json *stored_world_json(const char *name, const Bytes *plain, Arena *arena, Error *error)
{
    uint32_t values = 0;
    for (uint32_t i = 0; i < plain->count; i++) {
        values += plain->items[i] == ',' || plain->items[i] == '[' || plain->items[i] == '{';
    }
    if (values > 2 * JSON_MAX_VALUES) {
        error_set(error, "it has more settings than any world may");
        return NULL;
    }
    return json_parse(name, plain->items, plain->count, arena, error);
}

// These are spent once the world is loaded. In a recording from elsewhere they could also name any file of ours.
static bool is_spent(const char *key)
{
    static const char *const SPENT[] = {"include", "mesh", "boxes", "$schema", NULL};
    return spelling_find(SPENT, key) != NO_NAME;
}

// Of a world, or of one of its parts. `dropped` counts the keys that go.
static const Json *without_files(const Json *object, Arena *arena, uint32_t *dropped)
{
    Json *kept = json_new(arena, JSON_OBJECT);
    kept->file = object->file;
    for (const Json *member = object->type == JSON_OBJECT ? object->first : NULL; member; member = member->next) {
        if (is_spent(member->key)) {
            ++*dropped;
        } else if (strcmp(member->key, "parts") == 0 && member->type == JSON_OBJECT) {
            Json *parts = json_add(arena, kept, member->key, &(Json){.type = JSON_OBJECT});
            for (const Json *part = member->first; part; part = part->next) {
                json_add(arena, parts, part->key, without_files(part, arena, dropped));
            }
        } else {
            json_add(arena, kept, member->key, member);
        }
    }
    return kept;
}

char *stored_world_text(const LoadedWorld *world)
{
    Arena arena = {0};
    char *text = stored_world_json_text(without_files(world->json, &arena, &(uint32_t){0}));
    arena_free(&arena);
    return text;
}

LoadedWorld *stored_world_load(const char *name, const Bytes *text, const Json *overrides, Arena *arena, Error *error)
{
    const Json *json = stored_world_json(name, text, arena, error);
    if (!json) {
        return NULL;
    }
    uint32_t dropped = 0;
    if (overrides && without_files(overrides, arena, &dropped) && dropped > 0) {
        error_set(error, "stored geometry and includes cannot be changed by a key; give a whole world");
        return NULL;
    }
    WorldSource source = {.json = without_files(json, arena, &dropped), .overrides = overrides};
    return world_load(&source, &(WorldOptions){.bakes = WORLD_DEFINITIONS}, error);
}

static void write_if_due(ChunkWriter *writer, uint64_t tick, ChunkKind kind, Bytes *bytes, uint32_t done,
                         uint32_t count)
{
    if (done % ITEMS_PER_CHUNK == 0 || done == count) {
        chunk_write(writer, kind, tick, bytes->items, bytes->count);
        bytes->count = 0;
    }
}

static void write_mesh(ChunkWriter *writer, uint64_t tick, const Mesh *mesh)
{
    Bytes bytes = {0};
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        put_float(&bytes, mesh->vertices.items[i].x);
        put_float(&bytes, mesh->vertices.items[i].y);
        put_float(&bytes, mesh->vertices.items[i].z);
        write_if_due(writer, tick, CHUNK_VERTICES, &bytes, i + 1, mesh->vertices.count);
    }
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            put_fixed(&bytes, mesh->triangles.items[i].corners[corner], 4);
        }
        put_fixed(&bytes, mesh->triangles.items[i].material, 4);
        write_if_due(writer, tick, CHUNK_TRIANGLES, &bytes, i + 1, mesh->triangles.count);
    }
    ARRAY_FREE(&bytes);
}

void stored_meshes_write(ChunkWriter *writer, uint64_t tick, const WorldDef *world)
{
    LevelDef own = world_own_level(world);
    write_mesh(writer, tick, &own.mesh);
    for (const PartDef *part = world->parts.items; part < END_OF(world->parts); part++) {
        chunk_write(writer, CHUNK_PART, tick, NULL, 0);
        write_mesh(writer, tick, part->shape ? &part->shape->def.mesh : &(Mesh){0});
    }
}

static bool add_vertex(Mesh *mesh, ByteCursor *cursor)
{
    Vec3 vertex;
    vertex.x = take_float(cursor);
    vertex.y = take_float(cursor);
    vertex.z = take_float(cursor);
    ARRAY_PUSH(&mesh->vertices, vertex);
    return vec3_in_world(vertex) && mesh->vertices.count <= 3 * LEVEL_MAX_TRIANGLES;
}

static bool add_triangle(Mesh *mesh, ByteCursor *cursor)
{
    Triangle triangle;
    bool is_whole = true;
    for (int corner = 0; corner < 3; corner++) {
        triangle.corners[corner] = (uint32_t)take_fixed(cursor, 4);
        is_whole &= triangle.corners[corner] < mesh->vertices.count;
    }
    triangle.material = (uint32_t)take_fixed(cursor, 4);
    ARRAY_PUSH(&mesh->triangles, triangle);
    return is_whole && mesh->triangles.count <= LEVEL_MAX_TRIANGLES;
}

StoredMeshes stored_meshes_create(const WorldDef *world)
{
    return (StoredMeshes){NEW_ARRAY(Mesh, 1 + world->parts.count), 1 + world->parts.count, 0, 0};
}

bool stored_meshes_add(StoredMeshes *meshes, ChunkKind kind, const Bytes *plain, Error *error)
{
    if (kind == CHUNK_PART) {
        return ++meshes->reading < meshes->count || FAIL(error, "it has more meshes than its world has parts");
    }
    Mesh *mesh = &meshes->items[meshes->reading];
    meshes->byte_count += plain->count;
    bool is_valid =
        plain->count % (kind == CHUNK_VERTICES ? VERTEX_SIZE : TRIANGLE_SIZE) == 0 && meshes->byte_count <= MOST_BYTES;
    for (ByteCursor cursor = {plain->items, .size = plain->count}; is_valid && cursor.at < cursor.size;) {
        is_valid = kind == CHUNK_VERTICES ? add_vertex(mesh, &cursor) : add_triangle(mesh, &cursor);
    }
    return is_valid || FAIL(error, "its mesh is damaged, or too large");
}

bool stored_meshes_place_materials(StoredMeshes *meshes, const int32_t *places, uint32_t count, Error *error)
{
    for (Mesh *mesh = meshes->items; mesh < END_OF(*meshes); mesh++) {
        for (Triangle *triangle = mesh->triangles.items; triangle < END_OF(mesh->triangles); triangle++) {
            if (triangle->material >= count || places[triangle->material] == NO_NAME) {
                return FAIL(error, "its mesh is made of a material that its world does not have");
            }
            triangle->material = (uint32_t)places[triangle->material];
        }
    }
    return true;
}

void stored_meshes_free(StoredMeshes *meshes)
{
    for (uint32_t i = 0; i < meshes->count; i++) {
        mesh_free(&meshes->items[i]);
    }
    free(meshes->items);
}
