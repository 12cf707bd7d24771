// The inspector without a browser: who may ask, what it answers, and what it does to the match.
#include "inspector/inspector.h"
#include "support/fixture.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define PAIRS(...) ((const HttpPair[]){__VA_ARGS__, {0}})
#define NONE (&(const HttpPair){0})
#define PASSWORD "sixteen or more letters"
#define SENTRY "65536"

// clang-format off
static const char ROOMS[] = JSON({
    "boxes": [{"min": [-10, -1, -6], "max": [10, 0, 6]}, {"min": [-0.1, 0, -6], "max": [0.1, 9, -4]},
              {"min": [-0.1, 2.2, -4], "max": [0.1, 9, -2]}, {"min": [-0.1, 0, -2], "max": [0.1, 9, 6]}],
    "doors": [{"name": "gate", "min": [-0.03, 0, -4], "max": [0.03, 2.2, -2], "open": 1, "material": "concrete"}],
    "zones": [{"name": "siren", "min": [2, 0, -1], "max": [4, 3, 1], "noise_db": 120, "on": false}],
    "parts": {"hatch": {"boxes": [{"min": [0, 0, 1], "max": [0.2, 3, 3]}],
                        "doors": [{"name": "lid", "min": [0, 0, 0], "max": [0.1, 2, 1]}]}},
    "npcs": [{"name": "sentry \"</script>", "at": [3, 0, 0], "facing": [1, 0, 0], "moves": "never"}]});
// clang-format on

typedef struct Rig {
    SimFixture fixture;
    Inspector *inspector;
} Rig;

static Rig rig_open(InspectorOptions options)
{
    Error error;
    Rig rig = {fixture_open(ROOMS, NULL), inspector_create(&options, &error)};
    inspector_open_live(rig.inspector, rig.fixture.sim, "rooms");
    return rig;
}

static void rig_close(Rig *rig)
{
    inspector_destroy(rig->inspector);
    fixture_close(&rig->fixture);
}

static void rig_run(Rig *rig, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        inspector_before_tick(rig->inspector, rig->fixture.sim);
        sim_step(rig->fixture.sim);
        inspector_after_tick(rig->inspector, rig->fixture.sim);
    }
}

typedef struct Exchange {
    Inspector *inspector;
    HttpRequest request;
    HttpStatus status;
    char *body;
    size_t size;
    atomic_bool is_done;
} Exchange;

static void *exchange(void *argument)
{
    Exchange *self = argument;
    HttpAnswer answer = {.body = open_memstream(&self->body, &self->size)};
    self->status = inspector_answer(self->inspector, &self->request, &answer);
    fclose(answer.body);
    self->is_done = true;
    return NULL;
}

static HttpStatus status_of(Inspector *inspector, HttpRequest request)
{
    request.parameters = NONE;
    Exchange asked = {.inspector = inspector, .request = request};
    exchange(&asked);
    free(asked.body);
    return asked.status;
}

// From another thread, while this one ticks. The ticks are few, so that a slow thread does not seem to have stalled.
static const char *ask(Rig *rig, const char *method, const char *path, const HttpPair *parameters, HttpStatus expected)
{
    Exchange asked = {rig->inspector, .request = {path, *method == 'P', true, NULL, NONE, parameters}};
    pthread_t thread;
    pthread_create(&thread, NULL, exchange, &asked);
    for (long pause_ns = 1000000; !asked.is_done; pause_ns += pause_ns < 200000000 ? pause_ns : 0) {
        nanosleep(&(struct timespec){.tv_nsec = pause_ns}, NULL);
        rig_run(rig, 1);
    }
    pthread_join(thread, NULL);
    const char *body = text_format(scratch_arena(), "%s", asked.body);
    free(asked.body);
    assert_int_equal(asked.status, expected);
    return body;
}

static const Json *frame_of(Rig *rig)
{
    const char *body = ask(rig, "GET", "/api/frame", PAIRS({"selected", SENTRY}), HTTP_OK);
    const Json *frame = json_parse("frame", body, strlen(body), scratch_arena(), &(Error){0});
    assert_non_null(frame);
    return frame;
}

