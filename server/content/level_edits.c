#include "content/level_edits.h"

#include "level/rays.h"

#define NOTE(edits, lines, ...) ARRAY_PUSH(&(edits)->lines, text_format(&(edits)->arena, __VA_ARGS__))

static const LevelDef *def_of(const PartDef *part)
{
    static const LevelDef NOTHING;
    return part->shape ? &part->shape->def : &NOTHING;
}

static const PartDef *part_named(const WorldDef *world, const char *name, uint32_t *guess)
{
    int32_t place =
        name_list_find((NameList){(const char *)world->parts.items, world->parts.count, sizeof(PartDef)}, name, guess);
    return place == NO_NAME ? NULL : &world->parts.items[place];
}

// ---- Meshes ----

typedef struct MeshReading {
    LevelEdits *edits;
    const WorldDef *saved;
    int32_t materials[LEVEL_MAX_MATERIALS]; // the running world's, for each of the saved one's
} MeshReading;

static Mesh read_mesh(const MeshReading *reading, const char *key, const Mesh *running, const Mesh *saved)
{
    Mesh mesh = {0};
    mesh_append(&mesh, saved, NULL);
    for (Triangle *triangle = mesh.triangles.items; triangle < END_OF(mesh.triangles); triangle++) {
        if (reading->materials[triangle->material] == NO_NAME) {
            NOTE(reading->edits, waiting, "%s: it uses the new material \"%s\"", key,
                 reading->saved->level.materials.items[triangle->material].name);
            mesh.vertices.count = mesh.triangles.count = 0;
            mesh_append(&mesh, running, NULL);
            break;
        }
        triangle->material = (uint32_t)reading->materials[triangle->material];
    }
    return mesh;
}

Mesh *level_edits_read_meshes(LevelEdits *edits, const WorldDef *running, const WorldDef *saved)
{
    MeshReading reading = {edits, .saved = saved};
    for (uint32_t i = 0, guess = 0; i < saved->level.materials.count; i++) {
        reading.materials[i] =
            name_list_find(world_names(running, "materials"), saved->level.materials.items[i].name, &guess);
    }
    Mesh *meshes = NEW_ARRAY(Mesh, 1 + running->parts.count);
    LevelDef own[] = {world_own_level(running), world_own_level(saved)};
    meshes[0] = read_mesh(&reading, "mesh", &own[0].mesh, &own[1].mesh);
    for (uint32_t i = 0, guess = 0; i < running->parts.count; i++) {
        const PartDef *part = &running->parts.items[i];
        const PartDef *edited = part_named(saved, part->name, &guess);
        if (edited) {
            meshes[1 + i] = read_mesh(&reading, text_format(&edits->arena, "parts.%s", part->name), &def_of(part)->mesh,
                                      &def_of(edited)->mesh);
        } else {
            mesh_append(&meshes[1 + i], &def_of(part)->mesh, NULL);
        }
    }
    return meshes;
}

void level_edits_free_meshes(Mesh *meshes, const WorldDef *running)
{
    for (uint32_t i = 0; i <= running->parts.count; i++) {
        mesh_free(&meshes[i]);
    }
    free(meshes);
}

// ---- The level's own geometry, and its parts' ----

static bool has_same_mesh(const Mesh *a, const Mesh *b)
{
    return level_geometry_key(&(LevelDef){.mesh = *a}) == level_geometry_key(&(LevelDef){.mesh = *b});
}

static bool is_same_box(const Box *a, const Box *b)
{
    Piece pieces[] = {piece_of_box(0, a, 0), piece_of_box(0, b, 0)};
    return piece_has_same_pose(&pieces[0], &pieces[1]);
}

// Makes `def` point at the mesh and at moved doors. False where nothing differs. `prefix` is of its keys.
static bool edit(LevelEdits *edits, const char *prefix, LevelDef *def, const LevelDef *saved, const Mesh *mesh)
{
    uint32_t lines_before = edits->applied.count;
    if (mesh && !has_same_mesh(&def->mesh, mesh)) {
        NOTE(edits, applied, "%smesh: %u -> %u triangles, with those of the boxes", prefix, def->mesh.triangles.count,
             mesh->triangles.count);
        def->mesh = *mesh;
        edits->has_meshes = true;
    }
    DoorDef *doors = ARENA_NEW(&edits->arena, DoorDef, def->doors.count);
    NameList names = {(const char *)saved->doors.items, saved->doors.count, sizeof(DoorDef)};
    for (uint32_t i = 0, guess = 0; i < def->doors.count; i++) {
        doors[i] = def->doors.items[i];
        int32_t place = name_list_find(names, doors[i].name, &guess);
        if (place != NO_NAME && !is_same_box(&doors[i].box, &saved->doors.items[place].box)) {
            doors[i].box = saved->doors.items[place].box;
            NOTE(edits, applied, "%sdoors.%s: moved", prefix, doors[i].name);
        }
    }
    def->doors.items = doors;
    return edits->applied.count > lines_before;
}

