// The mix from end to end: a host reports through the SDK, and a player's SDK is told how it should sound.
#include "support/test_world.h"
#include "support/testing.h"

#include "local/local_match.h"
#include "match/hint_codec.h"
#include "sim/mix/mix.h"

enum {
    TICK_HZ = 30,
    RED = 1,
    BLUE,
    // The host's ids.
    FOE = 10,
    FRIEND,
    LURKER,
    TRUCK,
};

// clang-format off
static const char YARD[] = JSON({
    "boxes": [{"min": [-20, -1, -20], "max": [20, 0, 20], "material": "wood"}, {"min": [-6, 0, -15], "max": [-5, 4, 15]}],
    "mix": {"categories": {"props": {"gain_db": [1.5, 0, -2.25, -30]}}, "wall_loss_share": 0.75}
});
// A room round ada, the foe and the friend, and a larger one round the lurker, with a doorway in the wall between.
static const char ROOMS[] = JSON({
    "boxes": [{"min": [-21, -1, -9], "max": [14, 0, 9]}, {"min": [-21, 3, -9], "max": [14, 4, 9]},
              {"min": [-21, 0, -9], "max": [14, 3, -8]}, {"min": [-21, 0, 8], "max": [14, 3, 9]},
              {"min": [-21, 0, -8], "max": [-20, 3, 8]}, {"min": [13, 0, -8], "max": [14, 3, 8]},
              {"min": [-2, 0, -8], "max": [-1, 3, 6]}, {"min": [-1, 0, -8], "max": [13, 3, -4], "material": "wood"}]
});
// clang-format on

typedef struct Game {
    LoadedWorld *world;
    Sim *sim;
    LocalMatch *match;
    EarshotClient *host, *ada; // she is red, at the origin, and faces +x
    ActorId ada_actor;
} Game;

static void tick(Game *game)
{
    sim_step(game->sim);
    local_match_publish(game->match);
    EarshotEvent event;
    while (earshot_poll(game->host, &event) == EARSHOT_OK) {
        if (event.type == EARSHOT_EVENT_REJECTED) {
            fail_msg("%s: %s", event.as.rejected.command, event.as.rejected.detail);
        }
    }
}

// Drops ada's other events on the way.
static EarshotEvent await(Game *game, uint32_t type)
{
    EarshotEvent event = {0};
    for (int waited = 0; waited < 2 * TICK_HZ; waited++) {
        while (earshot_poll(game->ada, &event) == EARSHOT_OK) {
            if (event.type == type) {
                return event;
            }
        }
        tick(game);
    }
    fail_msg("no event of type %u came", type);
    return event;
}

static void spawn(Game *game, EarshotId id, uint32_t kind, uint32_t team, EarshotVec3 at)
{
    EarshotSpawn actor = {sizeof actor, id, kind, .team = team, .at = at, .facing = {0, 0, 1}};
    assert_int_equal(earshot_spawn(game->host, &actor), EARSHOT_OK);
}

static int start(void **state)
{
    const char *world = *state;
    Game *game = *state = NEW(Game);
    Error error;
    game->world = test_world(world, WORLD_ALL);
    game->sim = sim_create(game->world->def, &game->world->level, &(SimConfig){.tick_hz = TICK_HZ}, &error);
    SpawnCommand ada = {"ada", EARSHOT_KIND_PLAYER, NO_NAME, NO_NAME, RED, .facing = {1, 0, 0}};
    assert_true(sim_apply(game->sim, &(Command){COMMAND_SPAWN, .spawn = ada}, &error));
    game->ada_actor = sim_newest_actor(game->sim);
    game->match = local_match_create(game->sim);
    game->ada = local_match_listen_as(game->match, game->ada_actor);
    game->host =
        local_match_connect(game->match, &(EarshotOptions){sizeof(EarshotOptions), .role = EARSHOT_ROLE_HOST}, NULL);
    spawn(game, FOE, EARSHOT_KIND_PLAYER, BLUE, (EarshotVec3){8, 0, 1});
    spawn(game, FRIEND, EARSHOT_KIND_PLAYER, RED, (EarshotVec3){3, 0, -3});
    spawn(game, LURKER, EARSHOT_KIND_PLAYER, BLUE, (EarshotVec3){-9, 0, 0});
    spawn(game, TRUCK, EARSHOT_KIND_PROP, 0, (EarshotVec3){12, 0, 6});
    tick(game);
    tick(game);
    return 0;
}