TEST(without_a_password_it_answers_only_its_own_page_on_loopback)
{
    Inspector *inspector = inspector_create(&(InspectorOptions){0}, &(Error){0});
    const HttpPair *const WELCOME[] = {
        PAIRS({"Host", "127.0.0.1:7460"}), PAIRS({"host", "LocalHost"}), PAIRS({"Host", "[::1]:9"}),
        PAIRS({"Host", "localhost:1"}, {"Origin", "http://localhost:1"}, {"Sec-Fetch-Site", "same-origin"})};
    const HttpPair *const REFUSED[] = {
        PAIRS({"Host", "site.example:7460"}),
        PAIRS({"Host", "127.0.0.1.example"}),
        PAIRS({"Host", "localhost.example"}),
        PAIRS({"Host", ""}),
        PAIRS({"Host", "localhost:1"}, {"Origin", "http://localhost:2"}),
        PAIRS({"Host", "localhost"}, {"Origin", "null"}),
        PAIRS({"Host", "localhost"}, {"Sec-Fetch-Site", "cross-site"}),
        PAIRS({"Host", "localhost"}, {"X-Forwarded-For", "192.0.2.1"}),
    };
    for (size_t i = 0; i < COUNT_OF(WELCOME); i++) {
        assert_int_equal(status_of(inspector, (HttpRequest){"/main.js", false, true, .headers = WELCOME[i]}), HTTP_OK);
        assert_int_equal(status_of(inspector, (HttpRequest){"/", .headers = WELCOME[i]}), HTTP_FORBIDDEN);
    }
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
        assert_int_equal(status_of(inspector, (HttpRequest){"/api/door", true, true, .headers = REFUSED[i]}),
                         HTTP_FORBIDDEN);
    }
    assert_int_equal(status_of(inspector, (HttpRequest){"/api/frame", false, true, .headers = NONE}), HTTP_UNAVAILABLE);
    inspector_destroy(inspector);
}

TEST(a_password_is_asked_of_everybody_and_admits_from_anywhere)
{
    const char *file = scratch_file("password", "\xEF\xBB\xBF" PASSWORD " \r\n\r\n");
    Inspector *inspector = inspector_create(&(InspectorOptions){.password_file = file}, &(Error){0});
    const HttpPair *far = PAIRS({"Host", "game.example"});
    assert_int_equal(status_of(inspector, (HttpRequest){"/", .password = PASSWORD, .headers = far}), HTTP_OK);
    const char *const WRONG[] = {NULL, "", "sixteen", (PASSWORD "s")};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_int_equal(status_of(inspector, (HttpRequest){"/", false, true, WRONG[i], .headers = NONE}),
                         HTTP_UNAUTHORIZED);
    }
    const HttpPair *foreign = PAIRS({"Host", "game.example"}, {"Origin", "https://site.example"});
    assert_int_equal(status_of(inspector, (HttpRequest){"/api/door", true, .password = PASSWORD, .headers = foreign}),
                     HTTP_FORBIDDEN);
    inspector_destroy(inspector);

    Error error;
    assert_null(inspector_create(&(InspectorOptions){.password_file = scratch_file("short", "hunter2\n")}, &error));
    assert_contains(error.message, "16 to 255 bytes");
}

TEST(it_can_be_read_only_or_off)
{
    Rig rig = rig_open((InspectorOptions){.mode = INSPECTOR_READ_ONLY});
    assert_contains(ask(&rig, "GET", "/api/level", NONE, HTTP_OK), "\"can_change\":false");
    ask(&rig, "POST", "/api/door", PAIRS({"name", "gate"}, {"open", "0"}), HTTP_FORBIDDEN);
    ask(&rig, "GET", "/api/door", PAIRS({"name", "gate"}, {"open", "0"}), HTTP_NOT_FOUND);
    assert_true(sim_door(rig.fixture.sim, 0).open == 1);
    rig_close(&rig);

    rig = rig_open((InspectorOptions){.mode = INSPECTOR_OFF});
    assert_contains(ask(&rig, "GET", "/", NONE, HTTP_NOT_FOUND), "turned off");
    ask(&rig, "GET", "/api/frame", NONE, HTTP_NOT_FOUND);
    rig_close(&rig);
}