static void refuse_latest(LevelEdits *edits, uint32_t lines_before, const char *key, const Error *error)
{
    edits->applied.count = lines_before;
    NOTE(edits, waiting, "%s: %s", key, error->message);
}

static void edit_own(LevelEdits *edits, WorldDef *running, const WorldDef *saved, const Mesh *mesh)
{
    LevelDef own = world_own_level(running);
    LevelDef saved_own = world_own_level(saved);
    uint32_t lines_before = edits->applied.count;
    if (!edit(edits, "", &own, &saved_own, mesh)) {
        return;
    }
    LevelDef loaded = level_without_pieces(&running->level);
    uint64_t key = level_geometry_key(&own) - level_geometry_key(&loaded);
    if (key != 0) {
        edits->own = own;
        edits->own.mesh = (Mesh){0};
        mesh_append(&edits->own.mesh, &own.mesh, NULL);
        Error error;
        edits->rays = level_fits(own.mesh.triangles.count, own.doors.count, level_bounds(&own), &error) &&
                              level_surface_fits(level_surface(&own.mesh), &error)
                          ? rays_create(&edits->own, &error)
                          : NULL;
        if (!edits->rays) {
            refuse_latest(edits, lines_before, "mesh", &error);
            return;
        }
    }
    running->edited_level = key != 0 ? &edits->own : NULL;
    running->edited_rays = edits->rays;
    running->edited_key = key;
}

static void edit_part(LevelEdits *edits, const WorldDef *running, PartDef *part, const PartDef *saved, const Mesh *mesh)
{
    LevelDef def = *def_of(part);
    def.materials = running->level.materials;
    def.acoustics = running->level.acoustics;
    uint32_t lines_before = edits->applied.count;
    const char *prefix = text_format(&edits->arena, "parts.%s.", part->name);
    if (!edit(edits, prefix, &def, def_of(saved), mesh)) {
        return;
    }
    Error error;
    LevelPart *shape = part_create(&def, &error);
    if (shape) {
        ARRAY_PUSH(&edits->shapes, shape);
        part->shape = shape;
    } else {
        refuse_latest(edits, lines_before, text_format(&edits->arena, "parts.%s", part->name), &error);
    }
}

static void edit_parts(LevelEdits *edits, WorldDef *running, const WorldDef *saved, const Mesh *meshes)
{
    PartDef *parts = ARENA_NEW(&edits->arena, PartDef, running->parts.count);
    for (uint32_t i = 0, guess = 0; i < running->parts.count; i++) {
        parts[i] = running->parts.items[i];
        const PartDef *edited = part_named(saved, parts[i].name, &guess);
        if (edited) {
            edit_part(edits, running, &parts[i], edited, meshes ? &meshes[i] : NULL);
        }
    }
    running->parts.items = parts;
}

// ---- Placements ----

static void edit_placements(LevelEdits *edits, WorldDef *running, const WorldDef *saved)
{
    PlacedDefs before = world_placed(running);
    PlacedDefs after = {ARENA_NEW(&edits->arena, PlacedDef, saved->placed.count), 0};
    bool *is_kept = ARENA_NEW(&edits->arena, bool, before.count);
    for (uint32_t i = 0, guess = 0, part_guess = 0; i < saved->placed.count; i++) {
        const PlacedDef *placed = &saved->placed.items[i];
        const PlacedDef *old = placed_find(before, placed->name, &guess);
        const PartDef *part = part_named(running, saved->parts.items[placed->part].name, &part_guess);
        if (old) {
            is_kept[old - before.items] = true;
        }
        if (!part) {
            NOTE(edits, waiting, "placed.%s: its part is new", placed->name);
            after.items[after.count] = old ? *old : (PlacedDef){0};
            after.count += old != NULL;
            continue;
        }
        PlacedDef *now = &after.items[after.count++];
        *now = (PlacedDef){text_format(&edits->arena, "%s", placed->name), (int32_t)(part - running->parts.items),
                           .pose = placed->pose};
        if (!old || !placed_is_same(old, now)) {
            NOTE(edits, applied, "placed.%s: %s", now->name,
                 !old                     ? "added"
                 : old->part != now->part ? "another part"
                                          : "moved");
        }
    }
    for (uint32_t i = 0; i < before.count; i++) {
        if (!is_kept[i]) {
            NOTE(edits, applied, "placed.%s: removed", before.items[i].name);
        }
    }
    running->edited_placed = after;
}

void level_edits_apply(LevelEdits *edits, WorldDef *running, const WorldDef *saved, const Mesh *meshes)
{
    edit_own(edits, running, saved, meshes);
    edit_parts(edits, running, saved, meshes ? meshes + 1 : NULL);
    edit_placements(edits, running, saved);
}

void level_edits_free(LevelEdits *edits)
{
    rays_destroy(edits->rays);
    mesh_free(&edits->own.mesh);
    for (uint32_t i = 0; i < edits->shapes.count; i++) {
        part_release(edits->shapes.items[i]);
    }
    ARRAY_FREE(&edits->shapes);
    ARRAY_FREE(&edits->applied);
    ARRAY_FREE(&edits->waiting);
    arena_free(&edits->arena);
}
