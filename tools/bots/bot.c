#include "bot.h"

#define WANDER_M 30.0F
#define ASK_AGAIN_S 1.0
#define LONGEST_FRAME_S 0.1 // after a pause, a bot does not leap
#define THROW_M 3.0F
#define SHOT_SHARE 0.15F

typedef struct Pace {
    float speed_m_per_s, stride_m;
} Pace;

// Strides are a little shorter than the server's, so that each reported step replaces a derived one.
static const Pace PACES[] = {
    [EARSHOT_GAIT_WALK] = {1.5F, 0.7F},
    [EARSHOT_GAIT_RUN] = {4.5F, 1.2F},
    [EARSHOT_GAIT_CROUCH] = {0.9F, 0.5F},
};

static Vec3 ours(EarshotVec3 v)
{
    return vec3(v.x, v.y, v.z);
}

static EarshotVec3 theirs(Vec3 v)
{
    return (EarshotVec3){v.x, v.y, v.z};
}

static void stand_at(Bot *bot, EarshotVec3 at, EarshotVec3 facing)
{
    bot->pose = (EarshotPose){.size = sizeof bot->pose, .at = at, .facing = facing, .gait = bot->pose.gait};
    bot->route = (EarshotRoute){0};
    bot->next_point = 0;
}

static void start(Bot *bot, Tally *tally, const EarshotConnected *welcome, double now_s)
{
    tally->joined += !bot->has_joined;
    bot->has_joined = true;
    stand_at(bot, welcome->at, welcome->facing);
    bot->acted_s = now_s;
    bot->stride_m = random_between(&bot->random, 0, PACES[EARSHOT_GAIT_WALK].stride_m); // players do not march in step
    bot->makes_noise_s = now_s + random_between(&bot->random, 0.5F, 8);
}

static void lose_connection(Bot *bot, Tally *tally, const EarshotEvent *event)
{
    bot->acted_s = 0;
    bot->has_ended = event->type == EARSHOT_EVENT_DISCONNECTED;
    bot->reason = event->as.ended.reason;
    // A server that stops says so first, and drops nobody.
    bool dropped = bot->has_joined && bot->reason != EARSHOT_SERVER_STOPPED;
    tally->dropped += dropped && !bot->was_dropped;
    bot->was_dropped |= dropped;
}

static void take_note(Bot *bot, Tally *tally, const EarshotEvent *event, double now_s)
{
    switch (event->type) {
    case EARSHOT_EVENT_CONNECTED:
        start(bot, tally, &event->as.connected, now_s);
        break;
    case EARSHOT_EVENT_RECONNECTING:
    case EARSHOT_EVENT_DISCONNECTED:
        lose_connection(bot, tally, event);
        break;
    case EARSHOT_EVENT_CORRECTED:
        tally->corrections++;
        stand_at(bot, event->as.corrected.at, event->as.corrected.facing);
        break;
    case EARSHOT_EVENT_ROUTE:
        bot->route = event->as.route;
        bot->next_point = 0;
        break;
    case EARSHOT_EVENT_SOUND:
        tally_sound_heard(tally, &event->as.sound, now_s);
        break;
    case EARSHOT_EVENT_TICK:
        tally_tick(tally, &event->as.tick);
        break;
    default:
        tally->rejections += event->type == EARSHOT_EVENT_REJECTED;
        tally->alerts_seen += event->type == EARSHOT_EVENT_ALERT && event->as.alert.level > event->as.alert.previous;
    }
}

void bot_listen(Bot *bot, Tally *tally, double now_s)
{
    earshot_update(bot->client, now_s);
    EarshotEvent event;
    while (earshot_poll(bot->client, &event) == EARSHOT_OK) {
        take_note(bot, tally, &event, now_s);
    }
}

// Returns how far it got.
static float follow_route(Bot *bot, float budget_m)
{
    Vec3 at = ours(bot->pose.at);
    float walked_m = 0;
    while (walked_m < budget_m && bot->next_point < bot->route.point_count) {
        Vec3 ahead = vec3_sub(ours(bot->route.points[bot->next_point]), at);
        float step_m = min_f(vec3_length(ahead), budget_m - walked_m);
        bot->next_point += step_m == vec3_length(ahead);
        walked_m = step_m == vec3_length(ahead) ? walked_m + step_m : budget_m;
        at = vec3_add_scaled(at, vec3_unit_or(ahead, ahead), step_m);
        bot->pose.facing = theirs(vec3_unit_or(vec3_flat(ahead), ours(bot->pose.facing)));
    }
    bot->pose.at = theirs(at);
    return walked_m;
}

