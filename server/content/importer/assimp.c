#include "importer/assimp.h"

#include "content/import/polygon.h"
#include "importer/fbx.h"
#include "importer/properties.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <string.h>

// A mesh of assimp's, once its triangles are in the model.
typedef struct ImportedMesh {
    bool is_read;
    TriangleRange triangles;
    bool has_lines;
    const char *material;
} ImportedMesh;

typedef struct Walk {
    const struct aiScene *scene;
    ImportedMesh *shapes; // one for each of its meshes
    bool is_fbx;
    bool nodes_are_z_up;
    Model *model;
    IdArray corners;
    Error *error;
} Walk;

// Where the walk has come to in the tree.
typedef struct Branch {
    const struct aiNode *node;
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

static bool add_face(Walk *walk, const struct aiMesh *mesh, const struct aiFace *face)
{
    Mesh *all = &walk->model->mesh;
    if (face->mNumIndices > POLYGON_MAX_CORNERS) {
        return FAIL(walk->error, "a face has more than the limit of %d corners; triangulate on export",
                    POLYGON_MAX_CORNERS);
    }
    walk->corners.count = 0;
    for (uint32_t i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= mesh->mNumVertices) {
            return FAIL(walk->error, "a face uses vertex %u of %u", face->mIndices[i], mesh->mNumVertices);
        }
        ARRAY_PUSH(&walk->corners, all->vertices.count - mesh->mNumVertices + face->mIndices[i]);
    }
    polygon_triangulate(all, walk->corners.items, walk->corners.count, 0);
    return model_has_room_for(all->triangles.count, walk->error);
}

static bool read_shape(Walk *walk, const struct aiMesh *mesh, ImportedMesh *shape)
{
    Model *model = walk->model;
    *shape =
        (ImportedMesh){true, .triangles.first = model->mesh.triangles.count, .material = material_name(walk, mesh)};
    bool read = true;
    for (unsigned i = 0; read && mesh->mVertices && i < mesh->mNumVertices; i++) {
        read = model_add_vertex(model, vec3(mesh->mVertices[i].x, mesh->mVertices[i].y, mesh->mVertices[i].z),
                                walk->error);
    }
    for (unsigned i = 0; read && mesh->mVertices && i < mesh->mNumFaces; i++) {
        shape->has_lines |= mesh->mFaces[i].mNumIndices < 3;
        read = add_face(walk, mesh, &mesh->mFaces[i]);
    }
    shape->triangles.count = model->mesh.triangles.count - shape->triangles.first;
    return read;
}

static bool add_mesh(Walk *walk, const Branch *branch, int32_t node, unsigned mesh)
{
    if (mesh >= walk->scene->mNumMeshes) {
        return FAIL(walk->error, "its mesh does not exist");
    }
    ImportedMesh *shape = &walk->shapes[mesh];
    if (!shape->is_read && !read_shape(walk, walk->scene->mMeshes[mesh], shape)) {
        return false;
    }
    ModelPart faces = {node, shape->material, PART_VISIBLE, shape->triangles, .frame = branch->frame};
    ModelPart lines = {node, shape->material, .kind = PART_NO_SURFACE};
    return model_add_part(walk->model, faces, walk->error) &&
           (!shape->has_lines || model_add_part(walk->model, lines, walk->error));
}

// assimp's own nodes, for an FBX's root and pivots, get no place in the model. Its nodes have +Y up, whatever their
// editor had.
static bool add_node(Walk *walk, const Branch *branch, int32_t *place)
{
    Model *model = walk->model;
    const struct aiNode *node = branch->node;
    if ((branch->depth == 0 && walk->is_fbx) || strstr(node->mName.data, "_$AssimpFbx$_")) {
        *place = branch->parent;
        return true;
    }
    const Vec3 *axes = branch->frame.axes;
    Frame upright = {branch->frame.origin, {axes[0], axes[2], vec3_scale(axes[1], -1)}};
    *place = (int32_t)model->nodes.count;
    return model_add_node(model,
                          (ModelNode){text_as_utf8(model->arena, node->mName.data), branch->parent,
                                      walk->nodes_are_z_up ? upright : branch->frame,
                                      .properties = properties_of_extras(
                                          model->arena, properties_of_metadata(model->arena, node->mMetaData))},
                          walk->error);
}

static Frame frame_of(const struct aiMatrix4x4 *m)
{
    return (Frame){{m->a4, m->b4, m->c4}, {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}};
}

static bool walk_branch(Walk *walk, const Branch *branch)
{
    if (branch->depth > MODEL_MAX_DEPTH) {
        return FAIL(walk->error, "its nodes lie deeper than the limit of %d", MODEL_MAX_DEPTH);
    }
    int32_t node = NO_NODE;
    bool added = add_node(walk, branch, &node);
    for (unsigned i = 0; added && i < branch->node->mNumMeshes; i++) {
        if (!add_mesh(walk, branch, node, branch->node->mMeshes[i])) {
            error_prefix(walk->error, "node \"%.80s\": ", branch->node->mName.data);
            return false;
        }
    }
    for (unsigned i = 0; added && i < branch->node->mNumChildren; i++) {
        const struct aiNode *child = branch->node->mChildren[i];
        Frame own = frame_of(&child->mTransformation);
        added = walk_branch(walk, &(Branch){child, frame_within(&branch->frame, &own), node, branch->depth + 1});
    }
    return added;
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
    error_set(error, "%s", faces_lost ? "some of its faces are damaged; export it again" : aiGetErrorString());
    aiReleaseImport(scene);
    return NULL;
}

bool assimp_read(Source *source, bool is_fbx, Error *error)
{
    Model *model = source->model;
    Walk walk = {.scene = run_assimp(source, error), .is_fbx = is_fbx, .model = model, .error = error};
    if (!walk.scene) {
        return false;
    }
    const struct aiNode *root = walk.scene->mRootNode;
    const Json *settings = properties_of_metadata(model->arena, walk.scene->mMetaData);
    Frame frame = is_fbx ? fbx_root_frame(settings) : frame_of(&root->mTransformation);
    walk.nodes_are_z_up = is_fbx && fbx_nodes_are_z_up(settings);
    walk.shapes = ARENA_NEW(model->arena, ImportedMesh, walk.scene->mNumMeshes);
    model->front = fbx_front(settings, source);
    bool walked = walk_branch(&walk, &(Branch){root, frame, NO_NODE, 0});
    aiReleaseImport(walk.scene);
    ARRAY_FREE(&walk.corners);
    return walked;
}
