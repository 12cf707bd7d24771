// No setting of the senses is dead: sweeping it changes detection, and in one direction only. A new row in either
// table fails here until it has a sweep.
#include "content/settings/tables.h"
#include "support/fixture.h"
#include "support/testing.h"

#include <string.h>

// A guard at the origin faces +z. Each trial gives a score that is higher the more the guard detects.
// clang-format off
static const char WORLD[] = JSON({
    "boxes": [{"min": [-16, -1, -16], "max": [16, 0, 16]}, {"min": [-9, 0, 6], "max": [-4, 9, 7]}],
    "npcs": [{"name": "guard", "at": [0, 0, 0], "moves": "never", "shout": {"enabled": false}},
             {"name": "friend", "at": [0, 0, -9], "moves": "host", "hearing": {"enabled": false}}],
    "props": [{"name": "bottle", "kind": "bottle", "at": [0, 1, 5], "settle_s": 0},
              {"name": "clock", "at": [0, 1, 6], "harmless": true}]
});
// clang-format on

enum {
    GUARD = SIM_MAX_ACTORS,
    FRIEND,
    BOTTLE,
    CLOCK
};

static const Mind *mind_of(const SimFixture *fixture)
{
    return sim_mind(fixture->sim, GUARD);
}

// Awareness summed over the ticks, while `who` moves at `velocity`.
static double watch(SimFixture *fixture, ActorId who, Vec3 velocity, Gait gait, int ticks)
{
    double sum = 0;
    for (int tick = 0; tick < ticks; tick++) {
        Vec3 at = vec3_add_scaled(sim_actor(fixture->sim, who)->at, velocity, 1.0F / 30);
        fixture_apply(fixture, (Command){COMMAND_POSE, .pose = {who, at, .gait = gait}});
        sim_step(fixture->sim);
        sum += sim_awareness(fixture->sim, GUARD, who);
    }
    return sum;
}

static ActorId silent_player(SimFixture *fixture, Vec3 at)
{
    ActorId who = fixture_player(fixture, "ada", at);
    fixture_apply(fixture, (Command){COMMAND_DETECTABLE, .detectable = {who, EARSHOT_HEARING, false}});
    return who;
}

static const Vec3 STILL = {0, 0, 0};

// Players all round, near and far, high and low, lit and dark, standing, crouched and running; one after another.
static double everybody_watched(SimFixture *fixture)
{
    static const struct {
        Vec3 at, velocity;
        Gait gait;
        float light;
    } CASES[] = {
        {{0, 0, 12}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},  {{0, 0, 25}, {4, 0, 0}, EARSHOT_GAIT_RUN, 1},
        {{6, 0, 6}, {0, 0, 0}, EARSHOT_GAIT_CROUCH, 1}, {{9, 0, 4}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},
        {{9, 0, 1}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},   {{0, 0, 2}, {0, 0, 0}, EARSHOT_GAIT_WALK, 0},
        {{0, 0, 4}, {0, 0, 0}, EARSHOT_GAIT_WALK, 0},   {{0, 6, 5}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},
        {{0, 9, 4}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},   {{-8, 0, 9}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},
        {{0, 0, 45}, {0, 0, 0}, EARSHOT_GAIT_WALK, 1},
    };
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        fixture_restart(fixture, NULL);
        ActorId ada = silent_player(fixture, CASES[i].at);
        fixture_apply(fixture, (Command){COMMAND_LIGHT_LEVEL, .light_level = {ada, CASES[i].light}});
        sum += watch(fixture, ada, CASES[i].velocity, CASES[i].gait, 60);
    }
    return sum;
}

// She is seen, and then walks out of the range; and again, out of the field.
static double watched_leaving(SimFixture *fixture)
{
    double sum = watch(fixture, silent_player(fixture, vec3(0, 0, 5)), vec3(0, 0, 5), EARSHOT_GAIT_RUN, 600);
    fixture_restart(fixture, NULL);
    return sum + watch(fixture, silent_player(fixture, vec3(5, 0, 6)), vec3(0, 0, -1.5F), EARSHOT_GAIT_WALK, 600);
}

static double friend_watched(SimFixture *fixture)
{
    fixture_apply(fixture, (Command){COMMAND_TELEPORT, .teleport = {FRIEND, .to = {1, 0, 5}}});
    return watch(fixture, FRIEND, STILL, EARSHOT_GAIT_WALK, 90);
}

static double body_weighed(SimFixture *fixture)
{
    fixture_apply(fixture, (Command){COMMAND_LIFE, .life = {FRIEND, .state = EARSHOT_LIFE_DEAD}});
    friend_watched(fixture);
    return mind_of(fixture)->focus.importance;
}

static double enemy_weighed(SimFixture *fixture)
{
    watch(fixture, silent_player(fixture, vec3(0, 0, 5)), STILL, EARSHOT_GAIT_WALK, 60);
    return mind_of(fixture)->focus.importance;
}

