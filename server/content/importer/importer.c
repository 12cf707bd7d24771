#include "importer/importer.h"

#include "content/import/polygon.h"
#include "content/text/files.h"
#include "importer/fbx.h"
#include "importer/gltf.h"
#include "importer/properties.h"
#include "level/level.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <string.h>

typedef struct Walk {
    const struct aiScene *scene;
    Gltf gltf;
    bool is_fbx;
    bool nodes_are_z_up;
    Model *model;
    IdArray corners;
    Error *error;
} Walk;

// Where the walk has come to in the tree.
typedef struct Branch {
    const struct aiNode *node;
    const Json *gltf_node; // or null
    Frame frame;
    int32_t parent;
    int depth;
} Branch;

static const char *material_name(const Walk *walk, const struct aiMesh *mesh)
{
    struct aiString name = {0};
    if (mesh->mMaterialIndex < walk->scene->mNumMaterials) {
        aiGetMaterialString(walk->scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name);
    }
    return strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ? "" : text_as_utf8(walk->model->arena, name.data);
}

static bool add_vertices(Walk *walk, const struct aiMesh *mesh, const Frame *frame)
{
    Mesh *all = &walk->model->mesh;
    if (mesh->mNumVertices > MODEL_MAX_VERTICES - all->vertices.count) {
        return FAIL(walk->error, "with its instances, the mesh has more than the limit of %d vertices",
                    MODEL_MAX_VERTICES);
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        Vec3 at = frame_point(frame, vec3(mesh->mVertices[i].x, mesh->mVertices[i].y, mesh->mVertices[i].z));
        if (!isfinite(at.x) || !isfinite(at.y) || !isfinite(at.z)) {
            return FAIL(walk->error, "vertex %u is not at a finite position", i);
        }
        ARRAY_PUSH(&all->vertices, at);
    }
    return true;
}

static bool add_face(Walk *walk, const struct aiMesh *mesh, const struct aiFace *face, bool mirrored)
{
    Mesh *all = &walk->model->mesh;
    uint32_t count = face->mNumIndices;
    if (count > POLYGON_MAX_CORNERS) {
        return FAIL(walk->error, "a face has more than the limit of %d corners; triangulate on export",
                    POLYGON_MAX_CORNERS);
    }
    walk->corners.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = face->mIndices[mirrored ? count - 1 - i : i];
        if (vertex >= mesh->mNumVertices) {
            return FAIL(walk->error, "a face uses vertex %u of %u", vertex, mesh->mNumVertices);
        }
        ARRAY_PUSH(&walk->corners, all->vertices.count - mesh->mNumVertices + vertex);
    }
    mesh_add_polygon(all, walk->corners.items, count, walk->model->parts.count - 1);
    return all->triangles.count <= LEVEL_MAX_TRIANGLES ||
           FAIL(walk->error,
                "with its instances, the mesh has more than the limit of %d triangles; export its collision "
                "geometry",
                LEVEL_MAX_TRIANGLES);
}

static bool add_meshes(Walk *walk, const Branch *branch, int32_t node)
{
    bool added = true;
    bool mirrored = frame_mirrors(&branch->frame);
    for (unsigned i = 0; added && i < branch->node->mNumMeshes; i++) {
        if (branch->node->mMeshes[i] >= walk->scene->mNumMeshes) {
            return FAIL(walk->error, "its mesh does not exist");
        }
        const struct aiMesh *mesh = walk->scene->mMeshes[branch->node->mMeshes[i]];
        ARRAY_PUSH(&walk->model->parts, (ModelPart){node, material_name(walk, mesh)});
        added = !mesh->mVertices || add_vertices(walk, mesh, &branch->frame);
        for (unsigned face = 0; added && mesh->mVertices && face < mesh->mNumFaces; face++) {
            added = add_face(walk, mesh, &mesh->mFaces[face], mirrored);
        }
    }
    return added;
}

// A model's nodes have +Y up and +Z in front, whatever their editor had.
static Frame facing_frame(const Walk *walk, const Branch *branch)
{
    const Vec3 *axes = branch->frame.axes;
    if (json_member(json_member(branch->gltf_node, "extensions"), "KHR_lights_punctual")) {
        return (Frame){branch->frame.origin, {vec3_scale(axes[0], -1), axes[1], vec3_scale(axes[2], -1)}};
    }
    return walk->nodes_are_z_up ? (Frame){branch->frame.origin, {axes[0], axes[2], vec3_scale(axes[1], -1)}}
                                : branch->frame;
}

