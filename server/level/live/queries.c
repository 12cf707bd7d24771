// Rays against what is there now. No result depends on the order in which the tree offers things.
#include "level/live/ride.h"
#include "level/live/state.h"
#include "level/seams.h"

#define PATCHES_M (4 * WIDEST_SEAM_M) // by which those over its seams may stand out from a part

enum {
    SOLID_KINDS = OCCUPANT_BOX | OCCUPANT_PART,
    ALL_KINDS = OCCUPANT_DOOR | SOLID_KINDS,
    BATCH_SIZE = 32,
};

// What a ray makes of a box that it starts in.
typedef enum FromInside {
    INSIDE_STOPS_AT_ONCE,
    INSIDE_PASSES,
    INSIDE_MEETS_ITS_FACE, // as in a mesh
} FromInside;

typedef struct Cast {
    Vec3 from, to;
    unsigned stops, kinds;
    FromInside from_inside;
    bool baked_only, any_will_do;
    bool skips_baked_doors;
    OccupantHandle only, ignored; // a piece with its doors, or none

    const Occupant *nearest;
    float share;
    bool is_from_inside;
} Cast;

// What is left in the frame when a door has slid aside along its width.
static Box leaf_of(const Obstacle *obstacle)
{
    Box leaf = obstacle->box;
    int width = box_width_axis(&leaf);
    leaf.centre = vec3_add_scaled(leaf.centre, leaf.axes[width], -leaf.half_m[width] * obstacle->open);
    leaf.half_m[width] *= 1 - obstacle->open;
    return leaf;
}

static float share_to_box(const Cast *cast, const Obstacle *obstacle, Span *inside)
{
    if (obstacle->open >= 1 || !(material_stops(obstacle->material) & cast->stops)) {
        return INFINITY;
    }
    Box leaf = obstacle->open > 0 ? leaf_of(obstacle) : obstacle->box;
    if (!box_clip_segment(&leaf, cast->from, cast->to, inside)) {
        return INFINITY;
    }
    if (inside->enter > 0 || cast->from_inside == INSIDE_STOPS_AT_ONCE) {
        return inside->enter;
    }
    return cast->from_inside == INSIDE_MEETS_ITS_FACE && inside->leave < 1 ? inside->leave : INFINITY;
}

static float share_to_part(const Cast *cast, const Piece *piece)
{
    Vec3 from = transform_point_back(&piece->transform, cast->from);
    Vec3 to = transform_point_back(&piece->transform, cast->to);
    if (!bounds_overlap((Bounds){vec3_min(from, to), vec3_max(from, to)},
                        bounds_grown(piece->part->bounds, PATCHES_M))) {
        return INFINITY;
    }
    if (cast->any_will_do) {
        return rays_blocked(piece->part->rays, from, to, cast->stops) ? 0 : INFINITY;
    }
    return rays_clear_share(piece->part->rays, from, to, cast->stops);
}

static bool keep_nearest(void *context, void *item)
{
    Cast *cast = context;
    const Occupant *occupant = item;
    OccupantKind kind = occupant_kind(occupant);
    const LivePiece *live = kind == OCCUPANT_DOOR ? ((const LiveDoor *)item)->owner : item;
    OccupantHandle piece = live ? live->occupant.handle : 0;
    if (!(kind & cast->kinds) || (cast->only && piece != cast->only) ||
        (live && (piece == cast->ignored || (cast->baked_only && !live->is_baked)))) {
        return true;
    }
    if (kind == OCCUPANT_DOOR && cast->skips_baked_doors && (!live || live->is_baked)) {
        return true;
    }
    Span inside = {1, 1};
    float share =
        kind == OCCUPANT_PART ? share_to_part(cast, &live->piece) : share_to_box(cast, &occupant->obstacle, &inside);
    if (share <= 1 &&
        (!cast->nearest || share < cast->share || (share == cast->share && occupant->handle < cast->nearest->handle))) {
        cast->nearest = occupant;
        cast->share = share;
        cast->is_from_inside = inside.enter <= 0;
    }
    return !(cast->nearest && cast->any_will_do);
}

static void visit_along(const Obstacles *obstacles, unsigned kinds, Vec3 from, Vec3 to, BoundsVisitor *visit,
                        void *context)
{
    if ((kinds & OCCUPANT_DOOR) && obstacles->doors.count > 0) {
        bounds_tree_along(&obstacles->door_tree, from, to, visit, context);
    }
    if ((kinds & OCCUPANT_PART ? obstacles->pieces.count : obstacles->box_count) > 0) {
        bounds_tree_along(&obstacles->piece_tree, from, to, visit, context);
    }
}

static bool meets_occupant(const Obstacles *obstacles, Cast *cast)
{
    visit_along(obstacles, cast->kinds, cast->from, cast->to, keep_nearest, cast);
    return cast->nearest != NULL;
}

