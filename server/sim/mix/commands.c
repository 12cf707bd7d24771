#include "sim/mix/mix_state.h"
#include "sim/senses/touch/touch.h"

#define PROMPT_WAITS_S 3.0

static void prompt_now(Sim *sim, LineTrigger trigger, int32_t key, ActorId speaker, ActorId subject, ActorId addressee)
{
    dialogue_queue(sim,
                   &(PendingLine){trigger, key, speaker, subject, addressee, sim->now_s, sim->now_s + PROMPT_WAITS_S});
}

// The game's word opens a hint, whether or not the attacker is in earshot.
static void attack(Sim *sim, const Actor *attacker, const Actor *victim, Factor factor)
{
    MixActorState *voice = voice_of(sim, victim->id);
    voice->speaker.disturbed_s = voice_of(sim, attacker->id)->speaker.disturbed_s = sim->now_s;
    uint32_t place = voice->listener && attacker != victim ? track_open(sim, victim, attacker, INFINITY) : NO_TRACK;
    if (place != NO_TRACK) {
        importance_raise_factor(sim, voice->listener, place, factor, 1);
    }
}

bool apply_damage(Sim *sim, const DamageCommand *command, Error *error)
{
    (void)error;
    attack(sim, actor_get(sim, command->who), actor_get(sim, command->target), FACTOR_DAMAGED_ME);
    touch_feel_damage(sim, actor_get(sim, command->target), actor_get(sim, command->who));
    prompt_now(sim, TRIGGER_DAMAGED, NO_NAME, command->target, command->who, command->target);
    return true;
}

static bool make_sound(Sim *sim, ActorId who, int32_t kind, int32_t game_id, Error *error)
{
    return apply_sound(sim, &(SoundCommand){.who = who, .kind = kind, .game_id = game_id}, error);
}

bool apply_shot(Sim *sim, const ShotCommand *command, Error *error)
{
    int32_t kind = command->kind == NO_NAME ? SOUND_GUNSHOT : command->kind;
    if (sim->world->sounds.items[kind].mix.category != EARSHOT_CATEGORY_WEAPONS) {
        return FAIL(error, "a shot needs a sound of the category \"weapons\", which \"%s\" is not",
                    sim->world->sounds.items[kind].name);
    }
    if (!make_sound(sim, command->who, kind, command->game_id, error)) {
        return false;
    }
    const Actor *shooter = actor_get(sim, command->who);
    const Actor *target = actor_find(sim, command->target);
    Vec3 aim = actor_gaze(shooter);
    if (target) {
        aim = vec3_unit_or(vec3_sub(actor_chest(target), actor_eye(shooter)), aim);
        attack(sim, shooter, target, FACTOR_SHOT_AT_ME);
    }
    MixActorState *voice = voice_of(sim, shooter->id);
    voice->aim = vec3_unit_or(command->direction, aim);
    voice->aimed_s = sim->now_s;
    return true;
}

bool apply_ability(Sim *sim, const AbilityCommand *command, Error *error)
{
    int32_t usual = command->ultimate ? SOUND_ULTIMATE : SOUND_ABILITY;
    int32_t kind = command->kind == NO_NAME ? usual : command->kind;
    if (command->ultimate && !sim->world->sounds.items[kind].mix.ultimate) {
        return FAIL(error, "the sound \"%s\" is not marked \"ultimate\" in the world",
                    sim->world->sounds.items[kind].name);
    }
    if (!make_sound(sim, command->who, kind, command->game_id, error)) {
        return false;
    }
    if (sim->world->sounds.items[kind].mix.ultimate) {
        voice_of(sim, command->who)->ultimate_s = command->seconds;
    }
    return true;
}

bool apply_importance(Sim *sim, const ImportanceCommand *command, Error *error)
{
    if (command->listener == command->who) {
        return FAIL(error, "a player's own sounds are not ranked, so the listener cannot be the emitter");
    }
    Script script = {command->importance / MAX_IMPORTANCE, sim->now_s + command->seconds};
    if (command->listener == NO_ACTOR) {
        voice_of(sim, command->who)->script = script;
        sim->mix->all_have_news = true;
        return true;
    }
    uint32_t place = track_open(sim, actor_get(sim, command->listener), actor_get(sim, command->who), INFINITY);
    if (place != NO_TRACK) {
        voice_of(sim, command->listener)->listener->tracks[place].script = script;
    }
    return true;
}

bool apply_drive(Sim *sim, const DriveCommand *command, Error *error)
{
    (void)error;
    voice_of(sim, command->who)->drive = *command;
    return true;
}

bool apply_character(Sim *sim, const CharacterCommand *command, Error *error)
{
    (void)error;
    actor_get(sim, command->who)->character = command->character;
    voice_of(sim, command->who)->character_given = true;
    dialogue_add_speaker(sim, actor_get(sim, command->who));
    return true;
}

bool apply_cue(Sim *sim, const CueCommand *command, Error *error)
{
    if (actor_get(sim, command->who)->character == NO_NAME) {
        return FAIL(error, "\"%s\" has no character, so it has no lines", actor_get(sim, command->who)->name);
    }
    ActorId addressee = command->to == NO_ACTOR ? command->who : command->to;
    prompt_now(sim, TRIGGER_CUE, command->cue, command->who, command->to, addressee);
    return true;
}