TEST(bad_requests_are_named)
{
    Rig rig = rig_open((InspectorOptions){0});
    const HttpPair *nowhere = PAIRS({"kind", "impact"}, {"x", "nan"}, {"y", "0"}, {"z", "0"});
    assert_contains(ask(&rig, "POST", "/api/sound", nowhere, HTTP_BAD_REQUEST), "\"x\" has to be a number");
    assert_contains(ask(&rig, "POST", "/api/door", PAIRS({"name", "hatch"}), HTTP_BAD_REQUEST), "world's doors");
    assert_contains(ask(&rig, "GET", "/api/storey", PAIRS({"storey", "1"}), HTTP_BAD_REQUEST), "from 0 to 0");
    ask(&rig, "GET", "/api/reach", NONE, HTTP_BAD_REQUEST);
    ask(&rig, "GET", "/api/frame", PAIRS({"selected", "-1"}), HTTP_BAD_REQUEST);
    assert_contains(ask(&rig, "POST", "/api/player/sound", PAIRS({"kind", "shout"}), HTTP_CONFLICT), "nobody");
    fixture_apply(&rig.fixture, (Command){COMMAND_DESTROY, .destroy = {.name = 0}});
    assert_contains(ask(&rig, "POST", "/api/door", PAIRS({"name", "gate"}, {"open", "0"}), HTTP_CONFLICT), "destroyed");
    rig_close(&rig);
}

static double path_length_m(const Json *path)
{
    double length_m = 0;
    for (const Json *from = json_first(path); from->next; from = from->next) {
        double squares = 0;
        for (const Json *a = from->first, *b = from->next->first; a; a = a->next, b = b->next) {
            squares += pow(a->number - b->number, 2);
        }
        length_m += sqrt(squares);
    }
    return length_m;
}

TEST(a_path_is_the_one_that_was_taken_even_after_its_door_has_shut)
{
    Rig rig = rig_open((InspectorOptions){0});
    frame_of(&rig);
    ask(&rig, "POST", "/api/sound", PAIRS({"kind", "impact"}, {"x", "-4"}, {"y", "1"}, {"z", "-1"}), HTTP_OK);
    rig_run(&rig, 2);
    fixture_apply(&rig.fixture, (Command){COMMAND_DOOR, .door = {.name = 0, .silent = true}});
    const Json *cause = json_member(json_member(frame_of(&rig), "selection"), "rise_cause");
    assert_string_equal(json_member(cause, "verdict")->text, "heard");
    assert_in_range(json_member(cause, "route_m")->number, 7, 8);
    assert_float_equal(path_length_m(json_member(cause, "path")), json_member(cause, "route_m")->number, 0.1);
    rig_close(&rig);
}

static const char *level_after_a_change(Rig *rig, Command change)
{
    double before = json_member(frame_of(rig), "layout")->number;
    fixture_apply(&rig->fixture, change);
    while (json_member(frame_of(rig), "layout")->number == before) {
        rig_run(rig, 1);
    }
    return ask(rig, "GET", "/api/level", NONE, HTTP_OK);
}

TEST(the_page_gets_a_part_with_its_door_and_loses_it_again)
{
    Rig rig = rig_open((InspectorOptions){0});
    Command place = {COMMAND_PLACE, .place = {.id = 7, .part = 0, .at = {-5, 0, 0}}};
    assert_contains(level_after_a_change(&rig, place), "#7/lid");
    ask(&rig, "POST", "/api/door", PAIRS({"name", "#7/lid"}, {"open", "1"}), HTTP_OK);
    rig_run(&rig, 2);
    assert_true(sim_door(rig.fixture.sim, 1).open == 1);
    assert_null(strstr(level_after_a_change(&rig, (Command){COMMAND_UNPLACE, .unplace.id = 7}), "#7/lid"));
    rig_close(&rig);
}

