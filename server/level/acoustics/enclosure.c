#include "level/acoustics/enclosure.h"

#include "base/random.h"
#include "level/acoustics/clutter.h"
#include "level/acoustics/part_loss.h"
#include "level/acoustics/propagator.h"
#include "level/acoustics/transmission.h"

// A point that is less deep in a box is on it.
#define INSIDE_M 0.02F
#define CLEAR_OF_BOX_M 0.05F
// How far beyond a part its loss is measured: far enough for the way round it to count.
#define OUTSIDE_M 4.0F
// An ear adds the same figures up in another order.
#define ROUNDING_DB 0.01F

// Beyond that, a way is worked out for the nearest point of a grid and the nearest of some directions, and then kept.
#define GRID_M 0.25F
#define DIRECTION_STEP 0.125F

enum {
    KNOWN_WAYS = 4096
};

typedef struct KnownWay {
    uint64_t key;
    Propagation way; // in the part's frame
} KnownWay;

void enclosure_free_propagators(InteriorPropagators *propagators)
{
    for (uint32_t i = 0; i < INTERIOR_PROPAGATORS; i++) {
        propagator_destroy(propagators->items[i].propagator);
    }
    free(propagators->ways);
}

static float volume_m3(const LivePiece *live)
{
    const float *half_m = live->occupant.obstacle.box.half_m;
    return half_m[0] * half_m[1] * half_m[2];
}

// Being within a part's bounds is not enough: that may be under a wing. One that has only been put down is crossed like
// any other piece, until it is baked.
static bool encloses(const LivePiece *live, Vec3 at)
{
    Box box = live->occupant.obstacle.box;
    const Piece *piece = &live->piece;
    if (!piece->part) {
        box = box_grown(box, -INSIDE_M);
        return live->occupant.obstacle.material->airtight && box_contains(&box, at);
    }
    bool moves = rest_is_under_way(live) || live->interior;
    return moves && !live->is_baked && box_contains(&box, at) &&
           rays_blocked(piece->part->rays, transform_point_back(&piece->transform, at),
                        transform_point_back(&piece->transform, vec3_raised(at, -LEVEL_MAX_EXTENT_M)),
                        STOPS_AIR | STOPS_BODIES);
}

static bool keep_innermost(void *context, void *item)
{
    Enclosure *enclosure = context;
    const LivePiece *live = item;
    const LivePiece *best = enclosure->piece;
    if (encloses(live, enclosure->at) &&
        (!best || volume_m3(live) < volume_m3(best) ||
         (volume_m3(live) == volume_m3(best) && live->occupant.handle < best->occupant.handle))) {
        enclosure->piece = live;
    }
    return true;
}

// Through the nearest face that nothing covers. The route starts at the highest such face, which favours no direction.
static void find_way_out_of_box(const Obstacles *obstacles, Enclosure *enclosure)
{
    const Box *box = &enclosure->piece->occupant.obstacle.box;
    float highest_y = -INFINITY;
    enclosure->depth_m = vec3_distance(box->centre, box_corner(box, 0));
    for (unsigned face = 0; face < 6; face++) {
        Vec3 outward = box_face_normal(box, face);
        float depth_m = -box_height_over_face_m(box, face, enclosure->at);
        Vec3 outside = vec3_add_scaled(enclosure->at, outward, depth_m + CLEAR_OF_BOX_M);
        if (rays_blocked(obstacles->solid_rays, enclosure->at, outside, STOPS_AIR)) {
            continue;
        }
        enclosure->depth_m = min_f(enclosure->depth_m, depth_m);
        if (enclosure->piece->is_baked && outside.y > highest_y) {
            enclosure->start = outside;
            highest_y = outside.y;
        }
    }
}

Enclosure enclosure_find(const Obstacles *obstacles, Vec3 at)
{
    Enclosure enclosure = {.at = at, .start = at};
    if (obstacles->box_count + obstacles->unbaked_count > 0) {
        bounds_tree_within(&obstacles->piece_tree, (Bounds){at, at}, keep_innermost, &enclosure);
    }
    if (enclosure.piece && !enclosure.piece->piece.part) {
        find_way_out_of_box(obstacles, &enclosure);
    }
    return enclosure;
}

