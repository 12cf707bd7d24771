#include "level/part.h"

#include "base/random.h"
#include "level/rays.h"

#include <stdatomic.h>
#include <string.h>

// The floors of a part that is tilted further may be walls.
#define UPRIGHT_COS 0.9F

typedef struct SharedPart {
    LevelPart part;
    atomic_uint holders;
    Arena arena;
} SharedPart;

uint64_t level_key_with(uint64_t key, float value)
{
    float number = value + 0;
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return hash_u64(key + 1) ^ bits;
}

static uint64_t key_with_vec3(uint64_t key, Vec3 v)
{
    return level_key_with(level_key_with(level_key_with(key, v.x), v.y), v.z);
}

static uint64_t key_with_box(uint64_t key, const Box *box, uint32_t material)
{
    for (int axis = 0; axis < 3; axis++) {
        key = level_key_with(key_with_vec3(key, box->axes[axis]), box->half_m[axis]);
    }
    return hash_u64(key_with_vec3(key, box->centre)) + material;
}

uint64_t level_geometry_key(const LevelDef *def)
{
    uint64_t key = def->mesh.triangles.count;
    for (const Vec3 *vertex = def->mesh.vertices.items; vertex < END_OF(def->mesh.vertices); vertex++) {
        key = key_with_vec3(key, *vertex);
    }
    for (const Triangle *triangle = def->mesh.triangles.items; triangle < END_OF(def->mesh.triangles); triangle++) {
        key = hash_u64(key + ((uint64_t)triangle->corners[0] << 32 | triangle->corners[1]));
        key = hash_u64(key + ((uint64_t)triangle->corners[2] << 32 | triangle->material));
    }
    for (const DoorDef *door = def->doors.items; door < END_OF(def->doors); door++) {
        key = hash_u64(key_with_box(key, &door->box, (uint32_t)door->material)) + door->kind;
    }
    for (const LinkDef *link = def->links.items; link < END_OF(def->links); link++) {
        key = level_key_with(key_with_vec3(key_with_vec3(key, link->from), link->to), link->takes_s);
        key = hash_u64(hash_u64(key) + link->kind) + link->both_ways;
    }
    for (const AreaDef *area = def->areas.items; area < END_OF(def->areas); area++) {
        key = level_key_with(level_key_with(key, area->walking.walk_cost), area->walking.chase_cost);
        key = key_with_box(key, &area->box, area->walking.off_limits);
    }
    return key;
}

Bounds level_bounds(const LevelDef *def)
{
    Bounds bounds = mesh_bounds(&def->mesh);
    for (const DoorDef *door = def->doors.items; door < END_OF(def->doors); door++) {
        bounds = bounds_joined(bounds, box_bounds(&door->box));
    }
    return bounds;
}

LevelSurface level_surface(const Mesh *mesh)
{
    double all_m2 = 0;
    double wall_m2 = 0;
    double sides_m = 0;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 area_normal = mesh_area_normal(mesh, i);
        all_m2 += vec3_length(area_normal) / 2;
        wall_m2 += fabsf(area_normal.y) < vec3_length(area_normal) / 2 ? vec3_length(area_normal) / 2 : 0;
        for (int side = 0; side < 3; side++) {
            sides_m += vec3_distance(mesh_corner(mesh, i, side), mesh_corner(mesh, i, (side + 1) % 3));
        }
    }
    return (LevelSurface){llround(all_m2), llround(wall_m2), llround(sides_m)};
}

LevelSurface piece_surface(const Piece *piece)
{
    if (piece->part) {
        LevelSurface surface = piece->part->surface;
        surface.wall_m2 = fabsf(piece->transform.axes[1].y) < UPRIGHT_COS ? surface.all_m2 : surface.wall_m2;
        return surface;
    }
    Mesh mesh = {0};
    Box box = piece_box(piece);
    mesh_add_box(&mesh, &box, 0);
    LevelSurface surface = level_surface(&mesh);
    mesh_free(&mesh);
    return surface;
}

bool level_surface_fits(LevelSurface surface, Error *error)
{
    double surface_km2 = (double)surface.all_m2 / 1e6;
    double wall_km2 = (double)surface.wall_m2 / 1e6;
    double sides_km = (double)surface.sides_m / 1e3;
    if (surface_km2 > LEVEL_MAX_SURFACE_KM2 || wall_km2 > LEVEL_MAX_WALL_KM2) {
        return FAIL(error, "its surfaces cover %.0f square km, %.0f of them walls, and the limits are %.0f and %.0f",
                    surface_km2, wall_km2, LEVEL_MAX_SURFACE_KM2, LEVEL_MAX_WALL_KM2);
    }
    return sides_km <= LEVEL_MAX_SIDES_KM ||
           FAIL(error, "its triangles' sides add up to %.0f km, and the limit is %.0f km", sides_km,
                LEVEL_MAX_SIDES_KM);
}

