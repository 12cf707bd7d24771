#include "content/world_meshes.h"

#include "content/import/markers.h"
#include "content/import/placement.h"
#include "content/settings/reader.h"
#include "os/files.h"

// An import's markers point into its model and settings until all meshes are read.
typedef struct Imports {
    MeshSettings *settings;
    Model *models;
    Import *items;
    uint32_t count;
} Imports;

static bool read_settings(MeshLoader *loader, const Json *world, const Json *mesh, Error *error)
{
    Json keys = {.type = JSON_OBJECT, .file = world->file, .line = world->line};
    json_add(loader->arena, &keys, "mesh", mesh);
    if (loader->materials) {
        json_add(loader->arena, &keys, "materials", loader->materials);
    }
    return settings_read(&(SettingsReader){.arena = loader->arena}, &WORLD_MESH_SETTINGS, &keys, loader->file, error);
}

// `first` is where this mesh's part of the report starts.
static void warn_of_losses(MeshLoader *loader, uint32_t first)
{
    bool has_warned[OMISSION_COUNT] = {0};
    for (uint32_t i = first; i < loader->report->unused.count; i++) {
        const NamedTriangles *unused = &loader->report->unused.items[i];
        if (OMISSION_TEXTS[unused->omission].loses_surface && !has_warned[unused->omission]) {
            has_warned[unused->omission] = true;
            ARRAY_PUSH(&loader->warnings,
                       text_format(loader->arena, "%s: \"%.80s\" is left out, as are all %s", unused->file,
                                   unused->name, OMISSION_TEXTS[unused->omission].about));
        }
    }
}

// It may be a lift, a sliding wall or a character. To lose a wall would be the worse mistake.
static void warn_of_kinematic_bodies(MeshLoader *loader, const Import *import)
{
    const Model *model = import->model;
    for (uint32_t i = 0; i < model->parts.count; i++) {
        const ModelPart *part = &model->parts.items[i];
        if (import->parts[i].is_in_level && part->node != NO_NODE && !import->uses[part->node].is_kept &&
            model->nodes.items[part->node].flags & NODE_KINEMATIC) {
            ARRAY_PUSH(&loader->warnings,
                       text_format(loader->arena,
                                   "%s: \"%.80s\" belongs to a body that the game moves, but stays where it stands; "
                                   "ignore that body, or mark it as a door or as scenery",
                                   import->settings->file, model_part_name(model, part)));
            return;
        }
    }
}

static bool has_markers(const Import *import)
{
    for (uint32_t node = 0; node < import->model->nodes.count; node++) {
        if (import->uses[node].role > ROLE_IGNORE) {
            return true;
        }
    }
    return false;
}

// `first` is where this mesh's part of the report starts.
static bool refuse_as_empty(const MeshLoader *loader, uint32_t first, const char *path, Error *error)
{
    const NamedTriangles *largest = NULL;
    for (uint32_t i = first; i < loader->report->unused.count; i++) {
        const NamedTriangles *unused = &loader->report->unused.items[i];
        largest = !largest || unused->triangle_count > largest->triangle_count ? unused : largest;
    }
    if (!largest) {
        return FAIL(error, "%s: the mesh has no triangles, or none with an area", path);
    }
    return FAIL(error, "%s: the mesh has no triangles to use; \"%.80s\" is left out, as are all %s", path,
                largest->name, OMISSION_TEXTS[largest->omission].about);
}

static bool add_scenery(MeshLoader *loader, Import *import, Error *error)
{
    const char *path = import->settings->file;
    Mesh *level_mesh = loader->mesh;
    uint32_t first_triangle = level_mesh->triangles.count;
    uint32_t first_unused = loader->report->unused.count;
    if (!import_find_uses(import, error) || !import_select(import, error) ||
        !import_add_scenery(import, level_mesh, loader->report, error)) {
        return false;
    }
    if (level_mesh->triangles.count == first_triangle && !has_markers(import)) {
        return refuse_as_empty(loader, first_unused, path, error);
    }
    warn_of_losses(loader, first_unused);
    warn_of_kinematic_bodies(loader, import);
    if (!placement_scale_is_stated(import->model, import->settings) &&
        !placement_has_likely_size(import_bounds(import), &loader->doubt_of_scale)) {
        error_prefix(&loader->doubt_of_scale, "%s: ", path);
    }
    return level_mesh->triangles.count <= LEVEL_MAX_TRIANGLES ||
           FAIL(error, "%s: with it, the level has more than the limit of %d triangles", path, LEVEL_MAX_TRIANGLES);
}

static void append_texts(TextArray *to, const TextArray *more)
{
    for (uint32_t i = 0; i < more->count; i++) {
        ARRAY_PUSH(to, more->items[i]);
    }
}

static bool read_model(MeshLoader *loader, const char *path, Model *model, Error *error)
{
    const HeldMesh *held = held_mesh_find(loader->options->held_meshes, path);
    if (held) {
        return held_mesh_read(held, model, error);
    }
    ARRAY_PUSH(loader->files, path);
    if (loader->options->no_tool && model_needs_importer(path)) {
        return FAIL(error,
                    "%s: reading glTF or FBX takes another process; load what `earshot bake --out` makes of this "
                    "world, or name the `earshot` program as the level's importer",
                    path);
    }
    return model_read(path, loader->options->tool, model, error);
}

static bool add_mesh(MeshLoader *loader, Imports *imports, const Json *mesh, Error *error)
{
    const char *path = loader->file->mesh.file;
    if (!path) {
        ARRAY_PUSH(&loader->warnings, text_format(loader->arena, "%s: \"mesh\" names no \"file\"", mesh->file));
        return true;
    }
    uint32_t place = imports->count++;
    Model *model = &imports->models[place];
    model->arena = loader->arena;
    imports->settings[place] = loader->file->mesh;
    imports->items[place] = (Import){model, &imports->settings[place], .level = &loader->file->def.level};
    if (!read_model(loader, path, model, error)) {
        if (file_access(path, R_OK) != 0) {
            json_error(json_member(mesh, "file"), error, "%s", error->message);
        }
        return false;
    }
    placement_apply(model, &imports->settings[place]);
    append_texts(loader->files, &model->files);
    append_texts(&loader->warnings, &model->warnings);
    return add_scenery(loader, &imports->items[place], error);
}

const Json *world_add_meshes(MeshLoader *loader, const Json *world, const Json *meshes, Error *error)
{
    Imports imports = {.settings = ARENA_NEW(loader->arena, MeshSettings, meshes->count),
                       .models = ARENA_NEW(loader->arena, Model, meshes->count),
                       .items = ARENA_NEW(loader->arena, Import, meshes->count)};
    for (const Json *mesh = meshes->first; mesh && world; mesh = mesh->next) {
        world = read_settings(loader, world, mesh, error) && add_mesh(loader, &imports, mesh, error) ? world : NULL;
    }
    if (world && imports.count > 0) {
        world = import_add_markers(imports.items, imports.count, world, loader->report, error);
    }
    for (uint32_t i = 0; i < imports.count; i++) {
        import_free(&imports.items[i]);
        model_free(&imports.models[i]);
    }
    import_report_sort(loader->report);
    return world;
}
