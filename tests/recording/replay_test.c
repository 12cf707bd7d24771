// `earshot replay`, as a user runs it, on whole, altered and broken recordings.
#include "resealing.h"
#include "skirmish.h"

#include "content/text/files.h"
#include "content/tuning.h"
#include "os/worker_pool.h"
#include "recording/format/stored_world.h"
#include "recording/recorder.h"
#include "recording/verify.h"
#include "support/test_tool.h"
#include "support/test_world.h"
#include "support/testing.h"
#include "workload/workload.h"

#include <unistd.h>

static const char *path;

static int record(void **unused)
{
    (void)unused;
    LoadedWorld *world = test_world(SKIRMISH_WORLD, WORLD_ALL);
    path = scratch_path("a.earshot");
    skirmish_record(world, path, SKIRMISH_TICKS, NULL, NULL);
    world_free(world);
    return 0;
}

static const char *passes(const char *arguments)
{
    Run run = earshot(arguments);
    if (run.status != 0) {
        fail_msg("%s", run.err);
    }
    return run.out;
}

static void assert_fails(const char *arguments, int status, const char *message)
{
    Run run = earshot(arguments);
    assert_contains(run.err, message);
    assert_int_equal(run.status, status);
    assert_string_equal(run.out, "");
}

TEST(it_summarises_and_verifies)
{
    assert_contains(passes("replay a.earshot"), "8.00 s: 240 ticks at 30 Hz, seed 7");
    assert_contains(passes("replay a.earshot --json"), "\"players\": 2, \"npcs\": 3, \"props\": 3");
    assert_contains(passes("replay a.earshot --verify"), "verified: 240 ticks");
    assert_fails("replay absent.earshot", 1, "absent.earshot: No such file");
    assert_fails("replay .", 1, "this is a folder");
    scratch_file("world.json", SKIRMISH_WORLD);
    assert_fails("replay world.json", 1, "this is not a recording");
    assert_fails("replay a.earshot --verify --set a=1", 2, "cannot go with");
}

// Gives the state in which it opens, or RECORDING_DAMAGED where it does not.
static RecordingEnd end_of(const char *bytes, size_t size, uint64_t *last_tick)
{
    Recording *recording = recording_open(scratch_bytes("b.earshot", bytes, size), &(Error){0});
    RecordingEnd end = recording ? recording_info(recording)->end : RECORDING_DAMAGED;
    *last_tick = recording ? recording_info(recording)->last_tick : 0;
    recording_close(recording);
    return end;
}

TEST(any_changed_byte_is_noticed_and_never_taken_for_a_cut)
{
    size_t size = 0;
    uint64_t tick = 0;
    char *bytes = file_read_whole(path, MEBIBYTE, &size, &(Error){0});
    for (size_t at = 0; at < size; at += at < 60 || at > size - 50 ? 1 : 397) {
        bytes[at] ^= 0x10;
        assert_int_equal(end_of(bytes, size, &tick), RECORDING_DAMAGED);
        bytes[at] ^= 0x10;
    }
    assert_int_equal(end_of(bytes, size + 1, &tick), RECORDING_DAMAGED);
    bytes[size * 3 / 4] ^= 1;
    end_of(bytes, size, &tick);
    assert_true(tick > 0 && tick < SKIRMISH_TICKS);
    assert_fails("replay b.earshot --verify", 1, "not verified: the recording is damaged or altered");
    bytes[12] = 2;
    end_of(bytes, size, &tick);
    assert_fails("replay b.earshot", 1, "this recording is of version 2");
    free(bytes);
}

