#include "content/import/model.h"

#include "content/import/handover.h"
#include "content/import/obj.h"
#include "content/text/files.h"

#include <string.h>

bool model_needs_importer(const char *path)
{
    return path_has_extension(path, ".gltf") || path_has_extension(path, ".glb") || path_has_extension(path, ".fbx");
}

bool model_is_mesh_path(const char *path)
{
    return path_has_extension(path, ".obj") || model_needs_importer(path);
}

static bool read_obj_file(const char *path, Model *model, Error *error)
{
    Text text;
    bool read = text_read_file(path, MODEL_MAX_BYTES, &text, error) && obj_read(path, &text, model, error);
    text_free(&text);
    return read;
}

// The first that had bytes replaced. A rule that spells it out would miss it without a word.
static const char *garbled_name(const Model *model)
{
    for (uint32_t i = 0; i < model->nodes.count + model->parts.count; i++) {
        const char *name =
            i < model->nodes.count ? model->nodes.items[i].name : model->parts.items[i - model->nodes.count].material;
        if (strstr(name, "\uFFFD")) {
            return name;
        }
    }
    return NULL;
}

bool model_read(const char *path, const char *tool, Model *model, Error *error)
{
    if (!model_is_mesh_path(path)) {
        return FAIL(error, "%s: a mesh's name ends in .obj, .gltf, .glb or .fbx", path);
    }
    bool read = model_needs_importer(path) ? handover_run(path, tool, model, error) : read_obj_file(path, model, error);
    const char *garbled = read ? garbled_name(model) : NULL;
    if (garbled) {
        ARRAY_PUSH(
            &model->warnings,
            text_format(model->arena,
                        "%s: the name \"%.80s\" is not UTF-8; export the file as UTF-8, or match such letters with ?",
                        path, garbled));
    }
    return read;
}

bool model_add_node(Model *model, ModelNode node, Error *error)
{
    ARRAY_PUSH(&model->nodes, node);
    return model->nodes.count <= MODEL_MAX_NODES ||
           FAIL(error, "the file has more than the limit of %d nodes", MODEL_MAX_NODES);
}

bool model_add_part(Model *model, ModelPart part, Error *error)
{
    ARRAY_PUSH(&model->parts, part);
    return model->parts.count <= MODEL_MAX_PARTS ||
           FAIL(error, "the file has more than the limit of %d instances of meshes", MODEL_MAX_PARTS);
}

bool model_add_vertex(Model *model, Vec3 at, Error *error)
{
    if (!isfinite(at.x) || !isfinite(at.y) || !isfinite(at.z)) {
        return FAIL(error, "a vertex is not at a finite position");
    }
    ARRAY_PUSH(&model->mesh.vertices, at);
    return model->mesh.vertices.count <= MODEL_MAX_VERTICES ||
           FAIL(error, "the file has more than the limit of %d vertices", MODEL_MAX_VERTICES);
}

bool model_has_room_for(size_t triangle_count, Error *error)
{
    return triangle_count <= MODEL_MAX_TRIANGLES ||
           FAIL(error, "the file has more than the limit of %d triangles; export its collision geometry",
                MODEL_MAX_TRIANGLES);
}

Front model_front_of_editor(const char *name)
{
    static const struct {
        const char *pattern;
        Front front;
    } EDITORS[] = {
        {"*Blender*", FRONT_PLUS_Z}, {"*Unity*", FRONT_PLUS_Z}, {"*Godot*", FRONT_MINUS_Z}, {"*Unreal*", FRONT_PLUS_X}};
    for (size_t i = 0; name && i < COUNT_OF(EDITORS); i++) {
        if (text_matches(EDITORS[i].pattern, name)) {
            return EDITORS[i].front;
        }
    }
    return FRONT_UNKNOWN;
}

const char *model_part_name(const Model *model, const ModelPart *part)
{
    int32_t node = part->node;
    while (node != NO_NODE && !*model->nodes.items[node].name) {
        node = model->nodes.items[node].parent;
    }
    return node == NO_NODE ? part->material : model->nodes.items[node].name;
}

const char *model_surface_name(const Model *model, const ModelPart *part)
{
    return *part->material ? part->material : model_part_name(model, part);
}

void model_free(Model *model)
{
    mesh_free(&model->mesh);
    ARRAY_FREE(&model->nodes);
    ARRAY_FREE(&model->parts);
    ARRAY_FREE(&model->files);
    ARRAY_FREE(&model->warnings);
}
