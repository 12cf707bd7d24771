// A recording shows what happened, without simulating, also in a version whose tables differ.
#include "resealing.h"
#include "skirmish.h"

#include "content/settings/tables.h"
#include "recording/format/shapes.h"
#include "recording/recording.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#define ROUNDING 0.0051

static WorldSnapshot live[SKIRMISH_TICKS + 1];
static uint32_t live_events[EVENT_KIND_COUNT];
static const char *path;

static void capture(void *unused, Sim *sim, Recorder *recorder)
{
    (void)unused, (void)recorder;
    world_snapshot_capture(&live[sim_tick(sim)], sim, NULL);
    for (uint32_t i = 0; i < sim_events(sim).count; i++) {
        live_events[sim_events(sim).items[i].kind]++;
    }
}

static int record(void **unused)
{
    (void)unused;
    LoadedWorld *world = test_world(SKIRMISH_WORLD, WORLD_ALL);
    path = scratch_path("skirmish.earshot");
    skirmish_record(world, path, SKIRMISH_TICKS, capture, NULL);
    world_free(world);
    return 0;
}

static int forget(void **unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(live); i++) {
        world_snapshot_free(&live[i]);
    }
    return 0;
}

static Recording *opened(const char *file)
{
    Error error;
    Recording *recording = recording_open(file, &error);
    if (!recording) {
        fail_msg("%s", error.message);
    }
    return recording;
}

static void assert_same_detail(const WorldSnapshot *shown, const RecordedActor *actor)
{
    const WorldSnapshot *then = &live[actor->detail_tick];
    const RecordedActor *truth = world_snapshot_actor(then, actor->id);
    assert_true(shown->tick - actor->detail_tick < SKIRMISH_HZ);
    assert_int_equal(actor->beliefs.count, truth->beliefs.count);
    assert_int_equal(actor->sightings.count, truth->sightings.count);
    assert_int_equal(actor->hints.count, truth->hints.count);
    for (uint32_t i = 0; i < actor->beliefs.count; i++) {
        const RecordedBelief *belief = &shown->beliefs.items[actor->beliefs.first + i];
        assert_int_equal(belief->source, then->beliefs.items[truth->beliefs.first + i].source);
        assert_near(belief->at.x, then->beliefs.items[truth->beliefs.first + i].at.x, ROUNDING);
    }
    for (uint32_t i = 0; i < actor->hints.count; i++) {
        const RecordedHint *hint = &shown->hints.items[actor->hints.first + i];
        assert_int_equal(hint->bucket, then->hints.items[truth->hints.first + i].bucket);
        assert_near(hint->points[FACTOR_NEAR], then->hints.items[truth->hints.first + i].points[FACTOR_NEAR], ROUNDING);
    }
}

static void assert_shows(Recording *recording, uint64_t tick, WorldSnapshot *shown)
{
    const WorldSnapshot *truth = &live[tick];
    assert_true(recording_snapshot(recording, tick, shown, &(Error){0}));
    assert_int_equal(shown->actors.count, truth->actors.count);
    for (uint32_t i = 0; i < shown->actors.count; i++) {
        const RecordedActor *actor = &shown->actors.items[i];
        assert_string_equal(actor->name, truth->actors.items[i].name);
        assert_near(vec3_distance(actor->at, truth->actors.items[i].at), 0, 2 * ROUNDING);
        assert_near(vec3_distance(actor->gaze, truth->actors.items[i].gaze), 0, 3 * ROUNDING);
        assert_int_equal(actor->level, truth->actors.items[i].level);
        assert_int_equal(actor->life, truth->actors.items[i].life);
        assert_same_detail(shown, actor);
    }
    assert_int_equal(shown->boxes.count, truth->boxes.count);
    assert_near(shown->doors.items[0].open, truth->doors.items[0].open, ROUNDING);
    assert_int_equal(shown->doors.items[0].locked, truth->doors.items[0].locked);
}

