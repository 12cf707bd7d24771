// Commands that change the level, and questions about it.
#include "match/connection.h"
#include "match/ingest.h"

static const Rate PLAYER_ROUTES = {.per_s = 2, .burst = 5};
static const Rate TRUSTED_QUESTIONS = {.per_s = 5000, .burst = 1000};
#define ROUTE_COST 5.0F // against a question's 1
#define LONGEST_EXPLAINING_S 60.0F
#define FOOTHOLD_REACH_M 2.0F

static Box box_from_wire(const EarshotVolume *volume)
{
    Vec3 half = from_wire(volume->half_m);
    Box box = box_from_bounds((Bounds){vec3_scale(half, -1), half});
    box.centre = from_wire(volume->centre);
    return box_turned_about_y(&box, radians_from_degrees(volume->yaw_deg));
}

void obey_move_door(Order *order, const EarshotDoorMove *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t door = order_name(order, EARSHOT_DOORS, asked->door);
    bool silent = asked->flags & EARSHOT_DOOR_SILENT;
    if (asked->flags & EARSHOT_DOOR_DESTROY) {
        order_apply(order, (Command){COMMAND_DESTROY, .destroy = {door, who, silent}});
    } else {
        order_apply(order, (Command){COMMAND_DOOR, .door = {door, asked->open, who, silent}});
    }
}

void obey_lock_door(Order *order, const ThingSwitch *asked)
{
    order_apply(order, (Command){COMMAND_LOCK, .lock = {order_name(order, EARSHOT_DOORS, asked->thing), asked->on}});
}

void obey_set_box(Order *order, const EarshotBox *asked)
{
    int32_t material = order_name(order, EARSHOT_MATERIALS, asked->material);
    order_apply(order, (Command){COMMAND_BOX, .box = {(int32_t)asked->id, box_from_wire(&asked->volume), material}});
}

void obey_remove_box(Order *order, const ThingSwitch *asked)
{
    order_apply(order, (Command){COMMAND_REMOVE_BOX, .remove_box = {(int32_t)asked->thing}});
}

void obey_set_zone(Order *order, const EarshotZone *asked)
{
    Zone zone = {.box = box_from_wire(&asked->volume),
                 .noise_db = asked->noise_db,
                 .noise_fade_m = asked->noise_fade_m,
                 .darkness = asked->darkness,
                 .obscurance_per_m = asked->obscurance_per_m,
                 .on = true};
    order_apply(order, (Command){COMMAND_ZONE, .zone = {(int32_t)asked->id, zone}});
}

void obey_remove_zone(Order *order, const ThingSwitch *asked)
{
    order_apply(order, (Command){COMMAND_REMOVE_ZONE, .remove_zone = {(int32_t)asked->thing}});
}

void obey_switch_zone(Order *order, const ThingSwitch *asked)
{
    order_apply(order, (Command){COMMAND_SWITCH_ZONE,
                                 .switch_zone = {order_name(order, EARSHOT_ZONES, asked->thing), asked->on}});
}

void obey_set_light(Order *order, const EarshotLight *asked)
{
    Lamp lamp = {.at = from_wire(asked->at),
                 .facing = vec3_unit_or(from_wire(asked->facing), vec3(0, 0, 1)),
                 .range_m = asked->range_m,
                 .brightness = asked->brightness,
                 .cone_deg = asked->cone_deg > 0 ? asked->cone_deg : 360,
                 .on = true};
    order_apply(order,
                (Command){COMMAND_LIGHT, .light = {(int32_t)asked->id, lamp, order_actor(order, asked->follows)}});
}

void obey_remove_light(Order *order, const ThingSwitch *asked)
{
    order_apply(order, (Command){COMMAND_REMOVE_LIGHT, .remove_light = {(int32_t)asked->thing}});
}

void obey_switch_light(Order *order, const ThingSwitch *asked)
{
    order_apply(order, (Command){COMMAND_SWITCH_LIGHT,
                                 .switch_light = {order_name(order, EARSHOT_LIGHTS, asked->thing), asked->on}});
}

static bool may_ask(Order *order, float cost)
{
    bool player = is_player(order->session);
    if (!allowance_take(&order->session->questions, player ? PLAYER_ROUTES : TRUSTED_QUESTIONS, order->match->now_s,
                        player ? 1 : cost)) {
        order_fail(order, EARSHOT_TOO_OFTEN);
    }
    return order->status == EARSHOT_OK;
}

void obey_ask(Order *order, const EarshotQuestion *asked)
{
    int32_t kind = order_name(order, EARSHOT_SOUND_KINDS, asked->kind);
    int32_t archetype = asked->archetype ? order_name(order, EARSHOT_ARCHETYPES, asked->archetype) : ARCHETYPE_GUARD;
    if (!may_ask(order, 1)) {
        return;
    }
    Vec3 listener = from_wire(asked->listener_at);
    Vec3 source = from_wire(asked->source_at);
    EarshotAnswer answer = {.id = asked->id, .clear_view = sim_clear_view(order->match->sim, listener, source)};
    if (kind != NO_NAME) {
        Audibility audibility = sim_audibility(order->match->sim, kind, source, archetype, listener);
        answer.heard = audibility.heard;
        answer.level_db = audibility.level_db;
        answer.threshold_db = audibility.threshold_db;
    }
    connection_queue(order->session->connection, RECORD_ANSWER, &answer);
}

void obey_explain(Order *order, const ActorValue *asked)
{
    Sim *sim = order->match->sim;
    ActorId npc = order_actor(order, asked->actor);
    order_fail(order, sim_mind(sim, npc) ? EARSHOT_OK : EARSHOT_NOT_POSSIBLE);
    if (may_ask(order, ROUTE_COST)) {
        order->session->explained = npc;
        order->session->explained_until_s = sim_time_s(sim) + min_f(asked->amount, LONGEST_EXPLAINING_S);
        sim_explain_until(sim, npc, order->session->explained_until_s);
    }
}

static void find_route(Match *match, Vec3 feet, float wander_m, EarshotRoute *answer)
{
    NavPoint from;
    NavPoint goal = {.at = from_wire(answer->goal)};
    if (!match->nav || !nav_nearest(match->nav, feet, FOOTHOLD_REACH_M, &from) ||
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

void obey_ask_route(Order *order, const EarshotRouteRequest *asked)
{
    const Actor *actor = sim_actor(order->match->sim, order_subject(order, asked->actor));
    if (!actor) {
        order_fail(order, EARSHOT_UNKNOWN_ACTOR);
    } else if (may_ask(order, ROUTE_COST)) {
        EarshotRoute answer = {.actor = asked->actor ? asked->actor : EARSHOT_SELF, .goal = asked->to};
        find_route(order->match, actor->at, asked->wander_m, &answer);
        connection_queue(order->session->connection, RECORD_ROUTE, &answer);
    }
}