static uint32_t reasons_within(Rig *rig, int ticks)
{
    uint32_t count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        rig_run(rig, 1);
        count += fixture_count(&rig->fixture, EVENT_WHY_SIGHT);
    }
    return count;
}

TEST(npcs_explain_themselves_only_while_a_page_asks)
{
    Rig rig = rig_open((InspectorOptions){0});
    fixture_player(&rig.fixture, "ada", vec3(-5, 0, 0));
    assert_int_equal(reasons_within(&rig, 30), 0);
    frame_of(&rig);
    assert_true(reasons_within(&rig, 30) > 0);
    rig_run(&rig, 150);
    assert_int_equal(reasons_within(&rig, 30), 0);
    rig_close(&rig);
}

TEST(the_driven_player_meets_walls_stops_unattended_and_leaves_at_last)
{
    Rig rig = rig_open((InspectorOptions){0});
    ask(&rig, "POST", "/api/player/place", PAIRS({"x", "-2"}, {"y", "0"}, {"z", "3"}), HTTP_OK);
    ActorId player = sim_newest_actor(rig.fixture.sim);
    const Actor *body = sim_actor(rig.fixture.sim, player);
    ask(&rig, "POST", "/api/player/steer", PAIRS({"x", "1"}, {"y", "0"}, {"z", "0"}, {"gait", "run"}), HTTP_OK);
    rig_run(&rig, 40);
    assert_true(body->at.x > -0.7F && body->at.x < -0.1F);
    ask(&rig, "POST", "/api/player/steer", PAIRS({"x", "0"}, {"y", "0"}, {"z", "1"}, {"gait", "run"}), HTTP_OK);
    rig_run(&rig, 40);
    assert_true(body->at.z > 5.5F && body->at.z <= 6 && body->at.y > -0.01F); // at the level's edge
    ask(&rig, "POST", "/api/player/steer", PAIRS({"x", "-1"}, {"y", "0"}, {"z", "0"}, {"gait", "walk"}), HTTP_OK);
    rig_run(&rig, 80);
    assert_float_equal(body->at.x, -0.4 - body->traits->body.walk_m_per_s, 0.4);
    rig_run(&rig, 1200);
    assert_null(sim_actor(rig.fixture.sim, player));
    rig_close(&rig);
}

static const Json *json_of(Rig *rig, const char *path, const HttpPair *parameters)
{
    const char *body = ask(rig, "GET", path, parameters, HTTP_OK);
    return json_parse(path, body, strlen(body), scratch_arena(), &(Error){0});
}

TEST(two_like_sounds_count_as_two_and_a_leaver_keeps_its_name)
{
    Rig rig = rig_open((InspectorOptions){0});
    ActorId ada = fixture_player(&rig.fixture, "ada", vec3(-2, 0, 3));
    frame_of(&rig);
    for (int i = 0; i < 2; i++) {
        fixture_apply(&rig.fixture, (Command){COMMAND_SOUND, .sound = {ada, SOUND_IMPACT, .gain_db = -70}});
        rig_run(&rig, 2);
    }
    fixture_apply(&rig.fixture, (Command){COMMAND_TELEPORT, .teleport = {id_of_world_npc(0), .to = {1, 0, 4}}});
    fixture_apply(&rig.fixture, (Command){COMMAND_REMOVE, .remove = {ada}});
    const Json *frame =
        json_of(&rig, "/api/frame", PAIRS({"selected", SENTRY}, {"list", "missed"}, {"filter", " ADA  impact"}));
    const Json *rows = json_member(json_member(json_member(frame, "selection"), "list"), "rows");
    assert_int_equal(rows->count, 1);
    assert_int_equal(json_member(rows->first, "count")->number, 2);
    assert_string_equal(json_of(&rig, "/api/name", PAIRS({"id", "65537"}))->text, "ada");
    rig_close(&rig);
}

