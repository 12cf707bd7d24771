#include "workload/workload.h"

#include "content/world_arguments.h"
#include "match/scatter.h"
#include "match/wire.h"
#include "nav/query.h"
#include "workload/rooms.h"
#include "workload/vehicles.h"

#include <string.h>

#define ROAM_M 30.0F
#define WALK_M_PER_S 1.5F
#define RUN_M_PER_S 4.5F
#define BETWEEN_SHOTS_S 0.5

enum {
    ONE_RUNNER_IN = 3
};

typedef struct Player {
    EarshotClient *client;
    EarshotPose pose;
    NavPoint goal;
    NavRoute route;
    uint32_t next_point;
    double fires_s; // infinite for one who has no gun
} Player;

struct Workload {
    Sim *sim;
    LocalMatch *local;
    NavQuery *nav;
    Random random;
    ARRAY(Player) players;
};

const Json *workload_settings(Arena *arena)
{
    static const char TEXT[] = "{\"sounds\": {\"gunshot\": {\"range_m\": 60}, \"footstep\": {\"range_m\": 16}},"
                               " \"archetypes\": {\"guard\": {\"sight\": {\"range_m\": 40}}}," VEHICLES_PARTS "}";
    return json_parse("the workload", TEXT, strlen(TEXT), arena, &(Error){0});
}

LoadedWorld *workload_load_world(WorldSource source, uint32_t actor_count, Arena *arena, Error *error)
{
    source.overrides = workload_settings(arena);
    source.text = source.path ? NULL : rooms_world_text(actor_count, arena);
    return world_load_with_progress(&source, WORLD_ALL, error);
}

Sim *workload_create_sim(const LoadedWorld *world, const WorkloadDef *def, SimConfig config, Error *error)
{
    uint32_t actors = def->players + def->npcs + def->radios + world->def->npcs.count + world->def->props.count;
    config.max_actors = min_u32(actors, SIM_MAX_ACTORS);
    return sim_create(world->def, &world->level, &config, error);
}

static bool add_player(Workload *workload, const WorkloadDef *def, Error *error)
{
    uint32_t number = workload->players.count;
    Player player = {.fires_s = INFINITY};
    if (!nav_random_point(workload->nav, &workload->random, &player.goal)) {
        return FAIL(error, "the level has no floor to put players on; check its scale and its up axis");
    }
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "player_%u", number);
    SpawnCommand spawn = {name,
                          EARSHOT_KIND_PLAYER,
                          NO_NAME,
                          NO_NAME,
                          .team = 1 + (int32_t)(number / 10 + number) % 2,
                          .at = player.goal.at,
                          .facing = vec3(0, 0, 1)};
    if (!sim_apply(workload->sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, error)) {
        return false;
    }
    player.client = local_match_listen_as(workload->local, sim_newest_actor(workload->sim));
    player.pose = (EarshotPose){.size = sizeof player.pose,
                                .at = to_wire(spawn.at),
                                .facing = to_wire(spawn.facing),
                                .gait = number % ONE_RUNNER_IN == 1 ? EARSHOT_GAIT_RUN : EARSHOT_GAIT_WALK};
    if (number % def->one_gunner_in == 0) {
        player.fires_s = random_unit(&workload->random) * BETWEEN_SHOTS_S;
    }
    ARRAY_PUSH(&workload->players, player);
    return true;
}

static bool add_radio(Workload *workload, uint32_t number, Error *error)
{
    Sim *sim = workload->sim;
    NavPoint place;
    if (!nav_random_point(workload->nav, &workload->random, &place)) {
        return FAIL(error, "the level has no floor to put radios on; check its scale and its up axis");
    }
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "radio_%u", number);
    return sim_apply(sim, &(Command){COMMAND_SPAWN_PROP, .spawn_prop = {name, NO_NAME, place.at}}, error) &&
           sim_apply(sim, &(Command){COMMAND_START_SOUND, .start_sound = {sim_newest_actor(sim), .kind = SOUND_RADIO}},
                     error);
}

Workload *workload_create(Sim *sim, const WorkloadDef *def, Error *error)
{
    Workload *workload = NEW(Workload);
    *workload =
        (Workload){sim, .nav = nav_query_create(sim_level(sim)), .random = random_stream(sim_config(sim)->seed, 0)};
    bool placed = scatter_npcs(sim, def->npcs, error);
    MatchOptions options = match_default_options();
    options.max_connections = options.max_clients = max_u32(def->players, 1);
    workload->local = local_match_create_with(sim, &options, 0);
    while (placed && workload->players.count < def->players) {
        placed = add_player(workload, def, error);
    }
    for (uint32_t i = 0; placed && i < def->radios; i++) {
        placed = add_radio(workload, i, error);
    }
    if (!placed) {
        workload_destroy(workload);
        return NULL;
    }
    local_match_hold_ingest(workload->local);
    return workload;
}

void workload_destroy(Workload *workload)
{
    if (!workload) {
        return;
    }
    for (uint32_t i = 0; i < workload->players.count; i++) {
        ARRAY_FREE(&workload->players.items[i].route);
    }
    ARRAY_FREE(&workload->players);
    local_match_destroy(workload->local);
    nav_query_destroy(workload->nav);
    free(workload);
}

LocalMatch *workload_match(const Workload *workload)
{
    return workload->local;
}

static void choose_route(Workload *workload, Player *player)
{
    NavPoint here = player->goal;
    player->route.count = player->next_point = 0;
    if (!nav_random_point_near(workload->nav, here, ROAM_M, &workload->random, &player->goal) ||
        !nav_route(workload->nav, here, player->goal.at, &player->route)) {
        player->route.count = 0;
        player->goal = here;
    }
}

static void roam(Workload *workload, Player *player, float tick_s)
{
    if (player->next_point == player->route.count) {
        choose_route(workload, player);
    }
    Vec3 at = from_wire(player->pose.at);
    float left_m = tick_s * (player->pose.gait == EARSHOT_GAIT_RUN ? RUN_M_PER_S : WALK_M_PER_S);
    while (left_m > 0 && player->next_point < player->route.count) {
        Vec3 ahead = vec3_sub(player->route.items[player->next_point], at);
        float ahead_m = vec3_length(ahead);
        at = vec3_add_scaled(at, ahead, ahead_m > left_m ? left_m / ahead_m : 1);
        player->pose.facing = to_wire(vec3_unit_or(vec3_flat(ahead), vec3(0, 0, 1)));
        player->next_point += ahead_m <= left_m;
        left_m -= ahead_m;
    }
    player->pose.at = to_wire(at);
    earshot_set_pose(player->client, &player->pose);
}

void workload_play(Workload *workload)
{
    local_match_update_clients(workload->local);
    for (Player *player = workload->players.items; player < END_OF(workload->players); player++) {
        EarshotEvent event;
        while (earshot_poll(player->client, &event) == EARSHOT_OK) {
        }
        roam(workload, player, 1 / (float)sim_config(workload->sim)->tick_hz);
        if (sim_time_s(workload->sim) >= player->fires_s) {
            player->fires_s += BETWEEN_SHOTS_S;
            earshot_shot(player->client, &(EarshotShot){.size = sizeof(EarshotShot)});
        }
        earshot_flush(player->client);
    }
}
