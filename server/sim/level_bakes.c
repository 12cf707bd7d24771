#include "sim/level_lanes.h"

#include "base/random.h"
#include "sim/environment/placements.h"
#include "sim/modules.h"
#include "sim/npcs/npcs.h"
#include "sim/retune.h"
#include "sim/sound/path_ends.h"

#include <string.h>

#define BAKE_IN_STEP_S 0.1

enum {
    // Snapshots that are no longer in use are kept up to these limits, for a lift or a gate that keeps coming back.
    MOST_SPARES = 6,
    MOST_SPARE_BYTES = 24 << 20,
};

const char *const LANE_NAMES[] = {"navmesh", "acoustics", "interior", NULL};

static KeptSnapshot *find_kept(const LaneState *lane, uint64_t key)
{
    for (KeptSnapshot *kept = lane->kept.items; kept < END_OF(lane->kept); kept++) {
        if (kept->key == key) {
            return kept;
        }
    }
    return NULL;
}

static KeptSnapshot take_kept(LaneState *lane, KeptSnapshot *kept)
{
    KeptSnapshot taken = *kept;
    memmove(kept, kept + 1, (size_t)(lane->kept.items + --lane->kept.count - kept) * sizeof *kept);
    return taken;
}

static const Level *level_with_key(const BakeLanes *bakes, const LaneState *lane, uint64_t key)
{
    const KeptSnapshot *kept = find_kept(lane, key);
    return key == FIRST_LEVEL ? &bakes->first : kept && kept->snapshot ? &kept->snapshot->level : NULL;
}

static void add_absorbing(AbsorptionZones *zones, const ZoneDef *defs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (defs[i].absorption_scale != 1) {
            ARRAY_PUSH(zones, (AbsorptionZone){defs[i].zone.box, defs[i].absorption_scale});
        }
    }
}

// A part without triangles or doors is in no snapshot, so its zones count only as the world file placed them.
static AbsorptionZones absorbing_zones(const Sim *sim)
{
    AbsorptionZones zones = {0};
    add_absorbing(&zones, sim->world->zones.items, world_own_count(sim->world, PART_ZONES));
    for (uint32_t place = 0; place < sim_placement_count(sim); place++) {
        const Placement *placement = sim_placement_at(sim, place);
        if (obstacles_part_is_at_rest(sim->obstacles, (uint32_t)placement->id) ||
            (placement->id >= FIRST_WORLD_PLACEMENT && !placement->has_moved)) {
            add_absorbing(&zones, placement->contents.zones.items, placement->contents.zones.count);
        }
    }
    return zones;
}

// Of the settings that the acoustics are baked with.
static uint64_t tuning_key(const WorldDef *world)
{
    uint64_t key = 0;
    for (int band = 0; band < BAND_COUNT; band++) {
        key = level_key_with(key, world->level.acoustics.air_db_per_km[band]);
        for (const Material *material = world->level.materials.items; material < END_OF(world->level.materials);
             material++) {
            key = level_key_with(level_key_with(key, material->loss_db[band]), material->absorption[band]);
            key = level_key_with(key, material->thickness_m);
        }
    }
    for (const ZoneDef *zone = world->zones.items; zone < END_OF(world->zones); zone++) {
        Piece box = piece_of_box(0, &zone->zone.box, 0);
        key = zone->absorption_scale == 1 ? key : level_key_with(key + piece_key(&box), zone->absorption_scale);
    }
    return key;
}

uint64_t lanes_level_key(const Sim *sim, BakeLane lane, uint64_t resting_key)
{
    const BakeLanes *bakes = sim->bakes;
    uint64_t key = resting_key + sim->world->edited_key - bakes->first_key;
    if (lane == LANE_NAVMESH) {
        return bakes->first.navmesh ? key : FIRST_LEVEL;
    }
    return key == FIRST_LEVEL ? FIRST_LEVEL : hash_u64(bakes->tuning_key + key);
}

static void note_wanted_level(const Sim *sim)
{
    BakeLanes *bakes = sim->bakes;
    uint64_t resting_key = obstacles_resting_key(sim->obstacles);
    bakes->lanes[LANE_NAVMESH].wanted = lanes_level_key(sim, LANE_NAVMESH, resting_key);
    bakes->lanes[LANE_ACOUSTICS].wanted = lanes_level_key(sim, LANE_ACOUSTICS, resting_key);
    bakes->layout_revision = obstacles_layout_revision(sim->obstacles);
}

typedef struct InteriorSearch {
    const BakeLanes *bakes;
    LevelPart *unbaked; // the first that was offered
} InteriorSearch;

uint64_t lanes_interior_key(const BakeLanes *bakes, const LevelPart *part)
{
    return hash_u64(bakes->tuning_key + part->key);
}

