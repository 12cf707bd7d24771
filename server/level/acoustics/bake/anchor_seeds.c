#include "level/acoustics/bake/anchor_seeds.h"

#include "base/random.h"
#include "level/acoustics/surfaces.h"
#include "level/scatter.h"

#define HEAD_HEIGHT_M 1.5F
#define OFF_WALL_M 0.6F
// In the open an anchor floats higher, to see over the swell of the ground.
#define OVER_OPEN_GROUND_M 2.5F
#define DEEPEST_DROP_M 100.0F
#define HIGHEST_ROOF_M 12.0F
#define LOWEST_DUCT_M 0.35F
#define LOWEST_HALL_M 2.2F
#define ALOFT_M 5.0F
#define SHAFT_M 2.5F

enum {
    ONE_IN_THIS_MANY_STAYS_ALOFT = 8
};

static const Vec3 UP = {0, 1, 0};
static const Vec3 DOWN = {0, -1, 0};

typedef struct Seeding {
    const Draft *draft;
    const AnchorSeed *seed;
    uint32_t tier;
    DraftNodeArray *candidates;
} Seeding;

static Vec3 random_direction(Random *random)
{
    Vec3 point;
    do {
        point.x = random_between(random, -1, 1);
        point.y = random_between(random, -1, 1);
        point.z = random_between(random, -1, 1);
    } while (vec3_length_squared(point) > 1);
    return vec3_unit_or(point, UP);
}

static bool sees_back_of_wide_face(const Draft *draft, Vec3 from, Vec3 direction, RayHit *hit)
{
    Vec3 to = vec3_add_scaled(from, direction, DEEPEST_DROP_M);
    return rays_first_hit(draft->level->rays, from, to, STOPS_WITH_DOORS_SHUT, hit) && hit->from_behind &&
           hit->door == NO_DOOR && hit->triangle != NO_TRIANGLE && surfaces_is_wide(draft->level, hit->triangle);
}

// Taken for a room, the inside of a ground's box would get sixteen times the anchors of its top. A high one may be a
// hall whose faces are turned outwards, and keeps the highest tier.
static bool is_inside_ground(const Draft *draft, Vec3 point, uint32_t tier)
{
    RayHit floor, roof;
    return sees_back_of_wide_face(draft, point, DOWN, &floor) && sees_back_of_wide_face(draft, point, UP, &roof) &&
           (tier < ANCHOR_TIERS - 1 || floor.distance_m + roof.distance_m < LOWEST_HALL_M);
}

static void propose(const Seeding *seeding, Vec3 point)
{
    if (!is_inside_ground(seeding->draft, point, seeding->tier)) {
        ARRAY_PUSH(seeding->candidates, (DraftNode){point, NO_EDGE, .tier = seeding->tier});
    }
}

// As far as `wanted_m`, but never close to a wall.
static Vec3 step_from(const Draft *draft, Vec3 from, Vec3 direction, float wanted_m)
{
    float room_m = draft_room_m(draft, from, direction, wanted_m + OFF_WALL_M);
    return vec3_add_scaled(from, direction, max_f(room_m - OFF_WALL_M, min_f(room_m / 2, wanted_m)));
}

// False where there is no floor below, or no room for sound above it.
static bool settle_at_head_height(const Draft *draft, Vec3 *point)
{
    float drop_m = draft_room_m(draft, *point, DOWN, DEEPEST_DROP_M);
    float height_m = drop_m + draft_room_m(draft, *point, UP, 2 * HEAD_HEIGHT_M);
    point->y += min_f(HEAD_HEIGHT_M, height_m * 0.6F) - drop_m;
    RayHit door;
    bool is_in_door =
        rays_first_hit(draft->level->rays, *point, vec3_raised(*point, -DEEPEST_DROP_M), STOPS_AS_SHUT_DOOR, &door) &&
        door.from_behind;
    return drop_m < DEEPEST_DROP_M && height_m > LOWEST_DUCT_M && !is_in_door;
}

static void propose_at_head_height(const Seeding *seeding, Vec3 point)
{
    if (settle_at_head_height(seeding->draft, &point)) {
        propose(seeding, point);
    }
}

