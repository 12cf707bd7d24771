// What NPCs detect and do, with the simulation's shortcuts and without. EARSHOT_SEEDS=200 tries more matches.
#include "base/random.h"
#include "sim/environment/zones.h"
#include "support/fixture.h"
#include "support/testing.h"

#include <stdlib.h>

#define TICK_S (1.0F / 30)
#define ALLOWED_S 0.1001

enum {
    GUARDS = 20,
    PLAYERS = 6,
    MATCH_TICKS = 450,
};

// Four rooms round a crossing, with a door, a window, a pillar, a low wall, smoke and a noisy corner.
// clang-format off
static const char ROOMS[] = JSON({
    "ambient_light": 0.6,
    "boxes": [{"min": [-13, -1, -13], "max": [13, 0, 13]}, {"min": [-13, 3, -13], "max": [13, 3.3, 13]},
              {"min": [-13, 0, -13], "max": [-12.7, 3, 13]}, {"min": [12.7, 0, -13], "max": [13, 3, 13]},
              {"min": [-13, 0, -13], "max": [13, 3, -12.7]}, {"min": [-13, 0, 12.7], "max": [13, 3, 13]},
              {"min": [-13, 0, 0], "max": [-8, 3, 0.2]}, {"min": [-6.5, 0, 0], "max": [-2, 3, 0.2]},
              {"min": [2, 0, 0], "max": [7, 3, 0.2]}, {"min": [7, 0, 0], "max": [13, 3, 0.02], "material": "glass"},
              {"min": [0, 0, -13], "max": [0.2, 3, -2]}, {"min": [0, 0, 2], "max": [0.2, 3, 9]},
              {"min": [5, 0, 5], "max": [5.5, 3, 5.5]}, {"min": [-9, 0, -6], "max": [-4, 1.2, -5.7]}],
    "doors": [{"name": "door", "min": [-8, 0, 0.05], "max": [-6.5, 3, 0.1]}],
    "zones": [{"min": [4, 0, -9], "max": [8, 3, -5], "obscurance_per_m": 0.9},
              {"min": [-13, 0, 8], "max": [-8, 3, 13], "noise_db": 35, "darkness": 0.9}]});
// A terrace at the top of three stairs.
static const char TERRACE[] = JSON({
    "boxes": [{"min": [-13, -1, -13], "max": [13, 0, 13]}, {"min": [-3, 0, -1], "max": [1, 3, 1]},
              {"min": [4, 0, -13], "max": [13, 0.2, 13]}, {"min": [4.4, 0, -13], "max": [13, 0.4, 13]},
              {"min": [4.8, 0, -13], "max": [13, 0.6, 13]}],
    "archetypes": {"dog": {"like": "guard", "moves": "sight"}},
    "npcs": [{"name": "rounds", "at": [-10, 0, 0], "patrol": [[10, 0.6, 0], {"at": [-10, 0, 0], "wait_s": 1}]},
             {"name": "sentry", "archetype": "dog", "at": [-8, 0, -9]},
             {"name": "stroller", "archetype": "dog", "at": [-8, 0, 9], "wander_m": 2},
             {"name": "scout", "archetype": "dog", "at": [0, 0, 10],
              "patrol": [{"at": [2, 0, 10], "wait_s": 2, "looks_around": true},
                         {"at": [0, 0, 10], "wait_s": 1.5, "facing": [0, 0, 1]}]}]});
// clang-format on

static uint32_t seed_count(uint32_t usual)
{
    const char *given = getenv("EARSHOT_SEEDS");
    return given ? (uint32_t)strtoul(given, NULL, 10) : usual;
}

static SimFixture open_with_navmesh(const char *world)
{
    return (SimFixture){.world = test_world(world, WORLD_ALL)};
}

// Simulations of one world, which get the same commands.
typedef struct Runs {
    SimFixture quick, full;
} Runs;

static SimFixture start(const SimFixture *of, uint64_t seed, bool no_shortcuts)
{
    SimConfig config = {.tick_hz = 30, .seed = seed, .max_actors = 64, .no_shortcuts = no_shortcuts};
    Error error;
    return (SimFixture){of->world, sim_create(of->world->def, &of->world->level, &config, &error)};
}

static Runs runs_start(const SimFixture *of, uint64_t seed)
{
    return (Runs){start(of, seed, false), start(of, seed, true)};
}