static int finish(void **state)
{
    Game *game = *state;
    local_match_destroy(game->match);
    sim_destroy(game->sim);
    world_free(game->world);
    free(game);
    return 0;
}

static EarshotHint hint_for(const Game *game, EarshotId emitter)
{
    EarshotHint hint = {.size = sizeof hint};
    assert_int_equal(earshot_get_hint(game->ada, EARSHOT_SELF, emitter, &hint), EARSHOT_OK);
    return hint;
}

static EarshotName name_of(const Game *game, uint32_t table, const char *text)
{
    EarshotName name = earshot_find_name(game->ada, table, text);
    assert_int_not_equal(name, 0);
    return name;
}

static void the_table_and_the_recipes_arrive(void **state)
{
    Game *game = *state;
    EarshotMixTable table = {.size = sizeof table};
    EarshotMixTable expected = hint_codec_mix_table(game->world->def);
    assert_int_equal(earshot_get_mix_table(game->ada, &table), EARSHOT_OK);
    assert_memory_equal(&table, &expected, sizeof table);
    assert_near(table.categories[EARSHOT_CATEGORY_PROPS].gain_db[EARSHOT_BUCKET_LOW], -2.25, 0);
    for (uint32_t i = 0; i < game->world->def->mix.recipes.count; i++) {
        EarshotRecipe recipe = {.size = sizeof recipe};
        EarshotRecipe written = hint_codec_recipe(game->world->def, i);
        EarshotName name = name_of(game, EARSHOT_RECIPES, game->world->def->mix.recipes.items[i].name);
        assert_int_equal(earshot_get_recipe(game->ada, name, &recipe), EARSHOT_OK);
        assert_memory_equal(&recipe, &written, sizeof recipe);
    }
}

static void a_hint_arrives_as_the_server_has_it(void **state)
{
    Game *game = *state;
    earshot_shot(game->host,
                 &(EarshotShot){sizeof(EarshotShot), FOE, .game_id = 0x7EEDBEEF, .direction = {-0.992F, 0, -0.124F}});
    EarshotSoundEvent shot = await(game, EARSHOT_EVENT_SOUND).as.sound;
    assert_int_equal(shot.sound.game_id, 0x7EEDBEEF);
    assert_int_equal(shot.sound.category, EARSHOT_CATEGORY_WEAPONS);
    assert_int_equal(shot.hint.relation, EARSHOT_RELATION_ENEMY);
    assert_int_equal(shot.hint.bucket, EARSHOT_BUCKET_HIGH);
    assert_between(shot.hint.importance, 100, 120);

    ActorId foe = local_match_actor_of(game->match, game->ada, shot.sound.emitter);
    const HintAcoustics *truth = &mix_find_hint(game->sim, game->ada_actor, foe)->acoustics;
    EarshotAcoustics told = hint_for(game, shot.sound.emitter).acoustics;
    assert_near(vec3_distance(vec3(told.apparent_at.x, told.apparent_at.y, told.apparent_at.z), truth->apparent_at), 0,
                0.1);
    assert_near(told.loss_db, truth->loss_db, 0.5);
    assert_near(told.low_pass_hz / truth->low_pass_hz, 1, 0.03);
    assert_near(told.enclosure, truth->enclosure, 0.03);
    assert_true(truth->tap_delay_ms[QUADRANT_BACK_LEFT] > 0);
    for (int tap = 0; tap < EARSHOT_TAPS; tap++) {
        assert_near(told.tap_delay_ms[tap], truth->tap_delay_ms[tap], 0.25);
        assert_near(told.tap_gain_db[tap], truth->tap_gain_db[tap], 1);
    }
}

