// Levels in the library: made from triangles, baked in the background, written out, shipped and asked.
#include "game.h"

#include "base/random.h"
#include "content/text/files.h"
#include "library/level_state.h"
#include "os/worker_pool.h"
#include "recording/format/chunks.h"
#include "support/test_tool.h"

#include <fcntl.h>
#include <locale.h>
#include <string.h>

static const char WITH_A_PART[] =
    "{'doors': [{'name': 'door', 'min': [7.9, 0, 3], 'max': [8.1, 2, 5]}],"
    " 'materials': {'soft felt': {'absorption': [0.5, 0.7, 0.9]}},"
    " 'placed': [{'name': 'screen', 'part': 'res://Screen', 'at': [4, 0, 5], 'yaw_deg': 30}]}";

static EarshotLevel *rooms_with_a_part(EarshotLevelDef def)
{
    def.settings = WITH_A_PART;
    EarshotLevel *level = rooms_create(def);
    level_add_box(level, "res://Screen", "soft felt", (EarshotVec3){-1, 0, 0}, (EarshotVec3){1.0F / 3, 2, 0.1F});
    return level;
}

static EarshotLevel *level_from(EarshotLevelDef def)
{
    def.size = sizeof def;
    EarshotLevel *level;
    assert_ok(earshot_level_create(&def, &level, NULL));
    return level;
}

// It destroys the level.
static void assert_fails(EarshotLevel *level, const char *part)
{
    EarshotReason reason;
    assert_int_equal(earshot_level_wait(level, &reason), EARSHOT_BAD_DATA);
    assert_contains(reason.text, part);
    earshot_level_destroy(level);
}

static const LoadedWorld *world_of(EarshotLevel *level)
{
    EarshotReason reason;
    earshot_level_wait(level, &reason);
    assert_string_equal(reason.text, "");
    return level->world;
}

TEST(bad_triangles_and_settings_are_named)
{
    EarshotLevel *level;
    EarshotReason reason;
    assert_int_equal(earshot_level_create(SIZED(EarshotLevelDef, .settings = "{\n\n]"), &level, &reason),
                     EARSHOT_BAD_DATA);
    assert_contains(reason.text, "settings:3");
    assert_int_equal(earshot_level_create(SIZED(EarshotLevelDef, .settings = "\"/etc\""), &level, &reason),
                     EARSHOT_BAD_DATA);
    assert_int_equal(earshot_level_create(SIZED(EarshotLevelDef, .scale = NAN), &level, &reason),
                     EARSHOT_INVALID_ARGUMENT);

    level = level_from((EarshotLevelDef){0});
    EarshotVec3 corners[] = {{0, 0, 0}, {0, 0, 5}, {5, 0, 0}, {NAN, 0, 0}};
    assert_int_equal(earshot_level_add_triangles(level, NULL, NULL, corners, 3, (uint32_t[]){0, 1, 3}, 3, &reason),
                     EARSHOT_BAD_DATA);
    assert_contains(reason.text, "index 2 is 3, but there are 3 vertices");
    assert_int_equal(earshot_level_add_triangles(level, NULL, NULL, corners + 1, 3, NULL, 0, &reason),
                     EARSHOT_BAD_DATA);
    assert_contains(reason.text, "vertex 2 is not at a finite position");
    assert_int_equal(earshot_level_add_triangles(level, NULL, NULL, corners, 2, NULL, 0, &reason), EARSHOT_BAD_DATA);
    assert_int_equal(earshot_level_add_triangles(level, NULL, NULL, corners, UINT32_MAX, NULL, 0, &reason),
                     EARSHOT_BAD_DATA);
    assert_contains(reason.text, "limit");
    assert_ok(earshot_level_add_triangles(level, NULL, "wod", corners, 3, NULL, 0, &reason));
    assert_ok(earshot_level_bake(level));
    assert_int_equal(earshot_level_add_triangles(level, NULL, NULL, corners, 3, NULL, 0, &reason), EARSHOT_WRONG_STATE);
    assert_fails(level, "\"wod\", but the world has no such material");

    level = rooms_create((EarshotLevelDef){0});
    level_add_box(level, NULL, NULL, (EarshotVec3){0}, (EarshotVec3){3e38F, 1, 1});
    assert_fails(level, "triangles.obj");
    assert_fails(rooms_create((EarshotLevelDef){.settings = "{'mesh': {'file': 'keep.obj'}}"}),
                 "cannot also be a file");
    assert_fails(level_from((EarshotLevelDef){.path = "nowhere.json"}), "nowhere.json");
}

