// The triangles that a game sends, to place as parts.
#include "sim/environment/placement_state.h"

enum {
    MAX_MESHES = 4096
};

typedef struct SentMesh {
    int32_t id;
    LevelPart *shape;
} SentMesh;

typedef struct SentMeshes {
    ARRAY(SentMesh) all;
    uint32_t triangle_count;
} SentMeshes;

static SentMesh *find(const Sim *sim, int32_t id)
{
    for (SentMesh *mesh = sim->meshes->all.items; mesh < END_OF(sim->meshes->all); mesh++) {
        if (mesh->id == id) {
            return mesh;
        }
    }
    return NULL;
}

LevelPart *sim_mesh(const Sim *sim, int32_t id)
{
    const SentMesh *mesh = find(sim, id);
    return mesh ? mesh->shape : NULL;
}

LevelPart *meshes_find_key(const Sim *sim, uint64_t key)
{
    for (const SentMesh *mesh = sim->meshes->all.items; mesh < END_OF(sim->meshes->all); mesh++) {
        if (mesh->shape->key == key) {
            return mesh->shape;
        }
    }
    return NULL;
}

// So that the ids of its meshes are all that a host has to keep, to put a level back.
static bool check_unused(const Sim *sim, int32_t id, Error *error)
{
    for (uint32_t place = 0; place < sim_placement_count(sim); place++) {
        const Placement *placement = sim_placement_at(sim, place);
        if (placement->mesh == id) {
            return FAIL(error, "mesh %d is in use as \"%s\"", id, placement->name);
        }
    }
    return true;
}

// As on import, triangles without an area are dropped.
LevelPart *mesh_command_shape(const MeshCommand *command, const LevelDef *level, Error *error)
{
    LevelDef def = {.materials = {level->materials.items, level->materials.count}, .acoustics = level->acoustics};
    for (const MeshTriangle *sent = command->triangles.items; sent < END_OF(command->triangles); sent++) {
        if (vec3_length_squared(vec3_cross(vec3_sub(sent->b, sent->a), vec3_sub(sent->c, sent->a))) > 0) {
            mesh_add_triangle(&def.mesh, sent->a, sent->b, sent->c, (uint32_t)sent->material);
        }
    }
    LevelPart *shape = def.mesh.triangles.count > 0 ? part_create(&def, error) : NULL;
    if (def.mesh.triangles.count == 0) {
        error_set(error, "it has no triangles, or none with an area");
    }
    mesh_free(&def.mesh);
    return shape;
}

static void forget(SentMeshes *meshes, SentMesh *mesh)
{
    meshes->triangle_count -= mesh->shape->def.mesh.triangles.count;
    part_release(mesh->shape);
    *mesh = meshes->all.items[--meshes->all.count];
}

bool apply_mesh(Sim *sim, const MeshCommand *command, Error *error)
{
    SentMeshes *meshes = sim->meshes;
    SentMesh *old = find(sim, command->id);
    if (!old && meshes->all.count == MAX_MESHES) {
        return FAIL_FULL(error, "there are already %d meshes", MAX_MESHES);
    }
    uint32_t others = meshes->triangle_count - (old ? old->shape->def.mesh.triangles.count : 0);
    if (others + command->triangles.count > LEVEL_MAX_TRIANGLES) {
        return FAIL_FULL(error, "the meshes would have more than the limit of %d triangles", LEVEL_MAX_TRIANGLES);
    }
    LevelPart *shape =
        check_unused(sim, command->id, error) ? mesh_command_shape(command, &sim->world->level, error) : NULL;
    if (!shape) {
        return false;
    }
    if (old) {
        forget(meshes, old);
    }
    ARRAY_PUSH(&meshes->all, (SentMesh){command->id, shape});
    meshes->triangle_count += shape->def.mesh.triangles.count;
    return true;
}

bool apply_remove_mesh(Sim *sim, const RemoveMeshCommand *command, Error *error)
{
    SentMesh *mesh = find(sim, command->id);
    if (!mesh) {
        return FAIL(error, "no mesh has the id %d", command->id);
    }
    if (!check_unused(sim, command->id, error)) {
        return false;
    }
    forget(sim->meshes, mesh);
    return true;
}

static void create(Sim *sim)
{
    sim->meshes = NEW(SentMeshes);
}

static void destroy(Sim *sim)
{
    while (sim->meshes->all.count > 0) {
        forget(sim->meshes, sim->meshes->all.items);
    }
    ARRAY_FREE(&sim->meshes->all);
    free(sim->meshes);
}

MeshCommand meshes_archive_triangles(Archive *archive, const LevelPart *shape)
{
    const Mesh *mesh = shape ? &shape->def.mesh : &(Mesh){0};
    ARRAY(MeshTriangle) loaded = {0};
    for (ArchiveList list = archive_list(archive, "triangles", mesh->triangles.count, EARSHOT_MAX_TRIANGLES);
         archive_next(&list);) {
        uint32_t i = list.index;
        MeshTriangle triangle = {0};
        if (shape) {
            triangle = (MeshTriangle){mesh_corner(mesh, i, 0), mesh_corner(mesh, i, 1), mesh_corner(mesh, i, 2),
                                      (int32_t)mesh->triangles.items[i].material};
        }
        saving_settings(archive, &TRIANGLE_ITEM_SETTINGS, &triangle);
        if (!shape) {
            ARRAY_PUSH(&loaded, triangle);
        }
    }
    return (MeshCommand){1, {loaded.items, loaded.count}};
}

static void archive_mesh(Sim *sim, Archive *archive, const SentMesh *sent)
{
    Command command = {COMMAND_MESH, .mesh = meshes_archive_triangles(archive, sent ? sent->shape : NULL)};
    command.mesh.id = sent ? sent->id : command.mesh.id;
    saving_command(sim, archive, command);
    free((void *)command.mesh.triangles.items);
}

static void archive_meshes(Sim *sim, Archive *archive)
{
    for (ArchiveList list = archive_list(archive, "sent", sim->meshes->all.count, MAX_MESHES); archive_next(&list);) {
        if (archive_is_digesting(archive)) { // which is too frequent to read every triangle
            uint64_t key =
                sim->meshes->all.items[list.index].shape->key + (uint64_t)sim->meshes->all.items[list.index].id;
            ARCHIVE_VALUE(archive, "key", key, AS_BITS);
        } else {
            archive_mesh(sim, archive, archive_is_loading(archive) ? NULL : &sim->meshes->all.items[list.index]);
        }
    }
}

const SimModule MESHES_MODULE = {.create = create, .destroy = destroy, .saved_as = "meshes", .archive = archive_meshes};
