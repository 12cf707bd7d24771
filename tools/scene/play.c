#include "scene/play.h"

#include "content/settings/tables.h"
#include "scene/placed.h"
#include "sim/environment/placements.h"
#include "sim/level_bakes.h"

#define PROP_M_PER_S 1.0F

typedef struct Moving {
    ActorId who;
    Move move;
    Vec3 from;
    double began_s;
} Moving;

struct ScenePlay {
    const Scene *scene;
    Sim *sim;
    ActorId *actors; // by role
    uint32_t next_step;
    ARRAY(Moving) movings;
};

typedef struct Casting {
    const ScenePlay *play;
    char *fields;
    const char *absent; // a role that nobody fills now
} Casting;

// Turns a role into an actor, and a place in the cast's other lists into a name.
static bool cast_field(void *context, const Setting *row, size_t offset)
{
    Casting *casting = context;
    if (setting_actor_kinds(row)) {
        int32_t role = *(int32_t *)(casting->fields + offset);
        ActorId id = role == NO_NAME ? NO_ACTOR : casting->play->actors[role];
        *(ActorId *)(casting->fields + offset) = id;
        if (role != NO_NAME && !sim_actor(casting->play->sim, id)) {
            casting->absent = casting->play->scene->cast.everybody.items[role].name;
        }
    } else if (row->type == SETTING_NAME && part_list_of(row->among) < PART_LIST_COUNT) {
        int32_t *name = (int32_t *)(casting->fields + offset);
        PartList list = part_list_of(row->among);
        if (*name != NO_NAME && !placed_name(casting->play->scene, casting->play->sim, list, name)) {
            casting->absent = casting->play->scene->cast.of_list[list].items[*name].name;
        }
    }
    return casting->absent;
}

static bool cast_fields(const ScenePlay *play, const SettingTable *table, void *fields, Error *error)
{
    Casting casting = {play, fields, NULL};
    return !settings_visit_keys(table, cast_field, &casting) ||
           FAIL(error, "\"%s\" has not been spawned or placed yet, or has been removed", casting.absent);
}

static void stop_moving(ScenePlay *play, ActorId who)
{
    for (uint32_t i = 0; i < play->movings.count; i++) {
        if (play->movings.items[i].who == who) {
            play->movings.items[i] = play->movings.items[--play->movings.count];
            return;
        }
    }
}

static float speed_of(const Actor *actor, const Move *move)
{
    if (move->speed_m_per_s > 0 || !actor->traits) {
        return move->speed_m_per_s > 0 ? move->speed_m_per_s : PROP_M_PER_S;
    }
    const BodySettings *body = &actor->traits->body;
    bool creeps = move->gait == EARSHOT_GAIT_CROUCH || move->stance != EARSHOT_STANCE_STANDING;
    return move->gait == EARSHOT_GAIT_RUN ? body->run_m_per_s : creeps ? body->crouch_m_per_s : body->walk_m_per_s;
}

// False once it has arrived, or is gone.
static bool move_on(ScenePlay *play, const Moving *moving, double now_s)
{
    const Actor *actor = sim_actor(play->sim, moving->who);
    if (!actor || actor->life != EARSHOT_LIFE_AWAKE) {
        return false;
    }
    const Move *move = &moving->move;
    float length_m = vec3_distance(moving->from, move->to);
    float gone_m = speed_of(actor, move) * (float)fmax(now_s - moving->began_s, 0);
    Vec3 facing = vec3_length_squared(move->facing) > 0 ? move->facing : vec3_flat(vec3_sub(move->to, moving->from));
    PoseCommand pose = {moving->who,
                        gone_m < length_m ? vec3_lerp(moving->from, move->to, gone_m / length_m) : move->to,
                        vec3_unit_or(facing, actor->facing), move->gait, move->stance};
    Error ignored; // both ends were in the world, and so is all between them
    return sim_apply(play->sim, &(Command){COMMAND_POSE, .pose = pose}, &ignored) && gone_m < length_m;
}

static bool begin_move(ScenePlay *play, Move move, double t, Error *error)
{
    if (!cast_fields(play, &MOVE_SETTINGS, &move, error)) {
        return false;
    }
    ActorId who = (ActorId)move.who;
    for (uint32_t i = 0; i < play->movings.count; i++) {
        if (play->movings.items[i].who == who) {
            move_on(play, &play->movings.items[i], t);
        }
    }
    stop_moving(play, who);
    ARRAY_PUSH(&play->movings, (Moving){who, move, sim_actor(play->sim, who)->at, t});
    return true;
}