TEST(gltf_starts_no_process_unless_the_game_names_an_importer)
{
    const char *path = TESTS_FOLDER "/models/tetrahedron_draco.glb";
    assert_fails(level_from((EarshotLevelDef){.path = path}), "earshot bake --out");
    EarshotLevel *level = level_from((EarshotLevelDef){.path = path, .importer = PROGRAMS_FOLDER "/earshot"});
    assert_int_equal(world_of(level)->geometry.triangle_count, 4);
    earshot_level_destroy(level);
}

typedef struct Canceller {
    CountedHeap heap; // first, for counted_resize()
    EarshotLevel *level;
    int rounds, cancel_at;
    float done;
    bool has_fallen;
} Canceller;

static void run_and_cancel(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count)
{
    Canceller *canceller = user;
    EarshotProgress progress = {.size = sizeof progress};
    earshot_level_get_progress(canceller->level, &progress);
    canceller->has_fallen |= progress.done < canceller->done || progress.state != EARSHOT_LEVEL_BAKING;
    canceller->done = progress.done;
    if (++canceller->rounds == canceller->cancel_at) {
        earshot_level_cancel(canceller->level);
    }
    for (uint32_t i = 0; i < count; i++) {
        job(context, i);
    }
}

static EarshotStatus bake_until(Canceller *canceller)
{
    canceller->level = rooms_with_a_part((EarshotLevelDef){
        .threads = 2, .no_cache = 1, .resize = counted_resize, .run_jobs = run_and_cancel, .user = canceller});
    EarshotStatus status = earshot_level_wait(canceller->level, NULL);
    earshot_level_destroy(canceller->level);
    assert_int_equal(canceller->heap.blocks, 0);
    assert_false(canceller->has_fallen);
    return status;
}

TEST(a_bake_shows_progress_and_stops_where_it_is_cancelled)
{
    Canceller whole = {0};
    assert_ok(bake_until(&whole));
    assert_true(whole.rounds >= 6 && whole.done > 0.5F && whole.done < 0.99F);
    for (int round = 1; round <= whole.rounds; round += (whole.rounds + 7) / 8) {
        Canceller cut = {.cancel_at = round};
        assert_int_equal(bake_until(&cut), EARSHOT_CANCELLED);
        assert_int_equal(cut.rounds, round);
    }
    EarshotLevel *level = rooms_create((EarshotLevelDef){.no_cache = 1});
    assert_ok(earshot_level_bake(level));
    earshot_level_destroy(level);
}

TEST(the_world_that_is_written_out_is_the_same_one)
{
    const char *cache = scratch_path("own cache");
    EarshotLevel *level = rooms_with_a_part((EarshotLevelDef){.cache_folder = cache});
    const char *path = scratch_path("château 1.json");
    EarshotReason reason;
    const char *mine = scratch_file("château 1.obj", "v 1 2 3\n");
    assert_int_equal(earshot_level_write_world(level, path, &reason), EARSHOT_SYSTEM_ERROR);
    assert_contains(reason.text, "is in the way");
    assert_string_equal(contents_of(mine), "v 1 2 3\n");
    file_remove(mine);
    assert_ok(earshot_level_write_world(level, path, &reason));
    assert_ok(earshot_level_write_world(level, path, &reason));

    EarshotLevel *again = level_from((EarshotLevelDef){.path = path, .cache_folder = cache});
    assert_true(world_of(again)->acoustics.was_cached && !world_of(level)->acoustics.was_cached);
    assert_int_equal(world_of(again)->bake_digest, world_of(level)->bake_digest);
    assert_null(earshot_level_warning_at(again, 0));
    assert_int_equal(earshot_level_write_world(again, path, &reason), EARSHOT_WRONG_STATE);
    earshot_level_destroy(again);
    earshot_level_destroy(level);
}

TEST(a_game_with_a_decimal_comma_reads_and_writes_the_same_world)
{
    EarshotLevel *plain = rooms_with_a_part((EarshotLevelDef){0});
    uint64_t digest = world_of(plain)->bake_digest;
    earshot_level_destroy(plain);
    const char *command = text_format(scratch_arena(), "localedef -i de_DE -f ISO-8859-1 %s", scratch_path("komma"));
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c)
    setenv("LOCPATH", scratch_path(""), true);
    assert_non_null(setlocale(LC_NUMERIC, "komma"));
    unsetenv("LOCPATH"); // with it, the C library leaks in every program that a later test starts
    assert_string_equal(localeconv()->decimal_point, ",");

    EarshotLevel *level = rooms_with_a_part((EarshotLevelDef){0});
    const char *paths[] = {scratch_path("komma.json"), scratch_path("komma.baked")};
    assert_ok(earshot_level_write_world(level, paths[0], NULL));
    assert_ok(earshot_level_write_baked(level, paths[1], NULL));
    earshot_level_destroy(level);
    for (int i = 0; i < 2; i++) {
        level = level_from((EarshotLevelDef){.path = paths[i]});
        assert_int_equal(world_of(level)->bake_digest, digest);
        earshot_level_destroy(level);
    }
    setlocale(LC_NUMERIC, "C");
}

