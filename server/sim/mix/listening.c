// What a listener learns of each emitter from the sounds that reach it.
#include "sim/mix/attention.h"

#define LOOK_AGAIN_S 0.4

static bool is_shot_at_me(const Attention *on)
{
    const MixActorState *voice = voice_of(on->sim, on->emitter->id);
    Vec3 aim = on->sim->now_s - voice->aimed_s < 1.5F * on->sim->tick_s ? voice->aim : actor_gaze(on->emitter);
    Vec3 muzzle = actor_eye(on->emitter);
    Vec3 chest = actor_chest(on->player);
    float along_m = vec3_dot(vec3_sub(chest, muzzle), aim);
    Vec3 closest = vec3_add_scaled(muzzle, aim, along_m);
    return along_m > 0 && vec3_distance(closest, chest) <= mix_settings(on->sim)->near_miss_m &&
           !obstacles_blocked(on->sim->obstacles, muzzle, closest, STOPS_BODIES);
}

static void hear_ultimate(const Attention *on)
{
    const MixActorState *voice = voice_of(on->sim, on->emitter->id);
    float seconds = voice->ultimate_s > 0 ? voice->ultimate_s : mix_settings(on->sim)->ultimate_s;
    if (on->track->ultimate_until_s <= on->sim->now_s) {
        on->listener->standings[on->place].new_threat = THREAT_ULTIMATE;
    }
    on->track->ultimate_until_s = on->sim->now_s + seconds;
}

static void hear(const Attention *on, const Reception *reception, const SoundKindMix *kind)
{
    const Sound *sound = reception->sound;
    Track *track = on->track;
    // What it throws stands in for it only while nothing better is known.
    if (!sound->detached || (!track->in_view && on->sim->now_s - track->heard_s > 2 * SURVEY_S) || track->route_m < 0) {
        track->source = sound->at;
        attention_take_route(on, &reception->propagation);
    }
    track->heard_s = on->sim->now_s;
    note(on, FACTOR_HEARD, 1);
    note(on, FACTOR_NEAR, importance_nearness(mix_settings(on->sim), reception->propagation.route_m));
    note(on, FACTOR_FIRING, category_is_fighting(kind->category));
    note(on, FACTOR_ENEMY, track->hint.relation == EARSHOT_RELATION_ENEMY);
    note(on, FACTOR_HUNTING_ME, attention_hunting_strength(sim_mind(on->sim, on->emitter->id), on->player->id));
    if (on->sim->now_s - track->looked_s > LOOK_AGAIN_S) {
        attention_exchange_looks(on, attention_has_line_to(on->sim, on->player, on->emitter));
    }
    if (kind->category == EARSHOT_CATEGORY_WEAPONS && !sound->detached &&
        track->hint.relation != EARSHOT_RELATION_ALLY) {
        note(on, FACTOR_SHOT_AT_ME, is_shot_at_me(on));
    }
    if (kind->ultimate) {
        hear_ultimate(on);
    }
}

// Roughly what a stranger would score, for when the table is full.
static float worth_hearing(const Sim *sim, const Actor *player, const Actor *emitter, const Reception *reception,
                           const SoundKindMix *kind)
{
    const MixSettings *settings = mix_settings(sim);
    const FactorSettings *factors = settings->factors;
    MixRelation relation = mix_relation(sim, player, emitter);
    bool may_threaten = kind->ultimate || voice_of(sim, emitter->id)->script.until_s >= sim->now_s ||
                        (relation != EARSHOT_RELATION_ALLY && kind->category == EARSHOT_CATEGORY_WEAPONS) ||
                        attention_hunting_strength(sim_mind(sim, emitter->id), player->id) > 0;
    float worth = factors[FACTOR_HEARD].weight +
                  (relation == EARSHOT_RELATION_ENEMY ? factors[FACTOR_ENEMY].weight : 0) +
                  factors[FACTOR_NEAR].weight * importance_nearness(settings, reception->propagation.route_m);
    return may_threaten ? MAX_IMPORTANCE : worth * (relation == EARSHOT_RELATION_ALLY ? settings->ally_share : 1);
}

void listening_take_sounds(const Sim *sim, const Actor *player, ReceptionList receptions)
{
    for (uint32_t i = 0; i < receptions.count; i++) {
        const Reception *reception = receptions.items[i];
        const SoundKindMix *kind = &sim->world->sounds.items[reception->sound->kind].mix;
        const Actor *emitter = actor_find(sim, reception->sound->emitter);
        if (category_is_fighting(kind->category)) {
            voice_of(sim, player->id)->speaker.disturbed_s = sim->now_s;
        }
        if (!emitter || emitter == player) {
            continue;
        }
        uint32_t place = track_open(sim, player, emitter, worth_hearing(sim, player, emitter, reception, kind));
        if (place != NO_TRACK) {
            Attention on = attend(sim, player, emitter, place);
            hear(&on, reception, kind);
        }
    }
}