static void describe_part(const Cast *cast, const Piece *piece, RayHit *hit, RayFace *face)
{
    const Transform *transform = &piece->transform;
    Vec3 from = transform_point_back(transform, cast->from);
    Vec3 to = transform_point_back(transform, cast->to);
    if (hit && rays_first_hit(piece->part->rays, from, to, cast->stops, hit)) {
        hit->at = vec3_lerp(cast->from, cast->to, cast->share);
        hit->normal = transform_direction(transform, hit->normal);
    }
    if (face && rays_first_face(piece->part->rays, from, to, cast->stops, face) <= 1) {
        for (uint32_t corner = 0; corner < face->corner_count; corner++) {
            face->corners[corner] = transform_point(transform, face->corners[corner]);
        }
    }
}

static void describe_box(const Obstacles *obstacles, const Cast *cast, RayHit *hit, RayFace *face)
{
    const Obstacle *obstacle = &cast->nearest->obstacle;
    Box leaf = leaf_of(obstacle);
    Vec3 at = vec3_lerp(cast->from, cast->to, cast->share);
    Vec3 outward = box_normal_at(&leaf, at);
    if (hit) {
        bool is_leaving = cast->is_from_inside && cast->from_inside == INSIDE_MEETS_ITS_FACE;
        *hit = (RayHit){at,
                        vec3_scale(outward, is_leaving ? -1 : 1),
                        vec3_distance(cast->from, at),
                        (uint32_t)(obstacle->material - obstacles->level->def->materials.items),
                        .door = obstacle->door,
                        .from_behind = cast->is_from_inside};
    }
    if (face) {
        box_face(&leaf, outward, face->corners);
        face->corner_count = cast->is_from_inside ? 0 : 4;
    }
}

// How far along it the first occupant lies, or INFINITY. `hit` and `face` may be null.
static float first_occupant(const Obstacles *obstacles, Cast *cast, RayHit *hit, RayFace *face)
{
    if (!meets_occupant(obstacles, cast)) {
        return INFINITY;
    }
    if (occupant_kind(cast->nearest) == OCCUPANT_PART) {
        describe_part(cast, &((const LivePiece *)cast->nearest)->piece, hit, face);
    } else if (hit || face) {
        describe_box(obstacles, cast, hit, face);
    }
    return cast->share;
}

static float cast_at_solids(const void *obstacles, Vec3 from, Vec3 to, unsigned stops, RayHit *hit, RayFace *face)
{
    return first_occupant(obstacles, &(Cast){from, to, stops, SOLID_KINDS, .from_inside = INSIDE_PASSES}, hit, face);
}

static float cast_at_remaining(const void *obstacles, Vec3 from, Vec3 to, unsigned stops, RayHit *hit, RayFace *face)
{
    Cast cast = {from, to, stops, SOLID_KINDS, INSIDE_MEETS_ITS_FACE, .baked_only = true};
    return first_occupant(obstacles, &cast, hit, face);
}

void queries_create_rays(Obstacles *obstacles)
{
    obstacles->mesh_rays = rays_view(obstacles->mesh_rays, obstacles->own_rays, (RayOverlay){0});
    obstacles->solid_rays =
        rays_view(obstacles->solid_rays, obstacles->own_rays, (RayOverlay){cast_at_solids, obstacles});
    obstacles->remaining_rays =
        rays_view(obstacles->remaining_rays, obstacles->own_rays, (RayOverlay){cast_at_remaining, obstacles});
}

Rays *obstacles_rays(const Obstacles *obstacles)
{
    return obstacles->solid_rays;
}

static inline bool has_occupants(const Obstacles *obstacles)
{
    return obstacles->doors.count + obstacles->pieces.count > 0;
}

static bool occupant_blocks(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops)
{
    return meets_occupant(obstacles, &(Cast){from, to, stops, ALL_KINDS, .any_will_do = true});
}

bool obstacles_blocked(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops)
{
    return rays_blocked(obstacles->mesh_rays, from, to, stops) ||
           (has_occupants(obstacles) && occupant_blocks(obstacles, from, to, stops));
}

bool queries_air_is_blocked(const Obstacles *obstacles, Vec3 from, Vec3 to)
{
    Cast cast = {from, to, STOPS_AIR, ALL_KINDS, INSIDE_MEETS_ITS_FACE, .any_will_do = true, .skips_baked_doors = true};
    return rays_blocked(obstacles->mesh_rays, from, to, STOPS_AIR) || meets_occupant(obstacles, &cast);
}

unsigned obstacles_blocked_fan(const Obstacles *obstacles, const RayFan *fan, unsigned stops)
{
    unsigned blocked = rays_blocked_fan(obstacles->mesh_rays, fan, stops);
    for (unsigned left = has_occupants(obstacles) ? fan->which & ~blocked : 0; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        blocked |= (unsigned)occupant_blocks(obstacles, fan->from, fan->to[i], stops) << i;
    }
    return blocked;
}

