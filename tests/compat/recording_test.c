// A release's recording of its game.c is read with nothing skipped, and shows what that game did. It and the baked
// level, which is made of the same chunks, hold the whole of their world files.
#include "recording/format/baked_level.h"
#include "recording/state.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <unistd.h>

static Recording *recording;

static bool is_first_release(void)
{
    return strcmp(recording_info(recording)->program, "0.1.0") == 0;
}

TEST(no_record_is_a_stranger)
{
    RecordCursor records = {recording, .decoder = recording->decoder};
    Record record;
    CursorResult played;
    while ((played = record_cursor_next(&records, &record, &(Error){0})) < CURSOR_END) {
        if (played == CURSOR_UNKNOWN_RECORD) {
            fail_msg("a record is skipped: %s", record.kind < RECORD_KIND_COUNT ? record_kind_name(record.kind) : "?");
        }
    }
    assert_int_equal(played, CURSOR_END);
    assert_true(records.tick > 0 && records.tick == recording_info(recording)->last_tick);
    ARRAY_FREE(&records.plain);
}

static bool shows_eve_in_her_place(const WorldSnapshot *snapshot)
{
    for (const RecordedActor *actor = snapshot->actors.items; actor < END_OF(snapshot->actors); actor++) {
        if (strcmp(actor->name, "eve") == 0) {
            return vec3_distance(actor->at, (Vec3){-6, 0, 1}) < 0.02F;
        }
    }
    return false;
}

static bool shows_the_parts_and_the_sent_mesh(const WorldSnapshot *snapshot)
{
    uint32_t shapes = 0;
    for (uint32_t i = 0; i < snapshot->placements.count; i++) {
        shapes += snapshot->placements.items[i].shape != NULL;
    }
    return shapes == 3;
}

TEST(every_tick_can_be_shown_and_one_shows_all_that_the_game_set_up)
{
    WorldSnapshot snapshot = {0};
    bool has_shown_all = false;
    for (uint64_t tick = 1; tick <= recording_info(recording)->last_tick; tick++) {
        assert_true(recording_snapshot(recording, tick, &snapshot, &(Error){0}));
        has_shown_all |= shows_eve_in_her_place(&snapshot) && snapshot.beliefs.count > 0 && snapshot.hints.count > 0 &&
                         snapshot.boxes.count == 1 && snapshot.doors.count > 0 && snapshot.doors.items[0].locked &&
                         (is_first_release() || shows_the_parts_and_the_sent_mesh(&snapshot));
    }
    world_snapshot_free(&snapshot);
    assert_true(has_shown_all);
}

TEST(its_change_of_settings_is_taken_up)
{
    assert_near(recording_world(recording)->def->ambient_light, 0.5, 0);
    assert_near(recording_settings(recording, recording_info(recording)->last_tick)->ambient_light, 0.75, 0);
    if (!is_first_release()) { // it also adds a box
        assert_int_equal(tunings_latest(&recording->tunings)->edits.own.mesh.triangles.count,
                         level_without_pieces(&recording_world(recording)->def->level).mesh.triangles.count + 12);
    }
}

static void assert_same_shape(const LevelDef *stored, const LevelDef *source)
{
    assert_int_equal(stored->doors.count, source->doors.count);
    assert_int_equal(stored->mesh.triangles.count, source->mesh.triangles.count);
    for (uint32_t i = 0; i < source->mesh.triangles.count; i++) {
        const Triangle *is = &stored->mesh.triangles.items[i], *was = &source->mesh.triangles.items[i];
        assert_int_equal(is->material, was->material); // both are today's numbers
        for (int corner = 0; corner < 3; corner++) {
            assert_near(vec3_distance(stored->mesh.vertices.items[is->corners[corner]],
                                      source->mesh.vertices.items[was->corners[corner]]),
                        0, 0.001);
        }
    }
}

static void assert_whole(const WorldDef *stored, const char *source_path)
{
    LoadedWorld *source = test_world_file(source_path, WORLD_DEFINITIONS);
    assert_same_shape(&stored->level, &source->def->level);
    assert_int_equal(stored->parts.count, source->def->parts.count);
    for (uint32_t i = 0; i < stored->parts.count; i++) {
        assert_same_shape(&stored->parts.items[i].shape->def, &source->def->parts.items[i].shape->def);
    }
    for (const Json *list = source->json->first; list; list = list->next) {
        assert_int_equal(world_names(stored, list->key).count, world_names(source->def, list->key).count);
    }
    world_free(source);
}

TEST(its_world_is_whole)
{
    assert_whole(recording_world(recording)->def, "world.json");
}

TEST(the_baked_level_is_whole)
{
    if (is_first_release()) {
        skip();
    }
    Arena arena = {0};
    Error error;
    LoadedWorld *baked = baked_level_read(&(BakedSource){.path = "level.baked"}, &arena, NULL, &error);
    if (baked) {
        assert_whole(baked->def, "level.json");
    } else {
        fail_msg("%s", error.message);
    }
    world_free(baked);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_record_is_a_stranger),
        cmocka_unit_test(every_tick_can_be_shown_and_one_shows_all_that_the_game_set_up),
        cmocka_unit_test(its_change_of_settings_is_taken_up),
        cmocka_unit_test(its_world_is_whole),
        cmocka_unit_test(the_baked_level_is_whole),
    };
    Error error = {.message = "give a release's folder"};
    recording = argc == 2 && chdir(argv[1]) == 0 ? recording_open("match.earshot", &error) : NULL;
    if (!recording) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    recording_close(recording);
    return failures;
}