static Bytes baked_rooms(const char *path)
{
    EarshotLevel *level = rooms_with_a_part((EarshotLevelDef){0});
    assert_ok(earshot_level_write_baked(level, path, NULL));
    earshot_level_destroy(level);
    size_t size;
    uint8_t *bytes = (uint8_t *)file_read_whole(path, 64 * MEBIBYTE, &size, &(Error){0});
    return (Bytes){bytes, (uint32_t)size, (uint32_t)size};
}

static EarshotLevel *level_of_bytes(const uint8_t *bytes, uint32_t size)
{
    EarshotLevel *level = level_from((EarshotLevelDef){.no_cache = 1});
    assert_ok(earshot_level_use_baked(level, bytes, size));
    return level;
}

TEST(a_baked_level_opens_with_no_bake)
{
    const char *path = scratch_path("rooms.baked");
    Bytes file = baked_rooms(path);
    EarshotLevel *original = rooms_with_a_part((EarshotLevelDef){0});
    const char *retuned = "{\"archetypes\": {\"guard\": {\"sight\": {\"range_m\": 5}}}}";
    EarshotLevel *shipped[] = {level_of_bytes(file.items, file.count),
                               level_from((EarshotLevelDef){.path = path, .settings = retuned, .no_cache = 1})};
    for (int i = 0; i < 2; i++) {
        const LoadedWorld *world = world_of(shipped[i]);
        assert_true(world->acoustics.was_cached && world->navmesh.was_cached);
        assert_int_equal(world->bake_digest, world_of(original)->bake_digest);
        assert_string_equal(world->blobs.items[0].kind, "part");
        assert_true(world_of(original)->blobs.items[1].notes_size > 100);
        assert_int_equal(world->blobs.items[1].notes_size, sizeof(uint64_t));
        assert_null(earshot_level_warning_at(shipped[i], 0));
        earshot_level_destroy(shipped[i]);
    }
    const char *softer = "{\"materials\": {\"wood\": {\"absorption\": [0.9, 0.9, 0.9]}}}";
    EarshotLevel *stale = level_from((EarshotLevelDef){.path = path, .settings = softer, .no_cache = 1});
    assert_true(world_of(stale)->bake_digest != world_of(original)->bake_digest);
    assert_contains(earshot_level_warning_at(stale, 0), "baked again");
    earshot_level_destroy(stale);
    earshot_level_destroy(original);
    ARRAY_FREE(&file);
}

TEST(the_command_bakes_one_and_spares_other_files)
{
    const char *world = "{\"version\": 1, \"boxes\": [{\"min\": [0, -1, 0], \"max\": [6, 0, 6]}]}";
    scratch_file("yard.json", world);
    Run refused = earshot("bake yard.json --out yard.json");
    assert_contains(refused.err, "is no baked level");
    assert_string_equal(contents_of(scratch_path("yard.json")), world);
    assert_int_equal(earshot("bake yard.json --out yard.baked").status, 0);
    const char *const commands[] = {"check yard.baked", "bake yard.baked", "run yard.baked", "replay yard.baked"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Run run = earshot(commands[i]);
        assert_int_not_equal(run.status, 0);
        assert_contains(text_format(scratch_arena(), "%s%s", run.out, run.err), "is a baked level");
    }
    file_remove(scratch_path("yard.json"));
    EarshotLevel *level = level_from((EarshotLevelDef){.path = scratch_path("yard.baked"), .no_cache = 1});
    assert_true(world_of(level)->navmesh.was_cached);
    earshot_level_destroy(level);
}

// One chunk has a byte changed or is cut short, and all are sealed again.
static void reseal_damaged(const Bytes *file, Random *random, const char *path)
{
    ChunkReader reader = {.in_memory = file, .offset = SIGNATURE_SIZE};
    ChunkWriter writer = {open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600), .size = SIGNATURE_SIZE};
    file_write(writer.descriptor, file->items, SIGNATURE_SIZE);
    Bytes plain = {0};
    uint32_t victim = random_below(random, 9);
    for (Chunk chunk; chunk_next(&reader, &chunk) == CHUNK_WHOLE; victim--) {
        assert_true(chunk_unpack(&reader, &chunk, &plain, &(Error){0}));
        if (victim == 0 && plain.count > 0) {
            uint32_t at = random_below(random, plain.count);
            plain.items[at] = (uint8_t)random_below(random, 256);
            plain.count = random_below(random, 4) ? plain.count : at;
        }
        chunk_write(&writer, (ChunkKind)chunk.kind, 0, plain.items, plain.count);
    }
    file_close(writer.descriptor);
    ARRAY_FREE(&plain);
    chunk_writer_free(&writer);
    chunk_reader_free(&reader);
}

