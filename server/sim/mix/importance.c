// A listener's importance for an emitter: the weighted sum of factors that hold for a while and then fade.
#include "sim/mix/mix_state.h"

static const Threat THREAT_OF[FACTOR_COUNT] = {
    [FACTOR_DAMAGED_ME] = THREAT_ATTACK,
    [FACTOR_SHOT_AT_ME] = THREAT_ATTACK,
    [FACTOR_HUNTING_ME] = THREAT_LOOMING,
    [FACTOR_SCRIPTED] = THREAT_LOOMING,
};

static float faded(float strength, float age_s, const FactorSettings *factor)
{
    float fading_s = age_s - factor->hold_s;
    if (fading_s <= 0) {
        return strength;
    }
    return fading_s < factor->fade_s ? strength * (1 - fading_s / factor->fade_s) : 0;
}

static float script_strength(const Sim *sim, Script script)
{
    return faded(script.strength, (float)(sim->now_s - script.until_s), &mix_settings(sim)->factors[FACTOR_SCRIPTED]);
}

static float recalled(const Sim *sim, Memory memory, Factor factor)
{
    float age_s = (float)((uint32_t)sim->tick - memory.tick) * sim->tick_s;
    return faded(memory.strength, age_s, &mix_settings(sim)->factors[factor]);
}

static float strength_of(const Sim *sim, const Track *track, Factor factor)
{
    if (factor == FACTOR_SCRIPTED) {
        return max_f(script_strength(sim, track->script),
                     script_strength(sim, voice_of(sim, track->hint.emitter)->script));
    }
    if (factor == FACTOR_ENEMY && track->hint.relation == MIX_ENEMY) {
        return 1;
    }
    if (track->peaks[factor].strength == 0) {
        return 0;
    }
    return max_f(recalled(sim, track->peaks[factor], factor), recalled(sim, track->latest[factor], factor));
}

// A threat that goes on is not new, or two attackers would take High from each other by turns.
static bool is_new(float before, float strength)
{
    return before < 0.75F * strength;
}

void factor_raise(const Sim *sim, Listener *listener, uint32_t place, Factor factor, float strength)
{
    if (strength <= 0 || mix_settings(sim)->factors[factor].weight <= 0) {
        return;
    }
    Track *track = &listener->tracks[place];
    Standing *standing = &listener->standings[place];
    float before = strength_of(sim, track, factor);
    track->latest[factor] = (Memory){strength, (uint32_t)sim->tick};
    if (strength >= recalled(sim, track->peaks[factor], factor)) {
        track->peaks[factor] = track->latest[factor];
    }
    listener->touched |= place_bit(place);
    bool stirs = track->hint.relation == MIX_ENEMY && (factor == FACTOR_FIRING || factor == FACTOR_HEARD);
    Threat threat = stirs ? THREAT_STIRRING : THREAT_OF[factor];
    if (is_new(before, strength) && threat > standing->new_threat) {
        standing->new_threat = threat;
    }
}

float factor_points(const Sim *sim, const Track *track, Factor factor)
{
    const MixSettings *settings = mix_settings(sim);
    bool discounted = track->hint.relation == MIX_ALLY && THREAT_OF[factor] == THREAT_NONE;
    return settings->factors[factor].weight * strength_of(sim, track, factor) * (discounted ? settings->ally_share : 1);
}

// A script may be for all listeners at once, so each finds out when it next scores.
static void notice_script(const Sim *sim, Track *track, Standing *standing)
{
    float strength = strength_of(sim, track, FACTOR_SCRIPTED);
    Memory *before = &track->latest[FACTOR_SCRIPTED];
    if (is_new(before->strength, strength) && standing->new_threat < THREAT_LOOMING) {
        standing->new_threat = THREAT_LOOMING;
    }
    before->strength = strength;
}

void track_score(const Sim *sim, Track *track, Standing *standing)
{
    notice_script(sim, track, standing);
    standing->score = 0;
    standing->threat = sim->now_s < track->ultimate_until_s ? THREAT_ULTIMATE : THREAT_NONE;
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        float points = factor_points(sim, track, factor);
        standing->score += points;
        if (points > 0 && THREAT_OF[factor] > standing->threat) {
            standing->threat = THREAT_OF[factor];
        }
    }
}

// Squared, since a metre matters more close by.
float nearness(const MixSettings *settings, float route_m)
{
    return square_f(clamp_f((settings->far_m - route_m) / (settings->far_m - settings->near_m), 0, 1));
}