static void runs_apply(Runs *runs, Command command)
{
    fixture_apply(&runs->quick, command);
    fixture_apply(&runs->full, command);
}

static void runs_step(const Runs *runs)
{
    sim_step(runs->quick.sim);
    sim_step(runs->full.sim);
}

static void runs_end(const Runs *runs)
{
    sim_destroy(runs->quick.sim);
    sim_destroy(runs->full.sim);
}

static Vec3 somewhere(Random *random)
{
    float x = random_between(random, -12, 12);
    return vec3(x, 0, random_between(random, -12, 12));
}

// ---- Detection ----

typedef struct Detection {
    EventKind kind;
    ActorId npc;
    uint32_t what; // a target, or an alert level
    double at_s;
} Detection;

typedef ARRAY(Detection) Detections;

static void note_detections(const Sim *sim, Detections *all)
{
    EventList events = sim_events(sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        Detection found = {event->kind, .at_s = sim_time_s(sim)};
        if (event->kind == EVENT_SEEN || event->kind == EVENT_LOST || event->kind == EVENT_HEARING_DETECTED ||
            event->kind == EVENT_HEARING_LOST || event->kind == EVENT_FOUND_BODY) {
            found = (Detection){found.kind, event->seen.npc, event->seen.target, found.at_s};
        } else if (event->kind == EVENT_AWARENESS) {
            found = (Detection){found.kind, event->awareness.npc, event->awareness.target, found.at_s};
        } else if (event->kind == EVENT_HEARD) {
            found = (Detection){found.kind, event->heard.npc, event->heard.emitter, found.at_s};
        } else if (event->kind == EVENT_ALERT) {
            found = (Detection){found.kind, event->alert.npc, event->alert.level, found.at_s};
        }
        if (found.npc != NO_ACTOR) {
            ARRAY_PUSH(all, found);
        }
    }
}

static void assert_all_are_among(const Detections *some, const Detections *others, const char *run, uint64_t seed)
{
    const Detection *first = others->items;
    for (const Detection *one = some->items; one < END_OF(*some); one++) {
        while (first < END_OF(*others) && first->at_s < one->at_s - ALLOWED_S) {
            first++;
        }
        bool is_found = one->at_s > MATCH_TICKS * TICK_S - ALLOWED_S;
        for (const Detection *other = first; other < END_OF(*others) && other->at_s <= one->at_s + ALLOWED_S; other++) {
            is_found |= other->kind == one->kind && other->npc == one->npc && other->what == one->what;
        }
        if (!is_found) {
            fail_msg("seed %d: only %s shortcuts has NPC %u the event %d about %u at %.2f s", (int)seed, run,
                     actor_index(one->npc), one->kind, one->what, one->at_s);
        }
    }
}

static uint32_t count_of(const Detections *all, EventKind kind)
{
    uint32_t count = 0;
    for (const Detection *one = all->items; one < END_OF(*all); one++) {
        count += one->kind == kind;
    }
    return count;
}

// NPCs that walked by themselves would soon be in different places in the two runs, and then rightly detect different
// things. So they walk in a third, and the two are given their poses.
typedef struct Match {
    SimFixture walking;
    Runs runs;
    Random random;
    uint32_t player_count;
    ActorId guards[GUARDS], players[PLAYERS];
    Vec3 goals[PLAYERS];
} Match;

static void tell_all(Match *match, Command command)
{
    fixture_apply(&match->walking, command);
    runs_apply(&match->runs, command);
}

static void populate(Match *match)
{
    for (uint32_t i = 0; i < GUARDS + match->player_count; i++) {
        SpawnCommand spawn = {"", i < GUARDS ? EARSHOT_KIND_NPC : EARSHOT_KIND_PLAYER, NO_NAME, NO_NAME,
                              .at = somewhere(&match->random)};
        spawn.facing = somewhere(&match->random);
        fixture_apply(&match->walking, (Command){COMMAND_SPAWN, .spawn = spawn});
        ActorId id = sim_newest_actor(match->walking.sim);
        spawn.hosted = i < GUARDS;
        runs_apply(&match->runs, (Command){COMMAND_SPAWN, .spawn = spawn});
        if (i < GUARDS) {
            match->guards[i] = id;
            fixture_apply(&match->walking,
                          (Command){COMMAND_POST, .post = {id, spawn.at, .wander_m = (float)(i % 3 * 4)}});
        } else {
            match->players[i - GUARDS] = id;
            match->goals[i - GUARDS] = spawn.at;
        }
    }
    Lamp torch = {.facing = {0, 0, 1}, .range_m = 15, .brightness = 1, .cone_deg = 40, .on = true};
    tell_all(match, (Command){COMMAND_LIGHT, .light = {.id = 1, .lamp = torch, .follows = match->players[0]}});
}