TEST(a_damaged_baked_level_is_refused)
{
    const char *path = scratch_path("damaged.baked");
    Bytes file = baked_rooms(path);
    assert_fails(level_of_bytes(NULL, 0), "this is no baked level");
    assert_fails(level_of_bytes(file.items, 10), "damaged");
    assert_fails(level_of_bytes(file.items, file.count / 2), "cut short");
    assert_fails(level_of_bytes(file.items, file.count - 1), "cut short");

    Random random = random_stream(3, 0);
    uint32_t refused = 0;
    for (int i = 0; i < 100; i++) {
        reseal_damaged(&file, &random, path);
        Arena arena = {0};
        ShippedBakes shipped = {0};
        LoadedWorld *world = baked_level_read(&(BakedSource){.path = path}, &arena, &shipped, &(Error){0});
        refused += !world;
        world_free(world);
        shipped_bakes_free(&shipped);
        arena_free(&arena);
    }
    assert_in_range(refused, 20, 99);

    file.items[file.count / 2] ^= 1;
    assert_fails(level_of_bytes(file.items, file.count), "damaged");
    file.items[12] = 2;
    assert_fails(level_of_bytes(file.items, file.count), "of version 2");
    ARRAY_FREE(&file);
}

static EarshotHint ask(EarshotProbe *probe, EarshotVec3 source, EarshotVec3 ear)
{
    EarshotHint hint = {.size = sizeof hint};
    assert_ok(earshot_probe_ask(probe, SIZED(EarshotProbeQuery, .source = source, .ear = ear, .facing.x = 1), &hint));
    return hint;
}

TEST(a_probe_gives_the_hint_that_the_server_would)
{
    EarshotLevel *level = rooms_ready();
    EarshotProbe *probe;
    assert_ok(earshot_probe_create(level, &probe));
    EarshotServerDef def = default_def();
    def.no_withholding = 1; // which would round the hint
    TestGame game = game_join(server_on(level, def), (EarshotOptions){.role = EARSHOT_ROLE_HOST});
    assert_ok(earshot_spawn(
        game.client, SIZED(EarshotSpawn, .actor = 1, .flags = EARSHOT_SPAWN_LISTENS, .at = {13, 0, 2}, .facing.x = 1)));
    EarshotName door = earshot_find_name(game.client, EARSHOT_DOORS, "door");
    EarshotNoise shot = {.size = sizeof shot, .game_id = 7, .placed = 1, .at = FIRST_ROOM};
    shot.kind = earshot_find_name(game.client, EARSHOT_SOUND_KINDS, "gunshot");
    float losses_db[2];
    for (int open = 0; open < 2; open++) {
        assert_ok(earshot_move_door(game.client, SIZED(EarshotDoorMove, .door = door, .open = (float)open)));
        game_play(&game, 0.1, 1);
        assert_ok(earshot_noise(game.client, &shot));
        assert_ok(earshot_flush(game.client));
        game_play(&game, 2 * FRAME_S, 1);
        const EarshotSoundEvent *told = &game.latest[EARSHOT_EVENT_SOUND].as.sound;
        assert_int_equal(told->sound.game_id, 7);

        assert_ok(earshot_probe_follow(probe, game.client));
        EarshotHint asked = ask(probe, FIRST_ROOM, (EarshotVec3){13, 1.6F, 2});
        assert_near(asked.acoustics.loss_db, told->hint.acoustics.loss_db, 0.6);
        assert_near(asked.acoustics.apparent_at.z, told->hint.acoustics.apparent_at.z, 0.3);
        assert_near(asked.acoustics.low_pass_hz / told->hint.acoustics.low_pass_hz, 1, 0.1);
        assert_near(asked.acoustics.enclosure, told->hint.acoustics.enclosure, 0.05);
        assert_near(asked.reverb.listener_decay_s, told->hint.reverb.listener_decay_s, 0.1);
        losses_db[open] = asked.acoustics.loss_db;
    }
    assert_true(losses_db[0] > losses_db[1] + 10);

    EarshotProbeQuery query = {.size = sizeof query, .source = FIRST_ROOM, .ear = {13, 1.6F, 2}};
    EarshotHint hint = {.size = sizeof hint};
    assert_ok(earshot_server_ask(game.server, &query, &hint));
    assert_near(hint.acoustics.loss_db, losses_db[1], 0.001);
    float unblocked_db = hint.direct_loss_db;
    EarshotBox crate = {sizeof crate,
                        1,
                        {.centre = {7.5F, 1.2F, 4}, .half_m = {0.35F, 1.2F, 1.5F}},
                        earshot_find_name(game.client, EARSHOT_MATERIALS, "concrete")};
    assert_ok(earshot_set_box(game.client, &crate));
    game_play(&game, 0.1, 1);
    assert_ok(earshot_server_ask(game.server, &query, &hint));
    assert_between(hint.direct_loss_db, unblocked_db + 3, 200);
    game_end(&game);
    earshot_probe_destroy(probe);
}