Interior lanes_interior(const BakeLanes *bakes, const LevelPart *part)
{
    const KeptSnapshot *kept = find_kept(&bakes->lanes[LANE_INTERIOR], lanes_interior_key(bakes, part));
    return kept ? (Interior){kept->snapshot ? &kept->snapshot->level : NULL, kept->serial} : (Interior){0};
}

static Interior find_interior(void *context, LevelPart *part)
{
    InteriorSearch *search = context;
    Interior interior = lanes_interior(search->bakes, part);
    search->unbaked = search->unbaked || interior.serial ? search->unbaked : part;
    return interior;
}

// Returns a moving part whose interior is yet to be baked, or null.
static LevelPart *fit_interiors(const Sim *sim)
{
    InteriorSearch search = {.bakes = sim->bakes};
    obstacles_fit_interiors(sim->obstacles, find_interior, &search);
    LaneState *lane = &sim->bakes->lanes[LANE_INTERIOR];
    lane->wanted = search.unbaked ? lanes_interior_key(sim->bakes, search.unbaked) : FIRST_LEVEL;
    lane->tried = FIRST_LEVEL;
    return search.unbaked;
}

void level_bakes_step(Sim *sim)
{
    obstacles_advance(sim->obstacles, sim->now_s);
    if (sim->bakes->layout_revision != obstacles_layout_revision(sim->obstacles)) {
        note_wanted_level(sim);
    }
    fit_interiors(sim);
}

bool sim_wants_bake(const Sim *sim, BakeLane lane)
{
    const LaneState *state = &sim->bakes->lanes[lane];
    return !state->job && state->wanted != state->tried;
}

static bool is_in_use(const Sim *sim, BakeLane lane, const KeptSnapshot *kept)
{
    const LaneState *state = &sim->bakes->lanes[lane];
    return kept->key == state->wanted ||
           (lane == LANE_INTERIOR ? obstacles_uses_interior(sim->obstacles, kept->serial) : kept->key == state->in_use);
}

static void give_up_spares(const Sim *sim, LevelJob *job)
{
    LaneState *lane = &sim->bakes->lanes[job->lane];
    size_t bytes = 0;
    for (uint32_t place = lane->kept.count, spares = 0; place-- > 0;) {
        KeptSnapshot *kept = &lane->kept.items[place];
        if (!is_in_use(sim, job->lane, kept)) {
            bytes += kept->snapshot ? snapshot_size(kept->snapshot) : 0;
            if (++spares > MOST_SPARES || bytes > MOST_SPARE_BYTES) {
                ARRAY_PUSH(&job->old_snapshots, take_kept(lane, kept).snapshot);
            }
        }
    }
}

static LevelDef own_level(const Sim *sim)
{
    return level_without_pieces(sim->world->edited_level ? sim->world->edited_level : sim->bakes->first.def);
}

static const Rays *own_rays(const Sim *sim)
{
    return sim->world->edited_level ? sim->world->edited_rays : sim->bakes->first.rays;
}

static LevelSnapshot *snapshot_of_level(const Sim *sim, PieceArray resting)
{
    const WorldDef *world = sim->world;
    LevelDef own = own_level(sim);
    PieceArray pieces = {0};
    for (const Piece *piece = resting.items; piece < END_OF(resting); piece++) {
        pieces_add(&pieces, piece);
    }
    LevelSnapshot *snapshot = snapshot_take(&own, own_rays(sim), pieces, &world->level);
    snapshot->zones = absorbing_zones(sim);
    return snapshot;
}

static LevelJob *create_job(const Sim *sim, BakeLane which, uint64_t key, PieceArray pieces)
{
    const LaneState *lane = &sim->bakes->lanes[which];
    LevelJob *job = NEW(LevelJob);
    *job = (LevelJob){which,
                      key,
                      sim->tick,
                      sim->bakes->retune_count,
                      .first = &sim->bakes->first,
                      .body = sim->world->navigation.body,
                      .obstacles = sim->obstacles,
                      .worker_count = workers_count(sim->config.workers),
                      .site_count = path_ends_site_count(sim)};
    job->earlier = which == LANE_INTERIOR ? (Level){0} : *level_with_key(sim->bakes, lane, lane->in_use);
    const Level *baked = level_with_key(sim->bakes, lane, key);
    if (baked) {
        job->level = *baked;
    } else if (which == LANE_INTERIOR) {
        assert(pieces.count > 0);
        job->snapshot = snapshot_of_part(pieces.items->part, &sim->world->level);
    } else {
        job->snapshot = snapshot_of_level(sim, pieces);
    }
    return job;
}