static bool is_covered(const Enclosure *enclosure)
{
    const Piece *piece = &enclosure->piece->piece;
    Vec3 sky = vec3_raised(enclosure->at, LEVEL_MAX_EXTENT_M);
    return !piece->part || rays_blocked(piece->part->rays, transform_point_back(&piece->transform, enclosure->at),
                                        transform_point_back(&piece->transform, sky), STOPS_AIR);
}

bool enclosure_holds_both(const Enclosure *a, const Enclosure *b)
{
    return a->piece && a->piece == b->piece && is_covered(a) && is_covered(b);
}

// With its source set. The work that a source's listeners share is kept.
static Propagator *interior_propagator(Propagator *outer, const LivePiece *live, Vec3 local_source)
{
    InteriorPropagators *kept = &outer->interiors;
    struct InteriorPropagator *found = NULL;
    for (uint32_t i = 0; i < INTERIOR_PROPAGATORS; i++) {
        found = kept->items[i].serial == live->interior_serial ? &kept->items[i] : found;
    }
    if (!found) {
        found = &kept->items[kept->next++ % INTERIOR_PROPAGATORS];
        propagator_destroy(found->propagator);
        *found = (struct InteriorPropagator){live->interior_serial,
                                             propagator_create(live->interior->level, live->interior)};
    }
    Propagator *inner = found->propagator;
    if (inner->field.revision_plus_one != live->interior->revision + 1 || !vec3_equal(inner->source, local_source)) {
        inner->obstacles = inner->field.obstacles = live->interior;
        propagator_set_source(inner, local_source, PROPAGATION_MAX_RANGE_M);
    }
    return inner;
}

// Until the part's own level is baked, and in a box.
static void reach_straight(const Propagator *propagator, const LivePiece *live, Vec3 from, Vec3 to, Propagation *result)
{
    float direct_m = vec3_distance(from, to);
    *result = (Propagation){losses_of_length(&propagator->level->def->acoustics, direct_m, direct_m, (Bending){0}),
                            direct_m, .route_m = direct_m, .last_corner = from, .storey_entry = from};
    if (live->piece.part) {
        part_loss_add(propagator->obstacles, live, from, to, result->loss_db.transmission);
    }
    losses_sum(&result->loss_db);
    result->path_m = result->loss_db.transmission[BAND_MID] > 0 ? INFINITY : direct_m;
}

// With nothing there but the piece. Leaves out the result's direction and delay.
static const Path *reach_alone(Propagator *propagator, const LivePiece *live, Vec3 from, Vec3 to, Propagation *result,
                               Path *heard_by)
{
    if (!live->interior) {
        reach_straight(propagator, live, from, to, result);
        return NULL;
    }
    const Transform *transform = &live->piece.transform;
    Propagator *inner = interior_propagator(propagator, live, transform_point_back(transform, from));
    propagator_trace(inner, transform_point_back(transform, to), result, heard_by);
    result->last_corner = transform_point(transform, result->last_corner);
    result->storey_entry = transform_point(transform, result->storey_entry);
    return &inner->air_path;
}

static void place_path(const Path *local, const Transform *transform, Path *path)
{
    path->count = local->count;
    for (uint32_t i = 0; i < local->count; i++) {
        path->points[i] = transform_point(transform, local->points[i]);
    }
}

static void make_straight_path(Vec3 from, Vec3 to, Path *path)
{
    path->points[0] = from;
    path->points[1] = to;
    path->count = 2;
}

// Along the way through the air, if there is one. Reflections go round whatever the route does.
static void add_cargo(Propagator *propagator, Vec3 listener, Propagation *result)
{
    Losses cargo = {0};
    Clutter clutter = {propagator->obstacles, {propagator->enclosure.piece}, .losses = &cargo};
    const Path *path = &propagator->air_path;
    Route *route = &propagator->chain;
    route->count = 0;
    route_append(route, (Waypoint){propagator->source, NO_EDGE});
    for (uint32_t i = 1; i + 1 < path->count; i++) {
        route_append(route, (Waypoint){path->points[i], NO_EDGE});
    }
    route_append(route, (Waypoint){listener, NO_EDGE});
    clutter_add_pieces(&clutter, route);
    Losses *losses = &result->loss_db;
    for (int band = 0; band < BAND_COUNT; band++) {
        float more_db = cargo.diffraction[band] + cargo.transmission[band];
        if (more_db > 0) {
            float reflected = (power_from_db(-losses->reflections[band]) - 1) *
                              power_from_db(min_f(more_db - clutter.sealed_db[band], TRANSMISSION_LIMIT_DB));
            losses->total[band] += more_db - losses->reflections[band] - db_from_power(1 + reflected);
            losses->reflections[band] = 0 - db_from_power(1 + reflected);
            losses->diffraction[band] += cargo.diffraction[band];
            losses->transmission[band] += cargo.transmission[band];
        }
    }
}