static void throw_from_corner(const Seeding *seeding)
{
    Vec3 corner = seeding->seed->at;
    Random random = random_stream(scatter_seed_at(corner), seeding->tier);
    uint32_t count = (uint32_t)(seeding->seed->throw_count + random_unit(&random));
    for (; count > 0; count--) {
        Vec3 direction = random_direction(&random);
        float distance_m = random_between(&random, 0.25F, 2) * anchor_spacing_m(seeding->tier);
        if (seeding->tier > 0 && random_below(&random, ONE_IN_THIS_MANY_STAYS_ALOFT) == 0) {
            propose(seeding, step_from(seeding->draft, corner, direction, distance_m));
        } else {
            propose_at_head_height(
                seeding, step_from(seeding->draft, corner, vec3_unit_or(vec3_flat(direction), UP), distance_m));
        }
    }
}

// Leaves no duct, niche or ledge without an anchor in view.
static void step_from_corner(const Seeding *seeding)
{
    const AnchorSeed *seed = seeding->seed;
    ARRAY_PUSH(seeding->candidates, (DraftNode){step_from(seeding->draft, seed->at, seed->direction, OFF_WALL_M),
                                                NO_EDGE, .tier = seeding->tier});
}

// Reaches the floors that lie far from any corner. Under a roof the reflected field changes faster than in the open.
static void seed_over_floor(const Seeding *seeding)
{
    Vec3 at = vec3_raised(seeding->seed->at, 2 * EDGE_CLEARANCE_M);
    if (seeding->tier > ROOFED_TIER || draft_room_m(seeding->draft, at, UP, HIGHEST_ROOF_M) < HIGHEST_ROOF_M) {
        propose_at_head_height(seeding, at);
    }
}

static void seed_over_open_ground(const Seeding *seeding)
{
    Vec3 at = vec3_raised(seeding->seed->at, 2 * EDGE_CLEARANCE_M);
    if (settle_at_head_height(seeding->draft, &at)) {
        bool is_roofed = draft_room_m(seeding->draft, at, UP, DEEPEST_DROP_M) < DEEPEST_DROP_M;
        propose(seeding, vec3_raised(at, is_roofed ? 0 : OVER_OPEN_GROUND_M));
    }
}

static bool is_aloft_indoors(const Draft *draft, Vec3 point)
{
    return draft_room_m(draft, point, DOWN, ALOFT_M) == ALOFT_M &&
           draft_room_m(draft, point, UP, DEEPEST_DROP_M) < DEEPEST_DROP_M;
}

// A plain room, corridor or shaft has no corner in it, and still needs probes for its reflected field.
static void seed_beside_wall(const Seeding *seeding)
{
    for (int side = -1; side <= 1; side += 2) {
        Vec3 outward = vec3_unit_or(vec3_scale(vec3_flat(seeding->seed->direction), (float)side), UP);
        Vec3 point = vec3_add_scaled(seeding->seed->at, outward, 2 * EDGE_CLEARANCE_M);
        point = step_from(seeding->draft, point, outward, HEAD_HEIGHT_M);
        // The field falls off fast along a shaft.
        bool may_float = seeding->tier > WALL_TIER || draft_room_m(seeding->draft, point, outward, SHAFT_M) < SHAFT_M;
        if (may_float && is_aloft_indoors(seeding->draft, point)) {
            propose(seeding, point);
        } else if (seeding->tier == WALL_TIER) {
            propose_at_head_height(seeding, point);
        }
    }
}

void seed_find_candidates(const Draft *draft, const AnchorSeed *seed, uint32_t tier, DraftNodeArray *candidates)
{
    static void (*const FINDERS[])(const Seeding *) = {[SEED_THROWS] = throw_from_corner,
                                                       [SEED_BY_CORNER] = step_from_corner,
                                                       [SEED_FLOOR] = seed_over_floor,
                                                       [SEED_OPEN_GROUND] = seed_over_open_ground,
                                                       [SEED_WALL] = seed_beside_wall};
    FINDERS[seed->kind](&(Seeding){draft, seed, tier, candidates});
}
