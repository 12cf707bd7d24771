// Anchors are where sources and listeners join the graph. They are close together near corners, where a step changes
// the way that sound takes, and far apart in the open. Most float at head height.
#include "base/sort.h"
#include "level/acoustics/bake/draft.h"
#include "level/acoustics/surfaces.h"
#include "level/scatter.h"

#include "base/random.h"

#define HEAD_HEIGHT_M 1.5F
#define OFF_WALL_M 0.6F
#define VICINITY_CELL_M 64.0F
// In the open an anchor floats higher, to see over the swell of the ground.
#define OVER_OPEN_GROUND_M 2.5F
#define THINNING_SPACINGS 0.85F
#define DEEPEST_DROP_M 100.0F
#define HIGHEST_ROOF_M 12.0F
#define LOWEST_DUCT_M 0.35F
#define LOWEST_HALL_M 2.2F
#define ALOFT_M 5.0F
#define SHAFT_M 2.5F
#define CROWD_M 2.0F

enum {
    VICINITY_SIDE = 128,
    VICINITY_REACH_CELLS = 2,
    FEW_CORNERS = 500,
    ROOFED_TIER = 2,
    WALL_TIER = 1,
    ONE_IN_THIS_MANY_STAYS_ALOFT = 8,
};

// From a corner on its own, for each tier.
static const float THROWS[ANCHOR_TIERS] = {32, 12, 4, 1};
static const float THROWS_IF_FEW = 128;
static const Vec3 UP = {0, 1, 0};
static const Vec3 DOWN = {0, -1, 0};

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
           hit->door == NO_DOOR && surfaces_is_wide(draft->level, hit->triangle);
}

// Taken for a room, the inside of a ground's box would get sixteen times the anchors of its top. A high one may be a
// hall whose faces are turned outwards, and keeps the highest tier.
static bool is_inside_ground(const Draft *draft, Vec3 point, uint32_t tier)
{
    RayHit floor, roof;
    return sees_back_of_wide_face(draft, point, DOWN, &floor) && sees_back_of_wide_face(draft, point, UP, &roof) &&
           (tier < ANCHOR_TIERS - 1 || floor.distance_m + roof.distance_m < LOWEST_HALL_M);
}

static void propose(const Draft *draft, DraftNodeArray *candidates, Vec3 point, uint32_t tier)
{
    if (!is_inside_ground(draft, point, tier)) {
        ARRAY_PUSH(candidates, (DraftNode){point, NO_EDGE, tier});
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

static bool is_on_rim(const Draft *draft, const DraftNode *corner, Bounds level)
{
    bool is_wide = min_f(level.max.x - level.min.x, level.max.z - level.min.z) > WIDE_GROUND_M;
    return is_wide && fabsf(draft->edges.items[corner->edge].along.y) < 0.7F &&
           !(corner->at.x > level.min.x && corner->at.x < level.max.x && corner->at.z > level.min.z &&
             corner->at.z < level.max.z);
}

// A cluster of corners shares the throws that one on its own would get.
static float *throw_shares(const Draft *draft)
{
    SpatialHash *places = spatial_hash_create(2 * CROWD_M);
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        spatial_hash_add(places, i, draft->nodes.items[i].at);
    }
    spatial_hash_freeze(places);
    float *shares = NEW_ARRAY(float, draft->corner_count);
    Bounds level = mesh_bounds(&draft->level->def->mesh);
    IdArray near = {0};
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        spatial_hash_find(places, draft->nodes.items[i].at, CROWD_M, &near);
        shares[i] = is_on_rim(draft, &draft->nodes.items[i], level) ? 0 : 1 / (float)max_u32(near.count, 1);
    }
    ARRAY_FREE(&near);
    spatial_hash_destroy(places);
    return shares;
}

static void throw_from_corner(const Draft *draft, Vec3 corner, float share, uint32_t tier, DraftNodeArray *candidates)
{
    Random random = random_stream(scatter_seed_at(corner), tier);
    uint32_t count =
        (uint32_t)(share * (draft->corner_count <= FEW_CORNERS ? THROWS_IF_FEW : THROWS[tier]) + random_unit(&random));
    for (uint32_t i = 0; i < count; i++) {
        Vec3 direction = random_direction(&random);
        float distance_m = random_between(&random, 0.25F, 2) * anchor_spacing_m(tier);
        bool aloft = tier > 0 && random_below(&random, ONE_IN_THIS_MANY_STAYS_ALOFT) == 0;
        Vec3 point = step_from(draft, corner, aloft ? direction : vec3_unit_or(vec3_flat(direction), UP), distance_m);
        if (aloft || settle_at_head_height(draft, &point)) {
            propose(draft, candidates, point, tier);
        }
    }
}