typedef struct Survey {
    EarshotProbe *probes[2];
    float losses_db[400];
} Survey;

static void survey_point(void *context, uint32_t item, uint32_t worker)
{
    Survey *survey = context;
    EarshotHint hint = {.size = sizeof hint};
    EarshotVec3 source = {0.5F + (float)(item % 20) * 0.75F, 1, 0.5F + (float)item / 60};
    earshot_probe_ask(survey->probes[worker], SIZED(EarshotProbeQuery, .source = source, .ear = SECOND_ROOM), &hint);
    survey->losses_db[item] = hint.acoustics.loss_db;
}

TEST(probes_answer_alike_from_any_thread_and_refuse_nonsense)
{
    EarshotLevel *level = rooms_create((EarshotLevelDef){0});
    Survey alone;
    assert_int_equal(earshot_probe_create(level, &alone.probes[0]), EARSHOT_WRONG_STATE);
    assert_ok(earshot_level_wait(level, NULL));
    for (int i = 0; i < 2; i++) {
        assert_ok(earshot_probe_create(level, &alone.probes[i]));
        assert_ok(earshot_probe_set_door(alone.probes[i], "door", 0.5F));
    }
    earshot_level_destroy(level);
    Survey shared = {.probes = {alone.probes[0], alone.probes[1]}};
    Workers *workers = workers_create(2);
    workers_run(NULL, 400, survey_point, &alone);
    workers_run(workers, 400, survey_point, &shared);
    workers_destroy(workers);
    assert_memory_equal(alone.losses_db, shared.losses_db, sizeof alone.losses_db);
    assert_true(alone.losses_db[0] > alone.losses_db[19] + 5);

    EarshotProbe *probe = alone.probes[0];
    EarshotHint hint = ask(probe, FIRST_ROOM, FIRST_ROOM);
    assert_true(isfinite(hint.acoustics.loss_db) && hint.bucket == EARSHOT_BUCKET_NONE);
    assert_ok(earshot_probe_ask(probe, SIZED(EarshotProbeQuery, .source = {900, -900, 0}, .facing.y = 1), &hint));
    assert_true(isfinite(hint.acoustics.loss_db + hint.acoustics.enclosure + hint.acoustics.tap_delay_ms[0]));
    assert_int_equal(earshot_probe_ask(probe, SIZED(EarshotProbeQuery, .source.x = NAN), &hint),
                     EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_probe_ask(probe, SIZED(EarshotProbeQuery, .ear = SECOND_ROOM, .range_m = 2), &hint),
                     EARSHOT_NOT_FOUND);
    assert_int_equal(earshot_probe_set_door(probe, "gate", 1), EARSHOT_UNKNOWN_NAME);
    assert_int_equal(earshot_probe_set_door(probe, "door", NAN), EARSHOT_INVALID_ARGUMENT);
    earshot_probe_destroy(alone.probes[0]);
    earshot_probe_destroy(alone.probes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_triangles_and_settings_are_named),
        cmocka_unit_test(gltf_starts_no_process_unless_the_game_names_an_importer),
        cmocka_unit_test(a_bake_shows_progress_and_stops_where_it_is_cancelled),
        cmocka_unit_test(the_world_that_is_written_out_is_the_same_one),
        cmocka_unit_test(a_game_with_a_decimal_comma_reads_and_writes_the_same_world),
        cmocka_unit_test(a_baked_level_opens_with_no_bake),
        cmocka_unit_test(the_command_bakes_one_and_spares_other_files),
        cmocka_unit_test(a_damaged_baked_level_is_refused),
        cmocka_unit_test(a_probe_gives_the_hint_that_the_server_would),
        cmocka_unit_test(probes_answer_alike_from_any_thread_and_refuse_nonsense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
