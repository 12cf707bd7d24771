#include "level/ray_trees.h"

#include "base/bounds_tree.h"
#include "level/seams.h"
#include "level/trunks.h"

// Embree cuts a quad along its second and fourth corners, so any two triangles that share a side make one, flat or not.
static bool pair_up(const Mesh *mesh, uint32_t first, Vec3 quad[4])
{
    const Triangle *pair = &mesh->triangles.items[first];
    for (int i = 0; i < 9 && first + 1 < mesh->triangles.count && pair[0].material == pair[1].material; i++) {
        for (int corner = 0; corner < 2; corner++) {
            quad[corner] = mesh_corner(mesh, first, (i + corner) % 3);
        }
        quad[2] = mesh_corner(mesh, first + 1, i / 3);
        quad[3] = mesh_corner(mesh, first, (i + 2) % 3);
        if (vec3_equal(quad[3], mesh_corner(mesh, first + 1, (i / 3 + 1) % 3)) &&
            vec3_equal(quad[1], mesh_corner(mesh, first + 1, (i / 3 + 2) % 3))) {
            return true;
        }
    }
    return false;
}

// Exporters write a face's triangles one after another. Pairing them halves the tree. Returns how many it took.
static uint32_t add_quad(RayGeometry *geometry, const Mesh *mesh, uint32_t triangle)
{
    Vec3 corners[4];
    bool paired = pair_up(mesh, triangle, corners);
    uint32_t first = geometry->vertices.count;
    for (int corner = 0; corner < 4; corner++) {
        ARRAY_PUSH(&geometry->vertices,
                   paired ? corners[corner] : mesh_corner(mesh, triangle, corner < 3 ? corner : 2));
    }
    ARRAY_PUSH(&geometry->quads,
               (Quad){{first, first + 1, first + 2, first + 3}, mesh->triangles.items[triangle].material, triangle});
    return paired ? 2 : 1;
}

static void filter_doors(const struct RTCFilterFunctionNArguments *hit)
{
    if (hit->N == 1 && ((const struct RTCRay *)hit->ray)->id == FILTERED_RAY) {
        const FilteredQuery *query = (const FilteredQuery *)hit->context;
        const Quad *face = &query->doors->quads.items[((const struct RTCHit *)hit->hit)->primID];
        hit->valid[0] = query->filter->passes(query->filter->context, (int32_t)face->material) ? 0 : -1;
    }
}