static double glimpse_weighed(SimFixture *fixture)
{
    watch(fixture, silent_player(fixture, vec3(0, 0, 5)), STILL, EARSHOT_GAIT_WALK, 18);
    return mind_of(fixture)->focus.importance;
}

static double distraction_weighed(SimFixture *fixture)
{
    watch(fixture, BOTTLE, vec3(2, 0, 0), EARSHOT_GAIT_WALK, 30);
    return mind_of(fixture)->focus.importance;
}

static void make_sound(SimFixture *fixture, ActorId who, int32_t kind, Vec3 at, float gain_db)
{
    fixture_apply(fixture, (Command){COMMAND_SOUND_AT, .sound_at = {who, kind, at, gain_db, 0}});
}

// The degrees of all that is heard in so many ticks.
static double listen_for(SimFixture *fixture, int ticks)
{
    double sum = 0;
    for (int tick = 0; tick < ticks; tick++) {
        sim_step(fixture->sim);
        EventList events = sim_events(fixture->sim);
        for (uint32_t i = 0; i < events.count; i++) {
            sum += events.items[i].kind == EVENT_HEARD ? events.items[i].heard.degree : 0;
        }
    }
    return sum;
}

static double ladder_of_levels(SimFixture *fixture)
{
    double sum = 0;
    for (int gain_db = -20; gain_db <= 40; gain_db += 2) {
        fixture_restart(fixture, NULL);
        make_sound(fixture, NO_ACTOR, SOUND_FOOTSTEP, vec3(10, 1, 0), (float)gain_db);
        sum += listen_for(fixture, 1);
    }
    return sum;
}

static double ladder_under_a_shot(SimFixture *fixture)
{
    double sum = 0;
    for (int gain_db = 0; gain_db <= 60; gain_db += 2) {
        fixture_restart(fixture, NULL);
        make_sound(fixture, NO_ACTOR, SOUND_GUNSHOT, vec3(0, 1, 10), 0);
        make_sound(fixture, NO_ACTOR, SOUND_FOOTSTEP, vec3(10, 1, 0), (float)gain_db);
        sum += listen_for(fixture, 1);
    }
    return sum;
}

// Ten a second, half a metre apart.
static double patter(SimFixture *fixture)
{
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        make_sound(fixture, NO_ACTOR, SOUND_FOOTSTEP, vec3(10, 1, 0.5F * (float)i), 0);
        sum += listen_for(fixture, 3);
    }
    return sum;
}

static double banging(SimFixture *fixture)
{
    double sum = 0;
    for (int i = 0; i < 12; i++) {
        make_sound(fixture, NO_ACTOR, SOUND_DOOR, vec3(10, 1, 0), 0);
        sum += listen_for(fixture, 10 * (i + 1));
    }
    return sum;
}

static double certainty_round_a_corner(SimFixture *fixture)
{
    make_sound(fixture, NO_ACTOR, SOUND_GUNSHOT, vec3(-7, 1, 9), 0);
    sim_step(fixture->sim);
    return mind_of(fixture)->focus.certainty;
}

static double stays_alarmed_by_a_clock(SimFixture *fixture)
{
    fixture_apply(fixture, (Command){COMMAND_SOUND, .sound = {CLOCK, .kind = SOUND_RADIO}});
    fixture_run(fixture, 3);
    return mind_of(fixture)->level;
}

static double steps_near_a_friend(SimFixture *fixture)
{
    watch(fixture, FRIEND, vec3(1, 0, 0), EARSHOT_GAIT_WALK, 15);
    double sum = 0;
    for (int i = 1; i <= 4; i++) {
        make_sound(fixture, NO_ACTOR, SOUND_FOOTSTEP,
                   vec3_add(sim_actor(fixture->sim, FRIEND)->at, vec3(0, 0, -(float)i)), 0);
        sum += listen_for(fixture, 1);
        watch(fixture, FRIEND, vec3(1, 0, 0), EARSHOT_GAIT_WALK, 15);
    }
    return sum;
}

typedef struct Sweep {
    const char *key;
    double (*trial)(SimFixture *fixture);
    float from, to; // from less detection to more
} Sweep;