void lanes_open_job(Sim *sim, BakeLane which, uint64_t key, PieceArray pieces)
{
    LaneState *lane = &sim->bakes->lanes[which];
    lane->job = create_job(sim, which, key, pieces);
    lane->job->old_users = lane->old_users;
    lane->old_users = (LevelUsers){0};
    lane->tried = key;
    lane->job_pieces = pieces;
}

uint64_t sim_likely_level(const Sim *sim, BakeLane lane)
{
    return lanes_level_key(sim, lane, obstacles_resting_key(sim->obstacles) + obstacles_settling_key(sim->obstacles));
}

LevelJob *sim_create_likely_job(const Sim *sim, BakeLane lane)
{
    const LaneState *state = &sim->bakes->lanes[lane];
    assert(!state->job && lane != LANE_INTERIOR);
    uint64_t key = sim_likely_level(sim, lane);
    if (level_with_key(sim->bakes, state, key)) {
        return NULL;
    }
    PieceArray pieces = {0};
    obstacles_list_resting(sim->obstacles, &pieces);
    obstacles_list_settling(sim->obstacles, &pieces);
    LevelJob *job = create_job(sim, lane, key, pieces);
    pieces_free(&pieces);
    return job;
}

static bool begin_job(Sim *sim, BakeLane which, Error *error)
{
    LaneState *lane = &sim->bakes->lanes[which];
    if (lane->job) {
        return FAIL(error, "the one before has not ended");
    }
    note_wanted_level(sim);
    LevelPart *part = which == LANE_INTERIOR ? fit_interiors(sim) : NULL;
    PieceArray pieces = {0};
    if (part) {
        pieces_add(&pieces, &(Piece){.part = part, .transform = transform_identity()});
    } else if (lane->wanted != FIRST_LEVEL) {
        obstacles_list_resting(sim->obstacles, &pieces);
    }
    lanes_open_job(sim, which, lane->wanted, pieces);
    give_up_spares(sim, lane->job);
    return true;
}

static void swap_navmesh(Sim *sim, LevelJob *job)
{
    sim->bakes->walking = job->level;
    sim->bakes->walking_revision++;
    job->users.motion = npcs_swap_level(sim, job->users.motion);
}

// The propagators change places with those in use.
static void use_acoustics(Sim *sim, const Level *level, bool is_first, Propagator **propagators)
{
    retune_swap_level(sim, level, is_first);
    obstacles_level_changed(sim->obstacles);
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        Propagator *next = propagators[worker];
        propagator_move_level(next, sim->level);
        propagators[worker] = sim->scratch[worker].propagator;
        sim->scratch[worker].propagator = next;
    }
}

static void swap_acoustics(Sim *sim, LevelJob *job)
{
    use_acoustics(sim, &job->level, job->key == FIRST_LEVEL, job->users.propagators);
}

bool lanes_use_interim(Sim *sim, BakeLane lane, Error *error)
{
    LevelJob *job = sim_bake_job(sim, lane);
    if (!job || job->is_interim_in_use || !level_job_run_routes(job, (BakeContext){.workers = sim->config.workers})) {
        return FAIL(error, "there are no new routes of sound");
    }
    job->is_interim_in_use = true;
    use_acoustics(sim, &job->interim, false, job->users.interim_propagators);
    return true;
}

static void keep_snapshot(BakeLanes *bakes, LevelJob *job)
{
    LaneState *lane = &bakes->lanes[job->lane];
    KeptSnapshot *kept = find_kept(lane, job->key);
    KeptSnapshot latest = kept ? take_kept(lane, kept) : (KeptSnapshot){job->key, .serial = ++bakes->serial};
    if (job->snapshot && !job->has_failed) {
        latest.snapshot = job->snapshot;
        job->snapshot = NULL;
    }
    if (job->key != FIRST_LEVEL) {
        ARRAY_PUSH(&lane->kept, latest);
    }
}

// It also ends where the bake has failed, as it will in a replay.
static bool end_job(Sim *sim, BakeLane which, Error *error)
{
    LaneState *lane = &sim->bakes->lanes[which];
    LevelJob *job = lane->job;
    if (!job) {
        return FAIL(error, "none has begun");
    }
    level_job_run(job, (BakeContext){.workers = sim->config.workers});
    keep_snapshot(sim->bakes, job);
    if (which == LANE_INTERIOR) {
        fit_interiors(sim);
    } else if (!job->has_failed) {
        (which == LANE_NAVMESH ? swap_navmesh : swap_acoustics)(sim, job);
        lane->in_use = job->key;
        pieces_free(&lane->used_pieces);
        lane->used_pieces = lane->job_pieces;
        lane->job_pieces = (PieceArray){0};
    } else if (job->is_interim_in_use) {
        use_acoustics(sim, &job->earlier, lane->in_use == FIRST_LEVEL, job->users.interim_propagators);
        path_ends_reset(sim); // they have missed any new settings
    }
    pieces_free(&lane->job_pieces);
    lane->old_users = job->users;
    job->users = (LevelUsers){0};
    level_job_destroy(job);
    lane->job = NULL;
    return true;
}

