// Players on platforms and in vehicles, whose poses lag behind the host's.
#include "rig.h"

// A van, 4 m long, whose locked door is in its back, and a bare platform. The wall across the road at x = 150 leaves
// room for a platform to pass under it.
static const char WORLD[] = JSON({
    "boxes": [{"min": [-10, -1, -4], "max": [170, 0, 4]}, {"min": [150, 0.6, -4], "max": [150.2, 4, 4]}],
    "parts": {
        "van": {"boxes": [{"min": [-2, 0.3, -1], "max": [2, 0.4, 1]}, {"min": [-2, 2.4, -1], "max": [2, 2.5, 1]},
                          {"min": [-2, 0.4, -1], "max": [2, 2.4, -0.9]}, {"min": [-2, 0.4, 0.9], "max": [2, 2.4, 1]},
                          {"min": [1.9, 0.4, -0.9], "max": [2, 2.4, 0.9]}],
                "doors": [{"name": "back", "min": [-2, 0.4, -0.9], "max": [-1.95, 2.4, 0.9], "locked": true}]},
        "deck": {"boxes": [{"min": [-2, 0.3, -2], "max": [2, 0.4, 2]}]}}});

#define FLOOR_Y 0.4F
#define TICK_S (1.0F / 30)

typedef struct Journey {
    const char *part;
    Vec3 from, heading;
    float speed_m_per_s, accelerating_s, seconds; // it brakes as it started
    float lag_s;                                  // of the carrier in the player's game
    Vec3 walk_m_per_s;                            // on board, from a second after the start
    float walking_s;
} Journey;

typedef struct Travellers {
    TestRig *rig;
    TestPeer *ada, *host;
    float farthest_m; // of her actor from her place on the host's carrier
} Travellers;

static float travelled_m(const Journey *journey, float time_s)
{
    float ramp_s = journey->accelerating_s;
    float starting_s = clamp_f(time_s, 0, ramp_s);
    float braking_s = clamp_f(time_s - (journey->seconds - ramp_s), 0, ramp_s);
    float steady_s = clamp_f(time_s - ramp_s, 0, journey->seconds - 2 * ramp_s);
    return journey->speed_m_per_s *
           ((square_f(starting_s) - square_f(braking_s)) / (2 * ramp_s) + steady_s + braking_s);
}

static Vec3 carrier_at(const Journey *journey, float time_s)
{
    return vec3_add_scaled(journey->from, journey->heading, travelled_m(journey, time_s));
}

static Vec3 on_board(const Journey *journey, float time_s)
{
    return vec3_add_scaled(vec3(0, FLOOR_Y, 0), journey->walk_m_per_s, clamp_f(time_s - 1, 0, journey->walking_s));
}

static EarshotVec3 wire(Vec3 v)
{
    return (EarshotVec3){v.x, v.y, v.z};
}

static void place(const Travellers *travellers, const Journey *journey, float time_s)
{
    EarshotName part = peer_name(travellers->host, EARSHOT_PARTS, journey->part);
    EarshotVec3 origin = wire(carrier_at(journey, time_s));
    assert_ok(earshot_place(travellers->host->sdk, SIZED(EarshotPlacement, .id = 1, .part = part, .at = origin)));
}

static Vec3 true_place(const Travellers *travellers)
{
    return sim_next_actor(travellers->rig->fixture.sim, NULL)->at;
}

// She stops sending poses once she has been corrected.
static Travellers travel(TestRig *rig, Journey journey, LinkFaults link, uint64_t seed)
{
    rig_reset(rig, NULL, seed);
    Travellers travellers = {rig, .host = rig_host(rig)};
    place(&travellers, &journey, 0);
    travellers.ada = rig_player(rig, wire(vec3_add(journey.from, on_board(&journey, 0))));
    *local_match_faults(rig->local, travellers.ada->sdk) = link;
    rig_run(rig, 0.5);
    peer_forget(travellers.host);
    for (int tick = 1; (float)tick * TICK_S < journey.seconds + 1.5F && rig_counts(rig)->corrections == 0; tick++) {
        float time_s = (float)tick * TICK_S;
        place(&travellers, &journey, time_s);
        Vec3 feet = vec3_add(carrier_at(&journey, time_s - journey.lag_s), on_board(&journey, time_s));
        assert_ok(earshot_set_pose(travellers.ada->sdk, SIZED(EarshotPose, .at = wire(feet), .facing = {1, 0, 0})));
        rig_tick(rig);
        Vec3 expected = vec3_add(carrier_at(&journey, time_s - TICK_S), on_board(&journey, time_s));
        Vec3 in_tick = sim_next_actor(rig->fixture.sim, NULL)->stepped_from; // her next pose has arrived since
        if (time_s > 0.5F) { // her first pose from the journey has arrived
            travellers.farthest_m = max_f(travellers.farthest_m, vec3_distance(in_tick, expected));
        }
    }
    return travellers;
}