TEST(every_tick_shows_what_was_there_whether_played_or_sought)
{
    assert_true(live[200].beliefs.count > 0 && live[200].hints.count > 0 && live[100].boxes.count == 1);
    Recording *recording = opened(path);
    assert_int_equal(recording_info(recording)->last_tick, SKIRMISH_TICKS);
    assert_null(recording_info(recording)->notice);
    assert_int_equal(recording_world(recording)->def->level.mesh.triangles.count, 36);
    WorldSnapshot shown = {0};
    for (uint64_t i = 0; i < SKIRMISH_TICKS; i++) {
        assert_shows(recording, 1 + i, &shown);
    }
    for (uint64_t i = 0; i < SKIRMISH_TICKS; i++) {
        assert_shows(recording, 1 + i * 97 % SKIRMISH_TICKS, &shown);
    }
    assert_true(recording_snapshot(recording, UINT64_MAX, &shown, &(Error){0}));
    assert_int_equal(shown.tick, SKIRMISH_TICKS);
    world_snapshot_free(&shown);
    recording_close(recording);
}

typedef struct Seen {
    uint32_t counts[EVENT_KIND_COUNT];
    uint32_t sounds[SOUND_ULTIMATE + 1];
    uint32_t searching;
    float loudest_db;
} Seen;

static void count(void *user, uint64_t tick, const Event *event)
{
    (void)tick;
    Seen *seen = user;
    seen->counts[event->kind]++;
    seen->searching += event->kind == EVENT_ALERT && event->alert.level == EARSHOT_SEARCHING;
    if (event->kind == EVENT_SOUND) {
        seen->sounds[event->sound.kind]++;
        seen->loudest_db = max_f(seen->loudest_db, event->sound.level_db);
    }
}

// In spans that end anywhere in a chunk.
static Seen events_of(const char *file)
{
    Seen seen = {0};
    Recording *recording = opened(file);
    for (uint64_t tick = 0; tick < SKIRMISH_TICKS; tick += 11) {
        assert_true(recording_events(recording, tick, tick + 11, count, &seen, &(Error){0}));
    }
    recording_close(recording);
    return seen;
}

TEST(it_holds_each_event_once_and_the_reasons_that_matter)
{
    Seen seen = events_of(path);
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        assert_int_equal(seen.counts[kind], is_event_recorded(kind) ? live_events[kind] : 0);
    }
    assert_true(seen.counts[EVENT_HEARD] > 0 && seen.counts[EVENT_WHY_HEARING] >= seen.counts[EVENT_HEARD]);
    assert_true(seen.counts[EVENT_SEEN] > 0 && seen.counts[EVENT_WHY_SIGHT] >= seen.counts[EVENT_SEEN]);
}

// As if another version had written it.
static Seen events_with(const char *old, const char *replacement)
{
    OpenChunks chunks = chunks_unseal(path);
    assert_true(chunks_replace(&chunks, old, strlen(old), replacement, strlen(replacement)));
    OpenChunk unknown = {.chunk = {.kind = CHUNK_TAG('N', 'E', 'W', '!'), .tick = SKIRMISH_TICKS}};
    OpenChunk end = chunks.items[chunks.count - 1];
    chunks.items[chunks.count - 1] = unknown;
    ARRAY_PUSH(&chunks, end);
    chunks_reseal(&chunks, scratch_path("other.earshot"));
    chunks_free(&chunks);
    return events_of(scratch_path("other.earshot"));
}

TEST(records_fields_choices_and_names_are_matched_by_name)
{
    Seen usual = events_of(path);
    Seen seen = events_with("\"event\": \"heard\"", "\"event\": \"sniffed\"");
    assert_int_equal(seen.counts[EVENT_HEARD], 0);
    assert_int_equal(seen.counts[EVENT_ALERT], usual.counts[EVENT_ALERT]);

    seen = events_with("\"key\": \"level_db\"", "\"key\": \"level_phon\"");
    assert_int_equal(seen.counts[EVENT_SOUND], usual.counts[EVENT_SOUND]);
    assert_true(usual.loudest_db > 0 && seen.loudest_db == 0);

    seen = events_with("[\"footstep\", \"impact\", \"gunshot\"", "[\"gunshot\", \"hiccup\", \"footstep\"");
    assert_true(usual.sounds[SOUND_IMPACT] > 0 && usual.sounds[SOUND_FOOTSTEP] > usual.sounds[SOUND_GUNSHOT]);
    assert_int_equal(seen.sounds[SOUND_GUNSHOT], usual.sounds[SOUND_FOOTSTEP]);
    assert_int_equal(seen.sounds[SOUND_IMPACT], 0);

    seen = events_with("\"searching\", \"alert\"]}, {\"key\": \"previous\"",
                       "\"searching\", \"searching\"]}, {\"key\": \"previous\"");
    assert_true(seen.searching > usual.searching);
}

