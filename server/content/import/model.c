#include "content/import/model.h"

#include "content/import/handover.h"
#include "content/import/obj.h"
#include "content/text/files.h"

static bool needs_importer(const char *path)
{
    return path_has_extension(path, ".gltf") || path_has_extension(path, ".glb") || path_has_extension(path, ".fbx");
}

bool model_is_mesh_path(const char *path)
{
    return path_has_extension(path, ".obj") || needs_importer(path);
}

static bool read_obj_file(const char *path, Model *model, Error *error)
{
    Text text;
    bool read = text_read_file(path, MODEL_MAX_BYTES, &text, error) && obj_read(path, &text, model, error);
    text_free(&text);
    return read;
}

bool model_read(const char *path, const char *tool, Model *model, Error *error)
{
    if (!model_is_mesh_path(path)) {
        return FAIL(error, "%s: a mesh's name ends in .obj, .gltf, .glb or .fbx", path);
    }
    if (!(needs_importer(path) ? handover_run(path, tool, model, error) : read_obj_file(path, model, error))) {
        return false;
    }
    return model->mesh.triangles.count > 0 ||
           FAIL(error, "%s: the mesh has no triangles (points, lines and curves make no surface)", path);
}

void model_free(Model *model)
{
    mesh_free(&model->mesh);
    ARRAY_FREE(&model->nodes);
    ARRAY_FREE(&model->parts);
    ARRAY_FREE(&model->files);
    ARRAY_FREE(&model->warnings);
}