static void ask_the_way(Bot *bot, double now_s)
{
    if (bot->next_point < bot->route.point_count || now_s < bot->asks_s) {
        return;
    }
    bool was_cut_short = bot->route.reachable && bot->route.point_count == EARSHOT_ROUTE_POINTS;
    EarshotRouteRequest request = {sizeof request, .to = bot->route.goal, .wander_m = was_cut_short ? 0 : WANDER_M};
    earshot_ask_route(bot->client, &request);
    bot->asks_s = now_s + ASK_AGAIN_S;
}

static void walk(Bot *bot, Tally *tally, double due_s, float elapsed_s)
{
    if (due_s >= bot->changes_gait_s) {
        static const uint32_t GAITS[] = {EARSHOT_GAIT_CROUCH, EARSHOT_GAIT_WALK, EARSHOT_GAIT_WALK, EARSHOT_GAIT_RUN};
        bot->pose.gait = GAITS[random_below(&bot->random, COUNT_OF(GAITS))];
        bot->changes_gait_s = due_s + random_between(&bot->random, 3, 8);
    }
    bot->pose.stance = bot->pose.gait == EARSHOT_GAIT_CROUCH ? EARSHOT_STANCE_CROUCHING : EARSHOT_STANCE_STANDING;
    Pace pace = PACES[bot->pose.gait];
    float walked_m = follow_route(bot, pace.speed_m_per_s * elapsed_s);
    earshot_set_pose(bot->client, &bot->pose);
    tally->walked_m += walked_m;
    bot->stride_m += walked_m;
    if (bot->stride_m >= pace.stride_m) {
        bot->stride_m = 0;
        earshot_footstep(bot->client,
                         &(EarshotFootstep){sizeof(EarshotFootstep), .game_id = tally_sound_made(tally, due_s)});
    }
    ask_the_way(bot, due_s);
}

static void make_noise(Bot *bot, Tally *tally)
{
    uint32_t id = tally_sound_made(tally, bot->makes_noise_s);
    if (random_unit(&bot->random) < SHOT_SHARE) {
        earshot_shot(bot->client, &(EarshotShot){sizeof(EarshotShot), .game_id = id});
        return;
    }
    // Towards the next corner of its route, so that nothing lands inside a wall.
    Vec3 at = ours(bot->pose.at);
    Vec3 ahead = bot->next_point < bot->route.point_count ? vec3_sub(ours(bot->route.points[bot->next_point]), at)
                                                          : vec3(0, 0, 0);
    at = vec3_add_scaled(at, ahead, THROW_M / max_f(vec3_length(ahead), THROW_M));
    EarshotImpact impact = {sizeof impact, .game_id = id, .at = theirs(vec3_raised(at, 0.1F)),
                            .loudness = EARSHOT_QUIET + random_below(&bot->random, 3)};
    earshot_impact(bot->client, &impact);
}

static void count(Bot *bot, Tally *tally, double due_s)
{
    EarshotConnection connection = {.size = sizeof connection};
    earshot_get_connection(bot->client, &connection);
    tally->bytes_received += bot->bytes_counted ? (double)(connection.bytes_received - bot->bytes_counted) : 0;
    tally->connected_s += bot->bytes_counted ? due_s - bot->acted_s : 0;
    bot->bytes_counted = connection.bytes_received;
    if (due_s < bot->counts_hints_s) {
        return;
    }
    bot->counts_hints_s = due_s + 0.25;
    EarshotHint hint = {.size = sizeof hint};
    for (uint32_t i = 0; earshot_hint_at(bot->client, i, &hint) == EARSHOT_OK; i++) {
        if (hint.bucket < EARSHOT_BUCKETS) {
            tally->hints[hint.bucket]++;
        }
    }
}

void bot_act(Bot *bot, Tally *tally, double due_s)
{
    if (bot->acted_s == 0 || due_s <= bot->acted_s) {
        return;
    }
    walk(bot, tally, due_s, (float)fmin(due_s - bot->acted_s, LONGEST_FRAME_S));
    if (due_s >= bot->makes_noise_s) {
        bot->makes_noise_s = due_s;
        make_noise(bot, tally);
        bot->makes_noise_s += random_between(&bot->random, 4, 12);
    }
    count(bot, tally, due_s);
    bot->acted_s = due_s;
    earshot_flush(bot->client);
}