// The game's own way to a hint, earshot_get_hint(), has to work too, whichever packets were lost.
static void a_stranger_behind_a_wall_has_a_hint_when_its_sound_is_delivered(void **state)
{
    Game *game = *state;
    *local_match_faults(game->match, game->ada) = (LinkFaults){.loss = 0.2F, .delay_s = 0.05F, .jitter_s = 0.05F};
    for (EarshotId stranger = 100; stranger < 120; stranger++) {
        spawn(game, stranger, EARSHOT_KIND_PLAYER, BLUE, (EarshotVec3){-9, 0, 2});
        earshot_shot(game->host, &(EarshotShot){sizeof(EarshotShot), stranger, .game_id = stranger});
        EarshotSoundEvent shot = await(game, EARSHOT_EVENT_SOUND).as.sound;
        assert_int_equal(shot.sound.game_id, stranger);
        EarshotHint both[] = {shot.hint, hint_for(game, shot.sound.emitter)};
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            assert_between(both[i].acoustics.loss_without_distance_db, 10, 60);
            assert_between(both[i].acoustics.low_pass_hz, 1000, 4000);
            assert_between(both[i].acoustics.obstruction, 0.4, 1);
        }
    }
}

static void when_packets_stop_a_hint_glides_to_neutral_and_not_to_cull(void **state)
{
    Game *game = *state;
    earshot_shot(game->host, &(EarshotShot){.size = sizeof(EarshotShot), FOE});
    EarshotId foe = await(game, EARSHOT_EVENT_SOUND).as.sound.sound.emitter;
    EarshotMixTable table = {.size = sizeof table};
    earshot_get_mix_table(game->ada, &table);
    local_match_faults(game->match, game->ada)->cut = true;

    EarshotSmoother smoother = {0};
    EarshotHint last = hint_for(game, foe);
    EarshotVoice voice = {.size = sizeof voice, .gain_db = 6 - last.acoustics.loss_without_distance_db / 2};
    for (int frame = 0; frame < 10 * TICK_HZ; frame++) {
        float before_db = voice.gain_db;
        EarshotHint hint = {.size = sizeof hint};
        bool known = earshot_get_hint(game->ada, EARSHOT_SELF, foe, &hint) == EARSHOT_OK;
        earshot_smooth(&smoother, known ? &hint : NULL, 1.0F / TICK_HZ);
        earshot_mix_voice(&table, &smoother, EARSHOT_CATEGORY_WEAPONS, 0, &voice);
        assert_between(voice.gain_db, max_f(before_db - 0.7F, 0), before_db);
        assert_true(frame < 3 * TICK_HZ || voice.gain_db < 0.1F);
        tick(game);
    }
}

static uint32_t emitter_in_high(Game *game)
{
    tick(game);
    tick(game);
    EarshotHint hint = {.size = sizeof hint};
    for (uint32_t i = 0; earshot_hint_at(game->ada, i, &hint) == EARSHOT_OK; i++) {
        if (hint.bucket == EARSHOT_BUCKET_HIGH) {
            return local_match_actor_of(game->match, game->ada, hint.emitter);
        }
    }
    return NO_ACTOR;
}

static EarshotId ada_for_the_host(const Game *game)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(game->host, i, &actor) == EARSHOT_OK; i++) {
        if (local_match_actor_of(game->match, game->host, actor.id) == game->ada_actor) {
            return actor.id;
        }
    }
    return 0;
}

static void damage_and_scripts_take_high(void **state)
{
    Game *game = *state;
    earshot_damage(game->host, LURKER, ada_for_the_host(game));
    earshot_shot(game->host, &(EarshotShot){.size = sizeof(EarshotShot), LURKER});
    assert_int_equal(emitter_in_high(game), local_match_actor_of(game->match, game->host, LURKER));
    earshot_importance(game->host,
                       &(EarshotImportance){sizeof(EarshotImportance), TRUCK, ada_for_the_host(game), 120, 5});
    assert_int_equal(emitter_in_high(game), local_match_actor_of(game->match, game->host, TRUCK));
}

static void each_side_is_told_its_own_line_of_an_ultimate(void **state)
{
    Game *game = *state;
    const uint32_t unvaried = EARSHOT_SOUND_ULTIMATE | EARSHOT_SOUND_FIXED;
    earshot_ability(game->host, &(EarshotAbility){sizeof(EarshotAbility), LURKER, .ultimate = 1});
    assert_int_equal(await(game, EARSHOT_EVENT_SOUND).as.sound.sound.flags, unvaried);
    earshot_ability(game->host, &(EarshotAbility){sizeof(EarshotAbility), FRIEND, .ultimate = 1});
    EarshotSoundEvent allied = await(game, EARSHOT_EVENT_SOUND).as.sound;
    assert_int_equal(allied.sound.flags, unvaried | EARSHOT_SOUND_ALLY_LINE);
    assert_near(allied.hint.importance, 120, 0);
}