// Which candidates are kept then hangs on their neighbours alone, so that an edit moves no anchor far from it.
static void shuffle_by_place(DraftNodeArray *candidates)
{
    KeyArray order = {0};
    for (uint32_t i = 0; i < candidates->count; i++) {
        ARRAY_PUSH(&order, scatter_seed_at(candidates->items[i].at) << 32 | i);
    }
    sort_keys(&order);
    DraftNodeArray shuffled = {0};
    for (const uint64_t *key = order.items; key < END_OF(order); key++) {
        ARRAY_PUSH(&shuffled, candidates->items[(uint32_t)*key]);
    }
    ARRAY_FREE(&order);
    ARRAY_FREE(candidates);
    *candidates = shuffled;
}

// A coarse map, which wraps round, of the ground that is near a corner or a door. The rest needs fewer anchors.
typedef struct Vicinity {
    bool cells[VICINITY_SIDE][VICINITY_SIDE];
} Vicinity;

static bool *vicinity_cell(Vicinity *vicinity, Vec3 point)
{
    return &vicinity->cells[(uint32_t)floor_to_int(point.x / VICINITY_CELL_M) % VICINITY_SIDE]
                           [(uint32_t)floor_to_int(point.z / VICINITY_CELL_M) % VICINITY_SIDE];
}

static Vicinity *vicinity_of_nodes(const Draft *draft, const float *throw_shares)
{
    Vicinity *vicinity = NEW(Vicinity);
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        int reach = node < draft->corner_count && throw_shares[node] == 0 ? -1 : VICINITY_REACH_CELLS;
        for (int x = -reach; x <= reach; x++) {
            for (int z = -reach; z <= reach; z++) {
                *vicinity_cell(vicinity, vec3_add_scaled(draft->nodes.items[node].at, vec3((float)x, 0, (float)z),
                                                         VICINITY_CELL_M)) = true;
            }
        }
    }
    return vicinity;
}

typedef struct Seeding {
    const Draft *draft;
    uint32_t tier;
    Vicinity *vicinity;
    DraftNodeArray *candidates;
} Seeding;

static void seed(const Seeding *seeding, Vec3 point)
{
    if (settle_at_head_height(seeding->draft, &point)) {
        propose(seeding->draft, seeding->candidates, point, seeding->tier);
    }
}

static float seeds_per_m2_of_floor(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    (void)draft, (void)triangle;
    return fabsf(normal.y) / square_f(anchor_spacing_m(ROOFED_TIER) / 3);
}

// Reaches the floors that lie far from any corner. Under a roof the reflected field changes faster than in the open.
static void seed_over_floor(void *context, uint32_t triangle, Vec3 at, Vec3 normal)
{
    (void)triangle, (void)normal;
    const Seeding *seeding = context;
    at = vec3_raised(at, 2 * EDGE_CLEARANCE_M);
    if (seeding->tier > ROOFED_TIER ? *vicinity_cell(seeding->vicinity, at)
                                    : draft_room_m(seeding->draft, at, UP, HIGHEST_ROOF_M) < HIGHEST_ROOF_M) {
        seed(seeding, at);
    }
}

static float seeds_per_m2_of_open_ground(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    (void)draft, (void)triangle;
    return fabsf(normal.y) / square_f(OPEN_GROUND_SPACING_M / 4);
}

static void seed_over_open_ground(void *context, uint32_t triangle, Vec3 at, Vec3 normal)
{
    (void)triangle, (void)normal;
    const Seeding *seeding = context;
    at = vec3_raised(at, 2 * EDGE_CLEARANCE_M);
    if (!*vicinity_cell(seeding->vicinity, at) && settle_at_head_height(seeding->draft, &at)) {
        bool is_roofed = draft_room_m(seeding->draft, at, UP, DEEPEST_DROP_M) < DEEPEST_DROP_M;
        propose(seeding->draft, seeding->candidates, vec3_raised(at, is_roofed ? 0 : OVER_OPEN_GROUND_M),
                seeding->tier);
    }
}

static float seeds_per_m2_of_wall(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    bool is_wall = fabsf(normal.y) < 0.5F && rays_stops_air(draft->level->rays, triangle);
    return is_wall ? 1 / square_f(anchor_spacing_m(WALL_TIER) / 3) : 0;
}