static const Vec3 EAST = {1, 0, 0};
static const Vec3 UP = {0, 1, 0};

TEST(a_rider_makes_no_steps_and_is_not_corrected_whatever_its_lag)
{
    const Journey journeys[] = {
        {"van", .heading = EAST, 25, 2, 6, .lag_s = 0.1F},
        {"van", .heading = EAST, 25, 2, 6, .lag_s = -0.15F}, // the driver
        {"deck", .heading = EAST, 15, 0.05F, 4, .lag_s = 0.2F},
        {"deck", .heading = UP, 12, 1, 4, .lag_s = 0.1F},
        {"deck", {0, 40, 0}, {0, -1, 0}, 8, 1, 4, .lag_s = 0.1F},
        {"deck", .heading = EAST, 0.3F, 0.5F, 6, .lag_s = 0},
    };
    const LinkFaults links[] = {{0}, {.delay_s = 0.08F, .jitter_s = 0.05F, .loss = 0.1F}};
    TestRig *rig = rig_open(WORLD, NULL);
    for (uint32_t i = 0; i < COUNT_OF(journeys) * COUNT_OF(links); i++) {
        const Journey *journey = &journeys[i / COUNT_OF(links)];
        Travellers travellers = travel(rig, *journey, links[i % COUNT_OF(links)], i);
        assert_int_equal(rig_counts(rig)->corrections, 0);
        assert_int_equal(peer_sounds(travellers.host, "footstep"), 0);
        assert_between(travellers.farthest_m, 0, 2.1); // never left behind
        Vec3 end = vec3_add(carrier_at(journey, journey->seconds), on_board(journey, 0));
        assert_near(vec3_distance(true_place(&travellers), end), 0, 0.01);
    }
    rig_close(rig);
}

TEST(walking_on_board_makes_steps)
{
    TestRig *rig = rig_open(WORLD, NULL);
    static const Vec3 WALKS[] = {{0, 0, 1.4F}, {1.4F, 0, 0}, {-1.4F, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(WALKS); i++) {
        Journey journey = {"deck", .heading = EAST, 3, 0.5F, 4, 0.1F, WALKS[i], .walking_s = 1.35F};
        Travellers travellers = travel(rig, journey, (LinkFaults){.delay_s = 0.05F}, 1);
        assert_int_equal(rig_counts(rig)->corrections, 0);
        assert_in_range(peer_sounds(travellers.host, "footstep"), 1, 3);
    }
    rig_close(rig);
}

static uint32_t correction_of(const Travellers *travellers)
{
    rig_run(travellers->rig, 0.2);
    return peer_last(travellers->ada, EARSHOT_EVENT_CORRECTED)->as.corrected.why;
}

TEST(a_ride_opens_no_way_through_a_wall_and_lends_no_speed)
{
    TestRig *rig = rig_open(WORLD, NULL);
    static const Vec3 WAYS_OUT[] = {{0, 0, 1}, {-2, 0, 0}, {2, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(WAYS_OUT); i++) {
        Journey escape = {"van", .heading = EAST, 12, 0.5F, 5, 0.1F, WAYS_OUT[i], .walking_s = 3};
        Travellers travellers = travel(rig, escape, (LinkFaults){0}, 1);
        assert_int_equal(correction_of(&travellers), EARSHOT_MOVED_THROUGH_A_WALL);
    }

    Travellers travellers =
        travel(rig, (Journey){"deck", {140, 0, 0}, EAST, 8, 0.5F, .seconds = 3}, (LinkFaults){0}, 1);
    assert_int_equal(correction_of(&travellers), EARSHOT_MOVED_THROUGH_A_WALL);
    assert_true(true_place(&travellers).x < 150);

    Journey leap = {"deck", .heading = EAST, 20, 0.5F, 5, 0.1F, {20, 0, 0}, .walking_s = 2};
    travellers = travel(rig, leap, (LinkFaults){0}, 1);
    assert_int_equal(correction_of(&travellers), EARSHOT_MOVED_TOO_FAST);
    rig_close(rig);
}

TEST(a_van_takes_those_inside_through_what_the_game_drives_it_through)
{
    TestRig *rig = rig_open(WORLD, NULL);
    Travellers travellers =
        travel(rig, (Journey){"van", {140, 0, 0}, EAST, 8, 0.5F, 3, .lag_s = 0.1F}, (LinkFaults){0}, 1);
    assert_int_equal(rig_counts(rig)->corrections, 0);
    assert_near(true_place(&travellers).x, 160, 0.01);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rider_makes_no_steps_and_is_not_corrected_whatever_its_lag),
        cmocka_unit_test(walking_on_board_makes_steps),
        cmocka_unit_test(a_ride_opens_no_way_through_a_wall_and_lends_no_speed),
        cmocka_unit_test(a_van_takes_those_inside_through_what_the_game_drives_it_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