static void a_step_carries_what_varies_it(void **state)
{
    Game *game = *state;
    earshot_footstep(game->host, &(EarshotFootstep){.size = sizeof(EarshotFootstep), .actor = FOE});
    EarshotSound step = await(game, EARSHOT_EVENT_SOUND).as.sound.sound;
    assert_int_equal(step.recipe, name_of(game, EARSHOT_RECIPES, "footstep"));
    assert_int_equal(step.surface, name_of(game, EARSHOT_MATERIALS, "wood"));
    assert_int_equal(step.footwear, name_of(game, EARSHOT_FOOTWEAR, "shoes"));
    assert_between(step.parameters[EARSHOT_PARAMETER_WEIGHT], 50, 100);
    earshot_footstep(game->host, &(EarshotFootstep){.size = sizeof(EarshotFootstep), .actor = FOE});
    assert_int_equal(await(game, EARSHOT_EVENT_SOUND).as.sound.sound.seed, step.seed + 1);
}

static void an_engine_streams_its_parameters_until_it_is_removed(void **state)
{
    Game *game = *state;
    earshot_start_sound(game->host, &(EarshotNoise){sizeof(EarshotNoise), TRUCK, 5,
                                                    .kind = name_of(game, EARSHOT_SOUND_KINDS, "engine")});
    EarshotSound started = await(game, EARSHOT_EVENT_SOUND).as.sound.sound;
    earshot_drive(game->host, &(EarshotDrive){sizeof(EarshotDrive), TRUCK, 22, 1, 9000});
    EarshotSound revved = await(game, EARSHOT_EVENT_SOUND).as.sound.sound;
    assert_int_equal(revved.flags, EARSHOT_SOUND_RUNNING);
    assert_int_equal(revved.seed, started.seed);
    assert_near(revved.parameters[EARSHOT_PARAMETER_SPEED], 22, 0.2);
    assert_near(revved.parameters[EARSHOT_PARAMETER_WEIGHT], 9000, 1);
    earshot_remove(game->host, TRUCK);
    EarshotSound stopped = await(game, EARSHOT_EVENT_SOUND).as.sound.sound;
    assert_true(stopped.flags & EARSHOT_SOUND_STOPPED);
    assert_true(started.instance == revved.instance && started.instance == stopped.instance);
}

static void a_teammate_out_of_sight_is_heard_on_the_radio(void **state)
{
    Game *game = *state;
    earshot_set_team(game->host, LURKER, RED);
    earshot_set_character(game->host, LURKER, name_of(game, EARSHOT_CHARACTERS, "medic"));
    earshot_cue(game->host, &(EarshotCue){sizeof(EarshotCue), LURKER, .cue = name_of(game, EARSHOT_CUES, "objective")});
    EarshotLine line = await(game, EARSHOT_EVENT_LINE).as.line;
    assert_int_equal(line.line, name_of(game, EARSHOT_LINES, "objective"));
    assert_int_equal(line.character, name_of(game, EARSHOT_CHARACTERS, "medic"));
    assert_int_equal(line.audience, EARSHOT_AUDIENCE_TEAM);
    assert_int_equal(line.priority, 60);
}

static EarshotSoundEvent shot_by(Game *game, EarshotId shooter)
{
    earshot_shot(game->host, &(EarshotShot){.size = sizeof(EarshotShot), shooter});
    return await(game, EARSHOT_EVENT_SOUND).as.sound;
}

static const HintAcoustics *truth_of(const Game *game, EarshotId emitter)
{
    return &mix_find_hint(game->sim, game->ada_actor, local_match_actor_of(game->match, game->ada, emitter))->acoustics;
}

static void assert_rings(const EarshotHint *hint)
{
    assert_between(hint->reverb.listener_decay_s, 0.3, 3);
    assert_between(hint->reverb.source_decay_s, 0.3, 3);
    assert_between(hint->reverb.treble_decay_ratio, 0.4, 1.5);
    assert_near(db_from_power(power_from_db(-hint->direct_loss_db) + power_from_db(-hint->reflected_loss_db)),
                -hint->acoustics.loss_db, 0.01);
}

