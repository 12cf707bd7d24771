// The commands that move an actor or change what it is.
#include "sim/carrying.h"
#include "sim/modules.h"
#include "sim/npcs/npcs.h"

// A body point may lie this far from the feet, plus twice the height.
#define POSTURE_SLACK_M 1.0F

static bool require_character(const Actor *actor, Error *error)
{
    return actor->traits || FAIL(error, "\"%s\" is a prop, not a character", actor->name);
}

bool apply_pose(Sim *sim, const PoseCommand *command, Error *error)
{
    (void)error;
    Actor *actor = actor_get(sim, command->who);
    bool stands = command->stance == EARSHOT_STANCE_STANDING;
    // One who is down creeps, unless the game says that it runs.
    Gait gait = !stands && command->gait == EARSHOT_GAIT_WALK ? EARSHOT_GAIT_CROUCH : command->gait;
    actor_move(sim, actor, command->at, command->facing, gait);
    actor->stance = stands && gait == EARSHOT_GAIT_CROUCH ? EARSHOT_STANCE_CROUCHING : command->stance;
    return true;
}

bool apply_teleport(Sim *sim, const TeleportCommand *command, Error *error)
{
    (void)error;
    Actor *actor = actor_get(sim, command->who);
    carrying_alight(sim, actor);
    actor_move(sim, actor, command->to, command->facing, actor->gait);
    actor->stepped_from = actor->at;
    actor->footing = (Footing){0};
    actor->velocity = vec3(0, 0, 0);
    if (command->keeps_post && actor->kind == EARSHOT_KIND_NPC) {
        npcs_displace(sim, actor);
    }
    modules_changed(sim, actor);
    return true;
}

bool apply_posture(Sim *sim, const PostureCommand *command, Error *error)
{
    Actor *actor = actor_get(sim, command->who);
    const Posture *posture = &command->posture;
    const Vec3 offsets[] = {posture->eye, posture->head, posture->chest, posture->left, posture->right, posture->legs};
    float reach_m = POSTURE_SLACK_M + 2 * (actor->prop ? actor->prop->size_m : actor->traits->body.height_m);
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        if (vec3_length(offsets[i]) > reach_m) {
            return FAIL(error, "the points are offsets from the feet, and may be at most %.1f m long", reach_m);
        }
    }
    actor->posture = *posture;
    actor->has_posture = true;
    return true;
}

static void set_life(Sim *sim, Actor *actor, Life life)
{
    if (life == actor->life) {
        return;
    }
    actor->fell_tick = actor->life == EARSHOT_LIFE_AWAKE ? sim->tick + 1 : actor->fell_tick;
    actor->footing = (Footing){0};
    actor->life = life;
    actor->has_posture = false;
    sim_emit(sim, &(Event){EVENT_LIFE, .life = {actor->id, life}});
    modules_changed(sim, actor);
}

bool apply_life(Sim *sim, const LifeCommand *command, Error *error)
{
    Actor *actor = actor_get(sim, command->who);
    if (!require_character(actor, error)) {
        return false;
    }
    actor->wakes_s = command->seconds > 0 ? sim->now_s + command->seconds : INFINITY;
    set_life(sim, actor, command->state);
    return true;
}

void actor_wake_if_due(Sim *sim, Actor *actor)
{
    if (actor->life == EARSHOT_LIFE_UNCONSCIOUS && sim->now_s >= actor->wakes_s) {
        set_life(sim, actor, EARSHOT_LIFE_AWAKE);
    }
}

bool apply_faction(Sim *sim, const FactionCommand *command, Error *error)
{
    Actor *actor = actor_get(sim, command->who);
    if (!require_character(actor, error)) {
        return false;
    }
    actor->faction = command->faction;
    modules_changed(sim, actor);
    return true;
}

bool apply_team(Sim *sim, const TeamCommand *command, Error *error)
{
    (void)error;
    Actor *actor = actor_get(sim, command->who);
    actor->team = command->team;
    modules_changed(sim, actor);
    return true;
}

bool apply_archetype(Sim *sim, const ArchetypeCommand *command, Error *error)
{
    Actor *actor = actor_get(sim, command->who);
    if (!require_character(actor, error)) {
        return false;
    }
    roster_dress(actor, command->archetype, &sim->world->archetypes.items[command->archetype].traits);
    modules_changed(sim, actor);
    return true;
}

bool apply_detectable(Sim *sim, const DetectableCommand *command, Error *error)
{
    (void)error;
    actor_get(sim, command->who)->detectable[command->sense] = command->on;
    return true;
}

bool apply_impair(Sim *sim, const ImpairCommand *command, Error *error)
{
    (void)error;
    actor_get(sim, command->who)->impaired_until_s[command->sense] = sim->now_s + command->seconds;
    return true;
}

bool apply_light_level(Sim *sim, const LightLevelCommand *command, Error *error)
{
    (void)error;
    actor_get(sim, command->who)->given_light = command->light;
    return true;
}
