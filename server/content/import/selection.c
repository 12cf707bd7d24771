// Decides which parts are wanted, and only then copies out their triangles.
#include "content/import/import.h"

#include "content/import/naming.h"
#include "content/import/placement.h"

static bool is_helper(const Import *import, const ModelPart *part)
{
    const char *name = model_surface_name(import->model, part);
    return naming_is_helper_surface(name) && !import_maps_name(import, name);
}

// What scenery is left out for, unless it is marked as scenery.
static Omission omission_by_nature(const Import *import, const ModelPart *part, const PartUse *use)
{
    uint32_t flags = part->node == NO_NODE ? 0 : import->model->nodes.items[part->node].flags;
    return flags & NODE_LOOSE                                 ? OMITTED_LOOSE
           : flags & NODE_HIDDEN && use->kind == PART_VISIBLE ? OMITTED_HIDDEN
           : is_helper(import, part)                          ? OMITTED_HELPER
                                                              : NOT_OMITTED;
}

static Omission omission_of(const Import *import, const ModelPart *part, const PartUse *use)
{
    static const Omission BY_KIND[PART_KIND_COUNT] = {[PART_TRIGGER] = OMITTED_TRIGGER,
                                                      [PART_NO_SURFACE] = OMITTED_NO_SURFACE,
                                                      [PART_UNKNOWN_COLLIDER] = OMITTED_UNKNOWN_COLLIDER,
                                                      [PART_OUTSIDE_SCENE] = OMITTED_OUTSIDE_SCENE};
    if (use->role > ROLE_IGNORE && part->triangles.count > 0) {
        return use->role > ROLE_ZONE ? OMITTED_STAND_IN : NOT_OMITTED;
    }
    if (import_ignores(import, part)) {
        return OMITTED_IGNORED;
    }
    GeometryChoice choice = import->settings->geometry;
    if (choice == GEOMETRY_VISIBLE && (part_is_collider(use) || use->kind == PART_UNKNOWN_COLLIDER)) {
        return OMITTED_COLLIDER;
    }
    bool is_kept = part->node != NO_NODE && import->uses[part->node].is_kept;
    Omission omission = BY_KIND[use->kind] || is_kept ? BY_KIND[use->kind] : omission_by_nature(import, part, use);
    return !omission && choice == GEOMETRY_COLLIDERS && use->kind == PART_VISIBLE ? OMITTED_VISIBLE : omission;
}

static PartUse use_of(const Import *import, const ModelPart *part)
{
    const NodeUse *node = part->node == NO_NODE ? &(NodeUse){0} : &import->uses[part->node];
    PartUse use = {
        .kind = part->kind == PART_VISIBLE ? node->shape : part->kind, .role = node->role, .bounds = bounds_empty()};
    use.omission = omission_of(import, part, &use);
    // A helper volume is no wall, and neither is its collider.
    bool is_volume = use.omission == OMITTED_HELPER && !naming_is_face_of_wall(model_surface_name(import->model, part));
    use.explains_colliders = use.omission == OMITTED_VISIBLE || is_volume;
    return use;
}

static bool is_visible_scenery(const PartUse *use)
{
    return part_is_scenery(use) && use->kind == PART_VISIBLE;
}

static bool is_collider_scenery(const PartUse *use)
{
    return part_is_scenery(use) && part_is_collider(use);
}

static bool is_in_marker(const PartUse *use)
{
    return use->role > ROLE_IGNORE;
}

static bool explains_colliders(const PartUse *use)
{
    return use->explains_colliders;
}

typedef bool PartFilter(const PartUse *use);

static uint64_t count_triangles(const Import *import, PartFilter *counts)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < import->model->parts.count; i++) {
        count += counts(&import->parts[i]) ? import->model->parts.items[i].triangles.count : 0;
    }
    return count;
}

static bool check_count(const Import *import, PartFilter *counts, const char *what, const char *remedy, Error *error)
{
    uint64_t count = count_triangles(import, counts);
    return count <= LEVEL_MAX_TRIANGLES ||
           FAIL(error, "%s: its %s have %llu triangles, more than the limit of %d triangles; %s",
                import->settings->file, what, (unsigned long long)count, LEVEL_MAX_TRIANGLES, remedy);
}

typedef struct Copier {
    uint32_t *places;      // for each of the model's vertices, one more than where it was last put
    uint32_t first_vertex; // that was put with `frame`
    Frame frame;
} Copier;