// They run, walk, crouch and crawl, straight through whatever is in their way.
static void move_players(Match *match)
{
    static const float SPEEDS_M_PER_S[] = {
        [EARSHOT_GAIT_WALK] = 1.5F, [EARSHOT_GAIT_RUN] = 4.5F, [EARSHOT_GAIT_CROUCH] = 0.8F};
    for (uint32_t i = 0; i < match->player_count; i++) {
        Vec3 at = sim_actor(match->walking.sim, match->players[i])->at;
        if (vec3_distance(at, match->goals[i]) < 0.2F) {
            match->goals[i] = somewhere(&match->random);
        }
        PoseCommand pose = {match->players[i], .gait = (Gait)(i % COUNT_OF(SPEEDS_M_PER_S))};
        pose.stance = pose.gait == EARSHOT_GAIT_CROUCH && i % 2 ? EARSHOT_STANCE_PRONE : EARSHOT_STANCE_STANDING;
        pose.facing = vec3_unit_or(vec3_sub(match->goals[i], at), vec3(1, 0, 0));
        pose.at = vec3_add_scaled(at, pose.facing, SPEEDS_M_PER_S[pose.gait] * TICK_S);
        tell_all(match, (Command){COMMAND_POSE, .pose = pose});
    }
}

static void make_something_happen(Match *match)
{
    ActorId guard = match->guards[random_below(&match->random, GUARDS)];
    ActorId player = match->players[random_below(&match->random, match->player_count)];
    const Command happenings[] = {
        {COMMAND_SOUND, .sound = {player, .kind = SOUND_GUNSHOT}},
        {COMMAND_DOOR, .door = {0, .open = random_unit(&match->random)}},
        {COMMAND_LIFE, .life = {guard, EARSHOT_LIFE_UNCONSCIOUS, 4}},
        {COMMAND_FORGET, .forget = {.who = guard}},
    };
    tell_all(match, happenings[random_below(&match->random, COUNT_OF(happenings))]);
}

static void play(Match *match, Detections *quick, Detections *full)
{
    for (int tick = 1; tick <= MATCH_TICKS; tick++) {
        move_players(match);
        if (tick % 40 == 0) {
            make_something_happen(match);
        }
        sim_step(match->walking.sim);
        for (int i = 0; i < GUARDS; i++) {
            const Actor *guard = sim_actor(match->walking.sim, match->guards[i]);
            runs_apply(&match->runs,
                       (Command){COMMAND_POSE, .pose = {guard->id, guard->at, guard->facing, .gait = guard->gait}});
        }
        runs_step(&match->runs);
        note_detections(match->runs.quick.sim, quick);
        note_detections(match->runs.full.sim, full);
    }
}

static void compare_matches(uint32_t player_count)
{
    SimFixture fixture = open_with_navmesh(ROOMS);
    for (uint64_t seed = 1; seed <= seed_count(3); seed++) {
        Match match = {start(&fixture, seed, false), runs_start(&fixture, seed), random_stream(seed, 0),
                       .player_count = player_count};
        Detections quick = {0};
        Detections full = {0};
        populate(&match);
        play(&match, &quick, &full);
        assert_all_are_among(&full, &quick, "without", seed);
        assert_all_are_among(&quick, &full, "with", seed);
        assert_true(count_of(&full, EVENT_SEEN) > 2 * player_count && count_of(&full, EVENT_HEARD) > 50);
        ARRAY_FREE(&quick);
        ARRAY_FREE(&full);
        runs_end(&match.runs);
        sim_destroy(match.walking.sim);
    }
    fixture_close(&fixture);
}

TEST(npcs_detect_a_lone_player_as_they_would_without_the_shortcuts)
{
    compare_matches(1);
}

// Which of two steps masks the other, or takes the ear's last place in a second, can turn on a fraction of a decibel.
TEST(among_many_players_too)
{
    compare_matches(PLAYERS);
}

