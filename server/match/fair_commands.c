#include "match/fair_play.h"

#include "level/obstacles.h"

// In points: a shot costs 1, so a player can fire 30 times a second.
static const Rate NOISES = {.per_s = 30, .burst = 60};
#define FOOTSTEP_COST 2.0F
#define SOUND_COST 2.0F
#define ULTIMATE_COST 30.0F

#define PLAYER_MAX_RUNNING_SOUNDS 4
#define DOOR_REACH_M 3.0F
#define BEFORE_DOOR_M 0.4F
#define SAME_IMPACT_M 0.5F
#define SAME_IMPACT_S 0.3

static void check_reach(IngestRequest *request, Vec3 at, float reach_m)
{
    const Actor *player = sim_actor(request->match->sim, request->session->actor);
    ingest_fail(request, vec3_distance(actor_chest(player), at) <= reach_m ? EARSHOT_OK : EARSHOT_OUT_OF_REACH);
}

static bool is_clear_but_for(const Sim *sim, int32_t door, Vec3 from, Vec3 to)
{
    RayHit hit;
    int32_t struck;
    return !obstacles_first_hit(sim_obstacles(sim), from, to, STOPS_BODIES, &hit, &struck) || struck == door;
}

// By way of a spot in front of the leaf, since a player who stands along the wall has the frame in the way.
static bool can_get_at(const Sim *sim, const Actor *player, int32_t door)
{
    const DoorDef *def = obstacles_door(sim_obstacles(sim), (uint32_t)door);
    Vec3 normal = def->box.axes[door_thin_axis(def)];
    const Vec3 starts[] = {actor_eye(player), actor_chest(player)};
    for (const Vec3 *from = starts; from < starts + COUNT_OF(starts); from++) {
        Vec3 handle = vec3_lerp(box_nearest_point(&def->box, *from), def->box.centre, 0.25F);
        float side_m = vec3_dot(vec3_sub(*from, handle), normal);
        Vec3 before = vec3_add_scaled(handle, normal, clamp_f(side_m, -BEFORE_DOOR_M, BEFORE_DOOR_M));
        if (is_clear_but_for(sim, door, *from, before) && is_clear_but_for(sim, door, before, handle)) {
            return true;
        }
    }
    return false;
}

static void check_door(IngestRequest *request, const DoorCommand *door)
{
    if (door->name == NO_NAME) {
        ingest_fail(request, EARSHOT_UNKNOWN_NAME);
        return;
    }
    Sim *sim = request->match->sim;
    int32_t number = sim_door_number(sim, door->name);
    const DoorDef *def = obstacles_door(sim_obstacles(sim), (uint32_t)number);
    ingest_fail(request, door->silent || def->kind == DOOR_KIND_WALL ? EARSHOT_BEYOND_ROLE : EARSHOT_OK);
    check_reach(request, box_nearest_point(&def->box, actor_chest(sim_actor(sim, door->who))), DOOR_REACH_M);
    if (request->status == EARSHOT_OK && !can_get_at(sim, sim_actor(sim, door->who), number)) {
        ingest_fail(request, EARSHOT_OUT_OF_REACH);
        error_set(&request->error, "something is in the way of the door");
    }
    if (request->status == EARSHOT_OK && sim_door(sim, (uint32_t)number).locked) {
        ingest_fail(request, EARSHOT_NOT_POSSIBLE);
        error_set(&request->error, "the door is locked");
    }
}

// Each client's physics reports the crate that falls between them.
static bool is_new_impact(Match *match, const ImpactCommand *impact)
{
    for (uint32_t i = 0; i < min_u32(match->fair_play.impact_count, RECENT_IMPACTS); i++) {
        const RecentImpact *other = &match->fair_play.impacts[i];
        if (other->who != impact->who && other->loudness >= impact->loudness &&
            match->now_s - other->made_s < SAME_IMPACT_S && vec3_distance(other->at, impact->at) < SAME_IMPACT_M) {
            match->counts.merged_impacts++;
            return false;
        }
    }
    match->fair_play.impacts[match->fair_play.impact_count++ % RECENT_IMPACTS] =
        (RecentImpact){impact->at, match->now_s, impact->who, impact->loudness};
    return true;
}

// Without a limit, one player could fill the world's pool of sounds.
static void check_running_sounds(IngestRequest *request, int32_t starting)
{
    uint32_t others = 0;
    SoundEvent sound;
    for (uint32_t cursor = 0; sim_next_running_sound(request->match->sim, &cursor, &sound);) {
        others += sound.emitter == request->session->actor && sound.game_id != starting;
    }
    ingest_fail(request, others < PLAYER_MAX_RUNNING_SOUNDS ? EARSHOT_OK : EARSHOT_WORLD_FULL);
}

// Returns what the command costs.
static float vet(IngestRequest *request, Command *command)
{
    const MatchOptions *options = &request->match->options;
    switch (command->kind) {
    case COMMAND_FOOTSTEP:
        command->footstep.surface = NO_NAME;
        return FOOTSTEP_COST;
    case COMMAND_IMPACT:
        check_reach(request, command->impact.at, options->reach_m);
        command->impact.loudness = min_u32(command->impact.loudness, options->loudest_impact);
        return 1.0F + (float)command->impact.loudness;
    case COMMAND_SOUND_AT:
        check_reach(request, command->sound_at.at, options->reach_m);
        command->sound_at.gain_db = 0;
        return SOUND_COST;
    case COMMAND_SOUND:
        command->sound.gain_db = 0;
        return SOUND_COST;
    case COMMAND_START_SOUND:
        check_running_sounds(request, command->start_sound.game_id);
        command->start_sound.gain_db = 0;
        return SOUND_COST;
    case COMMAND_ABILITY:
        command->ability.seconds = 0;
        return command->ability.ultimate ? ULTIMATE_COST : SOUND_COST;
    case COMMAND_DOOR:
        check_door(request, &command->door);
        return SOUND_COST;
    case COMMAND_DESTROY:
        ingest_fail(request, EARSHOT_BEYOND_ROLE);
        return 0;
    case COMMAND_STOP_SOUND:
    case COMMAND_DRIVE:
        return 0;
    default:
        return 1;
    }
}

bool fair_play_allows(IngestRequest *request, Command *command)
{
    if (!fair_play_allows_life(request, command)) {
        return false;
    }
    float cost = vet(request, command);
    if (request->status == EARSHOT_OK &&
        !rate_limiter_take(&request->session->fair_play.noise, NOISES, request->match->now_s, cost)) {
        ingest_fail(request, EARSHOT_TOO_OFTEN);
    }
    return request->status == EARSHOT_OK &&
           (command->kind != COMMAND_IMPACT || is_new_impact(request->match, &command->impact));
}
