#include "scene/script.h"

#include "scene/placed.h"

#include <string.h>

typedef struct Timing {
    float t;
    int32_t times;
    float every_s;
} Timing;

static const Setting STEP_ROWS[] = {
    FLOAT_SETTING(Timing, t, 0, 0, 86400, "When it happens: in the first tick that is no earlier."),
    INT_SETTING(Timing, times, 1, 1, SCENE_MAX_STEPS, "How often it happens."),
    FLOAT_SETTING(Timing, every_s, 1, 0, 86400, "The time between repeats."),
};
static const SettingTable STEP_SETTINGS = SETTING_TABLE(Timing, STEP_ROWS);
static const char *const STEP_KEYS[] = {"t", "do", "times", "every_s", NULL};

static const Setting MOVE_ROWS[] = {
    ACTOR_SETTING(Move, who, REQUIRED, "Who moves. A later move, pose or teleport ends this one."),
    POINT_SETTING(Move, to, "required", "Where its feet go, in a straight line."),
    POINT_SETTING(Move, facing, "[0, 0, 0]", "Where it looks; zero for the way that it goes."),
    CHOICE_SETTING(Move, gait, "walk", GAIT_NAMES, "How it moves. After a crouched move it stays down."),
    CHOICE_SETTING(Move, stance, "standing", STANCE_NAMES, "How it holds itself."),
    FLOAT_SETTING(Move, speed_m_per_s, 0, 0, 1000, "0 for the gait's speed."),
};
const SettingTable MOVE_SETTINGS = SETTING_TABLE(Move, MOVE_ROWS);

static const char *const VERBS[COMMAND_KIND_COUNT + 2] = {
    "move",
#define ON_KIND(UPPER, lower, ...) #lower,
#include "schema/commands.def"
};

static const SettingTable *table_of_verb(uint32_t verb)
{
    return verb == 0 ? &MOVE_SETTINGS : command_table(verb - 1);
}

const Variants STEP_VARIANTS = {"do", VERBS, table_of_verb, &STEP_SETTINGS};

static const Setting MEMBER_ROWS[] = {TEXT_SETTING(CastMember, name, null, "Its name.")};
static const SettingTable MEMBER_SETTINGS = SETTING_TABLE(CastMember, MEMBER_ROWS);

#define CAST_ROW(list, field)                                                                           \
    {                                                                                                   \
        .key = (list), .type = SETTING_LIST, .offset = offsetof(Cast, field), .table = &MEMBER_SETTINGS \
    }
static const Setting CAST_ROWS[] = {CAST_ROW(ANY_ACTOR, everybody), CAST_ROW(ANY_PLAYER, of_kind[EARSHOT_KIND_PLAYER]),
                                    CAST_ROW(ANY_NPC, of_kind[EARSHOT_KIND_NPC]),
                                    CAST_ROW(ANY_PROP, of_kind[EARSHOT_KIND_PROP]),
#define X(UPPER, key, ...) CAST_ROW(#key, of_list[PART_##UPPER]),
                                    PART_LISTS(X)
#undef X
};
static const SettingTable CAST_SETTINGS = SETTING_TABLE(Cast, CAST_ROWS);

static bool has_text(const Json *object, const char *key, const char *text)
{
    const Json *member = json_member(object, key);
    return member && member->type == JSON_TEXT && strcmp(member->text, text) == 0;
}

static void add_role(Cast *cast, const char *name, ActorKind kind)
{
    ARRAY_PUSH(&cast->everybody, (CastMember){name});
    for (ActorKind each = 0; each < COUNT_OF(cast->of_kind); each++) {
        ARRAY_PUSH(&cast->of_kind[each], (CastMember){each == kind ? name : NULL});
    }
}

void script_free_cast(Cast *cast)
{
    ARRAY_FREE(&cast->everybody);
    for (size_t i = 0; i < COUNT_OF(cast->of_kind); i++) {
        ARRAY_FREE(&cast->of_kind[i]);
    }
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        ARRAY_FREE(&cast->of_list[list]);
    }
}

bool script_add_role(Scene *scene, const Json *at, const char *name, ActorKind kind, Error *error)
{
    if (scene->cast.everybody.count == SIM_MAX_ACTORS) {
        return JSON_FAIL(at, error, "a scene has at most %d actors", SIM_MAX_ACTORS);
    }
    if (scene_role(scene, name) != NO_NAME) {
        return JSON_FAIL(at, error, "the name \"%s\" is already used; players, NPCs and props must all differ", name);
    }
    add_role(&scene->cast, name, kind);
    return true;
}

// Without a name, reading its keys will say so.
static bool add_new_role(Scene *scene, const Json *owner, ActorKind kind, Error *error)
{
    const Json *name = json_member(owner, "name");
    return !name || name->type != JSON_TEXT || script_add_role(scene, name, name->text, kind, error);
}

static void cast_the_world(Scene *scene)
{
    const WorldDef *world = scene->world->def;
    Cast *cast = &scene->cast;
    for (uint32_t i = 0; i < world->npcs.count; i++) {
        add_role(cast, world->npcs.items[i].name, EARSHOT_KIND_NPC);
    }
    for (uint32_t i = 0; i < world->props.count; i++) {
        add_role(cast, world->props.items[i].name, EARSHOT_KIND_PROP);
    }
    scene->names = (SettingScope){&CAST_SETTINGS, cast, &scene->world->names};
}

static bool cast_the_spawned(Scene *scene, Error *error)
{
    bool cast = true;
    for (const Json *step = json_first(scene->file.script); step && cast; step = step->next) {
        if (has_text(step, "do", "spawn")) {
            cast = add_new_role(scene, step, has_text(step, "type", "player") ? EARSHOT_KIND_PLAYER : EARSHOT_KIND_NPC,
                                error);
        } else if (has_text(step, "do", "spawn_prop")) {
            cast = add_new_role(scene, step, EARSHOT_KIND_PROP, error);
        }
    }
    return cast;
}

