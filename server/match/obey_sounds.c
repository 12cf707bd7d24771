// Commands that make sounds, or bear on the mix.
#include "match/ingest.h"

void obey_footstep(Order *order, const EarshotFootstep *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t surface = order_name(order, EARSHOT_MATERIALS, asked->surface);
    order_apply(order, (Command){COMMAND_FOOTSTEP, .footstep = {who, surface, (int32_t)asked->game_id}});
}

void obey_impact(Order *order, const EarshotImpact *asked)
{
    ActorId who = order_subject(order, asked->actor);
    order_apply(order, (Command){COMMAND_IMPACT,
                                 .impact = {who, from_wire(asked->at), asked->loudness, (int32_t)asked->game_id}});
}

void obey_noise(Order *order, const EarshotNoise *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t kind = order_name(order, EARSHOT_SOUND_KINDS, asked->kind);
    int32_t game_id = (int32_t)asked->game_id;
    if (asked->placed || who == NO_ACTOR) {
        order_apply(
            order, (Command){COMMAND_SOUND_AT, .sound_at = {who, kind, from_wire(asked->at), asked->gain_db, game_id}});
    } else {
        order_apply(order, (Command){COMMAND_SOUND, .sound = {who, kind, asked->gain_db, game_id}});
    }
}

void obey_start_sound(Order *order, const EarshotNoise *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t kind = order_name(order, EARSHOT_SOUND_KINDS, asked->kind);
    order_apply(order,
                (Command){COMMAND_START_SOUND, .start_sound = {who, kind, asked->gain_db, (int32_t)asked->game_id}});
}

void obey_stop_sound(Order *order, const ActorValue *asked)
{
    ActorId who = order_subject(order, asked->actor);
    order_apply(order, (Command){COMMAND_STOP_SOUND, .stop_sound = {who, (int32_t)asked->value}});
}

void obey_drive(Order *order, const EarshotDrive *asked)
{
    ActorId who = order_subject(order, asked->actor);
    order_apply(order, (Command){COMMAND_DRIVE, .drive = {who, asked->speed_m_per_s, asked->force, asked->weight_kg}});
}

void obey_shot(Order *order, const EarshotShot *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t kind = order_name(order, EARSHOT_SOUND_KINDS, asked->kind);
    ActorId target = is_player(order->session) ? NO_ACTOR : order_actor(order, asked->target);
    order_apply(order, (Command){COMMAND_SHOT,
                                 .shot = {who, kind, from_wire(asked->direction), target, (int32_t)asked->game_id}});
}

void obey_ability(Order *order, const EarshotAbility *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t kind = order_name(order, EARSHOT_SOUND_KINDS, asked->kind);
    order_apply(order, (Command){COMMAND_ABILITY,
                                 .ability = {who, kind, asked->ultimate, asked->seconds, (int32_t)asked->game_id}});
}

void obey_cue(Order *order, const EarshotCue *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t cue = order_name(order, EARSHOT_CUES, asked->cue);
    order_apply(order, (Command){COMMAND_CUE, .cue = {who, cue, order_actor(order, asked->to)}});
}

void obey_set_character(Order *order, const ActorValue *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t character = order_name(order, EARSHOT_CHARACTERS, asked->value);
    order_apply(order, (Command){COMMAND_CHARACTER, .character = {who, character}});
}

void obey_set_footwork(Order *order, const ActorValue *asked)
{
    ActorId who = order_subject(order, asked->actor);
    int32_t surface = order_name(order, EARSHOT_MATERIALS, asked->value);
    order_apply(order, (Command){COMMAND_FOOTWORK, .footwork = {who, asked->amount > 0, surface}});
}

void obey_damage(Order *order, const ActorPair *asked)
{
    ActorId who = order_subject(order, asked->actor);
    order_apply(order, (Command){COMMAND_DAMAGE, .damage = {who, order_actor(order, asked->other)}});
}

void obey_importance(Order *order, const EarshotImportance *asked)
{
    ActorId who = order_subject(order, asked->actor);
    ActorId listener = order_actor(order, asked->listener);
    order_apply(order, (Command){COMMAND_IMPORTANCE, .importance = {who, listener, asked->importance, asked->seconds}});
}

void obey_contact(Order *order, const EarshotContact *asked)
{
    ContactCommand contact = {.who = order_actor(order, asked->prop),
                              .phase = asked->phase,
                              .offset = from_wire(asked->offset),
                              .force_n = asked->force_n,
                              .speed_m_per_s = asked->speed_m_per_s,
                              .relative_speed_m_per_s = asked->relative_speed_m_per_s,
                              .game_id = (int32_t)asked->game_id};
    contact.other = order_actor(order, asked->other);
    order_apply(order, (Command){COMMAND_CONTACT, .contact = contact});
}

void obey_touch(Order *order, const ActorPair *asked)
{
    ActorId who = order_subject(order, asked->actor);
    order_apply(order, (Command){COMMAND_TOUCH, .touch = {who, order_actor(order, asked->other)}});
}

void obey_wake_prop(Order *order, const ActorValue *asked)
{
    order_apply(order, (Command){COMMAND_WAKE_PROP, .wake_prop = {order_actor(order, asked->actor)}});
}