static uint32_t copy_vertex(Import *import, Copier *copier, uint32_t vertex)
{
    if (copier->places[vertex] <= copier->first_vertex) {
        ARRAY_PUSH(&import->mesh.vertices, frame_point(&copier->frame, import->model->mesh.vertices.items[vertex]));
        copier->places[vertex] = import->mesh.vertices.count;
    }
    return copier->places[vertex] - 1;
}

// Faces keep their fronts through any mirroring.
static bool copy_part(Import *import, Copier *copier, uint32_t place, Error *error)
{
    const ModelPart *part = &import->model->parts.items[place];
    PartUse *use = &import->parts[place];
    if (!frame_equal(&part->frame, &copier->frame)) {
        *copier = (Copier){copier->places, import->mesh.vertices.count, part->frame};
    }
    bool flips = frame_mirrors(&part->frame) != (import->settings->flip_faces && part->kind != PART_CONVEX_COLLIDER);
    use->placed = (TriangleRange){import->mesh.triangles.count, part->triangles.count};
    for (uint32_t i = 0; i < part->triangles.count; i++) {
        Triangle triangle = {.material = place};
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = import->model->mesh.triangles.items[part->triangles.first + i].corners[corner];
            triangle.corners[corner] = copy_vertex(import, copier, vertex);
            Vec3 at = import->mesh.vertices.items[triangle.corners[corner]];
            if (!isfinite(at.x) || !isfinite(at.y) || !isfinite(at.z)) {
                return FAIL(error, "%s: node \"%.80s\": a vertex is not at a finite position", import->settings->file,
                            model_part_name(import->model, part));
            }
            use->bounds = bounds_including(use->bounds, at);
        }
        ARRAY_PUSH(&import->mesh.triangles, flips ? triangle_flipped(triangle) : triangle);
    }
    return true;
}

static bool copy_parts(Import *import, Error *error)
{
    bool has_room = count_triangles(import, explains_colliders) <= LEVEL_MAX_TRIANGLES;
    Copier copier = {.places = NEW_ARRAY(uint32_t, import->model->mesh.vertices.count)};
    bool copied = true;
    for (uint32_t i = 0; copied && i < import->model->parts.count; i++) {
        const PartUse *use = &import->parts[i];
        bool is_needed = part_is_scenery(use) || is_in_marker(use) || (has_room && explains_colliders(use));
        copied = !is_needed || copy_part(import, &copier, i, error);
    }
    free(copier.places);
    return copied;
}

static Bounds bounds_of(const Import *import, PartFilter *counts)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < import->model->parts.count; i++) {
        bounds = counts(&import->parts[i]) ? bounds_joined(bounds, import->parts[i].bounds) : bounds;
    }
    return bounds;
}

Bounds import_bounds(const Import *import)
{
    return bounds_of(import, count_triangles(import, is_visible_scenery) > 0 ? is_visible_scenery : part_is_scenery);
}

// Games put a vast collider under a level, so that nothing falls for ever.
static void omit_vast_colliders(Import *import)
{
    Bounds level = import_bounds(import);
    for (PartUse *use = import->parts; use < import->parts + import->model->parts.count; use++) {
        if (is_collider_scenery(use) && !placement_level_fits(bounds_joined(level, use->bounds), 0, &(Error){0})) {
            use->omission = OMITTED_TOO_LARGE;
        }
    }
}

bool import_select(Import *import, Error *error)
{
    const Model *model = import->model;
    import->parts = NEW_ARRAY(PartUse, model->parts.count);
    for (uint32_t i = 0; i < model->parts.count; i++) {
        import->parts[i] = use_of(import, &model->parts.items[i]);
    }
    if (!check_count(import, is_visible_scenery, "visible meshes",
                     "\"ignore\" small detail, or export colliders and set \"geometry\" to \"colliders\"", error) ||
        !check_count(import, is_collider_scenery, "colliders", "\"ignore\" some of them", error) ||
        !check_count(import, is_in_marker, "markers", "give them simpler meshes", error) ||
        !copy_parts(import, error)) {
        return false;
    }
    bool is_empty = count_triangles(import, part_is_scenery) == 0;
    if (!is_empty && !placement_level_fits(import_bounds(import), placement_scale(model, import->settings), error)) {
        error_prefix(error, "%s: ", import->settings->file);
        return false;
    }
    omit_vast_colliders(import);
    return true;
}

void import_free(Import *import)
{
    mesh_free(&import->mesh);
    free(import->parts);
}
