// What all the senses share, and the commands that reach an NPC's mind.
#include "sim/senses/senses.h"

#include "sim/saving/hooks.h"
#include "sim/senses/bodies.h"

#define X(UPPER, lower, Name, about) &UPPER##_SENSE,
static const SenseModule *const MODULES[] = {SENSES(X)};
#undef X

void senses_step(Sim *sim, SimPhase phase)
{
    for (size_t i = 0; i < COUNT_OF(MODULES); i++) {
        if (MODULES[i]->step && MODULES[i]->phase == phase) {
            MODULES[i]->step(sim);
        }
    }
}

bool apply_stimulus(Sim *sim, const StimulusCommand *command, Error *error)
{
    (void)error;
    const Actor *npc = actor_get(sim, command->who);
    Percept percept = {SENSE_NONE,
                       command->cause,
                       command->source,
                       command->at,
                       .certainty = 1,
                       .urge = command->level,
                       .importance = command->importance,
                       .detects = true,
                       .insists = true};
    if (npc->life == EARSHOT_LIFE_AWAKE) {
        mind_perceive(actor_mind(sim, npc), &npc->traits->mind, &percept, sim->now_s);
    }
    return true;
}

// One who is down is idle, and takes up its held level when it wakes.
static void rise_to_held_level(Sim *sim, const Actor *npc)
{
    if (npc->life == EARSHOT_LIFE_AWAKE) {
        mind_rise_to_held_level(actor_mind(sim, npc), &npc->traits->mind, npc->at, sim->now_s);
    }
}

bool apply_hold_alert(Sim *sim, const HoldAlertCommand *command, Error *error)
{
    (void)error;
    const Actor *npc = actor_get(sim, command->who);
    mind_hold_level(actor_mind(sim, npc), command->level);
    rise_to_held_level(sim, npc);
    return true;
}

bool apply_set_alert(Sim *sim, const SetAlertCommand *command, Error *error)
{
    const Actor *npc = actor_get(sim, command->who);
    if (npc->life != EARSHOT_LIFE_AWAKE && command->level != EARSHOT_IDLE) {
        return FAIL(error, "\"%s\" is %s", npc->name, LIFE_NAMES[npc->life]);
    }
    mind_set_level(actor_mind(sim, npc), &npc->traits->mind, command->level, EARSHOT_CAUSE_SCRIPT, npc->at, sim->now_s);
    rise_to_held_level(sim, npc);
    return true;
}

static void forget(Sim *sim, const Actor *npc, ActorId target)
{
    mind_forget(actor_mind(sim, npc), target);
    for (size_t i = 0; i < COUNT_OF(MODULES); i++) {
        if (MODULES[i]->forget) {
            MODULES[i]->forget(sim, npc, target);
        }
    }
}

bool apply_forget(Sim *sim, const ForgetCommand *command, Error *error)
{
    (void)error;
    forget(sim, actor_get(sim, command->who), command->target);
    return true;
}

static void spawned(Sim *sim, Actor *actor)
{
    *perceiver_of(sim, actor) = (Perceiver){0};
}

static void removing(Sim *sim, Actor *actor)
{
    ARRAY_FREE(&perceiver_of(sim, actor)->known_bodies);
}

static void changed(Sim *sim, Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_NPC) {
        mind_review(actor_mind(sim, actor));
    }
    if (actor->kind == EARSHOT_KIND_NPC && actor->life != EARSHOT_LIFE_AWAKE) {
        forget(sim, actor, NO_ACTOR);
        mind_set_level(actor_mind(sim, actor), &actor->traits->mind, EARSHOT_IDLE, EARSHOT_CAUSE_DAMAGE, actor->at,
                       sim->now_s);
    } else if (actor->kind == EARSHOT_KIND_NPC) {
        rise_to_held_level(sim, actor);
    }
    // One who is brought back from the dead is somebody new.
    if (actor->kind == EARSHOT_KIND_NPC && actor->life == EARSHOT_LIFE_DEAD) {
        perceiver_of(sim, actor)->known_bodies.count = 0;
    }
}

static void create(Sim *sim)
{
    sim->senses = NEW(Senses);
    sim->senses->perceivers = NEW_ARRAY(Perceiver, sim->config.max_actors);
    sim->senses->wants_to_shout = NEW_ARRAY(bool, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    for (uint32_t i = 0; i < sim->slot_count; i++) {
        ARRAY_FREE(&sim->senses->perceivers[i].known_bodies);
    }
    free(sim->senses->wants_to_shout);
    free(sim->senses->perceivers);
    free(sim->senses);
}

static void archive_perceiver(Sim *sim, Actor *npc, Archive *archive)
{
    typedef Perceiver Self;
    static const SavedField ROWS[] = {SAVED(next_shout_s, AS_TIME_WITHIN(0, 1e12)), SAVED_APART(known_bodies)};
    mind_archive(actor_mind(sim, npc), archive);
    ARCHIVE_FIELDS(archive, ROWS, perceiver_of(sim, npc));
    bodies_archive(sim, npc, archive);
}

static void archive_senses(Sim *sim, Archive *archive)
{
    saving_actors(sim, archive, "npcs", KIND_NPC, archive_perceiver);
}

const SimModule SENSES_MODULE = {.create = create,
                                 .destroy = destroy,
                                 .spawned = spawned,
                                 .removing = removing,
                                 .changed = changed,
                                 .saved_as = "minds",
                                 .archive = archive_senses};
