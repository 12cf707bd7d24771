#include "importer/gltf.h"

#include <string.h>

enum {
    GLB_TOTAL_LENGTH_AT = 8,
    GLB_JSON_LENGTH_AT = 12,
    GLB_JSON_AT = 20,
};

static uint32_t word_at(const Source *source, size_t offset)
{
    const uint8_t *bytes = (const uint8_t *)source->bytes + offset;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static const Json *parse_document(const Source *source, Error *error)
{
    Arena *arena = source->model->arena;
    if (strncmp(source->bytes, "glTF", 4) != 0) {
        return json_parse(source->path, source->bytes, source->size, arena, error);
    }
    if (source->size < GLB_JSON_AT || word_at(source, GLB_TOTAL_LENGTH_AT) > source->size ||
        word_at(source, GLB_JSON_LENGTH_AT) > source->size - GLB_JSON_AT) {
        error_set(error, "%s: the file is cut short at %zu bytes; copy or export it again", source->path, source->size);
        return NULL;
    }
    const Json *json =
        json_parse(source->path, source->bytes + GLB_JSON_AT, word_at(source, GLB_JSON_LENGTH_AT), arena, error);
    if (!json) {
        error_set(error, "%s: the file is damaged; export it again (in its JSON, %s)", source->path, error->message);
    }
    return json;
}

static bool check_extensions(const Json *names, Error *error)
{
    static const struct {
        const char *name, *remedy;
    } MISREAD[] = {
        {"KHR_mesh_quantization", "without quantisation (gltfpack -noq)"},
        {"EXT_meshopt_compression", "with Draco or no compression"},
        {"KHR_meshopt_compression", "with Draco or no compression"},
        {"EXT_mesh_gpu_instancing", "without GPU instancing, so that each instance is a node"},
    };
    for (const Json *name = json_first(names); name; name = name->next) {
        for (size_t i = 0; name->text && i < COUNT_OF(MISREAD); i++) {
            if (strcmp(name->text, MISREAD[i].name) == 0) {
                return JSON_FAIL(name, error, "%s is not supported; export %s", name->text, MISREAD[i].remedy);
            }
        }
    }
    return true;
}

static const Json *default_scene(const Json *document)
{
    const Json *chosen = json_member(document, "scene");
    const Json *scene = json_first(json_member(document, "scenes"));
    for (uint32_t place = 0; scene && chosen && place < chosen->number; place++) {
        scene = scene->next;
    }
    return scene;
}

const Json *gltf_node(const Gltf *gltf, const Json *number)
{
    bool known = number && number->number >= 0 && number->number < gltf->nodes.count;
    return known ? gltf->nodes.items[(uint32_t)number->number] : NULL;
}

bool gltf_read(const Source *source, Gltf *gltf, Error *error)
{
    Arena *arena = source->model->arena;
    const Json *document = parse_document(source, error);
    if (!document || !check_extensions(json_member(document, "extensionsRequired"), error) ||
        !check_extensions(json_member(document, "extensionsUsed"), error)) {
        return false;
    }
    const Json *nodes = json_member(document, "nodes");
    gltf->nodes.items = ARENA_NEW(arena, const Json *, nodes ? nodes->count : 0);
    for (const Json *node = json_first(nodes); node; node = node->next) {
        gltf->nodes.items[gltf->nodes.count++] = node;
    }
    const Json *roots = json_member(default_scene(document), "nodes");
    if (!json_first(roots)) {
        return FAIL(error, "%s: the file's scene has no nodes, and so no triangles", source->path);
    }
    // assimp puts a root of its own above several.
    Json *above = json_new(arena, JSON_OBJECT);
    json_add(arena, above, "children", roots);
    gltf->root = roots->count == 1 ? gltf_node(gltf, roots->first) : above;
    return true;
}