static void a_room_arrives_as_the_server_has_it(void **state)
{
    Game *game = *state;
    EarshotHint told = shot_by(game, FOE).hint;
    const HintAcoustics *truth = truth_of(game, told.emitter);
    assert_rings(&told);
    assert_near(told.direct_loss_db, db_from_amplitude(8.06F), 0.5);
    assert_between(told.direct_loss_db - told.reflected_loss_db, 6, 25);
    assert_near(told.reflected_loss_db, truth->reflected_loss_db, 0.3);
    assert_near(told.acoustics.loss_without_distance_db, told.acoustics.loss_db - told.direct_loss_db, 0.3);
    assert_near(told.reverb.listener_decay_s, truth->decay.listener_decay_s, 0.03);
    assert_near(told.reverb.source_decay_s, truth->decay.source_decay_s, 0.03);
    assert_near(told.reverb.treble_decay_ratio, truth->decay.treble_decay_ratio, 0.04);
    assert_near(told.reverb.bass_decay_ratio, truth->decay.bass_decay_ratio, 0.04);
}

static void own_and_detached_sounds_ring_too(void **state)
{
    Game *game = *state;
    earshot_shot(game->ada, &(EarshotShot){.size = sizeof(EarshotShot), EARSHOT_SELF});
    EarshotHint own = await(game, EARSHOT_EVENT_SOUND).as.sound.hint;
    assert_int_equal(own.relation, EARSHOT_RELATION_SELF);
    assert_rings(&own);
    assert_near(own.direct_loss_db, 0, 0.3);
    assert_between(own.reflected_loss_db, -6, 12);

    earshot_impact(game->host, &(EarshotImpact){.size = sizeof(EarshotImpact), .actor = FOE, .at = {5, 0, 3}});
    EarshotSoundEvent impact = await(game, EARSHOT_EVENT_SOUND).as.sound;
    assert_true(impact.sound.flags & EARSHOT_SOUND_DETACHED);
    assert_rings(&impact.hint);
}

static double steps_off_the_grid(double steps)
{
    return fabs(steps - round(steps));
}

static void an_unseen_emitters_room_is_told_in_coarse_steps(void **state)
{
    Game *game = *state;
    for (EarshotId stranger = 100; stranger < 120; stranger++) {
        float along_m = 0.7F * (float)(stranger - 100);
        spawn(game, stranger, EARSHOT_KIND_PLAYER, BLUE, (EarshotVec3){-4 - along_m, 0, -along_m / 2});
        EarshotHint told = shot_by(game, stranger).hint;
        const HintAcoustics *truth = truth_of(game, told.emitter);
        assert_rings(&told);
        assert_near(steps_off_the_grid((told.direct_loss_db - told.reflected_loss_db) / 3), 0, 0.03);
        assert_near(steps_off_the_grid(told.acoustics.loss_without_distance_db / 3), 0, 0);
        assert_near(steps_off_the_grid(logf(told.reverb.source_decay_s) / logf(1.3F)), 0, 0.2);
        assert_near(steps_off_the_grid(4 * told.reverb.treble_decay_ratio), 0, 0);
        assert_near(told.acoustics.loss_db, truth->loss_db, 3);
        assert_near(told.reverb.source_decay_s / truth->decay.source_decay_s, 1, 0.18);
    }
}

static void an_explosion_a_kilometre_off_keeps_its_distance_and_its_air(void **state)
{
    Game *game = *state;
    spawn(game, 100, EARSHOT_KIND_PLAYER, BLUE, (EarshotVec3){1000, 0, 0});
    earshot_noise(game->host,
                  &(EarshotNoise){sizeof(EarshotNoise), 100, .kind = name_of(game, EARSHOT_SOUND_KINDS, "explosion")});
    EarshotHint told = await(game, EARSHOT_EVENT_SOUND).as.sound.hint;
    assert_near(told.acoustics.apparent_at.x, 1000, 140);
    assert_between(told.acoustics.loss_db - told.acoustics.loss_without_distance_db, 62, 68);
    assert_between(told.acoustics.low_pass_hz, 900, 2000);
    assert_near(told.reverb.source_decay_s, 0, 0);
}

