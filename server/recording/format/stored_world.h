// A world inside a recording: its keys as one world file that needs no other, and its triangles.
#pragma once

#include "content/world.h"
#include "recording/format/chunks.h"

// Without comments, paths or geometry. Release with free().
char *stored_world_text(const LoadedWorld *world);
// Reads that, with `overrides` (or null) laid over it, and opens no file. The arena has to outlive the world.
LoadedWorld *stored_world_load(const char *name, const Bytes *text, const Json *overrides, Arena *arena, Error *error);

void stored_meshes_write(ChunkWriter *writer, uint64_t tick, const WorldDef *world);

// For world_adopt_meshes().
typedef struct StoredMeshes {
    Mesh *items;
    uint32_t count;
    uint32_t reading;
    uint64_t byte_count;
} StoredMeshes;

static inline bool stored_meshes_want(uint32_t kind)
{
    return kind == CHUNK_VERTICES || kind == CHUNK_TRIANGLES || kind == CHUNK_PART;
}

StoredMeshes stored_meshes_create(const WorldDef *world);
// Adds the contents of one of the chunks that it wants.
bool stored_meshes_add(StoredMeshes *meshes, ChunkKind kind, const Bytes *plain, Error *error);
// `places` has this version's place, or NO_NAME, for each material that they were stored with.
bool stored_meshes_place_materials(StoredMeshes *meshes, const int32_t *places, uint32_t count, Error *error);
void stored_meshes_free(StoredMeshes *meshes);

// Release with free().
char *stored_world_json_text(const Json *json);
// As json_parse(), with the limits of a file.
const Json *stored_world_json(const char *name, const Bytes *plain, Arena *arena, Error *error);