static void fill_placed_roles(ScenePlay *play, const PlaceCommand *command)
{
    const Placement *placement = sim_placement_by(play->sim, command->id, command->name);
    for (uint32_t i = 0; !placement->has_moved && i < placement_actor_count(placement); i++) {
        const Actor *actor = sim_actor(play->sim, placement->actors[i]);
        int32_t role = actor ? scene_role(play->scene, actor->name) : NO_NAME;
        if (role != NO_NAME) {
            play->actors[role] = actor->id;
        }
    }
}

static bool send_command(ScenePlay *play, const Step *step, Error *error)
{
    Command command = step->command;
    if (!cast_fields(play, command_table(command.kind), (char *)&command + offsetof(Command, fields), error) ||
        !sim_apply(play->sim, &command, error)) {
        return false;
    }
    if (command.kind == COMMAND_POSE || command.kind == COMMAND_TELEPORT) {
        stop_moving(play, command.kind == COMMAND_POSE ? command.pose.who : command.teleport.who);
    }
    if (command.kind == COMMAND_PLACE) {
        fill_placed_roles(play, &command.place);
    }
    if (step->spawns != NO_NAME) {
        play->actors[step->spawns] = sim_newest_actor(play->sim);
    }
    return true;
}

static bool take_step(ScenePlay *play, Error *error)
{
    const Step *step = &play->scene->steps.items[play->next_step++];
    Error why;
    bool taken = step->is_move ? begin_move(play, step->move, step->t, &why) : send_command(play, step, &why);
    return taken || JSON_FAIL(step->json, error, "at %g s: %s", step->t, why.message);
}

SimConfig scene_config(const Scene *scene)
{
    return (SimConfig){.tick_hz = (uint32_t)scene->file.tick_hz,
                       .seed = scene->seed,
                       .max_actors = min_u32(scene->cast.everybody.count + 256, SIM_MAX_ACTORS)};
}

ScenePlay *scene_play_start(const Scene *scene, const SimConfig *config, Error *error)
{
    SimConfig own = scene_config(scene);
    ScenePlay *play = NEW(ScenePlay);
    play->scene = scene;
    play->actors = NEW_ARRAY(ActorId, scene->cast.everybody.count);
    play->sim = sim_create(scene->world->def, &scene->world->level, config ? config : &own, error);
    bool started = play->sim;
    uint32_t role = 0;
    for (const Actor *actor = NULL; started && (actor = sim_next_actor(play->sim, actor));) {
        play->actors[role++] = actor->id;
    }
    while (started && play->next_step < scene->file.players.count) {
        started = take_step(play, error);
    }
    if (!started) {
        scene_play_free(play);
        return NULL;
    }
    return play;
}

void scene_play_free(ScenePlay *play)
{
    if (play) {
        sim_destroy(play->sim);
        ARRAY_FREE(&play->movings);
        free(play->actors);
        free(play);
    }
}

static double next_tick_s(const ScenePlay *play)
{
    return (double)(sim_tick(play->sim) + 1) / sim_config(play->sim)->tick_hz;
}

bool scene_play_is_over(const ScenePlay *play)
{
    return (float)next_tick_s(play) > play->scene->file.seconds;
}

bool scene_play_step(ScenePlay *play, Error *error)
{
    double now_s = next_tick_s(play);
    while (play->next_step < play->scene->steps.count && play->scene->steps.items[play->next_step].t <= now_s + 1e-9) {
        if (!take_step(play, error)) {
            return false;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < play->movings.count; i++) {
        if (move_on(play, &play->movings.items[i], now_s)) {
            play->movings.items[kept++] = play->movings.items[i];
        }
    }
    play->movings.count = kept;
    if (!sim_bake_in_step(play->sim, error)) {
        return false;
    }
    sim_step(play->sim);
    return true;
}

Sim *scene_play_sim(const ScenePlay *play)
{
    return play->sim;
}

ActorId scene_play_actor(const ScenePlay *play, const char *name)
{
    int32_t role = scene_role(play->scene, name);
    return role == NO_NAME ? NO_ACTOR : play->actors[role];
}
