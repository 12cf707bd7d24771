// Footsteps of one who really jumps, which a scene's straight lines cannot show.
#include "support/fixture.h"
#include "support/testing.h"

#define GRAVITY_M_PER_S2 9.8F
#define BOUND_EVERY_S 1.5F

enum {
    BOUNDS = 6
};

// She runs along a wall, which she does not climb.
static const char WORLD[] = JSON({"boxes" : [ {"min" : [ -5, -1, -5 ], "max" : [ 60, 0, 5 ]}, {"min" : [ -5, 0, 0.4 ], "max" : [ 60, 9, 1 ]} ]});

static void assert_only_landings_sound(SimFixture *fixture, uint32_t tick_hz, uint32_t ticks_per_pose, float height_m)
{
    fixture_restart(fixture, &(SimConfig){.tick_hz = tick_hz});
    const WorldDef *world = sim_world(fixture->sim);
    float running_db = world->sounds.items[SOUND_FOOTSTEP].level_db + world->noise.running_db;
    ActorId ada = fixture_player(fixture, "ada", vec3(0, 0, 0));
    float leap_m_per_s = sqrtf(2 * GRAVITY_M_PER_S2 * height_m);
    uint32_t landings = 0;
    bool is_up = false;
    for (uint32_t tick = 0; (float)tick < BOUNDS * BOUND_EVERY_S * (float)tick_hz; tick++) {
        float t = (float)tick / (float)tick_hz;
        float flown_s = fmodf(t, BOUND_EVERY_S);
        Vec3 at = vec3(5 * t, max_f((leap_m_per_s - GRAVITY_M_PER_S2 * flown_s / 2) * flown_s, 0), 0);
        if (tick % ticks_per_pose == 0) {
            fixture_apply(fixture, (Command){COMMAND_POSE, .pose = {ada, at, .gait = EARSHOT_GAIT_RUN}});
        }
        sim_step(fixture->sim);
        float y = sim_actor(fixture->sim, ada)->at.y;
        EventList events = sim_events(fixture->sim);
        for (const Event *event = events.items; event < END_OF(events); event++) {
            if (event->kind == EVENT_SOUND) {
                assert_between(y, 0, 0.31);
                assert_between(event->sound.at.y, 0, 0.2);
                assert_between(event->sound.level_db, running_db - 0.01, running_db + 8);
                landings += is_up;
            }
        }
        is_up = y > 0.3F;
    }
    assert_int_equal(landings, BOUNDS);
}

TEST(a_jump_is_silent_until_it_lands_at_any_rate_of_ticks_and_poses)
{
    static const uint32_t RATES[][2] = {{10, 1}, {30, 1}, {30, 3}, {128, 1}, {128, 4}};
    SimFixture fixture = fixture_open(WORLD, NULL);
    for (size_t i = 0; i < COUNT_OF(RATES); i++) {
        assert_only_landings_sound(&fixture, RATES[i][0], RATES[i][1], 0.7F);
        assert_only_landings_sound(&fixture, RATES[i][0], RATES[i][1], 2);
    }
    fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_is_silent_until_it_lands_at_any_rate_of_ticks_and_poses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
