// Writes a level out: as files to edit, or as one to ship.
#include "library/level_state.h"

#include "content/text/files.h"
#include "content/world_file.h"
#include "os/file_draft.h"

#include <string.h>

// The names of the meshes are ours to choose, so a file that somebody else made is never replaced.
static const char OBJ_SIGNATURE[] = "# Written by Earshot, which may replace it.\n";

static bool write_text(const char *path, TextBuffer *text, Error *error)
{
    FileDraft draft;
    bool is_written = file_draft_open(&draft, path, error) &&
                      file_draft_close(&draft, file_write(draft.file, text->items, text->count), error);
    ARRAY_FREE(text);
    return is_written;
}

static void append_vertex(TextBuffer *text, Vec3 at)
{
    const float coordinates[] = {at.x, at.y, at.z};
    for (int axis = 0; axis < 3; axis++) {
        text_buffer_append(text, axis == 0 ? "v " : " ");
        json_append(text, &(Json){JSON_NUMBER, .number = coordinates[axis]}, false); // exactly, in any locale
    }
    text_buffer_append(text, "\n");
}

static bool write_obj(const GivenMesh *given, const char *path, Error *error)
{
    const Mesh *mesh = &given->mesh;
    TextBuffer text = {0};
    text_buffer_append(&text, "%s", OBJ_SIGNATURE);
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        append_vertex(&text, mesh->vertices.items[i]);
    }
    for (const Triangle *triangle = mesh->triangles.items; triangle < END_OF(mesh->triangles); triangle++) {
        if (triangle == mesh->triangles.items || triangle->material != triangle[-1].material) {
            text_buffer_append(&text, "usemtl %s\n", given->materials.items[triangle->material]);
        }
        const uint32_t *corners = triangle->corners;
        text_buffer_append(&text, "f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
    return write_text(path, &text, error);
}

static bool fits_a_line(const char *name)
{
    size_t length = strlen(name);
    return length == 0 || (!strpbrk(name, "\r\n\t\v\f") && *name != ' ' && !strchr(" \\", name[length - 1]));
}

static bool check_obj(const GivenMesh *given, const char *path, Error *error)
{
    for (const char **name = given->materials.items; name < END_OF(given->materials); name++) {
        if (!fits_a_line(*name)) {
            return FAIL(error, "an OBJ file cannot hold the name of the material \"%.80s\"", *name);
        }
    }
    return file_status(path).st_size == 0 || file_starts_with(path, OBJ_SIGNATURE, strcspn(OBJ_SIGNATURE, "\n")) ||
           FAIL(error, "%s is in the way, and Earshot did not write it", path);
}

// The world file goes last, so that a server which watches it finds the meshes whole.
static bool write_world(const EarshotLevel *level, const char *path, Arena *arena, Error *error)
{
    int stem_length = (int)(strlen(path) - (path_has_extension(path, ".json") ? strlen(".json") : 0));
    const char *stem = text_format(arena, "%.*s", stem_length, path);
    bool is_written = true;
    for (const GivenMesh *given = level->meshes.items; is_written && given < END_OF(level->meshes); given++) {
        is_written = check_obj(given, level_mesh_path(level, given, stem, arena), error);
    }
    for (const GivenMesh *given = level->meshes.items; is_written && given < END_OF(level->meshes); given++) {
        is_written = write_obj(given, level_mesh_path(level, given, stem, arena), error);
    }
    if (!is_written) {
        return false;
    }
    Json version = {.type = JSON_OBJECT};
    json_add(arena, &version, "version", json_new_number(arena, WORLD_FILE_VERSION));
    TextBuffer text = {0};
    json_append(&text, json_merged(arena, &version, level_settings_with_meshes(level, path_name(stem), arena)), true);
    text_buffer_append(&text, "\n");
    return write_text(path, &text, error);
}

EarshotStatus earshot_level_write_world(EarshotLevel *level, const char *path, EarshotReason *reason)
{
    EarshotStatus status = path ? earshot_level_wait(level, reason) : call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    if (status != EARSHOT_OK) {
        return status;
    }
    Error error;
    if (!level_is_given_whole(level) || level->world->files.count > 0) {
        error_set(&error, "only a level of nothing but settings and triangles is written as a world file");
        return call_end(EARSHOT_WRONG_STATE, &error, reason);
    }
    USE_MEMORY(&level->memory);
    Arena arena = {0};
    bool is_written = write_world(level, path, &arena, &error);
    arena_free(&arena);
    return call_end(is_written ? EARSHOT_OK : EARSHOT_SYSTEM_ERROR, &error, reason);
}

EarshotStatus earshot_level_write_baked(EarshotLevel *level, const char *path, EarshotReason *reason)
{
    EarshotStatus status = path ? earshot_level_wait(level, reason) : call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    if (status != EARSHOT_OK) {
        return status;
    }
    USE_MEMORY(&level->memory);
    Error error;
    return call_end(baked_level_write(level->world, path, &error) ? EARSHOT_OK : EARSHOT_SYSTEM_ERROR, &error, reason);
}
