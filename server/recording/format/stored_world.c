#include "recording/format/stored_world.h"

enum {
    ITEMS_PER_CHUNK = 1 << 16,
    VERTEX_SIZE = 12,
    TRIANGLE_SIZE = 16,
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
static const Json *without_files(const Json *world, Arena *arena)
{
    static const char *const SPENT[] = {"include", "mesh", "boxes", "$schema"};
    Json *kept = json_new(arena, JSON_OBJECT);
    kept->file = world->file;
    for (const Json *member = world->type == JSON_OBJECT ? world->first : NULL; member; member = member->next) {
        size_t place = 0;
        while (place < COUNT_OF(SPENT) && strcmp(member->key, SPENT[place]) != 0) {
            place++;
        }
        if (place == COUNT_OF(SPENT)) {
            json_add(arena, kept, member->key, member);
        }
    }
    return kept;
}

char *stored_world_text(const LoadedWorld *world)
{
    Arena arena = {0};
    char *text = stored_world_json_text(without_files(world->json, &arena));
    arena_free(&arena);
    return text;
}

LoadedWorld *stored_world_load(const char *name, const Bytes *text, const Json *overrides, Arena *arena, Error *error)
{
    const Json *json = stored_world_json(name, text, arena, error);
    if (!json) {
        return NULL;
    }
    if (overrides && without_files(overrides, arena)->count < overrides->count) {
        error_set(error, "a recording's geometry and includes cannot be changed by a key; give a whole world");
        return NULL;
    }
    WorldSource source = {.json = without_files(json, arena), .overrides = overrides};
    return world_load(&source, &(WorldOptions){.parts = WORLD_DEFINITIONS}, error);
}

static void write_if_due(ChunkWriter *writer, ChunkKind kind, Bytes *bytes, uint32_t done, uint32_t count)
{
    if (done % ITEMS_PER_CHUNK == 0 || done == count) {
        chunk_write(writer, kind, 0, bytes->items, bytes->count);
        bytes->count = 0;
    }
}

void stored_mesh_write(ChunkWriter *writer, const Mesh *mesh)
{
    Bytes bytes = {0};
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        put_float(&bytes, mesh->vertices.items[i].x);
        put_float(&bytes, mesh->vertices.items[i].y);
        put_float(&bytes, mesh->vertices.items[i].z);
        write_if_due(writer, CHUNK_VERTICES, &bytes, i + 1, mesh->vertices.count);
    }
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            put_fixed(&bytes, mesh->triangles.items[i].corners[corner], 4);
        }
        put_fixed(&bytes, mesh->triangles.items[i].material, 4);
        write_if_due(writer, CHUNK_TRIANGLES, &bytes, i + 1, mesh->triangles.count);
    }
    ARRAY_FREE(&bytes);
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

bool stored_mesh_add(Mesh *mesh, ChunkKind kind, const Bytes *plain, Error *error)
{
    bool is_valid = plain->count % (kind == CHUNK_VERTICES ? VERTEX_SIZE : TRIANGLE_SIZE) == 0;
    for (ByteCursor cursor = {plain->items, .size = plain->count}; is_valid && cursor.at < cursor.size;) {
        is_valid = kind == CHUNK_VERTICES ? add_vertex(mesh, &cursor) : add_triangle(mesh, &cursor);
    }
    return is_valid || FAIL(error, "its mesh is damaged, or too large");
}