TEST(a_fan_is_blocked_as_its_rays_are_whatever_blocked_it_before)
{
    SimFixture fixture = fixture_open(ROOMS, NULL);
    const Obstacles *obstacles = sim_obstacles(fixture.sim);
    Random random = random_stream(1, 0);
    uint32_t kept_count = 0;
    for (int pair = 0; pair < 500; pair++) {
        Vec3 eye = vec3_raised(somewhere(&random), 1.6F);
        Vec3 feet = somewhere(&random);
        RayBlocker blocker = random_below(&random, 2000);
        for (int look = 0; look < 10; look++, feet.x += 0.15F, eye.z += 0.1F) {
            const Vec3 points[] = {vec3_raised(feet, 1.2F), vec3_raised(feet, 1.7F),
                                   vec3_add(feet, vec3(0.2F, 1.4F, 0.1F)), vec3_add(feet, vec3(-0.2F, 1.4F, -0.1F)),
                                   vec3_raised(feet, 0.5F)};
            RayFan fan = {eye, points, random_below(&random, 32), &blocker};
            unsigned blocked = 0;
            for (unsigned i = 0; i < COUNT_OF(points); i++) {
                blocked |= (unsigned)obstacles_blocked(obstacles, eye, points[i], STOPS_SIGHT) << i;
            }
            RayBlocker before = blocker;
            assert_int_equal(obstacles_blocked_fan(obstacles, &fan, STOPS_SIGHT), blocked & fan.which);
            kept_count += fan.which && blocker && blocker == before;
        }
    }
    assert_true(kept_count > 1000);
    fixture_close(&fixture);
}

// ---- Moving ----

static Command disturbance(Random *random)
{
    ActorId npc = id_of_world_npc(1 + random_below(random, 3));
    Vec3 at = vec3(random_between(random, -12, 2), 0, random_between(random, 7, 12));
    const Command commands[] = {
        {COMMAND_TELEPORT, .teleport = {npc, at, .keeps_post = true}},
        {COMMAND_POSE, .pose = {npc, at, .facing = at}},
        {COMMAND_POST, .post = {npc, at, .facing = at}},
        {COMMAND_ROUTINE, .routine = {npc, 1 + (int32_t)random_below(random, 3)}},
        {COMMAND_LIFE, .life = {npc, EARSHOT_LIFE_UNCONSCIOUS, 2}},
        {COMMAND_STIMULUS, .stimulus = {npc, .at = at, .level = EARSHOT_SUSPICIOUS, .importance = 50}},
    };
    return commands[random_below(random, COUNT_OF(commands))];
}

// Those who move by sight take no strides, so nothing at all may differ.
TEST(npcs_that_rest_do_just_what_they_would_have)
{
    SimFixture fixture = open_with_navmesh(TERRACE);
    for (uint64_t seed = 1; seed <= seed_count(4); seed++) {
        Runs runs = runs_start(&fixture, seed);
        Random random = random_stream(seed, 0);
        for (int tick = 1; tick <= 2000; tick++) {
            if (tick == 40) { // which gives another its place in the lists
                runs_apply(&runs, (Command){COMMAND_REMOVE, .remove = {id_of_world_npc(0)}});
            } else if (tick % 100 == 0) {
                runs_apply(&runs, disturbance(&random));
            }
            runs_step(&runs);
            for (uint32_t npc = 1; npc < 4; npc++) {
                const Actor *quick = sim_actor(runs.quick.sim, id_of_world_npc(npc));
                const Actor *full = sim_actor(runs.full.sim, id_of_world_npc(npc));
                assert_true(vec3_equal(quick->at, full->at) && vec3_equal(quick->facing, full->facing));
            }
        }
        runs_end(&runs);
    }
    fixture_close(&fixture);
}

static const Actor *rounds_in(const SimFixture *fixture)
{
    return sim_actor(fixture->sim, id_of_world_npc(0));
}

