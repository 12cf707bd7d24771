#include "scene/scene.h"

#include "content/world_arguments.h"
#include "scene/script.h"

#include <string.h>

static const Setting PLAYER_ROWS[] = {
    TEXT_SETTING(ScenePlayer, name, REQUIRED, "Unique in the scene and its world."),
    JSON_SETTING(ScenePlayer, team, "null", "A number, or a name. Names are numbered from 1 as they appear."),
    NAME_SETTING(ScenePlayer, archetype, "player", "archetypes", "Its body."),
    NAME_SETTING(ScenePlayer, faction, null, "factions", "Null for its archetype's."),
    POINT_SETTING(ScenePlayer, at, "[0, 0, 0]", "Its feet."),
    DIRECTION_SETTING(ScenePlayer, facing, "[0, 0, 1]", "Where it looks."),
};
static const SettingTable SCENE_PLAYER_SETTINGS = SETTING_TABLE(ScenePlayer, PLAYER_ROWS);

static const Setting CONTROL_ROWS[] = {
    JSON_SETTING(Control, world, "null", "Keys that override the world's."),
    JSON_SETTING(Control, without, "null", "A verb whose steps are left out."),
};

static const char *objection_to_control(const void *filled)
{
    const Control *control = filled;
    return control->world || control->without ? NULL : "a control needs \"world\" or \"without\"";
}

static const SettingTable CONTROL_SETTINGS = {SETTING_ROWS(Control, CONTROL_ROWS), .objection = objection_to_control};

static const Setting RATE_ROWS[] = {
    {.type = SETTING_INT, .fallback = "required", .min = SIM_MIN_TICK_HZ, .max = SIM_MAX_TICK_HZ, .about = "A rate."},
};
static const SettingTable RATE_SETTINGS = SETTING_TABLE(TickRate, RATE_ROWS);

static const Setting SCENE_ROWS[] = {
    INT_SETTING(SceneFile, version, REQUIRED, 1, SCENE_VERSION, "The version of the scene format."),
    TEXT_SETTING(SceneFile, about, null, "What the scene shows."),
    JSON_SETTING(SceneFile, world, "null", "A path, or a world object; null for the built-in world."),
    FLOAT_SETTING(SceneFile, seconds, 10, 0, 86400, "How long it runs."),
    INT_SETTING(SceneFile, tick_hz, 30, SIM_MIN_TICK_HZ, SIM_MAX_TICK_HZ, "Ticks in a second."),
    JSON_SETTING(SceneFile, seed, "1", "The random seed, a whole number."),
    LIST_SETTING(SceneFile, players, "[]", SCENE_PLAYER_SETTINGS, 4096, "The players at the start."),
    JSON_SETTING(SceneFile, script, "[]", "The steps, in any order."),
    JSON_SETTING(SceneFile, expect, "[]", "What must and must not happen."),
    LIST_SETTING(SceneFile, controls, "[]", CONTROL_SETTINGS, 64,
                 "Changes under each of which an expectation has to fail, with --thorough."),
    LIST_SETTING(SceneFile, also_at_hz, "[]", RATE_SETTINGS, 16,
                 "Further tick rates at which the expectations have to hold, with --thorough."),
};
const SettingTable SCENE_SETTINGS = SETTING_TABLE(SceneFile, SCENE_ROWS);

// The players name things in the world, so the world is loaded before the keys are read. Without this, a slip in a
// key would be reported only after a bake, or as something else.
static bool check_keys(Scene *scene, const Json *root, Error *error)
{
    Json *others = json_new(&scene->arena, JSON_OBJECT);
    *others = (Json){.type = JSON_OBJECT, .file = root->file, .line = root->line};
    for (const Json *member = json_first(root); member; member = member->next) {
        if (strcmp(member->key, "players") != 0) {
            json_add(&scene->arena, others, member->key, member);
        }
    }
    return settings_read(&(SettingsReader){.arena = &scene->arena}, &SCENE_SETTINGS, others, &scene->file, error);
}

static bool read_seed(Scene *scene, Error *error)
{
    const Json *seed = scene->file.seed;
    if (seed->type != JSON_NUMBER || seed->number != floor(seed->number) || fabs(seed->number) > 0x1P53) {
        return JSON_FAIL(seed, error, "seed: must be a whole number of at most 15 digits");
    }
    scene->seed = (uint64_t)(int64_t)seed->number;
    return true;
}

static bool needs_navmesh(const Scene *scene)
{
    const WorldDef *world = scene->world->def;
    for (uint32_t i = 0; i < world->npcs.count; i++) {
        if (world->npcs.items[i].traits.motion.moves == MOVES_NAVMESH) {
            return true;
        }
    }
    for (const Step *step = scene->steps.items; step < END_OF(scene->steps); step++) {
        bool spawns_npc = step->command.kind == COMMAND_SPAWN && step->command.spawn.kind == EARSHOT_KIND_NPC;
        if (!step->is_move && (spawns_npc || step->command.kind == COMMAND_ARCHETYPE)) {
            return true;
        }
    }
    return scene->cast.of_list[PART_NPCS].count > world->npcs.count;
}

static bool load(Scene *scene, const Control *control, Error *error)
{
    const Json *root = json_read_file(scene->path, &scene->arena, error);
    if (root && root->type != JSON_OBJECT) {
        return JSON_FAIL(root, error, "a scene is an object in { }, not %s", json_kind(root));
    }
    if (!root || !settings_check_version(root, SCENE_VERSION, error) || !check_keys(scene, root, error) ||
        !read_seed(scene, error)) {
        return false;
    }
    WorldSource source = {.json = scene->file.world, .overrides = control->world};
    scene->world = world_load_with_progress(&source, WORLD_DEFINITIONS, error);
    if (!scene->world) {
        return false;
    }
    SettingsReader reader = {.arena = &scene->arena, .scope = &scene->world->names};
    return settings_read(&reader, &SCENE_SETTINGS, root, &scene->file, error) &&
           script_read(scene, root, control->without, error) &&
           world_add_bakes_with_progress(scene->world, needs_navmesh(scene) ? WORLD_ALL : WORLD_ACOUSTICS, error);
}

Scene *scene_load(const char *path, const Control *control, Error *error)
{
    Scene *scene = NEW(Scene);
    scene->path = arena_copy_text(&scene->arena, path, strlen(path));
    if (!load(scene, control ? control : &(Control){0}, error)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

void scene_free(Scene *scene)
{
    if (scene) {
        world_free(scene->world);
        script_free_cast(&scene->cast);
        ARRAY_FREE(&scene->teams);
        ARRAY_FREE(&scene->steps);
        arena_free(&scene->arena);
        free(scene);
    }
}

int32_t scene_role(const Scene *scene, const char *name)
{
    for (uint32_t role = 0; role < scene->cast.everybody.count; role++) {
        if (strcmp(scene->cast.everybody.items[role].name, name) == 0) {
            return (int32_t)role;
        }
    }
    return NO_NAME;
}
