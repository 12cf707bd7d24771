// The commands that ask something, and change nothing.
#include "match/connection.h"
#include "match/ingest.h"

static const Rate PLAYER_ROUTES = {.per_s = 2, .burst = 5};
static const Rate TRUSTED_QUESTIONS = {.per_s = 5000, .burst = 1000};
#define ROUTE_COST 5.0F // against a question's 1
#define LONGEST_EXPLAINING_S 60.0F
#define FOOTHOLD_REACH_M 2.0F

static bool may_ask(IngestRequest *request, float cost)
{
    bool player = is_player(request->session);
    if (!rate_limiter_take(&request->session->questions, player ? PLAYER_ROUTES : TRUSTED_QUESTIONS,
                           request->match->now_s, player ? 1 : cost)) {
        ingest_fail(request, EARSHOT_TOO_OFTEN);
    }
    return request->status == EARSHOT_OK;
}

void handle_ask(IngestRequest *request, const AnyRecord *record)
{
    const EarshotQuestion *asked = &record->ask;
    int32_t kind = ingest_name(request, "sounds", asked->kind);
    int32_t archetype = asked->archetype ? ingest_name(request, "archetypes", asked->archetype) : ARCHETYPE_GUARD;
    if (!may_ask(request, 1)) {
        return;
    }
    Vec3 listener = from_wire(asked->listener_at);
    Vec3 source = from_wire(asked->source_at);
    EarshotAnswer answer = {.id = asked->id, .clear_view = sim_clear_view(request->match->sim, listener, source)};
    if (kind != NO_NAME) {
        Audibility audibility = sim_audibility(request->match->sim, kind, source, archetype, listener);
        answer.heard = audibility.heard;
        answer.level_db = audibility.level_db;
        answer.threshold_db = audibility.threshold_db;
    }
    connection_queue(request->session->connection, RECORD_ANSWER, &answer);
}

void handle_explain(IngestRequest *request, const AnyRecord *record)
{
    Sim *sim = request->match->sim;
    ActorId npc = ingest_actor(request, record->explain.npc);
    ingest_fail(request, sim_mind(sim, npc) ? EARSHOT_OK : EARSHOT_NOT_POSSIBLE);
    if (may_ask(request, ROUTE_COST)) {
        request->session->explained = npc;
        request->session->explained_until_s = sim_time_s(sim) + min_f(record->explain.seconds, LONGEST_EXPLAINING_S);
        sim_explain_until(sim, npc, request->session->explained_until_s);
    }
}

static void find_route(Match *match, Vec3 feet, float wander_m, EarshotRoute *answer)
{
    NavPoint from;
    NavPoint goal = {.at = from_wire(answer->goal)};
    if (!match_nav(match) || !nav_nearest(match->nav, feet, FOOTHOLD_REACH_M, &from) ||
        (wander_m > 0 && !nav_random_point_near(match->nav, from, wander_m, &match->random, &goal))) {
        return;
    }
    answer->goal = to_wire(goal.at);
    answer->reachable = nav_route(match->nav, from, goal.at, &match->route);
    answer->point_count = min_u32(match->route.count, EARSHOT_ROUTE_POINTS);
    for (uint32_t i = 0; i < answer->point_count; i++) {
        answer->points[i] = to_wire(match->route.items[i]);
    }
}

void handle_ask_route(IngestRequest *request, const AnyRecord *record)
{
    const EarshotRouteRequest *asked = &record->ask_route;
    const Actor *actor = sim_actor(request->match->sim, ingest_subject(request, asked->actor));
    if (!actor) {
        ingest_fail(request, EARSHOT_UNKNOWN_ACTOR);
    } else if (may_ask(request, ROUTE_COST)) {
        EarshotRoute answer = {.actor = asked->actor ? asked->actor : EARSHOT_SELF, .goal = asked->to};
        find_route(request->match, actor->at, asked->wander_m, &answer);
        connection_queue(request->session->connection, RECORD_ROUTE, &answer);
    }
}