TEST(a_cut_recording_opens_up_to_its_last_whole_chunk)
{
    size_t size = 0;
    uint64_t tick = 0;
    char *bytes = file_read_whole(path, MEBIBYTE, &size, &(Error){0});
    OpenChunks chunks = chunks_unseal(path);
    for (const OpenChunk *one = chunks.items + 1; one < END_OF(chunks); one++) {
        const Chunk *chunk = &one->chunk;
        const uint64_t cuts[] = {chunk->offset - CHUNK_HEADER_SIZE, chunk->offset - 1,
                                 chunk->offset + chunk->packed_size - 1};
        assert_true(chunk->tick - one[-1].chunk.tick <= SKIRMISH_HZ / 4);
        if (chunk->tick > 0) {
            assert_int_equal(end_of(bytes, cuts[(one - chunks.items) % 3], &tick), RECORDING_CUT_SHORT);
            assert_int_equal(tick, one[-1].chunk.tick);
        }
    }
    end_of(bytes, size / 2, &tick);
    assert_contains(passes("replay b.earshot"), "cut short");
    assert_contains(passes("replay b.earshot --verify"), "up to where it was cut short");
    end_of(bytes, 100, &tick);
    assert_fails("replay b.earshot", 1, "cut short before its match began");
    chunks_free(&chunks);
    free(bytes);
}

// Into b.earshot, with checksums that fit.
static void forge(const void *old, size_t old_size, const void *replacement, size_t size)
{
    OpenChunks chunks = chunks_unseal(path);
    assert_true(chunks_replace(&chunks, old, old_size, replacement, size));
    chunks_reseal(&chunks, scratch_path("b.earshot"));
    chunks_free(&chunks);
}

static void forge_text(const char *old, const char *replacement)
{
    forge(old, strlen(old), replacement, strlen(replacement));
}

TEST(an_alteration_with_good_checksums_fails_at_its_tick)
{
    // The last bit of where ada stands in the 51st tick.
    Vec3 at = {-3, 0, 5 - (float)(50.0 / SKIRMISH_HZ)};
    Vec3 moved = {-3, 0, nextafterf(at.z, 0)};
    forge(&at, sizeof at, &moved, sizeof moved);
    assert_fails("replay b.earshot --verify", 1, "differs from tick 51 (1.70 s)");

    forge_text("sentry\x01", "SENTRY\x01"); // in a keyframe
    assert_fails("replay b.earshot --verify", 1,
                 "differs from tick 1 (0.03 s): the record \"actor\" of sentry differs");
    forge_text("\"ambient_light\": 0.3", "\"ambient_light\": 0.9");
    assert_fails("replay b.earshot --verify", 1, "differs from tick");
}

TEST(it_says_why_it_cannot_verify)
{
    static const char *const CASES[][2] = {
        {"\"behaviour\": \"", "cannot verify, because the behaviour revision differs"},
        {"\"kernels\": \"", "cannot verify, because the ray kernels differ"},
        {"\"bake\": \"", "cannot verify, because the bake differs"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        forge_text(CASES[i][0], text_format(scratch_arena(), "%sother ", CASES[i][0]));
        assert_fails("replay b.earshot --verify", 1, CASES[i][1]);
    }
    assert_contains(passes("replay b.earshot"), "240 ticks");
    assert_contains(passes("replay b.earshot --verify --anyway"), "verified");
}

TEST(other_settings_list_the_detections_that_changed)
{
    assert_contains(passes("replay a.earshot --set ambient_light=0.3"), "detections that changed: 0;");
    const char *blind = passes("replay a.earshot --set archetypes.guard.sight.enabled=false");
    assert_contains(blind, "- sentry does not see ada\n");
    assert_contains(passes("replay a.earshot --set 'archetypes.guard.sight.notice_s=0.2; ambient_light=1'"),
                    " s sooner\n");
    assert_fails("replay a.earshot --set archetypes.guard.sight.rang_m=3", 1, "did you mean \"range_m\"");
    assert_contains(passes("replay a.earshot --set npcs.sentry.sight.range_m=1"), "- sentry does not see ada\n");
    assert_fails("replay a.earshot --set npcs.sentri.team=1", 1, "nothing in that list is named \"sentri\"");
    assert_fails("replay a.earshot --set mesh.scale=2", 1, "give a whole world");

    // One more NPC gives everybody another id. This one is out of everybody's way.
    const char *npcs = strstr(SKIRMISH_WORLD, "\"npcs\": [") + strlen("\"npcs\": [");
    const char *extras[] = {"\"at\": [9000, 0, 0]", "\"at\": [-3, 0, -2], \"facing\": [0, 0, 1]"};
    const char *expected[] = {"detections that changed: 0;", "+ extra now sees ada\n"};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        scratch_file("more.json",
                     text_format(scratch_arena(), "%.*s{\"name\": \"extra\", \"moves\": \"never\", %s}, %s",
                                 (int)(npcs - SKIRMISH_WORLD), SKIRMISH_WORLD, extras[i], npcs));
        assert_contains(passes("replay a.earshot --world more.json"), expected[i]);
    }
}