static const Json *why_of_a_sound(Rig *rig, float gain_db)
{
    const char *tick = text_format(scratch_arena(), "%d", (int)sim_tick(rig->fixture.sim) + 1);
    fixture_apply(&rig->fixture,
                  (Command){COMMAND_SOUND_AT, .sound_at = {0, SOUND_IMPACT, {7, 1, 0}, .gain_db = gain_db}});
    rig_run(rig, 4);
    return json_of(rig, "/api/why",
                   PAIRS({"npc", SENTRY}, {"made_tick", tick}, {"kind", "impact"}, {"x", "7"}, {"y", "1"}, {"z", "0"}));
}

// Too many for all of them to explain what they miss.
static void add_crowd(Rig *rig)
{
    for (int i = 0; i < 40; i++) {
        SpawnCommand extra = {
            "", EARSHOT_KIND_NPC, NO_NAME, NO_NAME, .at = {-9, 0, 5}, .facing = {-1, 0, 0}, .hosted = true};
        fixture_apply(&rig->fixture, (Command){COMMAND_SPAWN, .spawn = extra});
    }
}

TEST(a_reason_that_is_worked_out_minds_the_zones_that_the_game_has_changed)
{
    Rig rig = rig_open((InspectorOptions){0});
    add_crowd(&rig);
    double revision = json_member(json_of(&rig, "/api/frame", NONE), "zone_revision")->number;
    Zone din = {box_from_bounds((Bounds){{2, 0, -1}, {4, 3, 1}}), .noise_db = 120, .on = true};
    fixture_apply(&rig.fixture, (Command){COMMAND_ZONE, .zone = {.id = 7, .zone = din}});
    fixture_apply(&rig.fixture, (Command){COMMAND_SWITCH_ZONE, .switch_zone = {.name = 0, .on = true}});
    const Json *why = why_of_a_sound(&rig, -70);
    assert_true(json_member(why, "is_worked_out")->number);
    assert_near(json_member(why, "noise_db")->number, 123, 0.1);
    assert_true(json_member(json_of(&rig, "/api/frame", NONE), "zone_revision")->number > revision);

    fixture_apply(&rig.fixture, (Command){COMMAND_REMOVE_ZONE, .remove_zone = {.id = 7}});
    assert_near(json_member(why_of_a_sound(&rig, -70), "noise_db")->number, 120, 0.1);
    rig_close(&rig);
}

TEST(in_a_crowd_a_missed_sound_is_worked_out_and_agrees_with_the_matchs_own_report)
{
    Rig rig = rig_open((InspectorOptions){0});
    add_crowd(&rig);
    json_of(&rig, "/api/frame", NONE);
    const Json *worked_out = why_of_a_sound(&rig, -70);
    rig_run(&rig, 1);
    frame_of(&rig);
    const Json *reported = why_of_a_sound(&rig, -70);
    assert_true(json_member(worked_out, "is_worked_out")->number && !json_member(reported, "is_worked_out")->number);
    assert_string_equal(json_member(worked_out, "verdict")->text, "too_quiet");
    assert_string_equal(json_member(reported, "verdict")->text, "too_quiet");
    assert_float_equal(json_member(worked_out, "level_db")->number, json_member(reported, "level_db")->number, 0.1);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_password_it_answers_only_its_own_page_on_loopback),
        cmocka_unit_test(a_password_is_asked_of_everybody_and_admits_from_anywhere),
        cmocka_unit_test(it_can_be_read_only_or_off),
        cmocka_unit_test(bad_requests_are_named),
        cmocka_unit_test(a_path_is_the_one_that_was_taken_even_after_its_door_has_shut),
        cmocka_unit_test(the_page_gets_a_part_with_its_door_and_loses_it_again),
        cmocka_unit_test(two_like_sounds_count_as_two_and_a_leaver_keeps_its_name),
        cmocka_unit_test(in_a_crowd_a_missed_sound_is_worked_out_and_agrees_with_the_matchs_own_report),
        cmocka_unit_test(a_reason_that_is_worked_out_minds_the_zones_that_the_game_has_changed),
        cmocka_unit_test(npcs_explain_themselves_only_while_a_page_asks),
        cmocka_unit_test(the_driven_player_meets_walls_stops_unattended_and_leaves_at_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
