// Anchors are where sources and listeners join the graph. They are close together near corners, where a step changes
// the way that sound takes, and far apart in the open. Most float at head height.
//
// Each tier is placed a square at a time, in the four rounds of a board whose neighbouring squares never share one.
#include "base/bins.h"
#include "base/random.h"
#include "level/acoustics/bake/anchor_seeds.h"
#include "level/acoustics/surfaces.h"
#include "level/scatter.h"

#define VICINITY_CELL_M 64.0F
#define THINNING_SPACINGS 0.85F
#define CROWD_M 2.0F
#define SMALLEST_SQUARE_M 16.0F
#define SQUARE_SPACINGS 4.0F

enum {
    VICINITY_SIDE = 128,
    VICINITY_REACH_CELLS = 2,
    FEW_CORNERS = 500,
    ROUNDS = 4,
};

// From a corner on its own, for each tier.
static const float THROWS[ANCHOR_TIERS] = {32, 12, 4, 1};
static const float THROWS_IF_FEW = 128;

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

typedef struct AnchorScratch {
    DraftNodeArray candidates, shuffled, kept;
    KeyArray order;
    IdArray near;
} AnchorScratch;

typedef struct Anchoring {
    Draft *draft;
    float *throw_shares;
    Vicinity *vicinity;
    uint32_t first_unmarked; // of the nodes

    // Of the tier in hand.
    uint32_t tier;
    float radius_m, square_m;
    SeedKind kind; // of the seeds that are being scattered
    AnchorSeeds seeds;
    Bins rounds[ROUNDS]; // of those, by square
    const Bins *squares; // of the round in hand
    SpatialHash *places; // of the anchors so far
    AnchorScratch scratch[WORKERS_MAX];
} Anchoring;

// ---- Seeds ----

static void add_seed(Anchoring *anchoring, AnchorSeed seed)
{
    Vec3 square = job_cube_of(seed.at, anchoring->square_m);
    uint32_t round = (uint32_t)(int32_t)square.x % 2 + (uint32_t)(int32_t)square.z % 2 * 2;
    bins_add(&anchoring->rounds[round], job_square_key(seed.at, anchoring->square_m), anchoring->seeds.count);
    ARRAY_PUSH(&anchoring->seeds, seed);
}

static void add_scattered_seed(void *context, uint32_t triangle, Vec3 at, Vec3 normal)
{
    (void)triangle;
    Anchoring *anchoring = context;
    bool is_for_anywhere = anchoring->kind == SEED_WALL || anchoring->tier <= ROOFED_TIER;
    if (is_for_anywhere || *vicinity_cell(anchoring->vicinity, at) != (anchoring->kind == SEED_OPEN_GROUND)) {
        add_seed(anchoring, (AnchorSeed){at, normal, 0, anchoring->kind});
    }
}

static float seeds_per_m2_of_floor(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    (void)draft, (void)triangle;
    return fabsf(normal.y) / square_f(anchor_spacing_m(ROOFED_TIER) / 3);
}

static float seeds_per_m2_of_open_ground(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    (void)draft, (void)triangle;
    return fabsf(normal.y) / square_f(OPEN_GROUND_SPACING_M / 4);
}

static float seeds_per_m2_of_wall(const Draft *draft, uint32_t triangle, Vec3 normal)
{
    bool is_wall = fabsf(normal.y) < 0.5F && rays_stops_air(draft->level->rays, triangle);
    return is_wall ? 1 / square_f(anchor_spacing_m(WALL_TIER) / 3) : 0;
}

static void scatter_seeds(Anchoring *anchoring, SeedKind kind)
{
    anchoring->kind = kind;
    draft_scatter(anchoring->draft, anchoring->tier + (kind == SEED_OPEN_GROUND),
                  kind == SEED_FLOOR  ? seeds_per_m2_of_floor
                  : kind == SEED_WALL ? seeds_per_m2_of_wall
                                      : seeds_per_m2_of_open_ground,
                  add_scattered_seed, anchoring);
}

static void seed_from_corners(Anchoring *anchoring, SeedKind kind)
{
    const Draft *draft = anchoring->draft;
    float throw_count = draft->corner_count <= FEW_CORNERS ? THROWS_IF_FEW : THROWS[anchoring->tier];
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        const DraftNode *corner = &draft->nodes.items[i];
        if (anchoring->throw_shares[i] > 0) {
            add_seed(anchoring, (AnchorSeed){corner->at, vec3_scale(draft->edges.items[corner->edge].inward, -1),
                                             anchoring->throw_shares[i] * throw_count, kind});
        }
    }
}

// ---- Squares ----

static uint64_t square_key(void *context, const Job *job)
{
    const Anchoring *anchoring = context;
    IdList seeds = bins_items(anchoring->squares, job->index);
    uint64_t key = hash_more(anchoring->tier, &anchoring->radius_m, sizeof anchoring->radius_m);
    for (const uint32_t *id = seeds.items; id < END_OF(seeds); id++) {
        key = hash_more(key, &anchoring->seeds.items[*id], sizeof(AnchorSeed));
    }
    return key;
}

// Which candidates are kept then hangs on their neighbours alone, so that an edit moves no anchor far from it. Returns
// their bounds.
static Bounds shuffle_by_place(AnchorScratch *scratch)
{
    Bounds bounds = bounds_empty();
    scratch->order.count = scratch->shuffled.count = 0;
    for (uint32_t i = 0; i < scratch->candidates.count; i++) {
        ARRAY_PUSH(&scratch->order, scatter_seed_at(scratch->candidates.items[i].at) << 32 | i);
        bounds = bounds_including(bounds, scratch->candidates.items[i].at);
    }
    sort_keys(&scratch->order);
    for (const uint64_t *key = scratch->order.items; key < END_OF(scratch->order); key++) {
        ARRAY_PUSH(&scratch->shuffled, scratch->candidates.items[(uint32_t)*key]);
    }
    return bounds;
}