TEST(one_who_strides_moves_in_every_tick_on_the_floor_and_keeps_up)
{
    SimFixture fixture = open_with_navmesh(TERRACE);
    Runs runs = runs_start(&fixture, 1);
    float step_m = rounds_in(&runs.quick)->traits->motion.patrol_m_per_s * TICK_S;
    float farthest_m = 0;
    for (int tick = 0; tick < 900; tick++) {
        Vec3 before = rounds_in(&runs.quick)->at;
        runs_step(&runs);
        Vec3 at = rounds_in(&runs.quick)->at;
        bool is_under_way = fabsf(at.x) < 8 && fabsf(at.x + 1) > 3;
        assert_between(vec3_length(vec3_flat(vec3_sub(at, before))), is_under_way ? 0.9 * step_m : 0, 1.01 * step_m);
        assert_near(at.y, 0.2 * ((at.x > 4) + (at.x > 4.4F) + (at.x > 4.8F)), 0.01);
        farthest_m = max_f(farthest_m, vec3_length(vec3_flat(vec3_sub(at, rounds_in(&runs.full)->at))));
    }
    assert_between(farthest_m, 1e-6, 0.2);
    runs_end(&runs);
    fixture_close(&fixture);
}

TEST(in_mid_stride_an_npc_reacts_at_once_and_falls_where_it_is_seen)
{
    SimFixture fixture = open_with_navmesh(TERRACE);
    for (int ticks = 30; ticks < 33; ticks++) {
        fixture_restart(&fixture, &(SimConfig){.tick_hz = 30});
        fixture_run(&fixture, ticks * TICK_S);
        StimulusCommand news = {id_of_world_npc(0), .at = {-4, 0, -10}, .level = EARSHOT_ALERT, .importance = 100};
        fixture_apply(&fixture, (Command){COMMAND_STIMULUS, .stimulus = news});
        sim_step(fixture.sim);
        assert_int_equal(sim_intent(fixture.sim, news.who)->activity, EARSHOT_ACTIVITY_PURSUE);
        fixture_run(&fixture, 1);
        Vec3 at = rounds_in(&fixture)->at;
        fixture_apply(&fixture, (Command){COMMAND_LIFE, .life = {news.who, .state = EARSHOT_LIFE_DEAD}});
        fixture_run(&fixture, 0.5);
        assert_near(vec3_distance(rounds_in(&fixture)->at, at), 0, 1e-3);
    }
    fixture_close(&fixture);
}

// ---- Zones ----

TEST(every_zone_counts_however_many_overlap_and_however_they_came_and_went)
{
    enum {
        ZONES = 150
    };
    SimFixture fixture = fixture_open(JSON({}), NULL);
    Zone zones[ZONES] = {0};
    Random random = random_stream(1, 0);
    for (int change = 0; change < 1000; change++) {
        int32_t id = (int32_t)random_below(&random, ZONES);
        Vec3 at = somewhere(&random);
        if (zones[id].on && change % 3 == 0) {
            fixture_apply(&fixture, (Command){COMMAND_REMOVE_ZONE, .remove_zone = {id}});
            zones[id].on = false;
        } else {
            zones[id] = (Zone){box_from_bounds(bounds_grown((Bounds){at, at}, 8)), .darkness = 0.01F * (float)(id % 2),
                               .obscurance_per_m = 0.001F * (float)(change % 5), .on = true};
            fixture_apply(&fixture, (Command){COMMAND_ZONE, .zone = {id, zones[id]}});
        }
        Vec3 to = somewhere(&random);
        double depth = 0;
        double ambient_share = 1;
        for (const Zone *zone = zones; zone < zones + ZONES; zone++) {
            Span inside;
            if (zone->on && box_clip_segment(&zone->box, at, to, &inside)) {
                depth += zone->obscurance_per_m * (inside.leave - inside.enter) * vec3_distance(at, to);
                ambient_share *= inside.enter == 0 ? 1 - zone->darkness : 1;
            }
        }
        assert_near(zones_clarity(fixture.sim, at, to), exp(-depth), 1e-4);
        assert_near(zones_ambient_share(fixture.sim, at), ambient_share, 1e-4);
    }
    fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npcs_detect_a_lone_player_as_they_would_without_the_shortcuts),
        cmocka_unit_test(among_many_players_too),
        cmocka_unit_test(a_fan_is_blocked_as_its_rays_are_whatever_blocked_it_before),
        cmocka_unit_test(npcs_that_rest_do_just_what_they_would_have),
        cmocka_unit_test(one_who_strides_moves_in_every_tick_on_the_floor_and_keeps_up),
        cmocka_unit_test(in_mid_stride_an_npc_reacts_at_once_and_falls_where_it_is_seen),
        cmocka_unit_test(every_zone_counts_however_many_overlap_and_however_they_came_and_went),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
