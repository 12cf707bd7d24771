#include "content/import/scenery.h"

#include <string.h>

typedef struct PartFate {
    bool ignored, kept, mapped;
    uint32_t material;
    uint32_t triangle_count;
} PartFate;

static PartFate fate_of(const Import *import, const ModelPart *part)
{
    int32_t material = import_material(import, part);
    bool ignored = import_ignores(import, part);
    return (PartFate){
        .ignored = ignored,
        .kept = !ignored && (part->node == NO_NODE || import->uses[part->node].role == ROLE_SCENERY),
        .mapped = material != NO_NAME,
        .material = (uint32_t)(material != NO_NAME ? material : import->settings->material),
    };
}

// `places` holds, for each of the model's vertices, one more than its place in the level, or 0.
static void add_triangle(const Mesh *from, Triangle triangle, uint32_t *places, Mesh *to)
{
    for (int corner = 0; corner < 3; corner++) {
        uint32_t *place = &places[triangle.corners[corner]];
        if (*place == 0) {
            ARRAY_PUSH(&to->vertices, from->vertices.items[triangle.corners[corner]]);
            *place = to->vertices.count;
        }
        triangle.corners[corner] = *place - 1;
    }
    ARRAY_PUSH(&to->triangles, triangle);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const UnmappedName *)left)->name, ((const UnmappedName *)right)->name);
}

static int most_triangles_first(const void *left, const void *right)
{
    int more = (int)((const UnmappedName *)right)->triangle_count - (int)((const UnmappedName *)left)->triangle_count;
    return more ? more : by_name(left, right);
}

static void list_unmapped(const Model *model, const PartFate *fates, ImportReport *report)
{
    UnmappedName *names = ARENA_NEW(model->arena, UnmappedName, model->parts.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->parts.count; i++) {
        const ModelPart *part = &model->parts.items[i];
        const char *name =
            *part->material || part->node == NO_NODE ? part->material : model->nodes.items[part->node].name;
        names[count] = (UnmappedName){name, fates[i].triangle_count};
        count += fates[i].kept && !fates[i].mapped && fates[i].triangle_count > 0;
    }
    qsort(names, count, sizeof *names, by_name);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (distinct > 0 && by_name(&names[distinct - 1], &names[i]) == 0) {
            names[distinct - 1].triangle_count += names[i].triangle_count;
        } else {
            names[distinct++] = names[i];
        }
    }
    qsort(names, distinct, sizeof *names, most_triangles_first);
    report->unmapped.items = names;
    report->unmapped.count = distinct;
}

void import_add_scenery(const Import *import, Mesh *level_mesh, ImportReport *report)
{
    const Model *model = import->model;
    const Mesh *mesh = &model->mesh;
    PartFate *fates = NEW_ARRAY(PartFate, model->parts.count);
    for (uint32_t i = 0; i < model->parts.count; i++) {
        fates[i] = fate_of(import, &model->parts.items[i]);
    }
    uint32_t *places = NEW_ARRAY(uint32_t, mesh->vertices.count);
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        Triangle triangle = mesh->triangles.items[i];
        PartFate *fate = &fates[triangle.material];
        fate->triangle_count++;
        report->ignored_count += fate->ignored;
        if (!fate->kept) {
            continue;
        }
        report->triangle_count++;
        for (int corner = 0; corner < 3; corner++) {
            report->bounds = bounds_including(report->bounds, mesh_corner(mesh, i, corner));
        }
        triangle.material = fate->material;
        if (vec3_length_squared(mesh_area_normal(mesh, i)) > 0) {
            add_triangle(mesh, triangle, places, level_mesh);
        } else {
            report->degenerate_count++;
        }
    }
    list_unmapped(model, fates, report);
    free(places);
    free(fates);
}
