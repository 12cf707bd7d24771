// Where a player may start, and in what state it comes back after leaving.
#include "match/fair_play.h"

#include "sim/environment/placements.h"

#include <string.h>

enum {
    MAX_DEPARTURES = 4096 // beyond which the oldest is forgotten
};

typedef struct Departure {
    char player[EARSHOT_TEXT_SIZE];
    SessionPass pass;
    double left_s;
    Vec3 at, facing;
    Life life;
    double wakes_s;
    FairPlayer fair_play;
} Departure;

// A world that has no spawn point for the team has not said where it starts.
bool fair_play_may_start(const Match *match, const Session *session, Vec3 at)
{
    SpawnArray spawns = {0};
    sim_spawns(match->sim, &spawns);
    bool is_bound = false;
    bool is_near = false;
    for (const SpawnDef *spawn = spawns.items; spawn < END_OF(spawns); spawn++) {
        if (spawn_is_open_to(spawn, (int32_t)session->join.team)) {
            is_bound = true;
            is_near |= vec3_distance(spawn->at, at) <= spawn->within_m;
        }
    }
    ARRAY_FREE(&spawns);
    return is_near || !is_bound;
}

static Departure *departure_of(const Match *match, const Session *session)
{
    for (uint32_t i = 0; i < match->fair_play.departures.count; i++) {
        if (strcmp(match->fair_play.departures.items[i].player, session->join.name) == 0) {
            return &match->fair_play.departures.items[i];
        }
    }
    return NULL;
}

static Departure *room_for_departure(Match *match)
{
    if (match->fair_play.departures.count < MAX_DEPARTURES) {
        ARRAY_PUSH(&match->fair_play.departures, (Departure){0});
        return &match->fair_play.departures.items[match->fair_play.departures.count - 1];
    }
    Departure *oldest = match->fair_play.departures.items;
    for (Departure *other = oldest; other < END_OF(match->fair_play.departures); other++) {
        oldest = other->left_s < oldest->left_s ? other : oldest;
    }
    return oldest;
}

// Without keys a client can call itself anything, so there is nobody to remember.
void fair_play_note_departure(Match *match, const Session *session)
{
    const Actor *actor = sim_actor(match->sim, session->actor);
    if (!actor || !match->keys.count || !session->fair_play.placed) {
        return;
    }
    Departure *departure = departure_of(match, session);
    departure = departure ? departure : room_for_departure(match);
    *departure = (Departure){.pass = session->pass,
                             .left_s = match->now_s,
                             .at = actor->at,
                             .facing = actor->facing,
                             .life = actor->life,
                             .wakes_s = actor->wakes_s,
                             .fair_play = session->fair_play};
    memcpy(departure->player, session->join.name, sizeof departure->player);
}

void fair_play_note_arrival(Match *match, Session *session)
{
    const Departure *left = departure_of(match, session);
    if (!left || pass_supersedes(&session->pass, &left->pass)) {
        return;
    }
    Error ignored;
    sim_apply(match->sim, &(Command){COMMAND_TELEPORT, .teleport = {session->actor, left->at, left->facing, false}},
              &ignored);
    float out_for_s = (float)(left->wakes_s - sim_time_s(match->sim));
    if (left->life == EARSHOT_LIFE_DEAD || (left->life == EARSHOT_LIFE_UNCONSCIOUS && out_for_s > 0)) {
        LifeCommand life = {session->actor, left->life, isfinite(out_for_s) ? max_f(out_for_s, 0) : 0};
        sim_apply(match->sim, &(Command){COMMAND_LIFE, .life = life}, &ignored);
    }
    fair_play_settle(match, session);
    session->pass = left->pass;
    session->fair_play = left->fair_play;
    session->fair_play.teleports = 0;
}

void fair_play_forget_departures(Match *match)
{
    for (uint32_t i = 0; i < match->fair_play.departures.count; i++) {
        crypto_wipe(&match->fair_play.departures.items[i].pass, sizeof(SessionPass));
    }
    ARRAY_FREE(&match->fair_play.departures);
}
