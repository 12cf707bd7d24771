#include "content/import/held_mesh.h"

#include <string.h>

const HeldMesh *held_mesh_find(HeldMeshList meshes, const char *path)
{
    for (uint32_t i = 0; i < meshes.count; i++) {
        if (strcmp(meshes.items[i].path, path) == 0) {
            return &meshes.items[i];
        }
    }
    return NULL;
}

// Each run of one material is a part, as it would be in an OBJ file.
bool held_mesh_read(const HeldMesh *held, Model *model, Error *error)
{
    const Mesh *mesh = &held->mesh;
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        ARRAY_PUSH(&model->mesh.vertices, mesh->vertices.items[i]);
    }
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        Triangle triangle = mesh->triangles.items[i];
        ModelPart part = {NO_NODE, held->materials.items[triangle.material], .triangles.first = i,
                          .frame = FRAME_IDENTITY};
        bool starts_run = i == 0 || triangle.material != mesh->triangles.items[i - 1].material;
        if (starts_run && !model_add_part(model, part, error)) {
            return FAIL(error, "%s: %s", held->path, error->message);
        }
        ARRAY_PUSH(&model->mesh.triangles, triangle);
        END_OF(model->parts)[-1].triangles.count++;
    }
    return true;
}