void enclosure_reach_inside(Propagator *propagator, Vec3 listener, Propagation *result, Path *heard_by)
{
    const LivePiece *live = propagator->enclosure.piece;
    const Path *air_path = reach_alone(propagator, live, propagator->source, listener, result, heard_by);
    if (air_path) {
        place_path(air_path, &live->piece.transform, &propagator->air_path);
    } else {
        make_straight_path(propagator->source, listener, &propagator->air_path);
        propagator->air_path.count = isinf(result->path_m) ? 0 : 2;
    }
    add_cargo(propagator, listener, result);
    if (heard_by && air_path) {
        place_path(heard_by, &live->piece.transform, heard_by);
    } else if (heard_by) {
        make_straight_path(propagator->source, listener, heard_by);
    }
}

float enclosure_most_reflected(Propagator *propagator)
{
    const LivePiece *live = propagator->enclosure.piece;
    if (!live || !live->interior) {
        return 0;
    }
    Vec3 source = transform_point_back(&live->piece.transform, propagator->source);
    return propagator_most_reflected(interior_propagator(propagator, live, source));
}

static float way_out_m(const Box *box, Vec3 from, Vec3 direction)
{
    float across_m = 2 * vec3_distance(box->centre, box_corner(box, 0));
    Span inside = {0, 0};
    box_clip_segment(box, from, vec3_add_scaled(from, direction, across_m), &inside);
    return inside.leave * across_m + OUTSIDE_M;
}

static Vec3 rounded(Vec3 v, float step)
{
    return vec3_scale(vec3(roundf(v.x / step) + 0, roundf(v.y / step) + 0, roundf(v.z / step) + 0), step);
}

// What is kept depends on its key alone, so no result depends on what was asked before.
static const Propagation *known_way(Propagator *propagator, const LivePiece *live, Vec3 at, Vec3 heading, bool leads_in)
{
    const float numbers[] = {at.x, at.y, at.z, heading.x, heading.y, heading.z, (float)leads_in};
    uint64_t key = hash_u64(live->interior_serial);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        key = level_key_with(key, numbers[i]);
    }
    for (uint32_t door = 0; door < piece_door_count(&live->piece); door++) {
        key = level_key_with(key, obstacles_door_open(live->interior, door));
    }
    InteriorPropagators *kept = &propagator->interiors;
    kept->ways = kept->ways ? kept->ways : NEW_ARRAY(KnownWay, KNOWN_WAYS);
    KnownWay *known = &kept->ways[hash_u64(key) % KNOWN_WAYS];
    if (known->key != key) {
        Box box = box_from_bounds(live->piece.part->bounds);
        Vec3 direction = vec3_unit_or(heading, vec3(0, 1, 0));
        Vec3 outside = vec3_add_scaled(at, direction, way_out_m(&box, at, direction));
        propagator_reach(interior_propagator(propagator, live, leads_in ? outside : at), leads_in ? at : outside,
                         &known->way);
        known->key = key;
    }
    return &known->way;
}

// Between the point and the open air in the direction of `towards`; or `towards` itself, if that is the other end and
// near.
static Propagation find_way(Propagator *propagator, const Enclosure *enclosure, Vec3 towards, bool is_other_end,
                            bool leads_in)
{
    const LivePiece *live = enclosure->piece;
    const Transform *transform = &live->piece.transform;
    Vec3 direction = vec3_unit_or(vec3_sub(towards, enclosure->at), vec3(0, 1, 0));
    float out_m = way_out_m(&live->occupant.obstacle.box, enclosure->at, direction);
    bool is_near = is_other_end && vec3_distance(enclosure->at, towards) < out_m;
    Vec3 local = transform_point_back(transform, enclosure->at);
    Vec3 on_grid = rounded(local, GRID_M);
    Propagation way;
    if (is_near || !live->interior ||
        rays_blocked(live->interior->level->rays, local, on_grid, STOPS_WITH_DOORS_SHUT)) {
        Vec3 outside = is_near ? towards : vec3_add_scaled(enclosure->at, direction, out_m);
        reach_alone(propagator, live, leads_in ? outside : enclosure->at, leads_in ? enclosure->at : outside, &way,
                    NULL);
        return way;
    }
    Vec3 heading = rounded(transform_direction_back(transform, direction), DIRECTION_STEP);
    way = *known_way(propagator, live, on_grid, heading, leads_in);
    way.last_corner = transform_point(transform, way.last_corner);
    return way;
}