static void attach_geometry(RayTree *tree, unsigned id)
{
    RayGeometry *source = &tree->geometries[id];
    if (source->quads.count == 0) {
        return;
    }
    ARRAY_RESERVE(&source->vertices, source->vertices.count + 1); // Embree reads 16 bytes of the last one
    RTCGeometry geometry = rtcNewGeometry(ray_device_embree(tree->device), RTC_GEOMETRY_TYPE_QUAD);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, source->vertices.items, 0,
                               sizeof(Vec3), source->vertices.count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, source->quads.items, 0,
                               sizeof(Quad), source->quads.count);
    rtcSetGeometryMask(geometry, id == SEAM_PATCHES ? STOPS_AIR : id);
    rtcSetGeometryIntersectFilterFunction(geometry, id == STOPS_AS_SHUT_DOOR ? filter_doors : NULL);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(tree->scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static void add_mesh_from(RayGeometry *geometry, const Mesh *mesh, uint32_t first)
{
    for (uint32_t triangle = first; triangle < mesh->triangles.count;) {
        triangle += add_quad(geometry, mesh, triangle);
    }
}

// Of the triangles and doors that follow those of `before`.
static RayTree *add_tree(Rays *rays, RayDevice *device, const LevelDef *def, const LevelDef *before,
                         enum RTCBuildQuality quality)
{
    RayTree *tree = NEW(RayTree);
    *tree = (RayTree){device, rtcNewScene(ray_device_embree(device)), .bounds = level_bounds(def),
                      .is_empty = def->mesh.triangles.count == before->mesh.triangles.count &&
                                  def->doors.count == before->doors.count};
    // Unless it is robust, rays slip between neighbouring triangles.
    rtcSetSceneFlags(tree->scene, RTC_SCENE_FLAG_ROBUST | SCENE_FLAG_QUERY_FILTER);
    rtcSetSceneBuildQuality(tree->scene, quality);
    // A part on its own does not show what a post will stand among.
    tree->are_trunks = quality == RTC_BUILD_QUALITY_HIGH ? trunks_find(def, before->mesh.triangles.count) : NULL;
    for (uint32_t triangle = before->mesh.triangles.count; triangle < def->mesh.triangles.count;) {
        unsigned stops = material_stops(&def->materials.items[def->mesh.triangles.items[triangle].material]);
        stops ^= tree->are_trunks && tree->are_trunks[triangle] ? STOPS_AIR | STOPS_AS_TRUNK : 0;
        triangle += add_quad(&tree->geometries[stops], &def->mesh, triangle);
    }
    Mesh doors = level_door_mesh(def);
    add_mesh_from(&tree->geometries[STOPS_AS_SHUT_DOOR], &doors, before->doors.count * BOX_TRIANGLES);
    mesh_free(&doors);
    tree->geometries[STOPS_AS_SHUT_DOOR].is_of_doors = true;
    tree->geometries[SEAM_PATCHES].is_of_seams = true;
    for (unsigned id = 0; id < GEOMETRY_COUNT; id++) {
        attach_geometry(tree, id);
    }
    rtcCommitScene(tree->scene);
    if (!tree->is_empty) {
        rays->trees[rays->tree_count++] = tree;
    }
    return tree;
}

// Beside the triangles of `def`.
static void add_seam_patches(const Rays *rays, RayTree *tree, const LevelDef *def)
{
    uint32_t first = tree->seam_patches.triangles.count;
    seams_patch(rays, def, &tree->seam_patches);
    if (tree->seam_patches.triangles.count > first) {
        add_mesh_from(&tree->geometries[SEAM_PATCHES], &tree->seam_patches, first);
        attach_geometry(tree, SEAM_PATCHES);
        rtcCommitScene(tree->scene);
    }
}

// The pieces' triangles, and those of the level's own that could have a seam with them. The caller frees the list.
static LevelDef round_the_pieces(const LevelDef *def)
{
    BoundsTree pieces = {0};
    for (const Piece *piece = def->pieces.items; piece < END_OF(def->pieces); piece++) {
        Box box = piece_box(piece);
        bounds_tree_add(&pieces, bounds_grown(box_bounds(&box), 2 * WIDEST_SEAM_M), NULL);
    }
    LevelDef near = *def;
    near.mesh = (Mesh){.vertices = def->mesh.vertices};
    for (uint32_t triangle = 0; triangle < def->mesh.triangles.count; triangle++) {
        bool is_near = triangle >= def->mesh.triangles.count - def->of_pieces.triangles;
        for (int side = 0; side < 3 && !is_near; side++) {
            is_near = bounds_tree_has_any_along(&pieces, mesh_corner(&def->mesh, triangle, side),
                                                mesh_corner(&def->mesh, triangle, (side + 1) % 3));
        }
        if (is_near) {
            ARRAY_PUSH(&near.mesh.triangles, def->mesh.triangles.items[triangle]);
        }
    }
    bounds_tree_free(&pieces);
    return near;
}

static bool add_pieces(Rays *rays, Error *error)
{
    if (rays->def->pieces.count == 0) {
        return true;
    }
    RayDevice *device = ray_device_begin_build(error);
    if (!device) {
        return false;
    }
    LevelDef own = level_without_pieces(rays->def);
    rays->of_pieces = add_tree(rays, device, rays->def, &own, RTC_BUILD_QUALITY_HIGH);
    mesh_append(&rays->of_pieces->seam_patches, &rays->own->seam_patches, NULL);
    LevelDef near = round_the_pieces(rays->def);
    add_seam_patches(rays, rays->of_pieces, &near);
    ARRAY_FREE(&near.mesh.triangles);
    return ray_device_end_build(device, error);
}

static Rays *kept_if(bool is_good, Rays *rays)
{
    if (!is_good) {
        rays_destroy(rays);
    }
    return is_good ? rays : NULL;
}

static Rays *create_own(const LevelDef *def, enum RTCBuildQuality quality, Error *error)
{
    RayDevice *device = ray_device_begin_build(error);
    if (!device) {
        return NULL;
    }
    LevelDef own = level_without_pieces(def);
    Rays *rays = NEW(Rays);
    rays->def = def;
    rays->own = add_tree(rays, device, &own, &(LevelDef){0}, quality);
    rays->own->surface = level_surface(&own.mesh);
    if (quality == RTC_BUILD_QUALITY_HIGH) {
        add_seam_patches(rays, rays->own, &own);
    }
    return kept_if(ray_device_end_build(device, error), rays);
}

Rays *rays_create(const LevelDef *def, Error *error)
{
    Rays *rays = create_own(def, RTC_BUILD_QUALITY_HIGH, error);
    return kept_if(rays && add_pieces(rays, error), rays);
}

Rays *rays_create_quickly(const LevelDef *def, Error *error)
{
    return create_own(def, RTC_BUILD_QUALITY_MEDIUM, error);
}

Rays *rays_view(Rays *view, const Rays *of, RayOverlay overlay)
{
    view = view ? view : NEW(Rays);
    *view = (Rays){of->def, {of->own}, !of->own->is_empty, overlay, of->own, .shares_own = true};
    return view;
}

Rays *rays_for_baking(const Rays *of, RayReach *reach)
{
    Rays *view = memory_copy(of, sizeof *of);
    view->is_for_baking = true;
    view->reach = reach;
    return view;
}

Rays *rays_create_sharing(const LevelDef *def, const Rays *other, Error *error)
{
    Rays *rays = rays_view(NULL, other, (RayOverlay){0});
    rays->def = def;
    return kept_if(add_pieces(rays, error), rays);
}

bool rays_share_own_mesh(const Rays *a, const Rays *b)
{
    return a->own == b->own;
}

LevelSurface rays_own_surface(const Rays *rays)
{
    return rays->own->surface;
}

Bounds rays_own_bounds(const Rays *rays)
{
    return rays->own->bounds;
}

static void destroy_tree(RayTree *tree)
{
    if (!tree) {
        return;
    }
    rtcReleaseScene(tree->scene);
    ray_device_release(tree->device);
    for (unsigned id = 0; id < GEOMETRY_COUNT; id++) {
        ARRAY_FREE(&tree->geometries[id].vertices);
        ARRAY_FREE(&tree->geometries[id].quads);
    }
    mesh_free(&tree->seam_patches);
    free(tree->are_trunks);
    free(tree);
}

void rays_destroy(Rays *rays)
{
    if (rays && !rays->is_for_baking) {
        destroy_tree(rays->of_pieces);
        destroy_tree(rays->shares_own ? NULL : rays->own);
    }
    free(rays);
}

const Mesh *rays_seam_patches(const Rays *rays)
{
    return &(rays->of_pieces ? rays->of_pieces : rays->own)->seam_patches;
}

void rays_visit_quads(const Rays *rays, void (*visit)(void *context, const RayQuad *quad), void *context)
{
    for (uint32_t i = 0; i < rays->tree_count * GEOMETRY_COUNT; i++) {
        const RayGeometry *geometry = &rays->trees[i / GEOMETRY_COUNT]->geometries[i % GEOMETRY_COUNT];
        for (const Quad *quad = geometry->quads.items; quad < END_OF(geometry->quads); quad++) {
            uint32_t material =
                geometry->is_of_doors ? (uint32_t)rays->def->doors.items[quad->material].material : quad->material;
            visit(context, &(RayQuad){&geometry->vertices.items[quad->corners[0]], material, i % GEOMETRY_COUNT});
        }
    }
}

bool rays_has_trunks(const Rays *rays)
{
    return rays->own->are_trunks || (rays->of_pieces && rays->of_pieces->are_trunks);
}

bool rays_stops_air(const Rays *rays, uint32_t triangle)
{
    const LevelDef *def = rays->def;
    const RayTree *tree = triangle < def->mesh.triangles.count - def->of_pieces.triangles ? rays->own : rays->of_pieces;
    return def->materials.items[def->mesh.triangles.items[triangle].material].airtight &&
           !(tree->are_trunks && tree->are_trunks[triangle]);
}