TEST(a_misspelt_name_is_an_error_unless_the_new_item_is_used)
{
    assert_fails("replay a.earshot --set archetypes.guards.sight.range_m=5", 1, "did you mean \"guard\"");
    assert_fails("replay a.earshot --set sounds.footsteps.level_db=5", 1, "did you mean \"footstep\"");
    assert_fails("replay a.earshot --set materials.zzz.footstep_db=5", 1, "nothing in materials is named \"zzz\"");
    scratch_file("same.json", SKIRMISH_WORLD);
    assert_fails("replay a.earshot --world same.json --set archetypes.dogs.sight.range_m=5", 1, "did you mean \"dog\"");
    assert_contains(passes("replay a.earshot --set 'archetypes.mole.sight.enabled=false;npcs.sentry.archetype=mole'"),
                    "- sentry does not see ada\n");
}

TEST(every_set_applies_and_the_recording_says_that_it_is_a_what_if)
{
    assert_contains(passes("replay a.earshot --set npcs.sentry.sight.range_m=1 --set ambient_light=0.3 "
                           "--record if.earshot"),
                    "- sentry does not see ada\n");
    passes("replay if.earshot --record copy.earshot");
    assert_contains(passes("replay copy.earshot"), "with --set npcs.sentry.sight.range_m=1 --set ambient_light=0.3\n");
    assert_contains(passes("replay if.earshot --json"), "\"what_if\": \"--set npcs");
    assert_null(strstr(passes("replay a.earshot"), "what-if"));
}

TEST(a_replay_that_fails_leaves_no_recording)
{
    assert_fails("replay a.earshot --why nobody --record failed.earshot", 1, "no NPC");
    assert_int_not_equal(access(scratch_path("failed.earshot"), F_OK), 0);
}

static int looks_explained_in(const char *name)
{
    const char *key = "\"why_sight\": ";
    return atoi(strstr(passes(text_format(scratch_arena(), "replay %s --json", name)), key) + strlen(key));
}

TEST(it_tells_why_and_why_not)
{
    const char *reasons = passes("replay a.earshot --why sentry");
    assert_contains(reasons, "not heard");
    assert_contains(reasons, "** now alert");
    assert_fails("replay a.earshot --why nobody", 1, "no NPC of this match is named \"nobody\"");
    passes("replay a.earshot --explain --record full.earshot");
    assert_string_equal(passes("replay full.earshot --verify"), passes("replay a.earshot --verify"));
    passes("replay a.earshot --why sentry --record one.earshot");
    assert_between(looks_explained_in("one.earshot"), looks_explained_in("a.earshot") + 1,
                   looks_explained_in("full.earshot") - 1);
    assert_fails("replay a.earshot --record a.earshot", 1, "already exists");
}

static Tuning *retune(Sim *sim, Recorder *recorder, const LoadedWorld *world, WorldSource source)
{
    const char *json = "{\"archetypes\": {\"guard\": {\"sight\": {\"range_m\": 9}, \"hearing\": {\"gain_db\": 6}}}}";
    Error error;
    const Json *changes = json_parse("", json, strlen(json), scratch_arena(), &error);
    source.overrides = json_merged(scratch_arena(), source.overrides, changes);
    LoadedWorld *changed = world_load(&source, &(WorldOptions){0}, &error);
    Tuning *tuning = tuning_create(world, NULL, changed);
    assert_int_equal(tuning->applied_count, 2);
    sim_retune(sim, &tuning->file.def);
    recorder_retuned(recorder, stored_world_text(changed));
    world_free(changed);
    return tuning;
}