static EarshotSoundEvent relayed_shot(Game *game, EarshotClient *client)
{
    EarshotSpawn listener = {sizeof listener,     100,
                             EARSHOT_KIND_PLAYER, .flags = EARSHOT_SPAWN_LISTENS,
                             .at = {2, 0, 2},     .facing = {1, 0, 0}};
    assert_int_equal(earshot_spawn(game->host, &listener), EARSHOT_OK);
    uint8_t pack[1 << 14];
    uint32_t length;
    assert_int_equal(earshot_pack_tables(game->host, pack, sizeof pack, &length), EARSHOT_OK);
    EarshotEvent event = {0};
    for (int waited = 0; waited < TICK_HZ && event.type != EARSHOT_EVENT_SOUND; waited++) {
        assert_true(length == 0 || earshot_unpack(client, pack, length, (double)waited / TICK_HZ) == EARSHOT_OK);
        while (event.type != EARSHOT_EVENT_SOUND && earshot_poll(client, &event) == EARSHOT_OK) {
        }
        earshot_shot(game->host, &(EarshotShot){.size = sizeof(EarshotShot), FOE});
        tick(game);
        assert_int_equal(earshot_pack(game->host, 100, pack, 1200, &length), EARSHOT_OK);
    }
    assert_int_equal(event.type, EARSHOT_EVENT_SOUND);
    return event.as.sound;
}

static void a_relayed_player_is_told_of_the_room(void **state)
{
    EarshotClient *client;
    assert_int_equal(earshot_create(NULL, &client), EARSHOT_OK);
    EarshotSoundEvent shot = relayed_shot(*state, client);
    assert_int_equal(shot.hint.size, sizeof shot.hint);
    assert_rings(&shot.hint);
    EarshotMixTable table = {.size = sizeof table};
    assert_int_equal(earshot_get_mix_table(client, &table), EARSHOT_OK);
    assert_near(table.room_gain_share, 0.5, 0);
    earshot_destroy(client);
}

#undef earshot_create // as 0.1.0's header has it

// The manual has a game keep the event's hint, and fill that copy again in each frame.
static void a_game_with_the_first_header_gets_the_sizes_that_it_has_room_for(void **state)
{
    EarshotClient *client;
    assert_int_equal(earshot_create(NULL, &client), EARSHOT_OK);
    EarshotSoundEvent shot = relayed_shot(*state, client);
    assert_int_equal(shot.sound.size, 84);
    assert_int_equal(shot.hint.size, 100);
    shot.hint.reverb.reflections_gain_db = -1; // whatever follows the hint in the game's memory
    assert_int_equal(earshot_get_hint(client, EARSHOT_SELF, FOE, &shot.hint), EARSHOT_OK);
    assert_near(shot.hint.reverb.reflections_gain_db, -1, 0);
    earshot_destroy(client);
}

#define IN_A_GAME(test) cmocka_unit_test_prestate_setup_teardown(test, start, finish, (void *)YARD)
#define IN_ROOMS(test) cmocka_unit_test_prestate_setup_teardown(test, start, finish, (void *)ROOMS)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_GAME(the_table_and_the_recipes_arrive),
        IN_A_GAME(a_hint_arrives_as_the_server_has_it),
        IN_A_GAME(a_stranger_behind_a_wall_has_a_hint_when_its_sound_is_delivered),
        IN_A_GAME(when_packets_stop_a_hint_glides_to_neutral_and_not_to_cull),
        IN_A_GAME(damage_and_scripts_take_high),
        IN_A_GAME(each_side_is_told_its_own_line_of_an_ultimate),
        IN_A_GAME(a_step_carries_what_varies_it),
        IN_A_GAME(an_engine_streams_its_parameters_until_it_is_removed),
        IN_A_GAME(a_teammate_out_of_sight_is_heard_on_the_radio),
        IN_A_GAME(an_explosion_a_kilometre_off_keeps_its_distance_and_its_air),
        IN_A_GAME(a_game_with_the_first_header_gets_the_sizes_that_it_has_room_for),
        IN_ROOMS(a_room_arrives_as_the_server_has_it),
        IN_ROOMS(own_and_detached_sounds_ring_too),
        IN_ROOMS(an_unseen_emitters_room_is_told_in_coarse_steps),
        IN_ROOMS(a_relayed_player_is_told_of_the_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