// assimp's own nodes, for a scene's root and an FBX's pivots, get no place in the model.
static int32_t add_node(Walk *walk, const Branch *branch)
{
    Model *model = walk->model;
    const struct aiNode *node = branch->node;
    bool is_made_root = branch->depth == 0 && (walk->is_fbx || (branch->gltf_node && !branch->gltf_node->file));
    if (is_made_root || strstr(node->mName.data, "_$AssimpFbx$_")) {
        return branch->parent;
    }
    const Json *extras =
        walk->is_fbx ? metadata_as_json(model->arena, node->mMetaData) : json_member(branch->gltf_node, "extras");
    ARRAY_PUSH(&model->nodes, (ModelNode){text_as_utf8(model->arena, node->mName.data), branch->parent,
                                          facing_frame(walk, branch), properties_of_extras(model->arena, extras)});
    return (int32_t)model->nodes.count - 1;
}

static Frame frame_of(const struct aiMatrix4x4 *m)
{
    return (Frame){{m->a4, m->b4, m->c4}, {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}};
}

static bool walk_branch(Walk *walk, const Branch *branch)
{
    if (branch->depth > MODEL_MAX_DEPTH || walk->model->nodes.count == MODEL_MAX_NODES) {
        return FAIL(walk->error, "the limit is %d nodes, %d deep", MODEL_MAX_NODES, MODEL_MAX_DEPTH);
    }
    int32_t node = add_node(walk, branch);
    if (!add_meshes(walk, branch, node)) {
        error_prefix(walk->error, "node \"%.80s\": ", branch->node->mName.data);
        return false;
    }
    const Json *number = json_first(json_member(branch->gltf_node, "children"));
    for (unsigned i = 0; i < branch->node->mNumChildren; i++, number = number ? number->next : NULL) {
        const struct aiNode *child = branch->node->mChildren[i];
        Frame own = frame_of(&child->mTransformation);
        Frame frame = frame_within(&branch->frame, &own);
        if (!walk_branch(walk, &(Branch){child, gltf_node(&walk->gltf, number), frame, node, branch->depth + 1})) {
            return false;
        }
    }
    return true;
}

// assimp drops a broken face or mesh with no more than a line in its log.
static void watch_log(const char *line, char *faces_lost)
{
    bool gltf_face = strstr(line, "out-of-range") != NULL;
    bool fbx_mesh = strstr(line, "failed to read source object for incoming Model") != NULL;
    *(bool *)faces_lost |= gltf_face || fbx_mesh;
}

static const struct aiScene *run_assimp(Source *source, Error *error)
{
    static const char *const UNWANTED[] = {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
                                           AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    for (size_t i = 0; i < COUNT_OF(UNWANTED); i++) {
        aiSetImportPropertyInteger(settings, UNWANTED[i], false);
    }
    bool faces_lost = false;
    struct aiLogStream log = {watch_log, (char *)&faces_lost};
    aiAttachLogStream(&log);
    struct aiFileIO files = source_file_system(source);
    const struct aiScene *scene = aiImportFileExWithProperties(source->path, 0, &files, settings);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(settings);
    if (scene && scene->mRootNode && !faces_lost) {
        return scene;
    }
    error_set(error, "cannot be imported: %s",
              faces_lost ? "some of its faces are damaged; export it again" : aiGetErrorString());
    aiReleaseImport(scene);
    return NULL;
}

static bool walk_file(Walk *walk, Source *source)
{
    walk->scene = run_assimp(source, walk->error);
    if (!walk->scene) {
        return false;
    }
    const struct aiNode *root = walk->scene->mRootNode;
    const Json *settings = metadata_as_json(walk->model->arena, walk->scene->mMetaData);
    Frame frame = walk->is_fbx ? fbx_root_frame(settings) : frame_of(&root->mTransformation);
    walk->nodes_are_z_up = walk->is_fbx && fbx_nodes_are_z_up(settings);
    bool walked = walk_branch(walk, &(Branch){root, walk->gltf.root, frame, NO_NODE, 0});
    aiReleaseImport(walk->scene);
    ARRAY_FREE(&walk->corners);
    return walked;
}

bool importer_read(const char *path, Model *model, Error *error)
{
    Source source = {.path = path, .model = model};
    Walk walk = {.is_fbx = path_has_extension(path, ".fbx"), .model = model, .error = error};
    bool read = source_read(&source, error) && (walk.is_fbx || gltf_read(&source, &walk.gltf, error));
    if (read && !walk_file(&walk, &source)) {
        error_prefix(error, "%s: ", path);
        read = false;
    }
    source_free(&source);
    model->states_its_axes = true;
    return read;
}