static int32_t number_of_team(Scene *scene, const char *name)
{
    uint32_t place = 0;
    while (place < scene->teams.count && strcmp(scene->teams.items[place], name) != 0) {
        place++;
    }
    if (place == scene->teams.count) {
        ARRAY_PUSH(&scene->teams, name);
    }
    return (int32_t)place + 1;
}

static bool read_team(Scene *scene, const Json *team, int32_t *number, Error *error)
{
    if (team && team->type == JSON_TEXT) {
        *number = number_of_team(scene, team->text);
        return true;
    }
    double given = team ? team->number : NO_TEAM;
    bool fits = !team || (team->type == JSON_NUMBER && given >= 0 && given <= INT32_MAX && given == floor(given));
    *number = fits ? (int32_t)given : NO_TEAM;
    return fits || JSON_FAIL(team, error, "team: must be a name, or a whole number from 0");
}

// Commands know teams by number only.
static const Json *with_team_numbered(Scene *scene, const Json *step)
{
    const Json *team = json_member(step, "team");
    if (!team || team->type != JSON_TEXT) {
        return step;
    }
    Json *numbered = json_new(&scene->arena, JSON_OBJECT);
    *numbered = (Json){.type = JSON_OBJECT, .file = step->file, .line = step->line};
    Json number = {.type = JSON_NUMBER, .file = team->file, .line = team->line};
    number.number = number_of_team(scene, team->text);
    for (const Json *member = json_first(step); member; member = member->next) {
        json_add(&scene->arena, numbered, member->key, member == team ? &number : member);
    }
    return numbered;
}

static bool add_players(Scene *scene, const Json *players, Error *error)
{
    const ScenePlayer *player = scene->file.players.items;
    bool added = true;
    for (const Json *json = json_first(players); json && added; json = json->next, player++) {
        SpawnCommand spawn = {player->name,    EARSHOT_KIND_PLAYER, player->archetype,
                              player->faction, .at = player->at,    .facing = player->facing};
        Step step = {.json = json, .order = scene->steps.count, .spawns = (int32_t)scene->cast.everybody.count};
        added =
            read_team(scene, player->team, &spawn.team, error) && add_new_role(scene, json, EARSHOT_KIND_PLAYER, error);
        step.command = (Command){COMMAND_SPAWN, .spawn = spawn};
        ARRAY_PUSH(&scene->steps, step);
    }
    return added;
}

static bool read_action(Scene *scene, Step *step, Error *error)
{
    const Json *verb = json_member(step->json, "do");
    if (!verb) {
        return JSON_FAIL(step->json, error, "a step is an object with the key \"do\"");
    }
    int32_t place = settings_choose(verb, VERBS, error);
    if (place == NO_NAME) {
        return false;
    }
    SettingsReader reader = {.arena = &scene->arena, .scope = &scene->names, .other_keys = STEP_KEYS};
    step->is_move = place == 0;
    if (step->is_move) {
        return settings_read(&reader, &MOVE_SETTINGS, step->json, &step->move, error);
    }
    CommandKind kind = step->command.kind = (CommandKind)(place - 1);
    void *fields = (char *)&step->command + offsetof(Command, fields);
    if (!settings_read(&reader, command_table(kind), with_team_numbered(scene, step->json), fields, error)) {
        return false;
    }
    if (kind == COMMAND_SPAWN || kind == COMMAND_SPAWN_PROP) {
        step->spawns = scene_role(scene, json_member(step->json, "name")->text);
    }
    return true;
}

static double exact(const Json *step, const char *key, float rounded)
{
    const Json *given = json_member(step, key);
    return given ? given->number : rounded;
}

static bool add_step(Scene *scene, const Json *json, const Json *without, Error *error)
{
    Step step = {.json = json, .spawns = NO_NAME};
    Timing timing;
    SettingsReader reader = {.arena = &scene->arena, .any_other_keys = true};
    if (!read_action(scene, &step, error) || !settings_read(&reader, &STEP_SETTINGS, json, &timing, error)) {
        return false;
    }
    if (scene->steps.count + (uint32_t)timing.times > SCENE_MAX_STEPS) {
        return JSON_FAIL(json, error, "a script has at most %d steps, with the repeats counted", SCENE_MAX_STEPS);
    }
    for (int32_t i = 0; i < timing.times && !(without && has_text(json, "do", without->text)); i++) {
        step.t = exact(json, "t", timing.t) + i * exact(json, "every_s", timing.every_s);
        step.order = scene->steps.count;
        ARRAY_PUSH(&scene->steps, step);
    }
    return true;
}

static int by_time(const void *left, const void *right)
{
    const Step *a = left;
    const Step *b = right;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : (a->order > b->order) - (a->order < b->order);
}

bool script_read(Scene *scene, const Json *root, const Json *without, Error *error)
{
    const Json *script = scene->file.script;
    if (script->type != JSON_ARRAY) {
        return JSON_FAIL(script, error, "script: must be an array in [ ], not %s", json_kind(script));
    }
    cast_the_world(scene);
    bool read = (!without || settings_choose(without, VERBS, error) != NO_NAME) &&
                add_players(scene, json_member(root, "players"), error) && cast_the_spawned(scene, error) &&
                placed_cast(scene, error);
    for (const Json *step = json_first(script); step && read; step = step->next) {
        read = add_step(scene, step, without, error);
    }
    if (scene->steps.count > 0) {
        qsort(scene->steps.items, scene->steps.count, sizeof(Step), by_time);
    }
    return read;
}