static bool is_aloft_indoors(const Draft *draft, Vec3 point)
{
    return draft_room_m(draft, point, DOWN, ALOFT_M) == ALOFT_M &&
           draft_room_m(draft, point, UP, DEEPEST_DROP_M) < DEEPEST_DROP_M;
}

// A plain room, corridor or shaft has no corner in it, and still needs probes for its reflected field.
static void seed_beside_wall(void *context, uint32_t triangle, Vec3 at, Vec3 normal)
{
    (void)triangle;
    const Seeding *seeding = context;
    for (int side = -1; side <= 1; side += 2) {
        Vec3 outward = vec3_unit_or(vec3_scale(vec3_flat(normal), (float)side), UP);
        Vec3 point =
            step_from(seeding->draft, vec3_add_scaled(at, outward, 2 * EDGE_CLEARANCE_M), outward, HEAD_HEIGHT_M);
        // The field falls off fast along a shaft.
        bool may_float = seeding->tier > WALL_TIER || draft_room_m(seeding->draft, point, outward, SHAFT_M) < SHAFT_M;
        if (may_float && is_aloft_indoors(seeding->draft, point)) {
            propose(seeding->draft, seeding->candidates, point, seeding->tier);
        } else if (seeding->tier == WALL_TIER) {
            seed(seeding, point);
        }
    }
}

// Leaves no duct, niche or ledge without an anchor in view.
static void cover_corners(Draft *draft, const float *throw_shares)
{
    DraftNodeArray candidates = {0};
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        const DraftNode *corner = &draft->nodes.items[i];
        Vec3 outward = vec3_scale(draft->edges.items[corner->edge].inward, -1);
        if (throw_shares[i] > 0) {
            ARRAY_PUSH(&candidates, (DraftNode){step_from(draft, corner->at, outward, OFF_WALL_M), NO_EDGE, 1});
        }
    }
    draft_add_thinned(draft, &candidates, draft->corner_count, anchor_spacing_m(1 + draft->finest_tier), NULL);
    ARRAY_FREE(&candidates);
}

// The candidates of each tier, and then those of the open ground. They depend on no anchor, so all are found at once.
typedef struct CandidateSets {
    const Draft *draft;
    const float *throw_shares;
    Vicinity *vicinity;
    DraftNodeArray sets[ANCHOR_TIERS + 1];
} CandidateSets;

static void seed_tier(Seeding *seeding, const float *throw_shares)
{
    const Draft *draft = seeding->draft;
    uint32_t tier = seeding->tier;
    if (tier >= ROOFED_TIER) {
        draft_scatter(draft, tier, seeds_per_m2_of_floor, seed_over_floor, seeding);
    }
    if (tier == WALL_TIER || tier == ROOFED_TIER) {
        draft_scatter(draft, tier, seeds_per_m2_of_wall, seed_beside_wall, seeding);
    }
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        throw_from_corner(draft, draft->nodes.items[i].at, throw_shares[i], tier, seeding->candidates);
    }
}

static void find_candidates(void *context, uint32_t set, uint32_t worker)
{
    (void)worker;
    CandidateSets *all = context;
    Seeding seeding = {all->draft, min_u32(set, ANCHOR_TIERS - 1), all->vicinity, &all->sets[set]};
    if (set == ANCHOR_TIERS) {
        draft_scatter(all->draft, set, seeds_per_m2_of_open_ground, seed_over_open_ground, &seeding);
    } else if (set >= all->draft->finest_tier) {
        seed_tier(&seeding, all->throw_shares);
    }
    shuffle_by_place(seeding.candidates);
}

static void add_anchors(Draft *draft, DraftNodeArray *candidates, float spacing_m)
{
    draft_add_thinned(draft, candidates, draft->corner_count, THINNING_SPACINGS * spacing_m, NULL);
    ARRAY_FREE(candidates);
}

void draft_place_anchors(Draft *draft)
{
    float *shares = throw_shares(draft);
    CandidateSets all = {draft, shares, .vicinity = vicinity_of_nodes(draft, shares)};
    workers_run(draft->context->workers, COUNT_OF(all.sets), find_candidates, &all);
    for (uint32_t tier = ANCHOR_TIERS; tier-- > draft->finest_tier;) {
        add_anchors(draft, &all.sets[tier], anchor_spacing_m(tier));
    }
    add_anchors(draft, &all.sets[ANCHOR_TIERS], OPEN_GROUND_SPACING_M);
    cover_corners(draft, shares);
    free(shares);
    free(all.vicinity);
}