bool level_fits(uint64_t triangle_count, uint64_t door_count, Bounds bounds, Error *error)
{
    if (triangle_count > LEVEL_MAX_TRIANGLES) {
        return FAIL_FULL(error, "the level would have more than the limit of %d triangles", LEVEL_MAX_TRIANGLES);
    }
    if (door_count > LEVEL_MAX_DOORS) {
        return FAIL_FULL(error, "the level would have more than the limit of %d doors", LEVEL_MAX_DOORS);
    }
    if (triangle_count + door_count > 0 && !(vec3_in_world(bounds.min) && vec3_in_world(bounds.max))) {
        return FAIL(error, "the level would not lie within %.0f m of the origin", WORLD_LIMIT_M);
    }
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    float longest_m = max_f(size.x, max_f(size.y, size.z));
    return longest_m <= LEVEL_MAX_EXTENT_M ||
           FAIL(error, "the level would be %.0f m across, and the limit is %.0f m", longest_m, LEVEL_MAX_EXTENT_M);
}

static void *copy_of(Arena *arena, const void *items, uint32_t count, uint32_t room, size_t item_size)
{
    void *copy = arena_alloc(arena, room, item_size);
    return count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

// `def` has room for them.
static void append_ways(LevelDef *def, const LevelDef *from, const Transform *transform)
{
    for (const LinkDef *link = from->links.items; link < END_OF(from->links); link++) {
        def->links.items[def->links.count++] = (LinkDef){NULL,
                                                         link->kind,
                                                         transform_point(transform, link->from),
                                                         transform_point(transform, link->to),
                                                         link->both_ways,
                                                         link->takes_s};
    }
    for (const AreaDef *area = from->areas.items; area < END_OF(from->areas); area++) {
        def->areas.items[def->areas.count++] = (AreaDef){NULL, transform_box(transform, &area->box), area->walking};
    }
}

static void copy_lists(LevelDef *own, const LevelDef *def, Arena *arena)
{
    own->doors.count = def->doors.count;
    own->doors.items = copy_of(arena, def->doors.items, def->doors.count, def->doors.count, sizeof(DoorDef));
    for (DoorDef *door = own->doors.items; door < END_OF(own->doors); door++) {
        door->name = door->name ? arena_copy_text(arena, door->name, strlen(door->name)) : NULL;
    }
    own->materials.count = def->materials.count;
    own->materials.items =
        copy_of(arena, def->materials.items, def->materials.count, def->materials.count, sizeof(Material));
    for (Material *material = own->materials.items; material < END_OF(own->materials); material++) {
        material->name = NULL;
    }
    own->links.items = arena_alloc(arena, def->links.count, sizeof(LinkDef));
    own->areas.items = arena_alloc(arena, def->areas.count, sizeof(AreaDef));
    Transform unmoved = transform_identity();
    append_ways(own, def, &unmoved);
}

LevelPart *part_create(const LevelDef *def, Error *error)
{
    Bounds bounds = level_bounds(def);
    if (def->mesh.triangles.count + def->doors.count == 0) {
        error_set(error, "it has no triangles, boxes or doors");
        return NULL;
    }
    if (!level_fits(def->mesh.triangles.count, def->doors.count, bounds, error) ||
        !level_surface_fits(level_surface(&def->mesh), error)) {
        return NULL;
    }
    SharedPart *shared = NEW(SharedPart);
    atomic_init(&shared->holders, 1);
    LevelPart *part = &shared->part;
    *part = (LevelPart){.def.acoustics = def->acoustics,
                        .bounds = bounds,
                        .surface = level_surface(&def->mesh),
                        .key = level_geometry_key(def)};
    mesh_append(&part->def.mesh, &def->mesh, NULL);
    copy_lists(&part->def, def, &shared->arena);
    part->rays = rays_create_quickly(&part->def, error);
    if (!part->rays) {
        part_release(part);
        return NULL;
    }
    return part;
}

LevelPart *part_retain(LevelPart *part)
{
    if (part) {
        atomic_fetch_add(&((SharedPart *)part)->holders, 1);
    }
    return part;
}

void part_release(LevelPart *part)
{
    SharedPart *shared = (SharedPart *)part;
    if (shared && atomic_fetch_sub(&shared->holders, 1) == 1) {
        rays_destroy(part->rays);
        mesh_free(&part->def.mesh);
        arena_free(&shared->arena);
        free(shared);
    }
}

Piece piece_of_box(uint32_t id, const Box *box, uint32_t material)
{
    return (Piece){id, .transform = {box->centre, {box->axes[0], box->axes[1], box->axes[2]}},
                   .half_m = {box->half_m[0], box->half_m[1], box->half_m[2]}, .material = material};
}

static Box box_at(const Transform *transform, const float half_m[3])
{
    const Vec3 *axes = transform->axes;
    return (Box){transform->at, {axes[0], axes[1], axes[2]}, {half_m[0], half_m[1], half_m[2]}};
}

Box piece_box(const Piece *piece)
{
    if (!piece->part) {
        return box_at(&piece->transform, piece->half_m);
    }
    Box local = box_from_bounds(piece->part->bounds);
    return transform_box(&piece->transform, &local);
}

uint64_t piece_key(const Piece *piece)
{
    Box frame = box_at(&piece->transform, piece->part ? (float[3]){0} : piece->half_m);
    return piece->part ? key_with_box(piece->part->key, &frame, 0) : key_with_box(0, &frame, piece->material);
}

bool piece_has_same_pose(const Piece *a, const Piece *b)
{
    return transform_equal(&a->transform, &b->transform) && a->material == b->material &&
           a->half_m[0] == b->half_m[0] && a->half_m[1] == b->half_m[1] && a->half_m[2] == b->half_m[2];
}

uint32_t piece_triangle_count(const Piece *piece)
{
    return piece->part ? piece->part->def.mesh.triangles.count : BOX_TRIANGLES;
}

uint32_t piece_door_count(const Piece *piece)
{
    return piece->part ? piece->part->def.doors.count : 0;
}

DoorDef piece_door(const Piece *piece, uint32_t door)
{
    DoorDef def = piece->part->def.doors.items[door];
    def.box = transform_box(&piece->transform, &def.box);
    return def;
}

// By place first, which keeps neighbours together in the mesh.
static int compare_pieces(const void *first, const void *second)
{
    const Piece *a = first;
    const Piece *b = second;
    const float places[][2] = {{a->transform.at.x, b->transform.at.x},
                               {a->transform.at.z, b->transform.at.z},
                               {a->transform.at.y, b->transform.at.y}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (places[i][0] != places[i][1]) {
            return places[i][0] < places[i][1] ? -1 : 1;
        }
    }
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->id > b->id) - (a->id < b->id);
}