bool apply_bake(Sim *sim, const BakeCommand *command, Error *error)
{
    if (!command->ends) {
        return begin_job(sim, command->lane, error);
    }
    return command->routes_only ? lanes_use_interim(sim, command->lane, error) : end_job(sim, command->lane, error);
}

LevelJob *sim_begin_bake(Sim *sim, BakeLane lane)
{
    sim_apply(sim, &(Command){COMMAND_BAKE, .bake = {.lane = lane}}, &(Error){0});
    return sim_bake_job(sim, lane);
}

LevelJob *sim_bake_job(const Sim *sim, BakeLane lane)
{
    return sim->bakes->lanes[lane].job;
}

void sim_end_routes(Sim *sim)
{
    sim_apply(sim, &(Command){COMMAND_BAKE, .bake = {LANE_ACOUSTICS, .ends = true, .routes_only = true}}, &(Error){0});
}

bool sim_end_bake(Sim *sim, BakeLane lane, Error *error)
{
    LevelJob *job = sim_bake_job(sim, lane);
    assert(job);
    level_job_run(job, (BakeContext){.workers = sim->config.workers});
    bool is_baked = !job->has_failed || FAIL(error, "the changed level cannot be baked: %s", job->error.message);
    return sim_apply(sim, &(Command){COMMAND_BAKE, .bake = {lane, .ends = true}}, error) && is_baked;
}

double sim_bake_age_s(const Sim *sim, BakeLane lane)
{
    const LevelJob *job = sim_bake_job(sim, lane);
    return job ? (double)(sim->tick - job->begun_tick) / sim->config.tick_hz : 0;
}

bool sim_bake_in_step(Sim *sim, Error *error)
{
    for (BakeLane lane = 0; lane < LANE_COUNT; lane++) {
        if (sim_bake_age_s(sim, lane) >= BAKE_IN_STEP_S - 1e-9 && !sim_end_bake(sim, lane, error)) {
            return false;
        }
        if (sim_wants_bake(sim, lane)) {
            sim_begin_bake(sim, lane);
        }
    }
    return true;
}

bool sim_bake_now(Sim *sim, Error *error)
{
    for (BakeLane lane = 0; lane < LANE_COUNT; lane++) {
        while (sim_bake_job(sim, lane) || (sim_wants_bake(sim, lane) && sim_begin_bake(sim, lane))) {
            if (!sim_end_bake(sim, lane, error)) {
                return false;
            }
        }
    }
    return true;
}

const Level *sim_walking_level(const Sim *sim)
{
    return &sim->bakes->walking;
}

uint64_t sim_walking_revision(const Sim *sim)
{
    return sim->bakes->walking_revision;
}

static void retuned(Sim *sim, const WorldDef *before)
{
    const WorldDef *world = sim->world;
    BakeLanes *bakes = sim->bakes;
    bakes->retune_count++;
    if (world->edited_rays != before->edited_rays) {
        LevelDef own = own_level(sim);
        obstacles_set_own(sim->obstacles, &own, own_rays(sim));
    }
    if (bakes->tuning_key != tuning_key(world)) {
        bakes->tuning_key = tuning_key(world);
        obstacles_drop_interiors(sim->obstacles);
    }
    note_wanted_level(sim);
}

void level_bakes_create(Sim *sim, const Level *first)
{
    BakeLanes *bakes = sim->bakes = NEW(BakeLanes);
    *bakes = (BakeLanes){*first, *first, level_pieces_key(first->def), .tuning_key = tuning_key(sim->world)};
    bakes->walking.rays = obstacles_rays(sim->obstacles);
    retuned(sim, &(WorldDef){0});
}

void level_bakes_destroy(Sim *sim)
{
    for (LaneState *lane = sim->bakes->lanes; lane < sim->bakes->lanes + LANE_COUNT; lane++) {
        level_job_destroy(lane->job);
        level_users_free(&lane->old_users);
        for (const KeptSnapshot *kept = lane->kept.items; kept < END_OF(lane->kept); kept++) {
            snapshot_destroy(kept->snapshot);
        }
        ARRAY_FREE(&lane->kept);
        pieces_free(&lane->used_pieces);
        pieces_free(&lane->job_pieces);
    }
    free(sim->bakes);
}

const SimModule LEVEL_BAKES_MODULE = {.retuned = retuned};