static bool first_hit(const Obstacles *obstacles, Cast cast, RayHit *hit)
{
    bool hits_mesh = !cast.only && rays_first_hit(obstacles->mesh_rays, cast.from, cast.to, cast.stops, hit);
    cast.to = hits_mesh ? hit->at : cast.to;
    return (has_occupants(obstacles) && first_occupant(obstacles, &cast, hit, NULL) <= 1) || hits_mesh;
}

bool obstacles_first_hit(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops, RayHit *hit, int32_t *door)
{
    bool found = first_hit(obstacles, (Cast){from, to, stops, .kinds = ALL_KINDS}, hit);
    if (door) {
        *door = found ? hit->door : NO_DOOR;
    }
    return found;
}

bool ride_first_hit(const Obstacles *obstacles, Barriers barriers, Vec3 from, Vec3 to, RayHit *hit)
{
    Cast cast = {from, to, STOPS_BODIES, barriers.is_let_out ? SOLID_KINDS : ALL_KINDS,
                 .from_inside = barriers.is_let_out ? INSIDE_PASSES : INSIDE_STOPS_AT_ONCE};
    *(barriers.of_carrier ? &cast.only : &cast.ignored) = barriers.carrier;
    return first_hit(obstacles, cast, hit);
}

bool obstacles_first_face(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned stops, RayFace *face)
{
    float share = rays_first_face(obstacles->mesh_rays, from, to, stops, face);
    Cast cast = {from, vec3_lerp(from, to, min_f(share, 1)), stops, .kinds = ALL_KINDS};
    bool hits_occupant = first_occupant(obstacles, &cast, NULL, face) <= 1;
    face->owner = cast.nearest ? cast.nearest->handle : 0;
    return hits_occupant || share <= 1;
}

static const Occupant *find_occupant(const Obstacles *obstacles, OccupantHandle handle)
{
    uint32_t id = (uint32_t)handle;
    if (handle != occupant_handle(OCCUPANT_DOOR, id)) {
        return (const Occupant *)obstacles_find_piece(obstacles, handle);
    }
    return id < obstacles->doors.count ? (const Occupant *)obstacles->doors.items[id] : NULL;
}

bool obstacles_faces_stand(const Obstacles *obstacles, uint64_t owner, uint64_t revision)
{
    const Occupant *occupant = owner ? find_occupant(obstacles, owner) : NULL;
    return obstacles->touched_revision <= revision && (!owner || (occupant && occupant->revision <= revision));
}

static Box box_of_occupant(const void *occupant)
{
    return ((const Occupant *)occupant)->obstacle.box;
}

bool obstacles_door_is_near(const Obstacles *obstacles, Vec3 at, float within_m)
{
    return bounds_tree_has_box_near(&obstacles->door_tree, at, within_m, box_of_occupant);
}

// The lowest handles above `after` among those that a segment touches.
typedef struct Batch {
    Vec3 from, to;
    unsigned kinds;
    OccupantHandle after;
    uint32_t count;
    struct Touched {
        const Occupant *occupant;
        Span inside;
    } touched[BATCH_SIZE + 1];
} Batch;

static bool add_to_batch(void *context, void *item)
{
    Batch *batch = context;
    const Occupant *occupant = item;
    Span inside;
    if ((occupant_kind(occupant) & batch->kinds) && occupant->handle > batch->after &&
        box_clip_segment(&occupant->obstacle.box, batch->from, batch->to, &inside)) {
        uint32_t place = batch->count;
        for (; place > 0 && batch->touched[place - 1].occupant->handle > occupant->handle; place--) {
            batch->touched[place] = batch->touched[place - 1];
        }
        batch->touched[place] = (struct Touched){occupant, inside};
        batch->count = min_u32(batch->count + 1, BATCH_SIZE);
    }
    return true;
}

void queries_along(const Obstacles *obstacles, Vec3 from, Vec3 to, unsigned kinds, OccupantVisitor *visit,
                   void *context)
{
    if (!has_occupants(obstacles)) {
        return;
    }
    Batch batch;
    batch.from = from;
    batch.to = to;
    batch.kinds = kinds;
    batch.after = 0;
    do {
        batch.count = 0;
        visit_along(obstacles, kinds, from, to, add_to_batch, &batch);
        for (uint32_t i = 0; i < batch.count; i++) {
            visit(context, batch.touched[i].occupant, batch.touched[i].inside);
            batch.after = batch.touched[i].occupant->handle;
        }
    } while (batch.count == BATCH_SIZE);
}

typedef struct Visit {
    ObstacleVisitor *visit;
    void *context;
} Visit;

static void visit_obstacle(void *context, const Occupant *occupant, Span inside)
{
    const Visit *visit = context;
    visit->visit(visit->context, &occupant->obstacle, inside);
}

void obstacles_along(const Obstacles *obstacles, Vec3 from, Vec3 to, ObstacleVisitor *visit, void *context)
{
    queries_along(obstacles, from, to, OCCUPANT_DOOR | OCCUPANT_BOX, visit_obstacle, &(Visit){visit, context});
}
