#include "match/scatter.h"

#include "nav/query.h"

#include <stdio.h>

#define WANDER_M 15.0F

static bool place_guard(Sim *sim, NavQuery *nav, Random *random, uint32_t number, Error *error)
{
    NavPoint point;
    if (!nav_random_point(nav, random, &point)) {
        return FAIL(error, "the level has no floor to put NPCs on; check its scale and its up axis");
    }
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "guard_%u", number);
    Vec3 facing = vec3_turned_about_y(vec3(0, 0, 1), random_between(random, 0, 2 * PI_F));
    SpawnCommand spawn = {.name = name,
                          .kind = EARSHOT_KIND_NPC,
                          .archetype = NO_NAME,
                          .faction = NO_NAME,
                          .at = point.at,
                          .facing = facing};
    return sim_apply(sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, error) &&
           sim_apply(sim, &(Command){COMMAND_POST, .post = {sim_newest_actor(sim), point.at, facing, WANDER_M}}, error);
}

bool scatter_npcs(Sim *sim, uint32_t count, Error *error)
{
    NavQuery *nav = nav_query_create(sim_level(sim));
    Random random = random_stream(sim_config(sim)->seed, UINT64_MAX - 1);
    bool placed = true;
    for (uint32_t i = 0; placed && i < count; i++) {
        placed = place_guard(sim, nav, &random, i + 1, error);
    }
    nav_query_destroy(nav);
    return placed;
}