static void place_in_square(void *context, const Job *job)
{
    Anchoring *anchoring = context;
    AnchorScratch *scratch = &anchoring->scratch[job->worker];
    Draft draft = draft_for_job(anchoring->draft, job);
    IdList seeds = bins_items(anchoring->squares, job->index);
    scratch->candidates.count = scratch->kept.count = scratch->near.count = 0;
    for (const uint32_t *seed = seeds.items; seed < END_OF(seeds); seed++) {
        seed_find_candidates(&draft, &anchoring->seeds.items[*seed], anchoring->tier, &scratch->candidates);
    }
    if (scratch->candidates.count == 0) {
        job_finish(job, NULL, 0);
        return;
    }
    Bounds near = bounds_grown(shuffle_by_place(scratch), anchoring->radius_m);
    *job->reach = bounds_joined(*job->reach, near);
    spatial_hash_find(anchoring->places, vec3_lerp(near.min, near.max, 0.5F), vec3_distance(near.min, near.max) / 2,
                      &scratch->near);
    for (const uint32_t *node = scratch->near.items; node < END_OF(scratch->near); node++) {
        ARRAY_PUSH(&scratch->kept, draft.nodes.items[*node]);
    }
    draft_thin(&draft, &scratch->shuffled, &scratch->kept, 0, anchoring->radius_m, NULL);
    uint32_t count = scratch->kept.count - scratch->near.count;
    JOB_FINISH(job, {count > 0 ? &scratch->kept.items[scratch->near.count] : NULL, count * sizeof(DraftNode)});
}

// The squares that follow depend on them.
static void note_new_anchors(Anchoring *anchoring)
{
    const DraftNodeArray *nodes = &anchoring->draft->nodes;
    Marks marks = {0};
    for (; anchoring->first_unmarked < nodes->count; anchoring->first_unmarked++) {
        Vec3 at = nodes->items[anchoring->first_unmarked].at;
        spatial_hash_add(anchoring->places, anchoring->first_unmarked, at);
        ARRAY_PUSH(&marks, (Mark){place_hash(at), {at, at}});
    }
    spatial_hash_build(anchoring->places);
    reuse_compare(anchoring->draft->reuse, &marks);
}

static void place_from_seeds(Anchoring *anchoring)
{
    static const BakeStep STEP = {square_key, .run = place_in_square};
    Draft *draft = anchoring->draft;
    for (Bins *squares = anchoring->rounds; squares < anchoring->rounds + ROUNDS; squares++) {
        note_new_anchors(anchoring);
        bins_close(squares);
        anchoring->squares = squares;
        JobResult *const *results = reuse_run(draft->reuse, &STEP, anchoring, squares->keys.count);
        for (uint32_t square = 0; square < squares->keys.count; square++) {
            LIST(const DraftNode) found;
            JOB_LIST(results[square], 0, &found);
            for (const DraftNode *anchor = found.items; anchor < END_OF(found); anchor++) {
                ARRAY_PUSH(&draft->nodes, *anchor);
            }
        }
        bins_free(squares);
    }
    anchoring->seeds.count = 0;
}

// ---- Tiers ----

static void begin_tier(Anchoring *anchoring, uint32_t tier, float radius_m)
{
    anchoring->tier = tier;
    anchoring->radius_m = radius_m;
    anchoring->square_m = max_f(SMALLEST_SQUARE_M, SQUARE_SPACINGS * radius_m / THINNING_SPACINGS);
}

static void place_tier(Anchoring *anchoring, uint32_t tier)
{
    begin_tier(anchoring, tier, THINNING_SPACINGS * anchor_spacing_m(tier));
    if (tier >= anchoring->draft->finest_tier) {
        if (tier >= ROOFED_TIER) {
            scatter_seeds(anchoring, SEED_FLOOR);
        }
        if (tier == WALL_TIER || tier == ROOFED_TIER) {
            scatter_seeds(anchoring, SEED_WALL);
        }
        seed_from_corners(anchoring, SEED_THROWS);
    }
    place_from_seeds(anchoring);
}

// Those of doorways and crossings stand for no others, since a probe so close to a wall is louder than its room.
void draft_place_anchors(Draft *draft)
{
    Anchoring anchoring = {draft, throw_shares(draft), .first_unmarked = draft->nodes.count,
                           .places = spatial_hash_create(SMALLEST_SQUARE_M)};
    anchoring.vicinity = vicinity_of_nodes(draft, anchoring.throw_shares);
    for (uint32_t tier = ANCHOR_TIERS; tier-- > 0;) {
        place_tier(&anchoring, tier);
    }
    begin_tier(&anchoring, ANCHOR_TIERS - 1, THINNING_SPACINGS * OPEN_GROUND_SPACING_M);
    scatter_seeds(&anchoring, SEED_OPEN_GROUND);
    place_from_seeds(&anchoring);
    begin_tier(&anchoring, 1, anchor_spacing_m(1 + draft->finest_tier));
    seed_from_corners(&anchoring, SEED_BY_CORNER);
    place_from_seeds(&anchoring);

    for (AnchorScratch *scratch = anchoring.scratch; scratch < anchoring.scratch + WORKERS_MAX; scratch++) {
        ARRAY_FREE(&scratch->candidates);
        ARRAY_FREE(&scratch->shuffled);
        ARRAY_FREE(&scratch->kept);
        ARRAY_FREE(&scratch->order);
        ARRAY_FREE(&scratch->near);
    }
    ARRAY_FREE(&anchoring.seeds);
    spatial_hash_destroy(anchoring.places);
    free(anchoring.vicinity);
    free(anchoring.throw_shares);
}