TEST(a_recorded_world_can_name_no_file)
{
    const char *old = "\"ambient_light\"";
    events_with(old, "\"include\": [\"absent.json\"], \"mesh\": {\"file\": \"absent.obj\"}, \"ambient_light\"");
    Recording *recording = opened(scratch_path("other.earshot"));
    assert_int_equal(recording_world(recording)->files.count, 0);
    recording_close(recording);
}

// Never make this file again: add another for a new version of the format.
TEST(a_recording_of_version_1_opens_for_good)
{
    Recording *recording = opened(TESTS_FOLDER "/recording/version_1.earshot");
    assert_int_equal(recording_info(recording)->end, RECORDING_COMPLETE);
    WorldSnapshot shown = {0};
    assert_true(recording_snapshot(recording, 120, &shown, &(Error){0}));
    assert_int_equal(shown.actors.count, 7);
    const RecordedActor *ada = &shown.actors.items[5];
    assert_string_equal(ada->name, "ada");
    assert_near(ada->at.z, 5 - 119.0 / SKIRMISH_HZ, ROUNDING);
    assert_true(ada->hints.count > 0 && shown.boxes.count == 1 && shown.doors.items[0].locked);
    assert_int_equal(shown.actors.items[0].level, EARSHOT_ALERT);
    const LevelDef *level = &recording_world(recording)->def->level;
    assert_string_equal(level->materials.items[level->mesh.triangles.items[0].material].name, "felt");
    assert_int_equal(events_of(TESTS_FOLDER "/recording/version_1.earshot").sounds[SOUND_GUNSHOT], 1);
    world_snapshot_free(&shown);
    recording_close(recording);
}

// What has no row would not be recorded. Padding is shorter than a number.
static void check_rows(RecordKind kind, const RecordShape *shape)
{
    bool is_covered[sizeof(Record)] = {0};
    assert_true(shape->struct_size <= sizeof is_covered);
    for (const ShapeField *field = shape->fields.items; field < END_OF(shape->fields); field++) {
        assert_true(field->row->type != SETTING_JSON && field->row->type != SETTING_PATH);
        assert_int_equal(field->row->table != NULL, field->items != NULL);
        if (field->items) {
            check_rows(kind, field->items);
            memset(is_covered + field->offset - 4, true, 4); // may be padding before its pointer
        }
        memset(is_covered + field->offset, true,
               field->row->type == SETTING_FLOATS ? 4 * field->count : setting_size(field->row));
    }
    uint32_t end = shape->struct_size - (shape->has_pointers ? 4 : 0); // a pointer makes room for more
    for (uint32_t at = 0; is_command_record(kind) && at + 4 <= end; at += 4) {
        if (!is_covered[at]) {
            fail_msg("the command \"%s\" has a field without a row at byte %u", record_kind_name(kind), at);
        }
    }
}

TEST(every_field_of_every_command_has_a_row_that_can_be_recorded)
{
    Shapes *shapes = shapes_create();
    for (RecordKind kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        check_rows(kind, &shapes->by_kind[kind]);
    }
    shapes_destroy(shapes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_shows_what_was_there_whether_played_or_sought),
        cmocka_unit_test(it_holds_each_event_once_and_the_reasons_that_matter),
        cmocka_unit_test(records_fields_choices_and_names_are_matched_by_name),
        cmocka_unit_test(a_recorded_world_can_name_no_file),
        cmocka_unit_test(a_recording_of_version_1_opens_for_good),
        cmocka_unit_test(every_field_of_every_command_has_a_row_that_can_be_recorded),
    };
    return cmocka_run_group_tests(tests, record, forget);
}
