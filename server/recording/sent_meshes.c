#include "recording/sent_meshes.h"

#include "recording/state.h"
#include "sim/environment/placements.h"

typedef struct RecordedMesh {
    int32_t id;
    uint64_t tick;    // that it came before
    LevelPart *shape; // null until it is asked for
} RecordedMesh;

struct RecordedMeshes {
    RecordCursor records;
    ARRAY(RecordedMesh) all; // by tick
    uint32_t triangle_count; // of those that have their shapes
};

// Null at the end, or once the tick has been stepped.
static const MeshCommand *next_mesh(RecordCursor *records, uint64_t last_tick, Record *record)
{
    CursorResult played;
    while ((played = record_cursor_next(records, record, &(Error){0})) < CURSOR_END && records->tick < last_tick) {
        if (played == CURSOR_RECORD && record->kind == (RecordKind)COMMAND_MESH) {
            return &record->command.mesh;
        }
    }
    return NULL;
}

RecordedMeshes *recorded_meshes_create(Recording *recording)
{
    RecordedMeshes *meshes = NEW(RecordedMeshes);
    meshes->records = (RecordCursor){recording, .decoder = recording->decoder};
    Record record;
    for (const MeshCommand *mesh; (mesh = next_mesh(&meshes->records, UINT64_MAX, &record));) {
        ARRAY_PUSH(&meshes->all, (RecordedMesh){mesh->id, .tick = meshes->records.tick + 1});
    }
    return meshes;
}

static void release_shapes(RecordedMeshes *meshes)
{
    for (RecordedMesh *mesh = meshes->all.items; mesh < END_OF(meshes->all); mesh++) {
        part_release(mesh->shape);
        mesh->shape = NULL;
    }
    meshes->triangle_count = 0;
}

void recorded_meshes_destroy(RecordedMeshes *meshes)
{
    if (meshes) {
        release_shapes(meshes);
        ARRAY_FREE(&meshes->all);
        ARRAY_FREE(&meshes->records.plain);
        free(meshes);
    }
}

static void load_shape(RecordedMeshes *meshes, RecordedMesh *wanted)
{
    if (meshes->triangle_count > 2 * LEVEL_MAX_TRIANGLES) { // twice what a match holds at once
        release_shapes(meshes);
    }
    RecordCursor *records = &meshes->records;
    record_cursor_seek(records, wanted->tick - 1);
    Record record;
    for (const MeshCommand *mesh; (mesh = next_mesh(records, wanted->tick, &record));) {
        if (mesh->id == wanted->id && records->tick + 1 == wanted->tick) {
            part_release(wanted->shape);
            wanted->shape = mesh_command_shape(mesh, &records->recording->world->def->level, &(Error){0});
            meshes->triangle_count += mesh->triangles.count;
        }
    }
}

LevelPart *recorded_meshes_find(RecordedMeshes *meshes, int32_t id, uint64_t tick)
{
    for (uint32_t i = meshes->all.count; i-- > 0;) {
        RecordedMesh *mesh = &meshes->all.items[i];
        if (mesh->id == id && mesh->tick <= tick) {
            if (!mesh->shape) {
                load_shape(meshes, mesh);
            }
            return mesh->shape;
        }
    }
    return NULL;
}
