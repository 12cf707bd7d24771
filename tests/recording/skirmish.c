#include "skirmish.h"

#include "recording/recorder.h"
#include "support/test_world.h"

// clang-format off
const char SKIRMISH_WORLD[] = JSON({
    "version": 1,
    "ambient_light": 0.3,
    "materials": {"felt": {"footstep_db": -3}},
    "boxes": [{"min": [-14, -1, -14], "max": [14, 0, 14], "material": "felt"},
              {"min": [0, 0, -8], "max": [0.1, 3, -1], "material": "wood"},
              {"min": [0, 0, 1], "max": [0.1, 3, 6], "material": "drywall"}],
    "doors": [{"name": "gate", "min": [0, 0, -1], "max": [0.1, 3, 1]}],
    "factions": {"wardens": {"allies": ["guards"], "neutrals": ["civilians"]}},
    "archetypes": {"dog": {"like": "guard", "faction": "wardens", "moves": "sight"}, "player": {"character": "medic"}},
    "npcs": [{"name": "sentry", "at": [-8, 0, 9], "facing": [1, 0, -0.5], "character": "soldier"},
             {"name": "walker", "at": [5, 0, 0], "facing": [-1, 0, 0], "patrol": [[5, 0, 0], [-4, 0, 0], [8, 0, 8]]},
             {"name": "rex", "archetype": "dog", "at": [9, 0, -9], "wander_m": 3}],
    "props": [{"name": "wireless", "kind": "radio", "at": [3, 0, 5]}, {"name": "jar", "kind": "bottle", "at": [4, 0, -4], "settle_s": 1}],
    "lights": [{"name": "lamp", "at": [-4, 2.5, 4], "range_m": 6, "brightness": 0.4}, {"follows": "walker", "cone_deg": 60}],
    "zones": [{"name": "mist", "min": [-7, 0, 3], "max": [-2, 3, 8], "obscurance_per_m": 0.1, "darkness": 0.3, "noise_db": 15}]
});
// clang-format on

// The world's own take the first five slots.
#define ADA id_of_world_npc(5)
#define BOB id_of_world_npc(6)
#define JAR id_of_world_npc(4)

Sim *skirmish_create(const LoadedWorld *world)
{
    Error error;
    return sim_create(world->def, &world->level, &(SimConfig){SKIRMISH_HZ, 7, .max_actors = 16}, &error);
}

static Command spawning(const char *name, Vec3 at, int32_t team)
{
    return (Command){COMMAND_SPAWN,
                     .spawn = {name, EARSHOT_KIND_PLAYER, NO_NAME, NO_NAME, team, at, vec3(3, 0, 1), false}};
}

// Under other settings some of these are refused, which is as good an outcome as any.
static void give_orders(Sim *sim, uint64_t tick)
{
    Box crate = box_from_bounds((Bounds){{2, 0, 2}, {3, 1, 3}});
    const struct {
        uint64_t tick;
        Command command;
    } orders[] = {
        {0, spawning("ada", vec3(-3, 0, 5), NO_TEAM)},
        {0, spawning("bob", vec3(-9, 0, -6), NO_TEAM)},
        {20, {COMMAND_BOX, .box = {4, crate, 1}}},
        {45, {COMMAND_CONTACT, .contact = {JAR, NO_ACTOR, EARSHOT_CONTACT_HIT, .force_n = 50, 4, -1, 0}}},
        {70, {COMMAND_IMPACT, .impact = {BOB, {-2, 0, -3}, EARSHOT_MEDIUM, 0}}},
        {100, {COMMAND_SHOT, .shot = {BOB, NO_NAME, .target = ADA}}},
        {101, {COMMAND_DAMAGE, .damage = {BOB, ADA}}},
        {110, {COMMAND_LOCK, .lock = {0, true}}},
        {125, {COMMAND_START_SOUND, .start_sound = {BOB, SOUND_ENGINE, -20, 9}}},
        {140, {COMMAND_REMOVE_BOX, .remove_box = {4}}},
        {150, {COMMAND_SPAWN_PROP, .spawn_prop = {"can", NO_NAME, {1, 0, 9}}}},
        {160, {COMMAND_LIFE, .life = {id_of_world_npc(2), EARSHOT_LIFE_UNCONSCIOUS, 2}}},
        {170, {COMMAND_REMOVE, .remove = {BOB}}},
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i].tick == tick) {
            sim_apply(sim, &orders[i].command, &(Error){0});
        }
    }
}

void skirmish_step(Sim *sim)
{
    give_orders(sim, sim_tick(sim));
    float t = (float)sim_time_s(sim);
    const Command poses[] = {
        {COMMAND_POSE, .pose = {ADA,
                                {-3, 0, 5 - t},
                                {0, 0, -1},
                                t < 2 ? EARSHOT_GAIT_CROUCH : EARSHOT_GAIT_WALK,
                                EARSHOT_STANCE_STANDING}},
        {COMMAND_POSE, .pose = {BOB,
                                {-9 + 1.5F * t, 0, -6 - t},
                                {1, 0, 1},
                                t < 3 ? EARSHOT_GAIT_WALK : EARSHOT_GAIT_RUN,
                                EARSHOT_STANCE_STANDING}},
    };
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        sim_apply(sim, &poses[i], &(Error){0});
    }
    sim_step(sim);
}

void skirmish_record(const LoadedWorld *world, const char *path, uint32_t ticks, SkirmishWatcher *after_tick,
                     void *user)
{
    Error error;
    Sim *sim = skirmish_create(world);
    Recorder *recorder = recorder_open(path, &error);
    if (!sim || !recorder) {
        abort();
    }
    recorder_start(recorder, sim, world, &(RecorderOptions){.is_offline = true});
    while (sim_tick(sim) < ticks) {
        skirmish_step(sim);
        recorder_tick(recorder);
        if (after_tick) {
            after_tick(user, sim, recorder);
        }
    }
    if (!recorder_close(recorder, &error)) {
        abort();
    }
    sim_destroy(sim);
}