static void assert_verifies(const LoadedWorld *world, uint32_t threads, const Sim *original)
{
    Error error;
    Verdict verdict;
    Recording *recording = recording_open(scratch_path("crowd.earshot"), &error);
    ReplayOptions options = {world, .follows_tuning = true, .workers = workers_create(threads)};
    Replay *replay = replay_create(recording, &options, &error);
    assert_true(replay_verify(replay, &verdict, &error));
    assert_false(verdict.differs);
    assert_int_equal(verdict.tick, sim_tick(original));
    assert_int_equal(sim_digest(replay_sim(replay)), sim_digest(original));
    const WorldDef *before = recording_settings(recording, verdict.tick / 2);
    const WorldDef *after = recording_settings(recording, verdict.tick / 2 + 1);
    assert_true(before->archetypes.items->traits.sight.range_m > 9 &&
                after->archetypes.items->traits.sight.range_m == 9);
    replay_destroy(replay);
    workers_destroy(options.workers);
    recording_close(recording);
}

// Roomy, so that a minute of it is soon simulated, and bare, so that it is soon baked.
static const char FIELD[] = "{\"version\": 1, \"boxes\": [{\"min\": [-100, -1, -100], \"max\": [100, 0, 100]},"
                            "{\"min\": [-30, 0, 0], \"max\": [30, 3, 1]}]}";

TEST(a_minute_of_100_clients_with_tuning_and_shedding_verifies_on_any_number_of_threads)
{
#ifdef SANITIZED
    const uint32_t ticks = 2 * SIM_MIN_TICK_HZ;
#else
    const uint32_t ticks = 60 * SIM_MIN_TICK_HZ;
#endif
    Error error;
    WorldSource source = {.text = FIELD, .overrides = workload_settings(scratch_arena())};
    LoadedWorld *world = world_load(&source, &(WorldOptions){.bakes = WORLD_ALL}, &error);
    SimConfig config = {SIM_MIN_TICK_HZ, 1, .max_actors = 200};
    Sim *sim = sim_create(world->def, &world->level, &config, &error);
    Recorder *recorder = recorder_open(scratch_path("crowd.earshot"), &error);
    recorder_start(recorder, sim, world, &(RecorderOptions){.is_offline = true});
    Workload *workload = workload_create(sim, &(WorkloadDef){100, 30, .one_gunner_in = 50}, &error);
    Tuning *tuning = NULL;
    while (sim_tick(sim) < ticks) {
        workload_play(workload);
        local_match_ingest(workload_match(workload));
        tuning = sim_tick(sim) == ticks / 2 ? retune(sim, recorder, world, source) : tuning;
        if (sim_tick(sim) % SIM_MIN_TICK_HZ == 0) {
            int32_t level = (int32_t)(STRAIN_MOST - sim_tick(sim) / SIM_MIN_TICK_HZ % (STRAIN_MOST + 1));
            assert_true(sim_apply(sim, &(Command){COMMAND_STRAIN, .strain = {level}}, &error));
        }
        sim_step(sim);
        recorder_tick(recorder);
        local_match_send(workload_match(workload));
    }
    assert_true(recorder_close(recorder, &error));
    assert_true(sim_counts(sim).glances_shed > 0);
    assert_verifies(world, 1, sim);
    assert_verifies(world, 3, sim);
    workload_destroy(workload);
    sim_destroy(sim);
    tuning_free(tuning);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_summarises_and_verifies),
        cmocka_unit_test(any_changed_byte_is_noticed_and_never_taken_for_a_cut),
        cmocka_unit_test(a_cut_recording_opens_up_to_its_last_whole_chunk),
        cmocka_unit_test(an_alteration_with_good_checksums_fails_at_its_tick),
        cmocka_unit_test(it_says_why_it_cannot_verify),
        cmocka_unit_test(other_settings_list_the_detections_that_changed),
        cmocka_unit_test(a_misspelt_name_is_an_error_unless_the_new_item_is_used),
        cmocka_unit_test(every_set_applies_and_the_recording_says_that_it_is_a_what_if),
        cmocka_unit_test(a_replay_that_fails_leaves_no_recording),
        cmocka_unit_test(it_tells_why_and_why_not),
        cmocka_unit_test(a_minute_of_100_clients_with_tuning_and_shedding_verifies_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, record, NULL);
}