// What the way in or out loses beyond the open air. It never gains, so that what is out of earshot stays so.
static void add_way(const Propagator *propagator, const Propagation *way, Propagation *result)
{
    Losses open = losses_of_length(&propagator->level->def->acoustics, way->direct_m, way->direct_m, (Bending){0});
    losses_sum(&open);
    for (int band = 0; band < BAND_COUNT; band++) {
        float more_db = max_f(way->loss_db.total[band] - open.total[band], 0);
        float through_db = min_f(more_db, way->loss_db.transmission[band]);
        result->loss_db.transmission[band] += through_db;
        result->loss_db.diffraction[band] += more_db - through_db;
        result->loss_db.total[band] += more_db;
    }
    result->route_m += way->route_m - way->direct_m;
    result->path_m += way->path_m - way->direct_m;
}

static void add_box(const Enclosure *enclosure, Propagation *result)
{
    float through_db[BAND_COUNT] = {0};
    transmission_add_wall(enclosure->piece->occupant.obstacle.material, enclosure->depth_m, through_db);
    for (int band = 0; band < BAND_COUNT; band++) {
        result->loss_db.transmission[band] += through_db[band];
        result->loss_db.total[band] += through_db[band];
    }
}

static void add_way_out(Propagator *propagator, Vec3 towards, bool is_other_end, Propagation *result)
{
    Propagation way = find_way(propagator, &propagator->enclosure, towards, is_other_end, false);
    add_way(propagator, &way, result);
    bands_store(bands_load(way.source_decay_s), result->source_decay_s);
    if (result->bend_count == 0 && way.bend_count > 0) {
        result->last_corner = result->storey_entry = way.last_corner;
    }
    result->bend_count += way.bend_count;
}

static void add_way_in(Propagator *propagator, const Enclosure *listener, Vec3 from, bool is_other_end,
                       Propagation *result)
{
    Propagation way = find_way(propagator, listener, from, is_other_end, true);
    add_way(propagator, &way, result);
    bands_store(bands_load(way.listener_decay_s), result->listener_decay_s);
    if (way.bend_count > 0) {
        result->last_corner = result->storey_entry = way.last_corner;
    }
    result->bend_count += way.bend_count;
}

static bool is_too_faint(const Propagation *result, const float *most_loss_db)
{
    return most_loss_db && bands_max(bands_load(most_loss_db) - bands_load(result->loss_db.total)) < -ROUNDING_DB;
}

bool enclosure_add_losses(Propagator *propagator, const Enclosure *listener, Vec3 first_corner,
                          const float *most_loss_db, Propagation *result)
{
    if (is_too_faint(result, most_loss_db)) {
        return false;
    }
    const Enclosure *source = &propagator->enclosure;
    bool heads_for_end = result->bend_count == 0 && source->piece != listener->piece;
    Vec3 last_corner = result->last_corner;
    if (source->piece && source->piece == listener->piece && !enclosure_holds_both(source, listener)) {
        add_way_out(propagator, listener->at, true, result); // across its deck
        propagator->air_path.count = isinf(result->path_m) ? 0 : propagator->air_path.count;
        return true;
    }
    if (source->piece && source->piece->piece.part) {
        add_way_out(propagator, first_corner, heads_for_end, result);
    } else if (source->piece) {
        add_box(source, result);
    }
    if (is_too_faint(result, most_loss_db)) {
        return false;
    }
    if (listener->piece && listener->piece->piece.part) {
        add_way_in(propagator, listener, last_corner, heads_for_end, result);
    } else if (listener->piece) {
        add_box(listener, result);
    }
    propagator->air_path.count = isinf(result->path_m) ? 0 : propagator->air_path.count;
    return true;
}