static const Sweep SIGHT_SWEEPS[] = {
    {"enabled", everybody_watched, 0, 1},
    {"x_ray", everybody_watched, 0, 1},
    {"sees_everyone", friend_watched, 0, 1},
    {"finds_bodies", body_weighed, 0, 1},
    {"range_m", everybody_watched, 10, 60},
    {"sharp_range_m", everybody_watched, 0, 30},
    {"fov_deg", everybody_watched, 60, 180},
    {"focus_fov_deg", everybody_watched, 20, 150},
    {"vertical_fov_deg", everybody_watched, 30, 170},
    {"notice_s", everybody_watched, 3, 0.2F},
    {"fade_s", watched_leaving, 1, 9},
    {"suspicious_at", glimpse_weighed, 0.9F, 0.1F},
    {"far_gain", everybody_watched, 0, 1},
    {"peripheral_gain", everybody_watched, 0, 1},
    {"still_gain", everybody_watched, 0, 1},
    {"running_gain", everybody_watched, 1, 4},
    {"crouching_gain", everybody_watched, 0, 1},
    {"dark_gain", everybody_watched, 0, 1},
    {"dark_close_m", everybody_watched, 0, 9},
    {"alertness_gain", everybody_watched, 0.2F, 2},
    {"keep_range_share", watched_leaving, 1, 1.5F},
    {"keep_fov_deg", watched_leaving, 0, 90},
    {"importance", enemy_weighed, 70, 200},
    {"glimpse_importance", glimpse_weighed, 10, 100},
    {"body_importance", body_weighed, 10, 100},
    {"distraction_importance", distraction_weighed, 10, 100},
};

static const Sweep HEARING_SWEEPS[] = {
    {"enabled", ladder_of_levels, 0, 1},
    {"zones", ladder_of_levels, 60, 10},
    {"gain_db", ladder_of_levels, -10, 10},
    {"raise_degree_db", ladder_of_levels, 50, 5},
    {"alertness_gain_db", ladder_of_levels, -9, 9},
    {"masking_depth_db", ladder_under_a_shot, 0, 30},
    {"masking_release_db", ladder_under_a_shot, 0, 20},
    {"sounds_per_s", patter, 1, 5},
    {"merge_m", patter, 2, 0},
    {"merge_s", patter, 0.5F, 0},
    {"merge_below_db", patter, 60, 0},
    {"error_share", certainty_round_a_corner, 0.5F, 0},
    {"error_per_bend", certainty_round_a_corner, 2, 0},
    {"error_for_reflections", certainty_round_a_corner, 2, 0},
    {"habit_sounds", banging, 1, 9},
    {"habit_s", banging, 5, 1},
    {"confirm_m", stays_alarmed_by_a_clock, 9, 1},
    {"ally_steps_m", steps_near_a_friend, 5, 0},
};

// For the list of zones, this sets every threshold.
static void set(const Setting *row, void *field, float value)
{
    if (row->type == SETTING_BOOL) {
        *(bool *)field = value > 0.5F;
    } else if (row->type == SETTING_INT) {
        *(int32_t *)field = (int32_t)value;
    } else if (row->type == SETTING_LIST) {
        static HearingZone zone = {250, 0, 1};
        zone.threshold_db = value;
        *(AnyList *)field = (AnyList){(char *)&zone, 1};
    } else {
        for (uint32_t i = 0; i < max_u32(row->length, 1); i++) {
            ((float *)field)[i] = value;
        }
    }
}

static void sweep(SimFixture *fixture, const Setting *row, char *settings, const Sweep *how)
{
    double scores[5];
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        set(row, settings + row->offset, lerp_f(how->from, how->to, (float)i / 4));
        fixture_restart(fixture, NULL);
        scores[i] = how->trial(fixture);
        if (i > 0 && scores[i] < scores[i - 1]) {
            fail_msg("\"%s\" turns back: %g after %g", row->key, scores[i], scores[i - 1]);
        }
    }
    if (scores[COUNT_OF(scores) - 1] <= scores[0]) {
        fail_msg("\"%s\" is dead: %g at both ends", row->key, scores[0]);
    }
}

static void sweep_table(const SettingTable *table, size_t offset, const Sweep *sweeps, size_t sweep_count)
{
    assert_int_equal(sweep_count, table->row_count);
    SimFixture fixture = fixture_open(WORLD, NULL);
    Traits *traits = &fixture.world->def->npcs.items[0].traits;
    const Traits usual = *traits;
    for (size_t i = 0; i < sweep_count; i++) {
        assert_string_equal(sweeps[i].key, table->rows[i].key);
        sweep(&fixture, &table->rows[i], (char *)traits + offset, &sweeps[i]);
        *traits = usual;
    }
    fixture_close(&fixture);
}

TEST(every_setting_of_sight_moves_detection_one_way)
{
    sweep_table(&SIGHT_SETTINGS, offsetof(Traits, sight), SIGHT_SWEEPS, COUNT_OF(SIGHT_SWEEPS));
}

TEST(every_setting_of_hearing_moves_detection_one_way)
{
    sweep_table(&HEARING_SETTINGS, offsetof(Traits, hearing), HEARING_SWEEPS, COUNT_OF(HEARING_SWEEPS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_of_sight_moves_detection_one_way),
        cmocka_unit_test(every_setting_of_hearing_moves_detection_one_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