static void add_piece(LevelDef *def, Piece *piece)
{
    piece->first_door = (int32_t)def->doors.count;
    for (uint32_t door = 0; door < piece_door_count(piece); door++) {
        def->doors.items[def->doors.count++] = piece_door(piece, door);
    }
    if (piece->part) {
        mesh_append(&def->mesh, &piece->part->def.mesh, &piece->transform);
        append_ways(def, &piece->part->def, &piece->transform);
    } else {
        Box box = piece_box(piece);
        mesh_add_box(&def->mesh, &box, piece->material);
    }
}

bool level_add_pieces(LevelDef *def, const Piece *pieces, uint32_t count, Arena *arena, Error *error)
{
    if (count == 0) {
        return true;
    }
    uint64_t triangle_count = def->mesh.triangles.count;
    uint64_t door_count = def->doors.count;
    uint32_t link_count = def->links.count;
    uint32_t area_count = def->areas.count;
    Bounds bounds = level_bounds(def);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        Box box = piece_box(piece);
        bounds = bounds_joined(bounds, box_bounds(&box));
        triangle_count += piece_triangle_count(piece);
        door_count += piece_door_count(piece);
        link_count += piece->part ? piece->part->def.links.count : 0;
        area_count += piece->part ? piece->part->def.areas.count : 0;
    }
    if (!level_fits(triangle_count, door_count, bounds, error)) {
        return false;
    }
    LevelDef own = *def;
    def->pieces.items = copy_of(arena, pieces, count, count, sizeof *pieces);
    def->pieces.count = count;
    for (uint32_t i = 0; i < count; i++) {
        def->pieces.items[i].key = piece_key(&pieces[i]);
    }
    qsort(def->pieces.items, count, sizeof *pieces, compare_pieces);
    def->doors.items = copy_of(arena, own.doors.items, own.doors.count, (uint32_t)door_count, sizeof(DoorDef));
    def->links.items = copy_of(arena, own.links.items, own.links.count, link_count, sizeof(LinkDef));
    def->areas.items = copy_of(arena, own.areas.items, own.areas.count, area_count, sizeof(AreaDef));
    for (uint32_t i = 0; i < count; i++) {
        add_piece(def, &def->pieces.items[i]);
    }
    def->of_pieces = (LevelCounts){
        def->mesh.vertices.count - own.mesh.vertices.count, def->mesh.triangles.count - own.mesh.triangles.count,
        def->doors.count - own.doors.count, link_count - own.links.count, area_count - own.areas.count};
    return true;
}

LevelDef level_without_pieces(const LevelDef *def)
{
    LevelDef own = {def->mesh, .acoustics = def->acoustics};
    own.materials = def->materials;
    own.doors = def->doors;
    own.links = def->links;
    own.areas = def->areas;
    own.mesh.vertices.count -= def->of_pieces.vertices;
    own.mesh.triangles.count -= def->of_pieces.triangles;
    own.doors.count -= def->of_pieces.doors;
    own.links.count -= def->of_pieces.links;
    own.areas.count -= def->of_pieces.areas;
    return own;
}
