// A listener's importance for an emitter: the weighted sum of factors that hold for a while and then fade.
#include "sim/mix/mix_state.h"

#define PAUSE_SLACK 1.25F // nobody keeps perfect time

static const Threat THREAT_OF[FACTOR_COUNT] = {
    [FACTOR_DAMAGED_ME] = THREAT_ATTACK,
    [FACTOR_SHOT_AT_ME] = THREAT_ATTACK,
    [FACTOR_HUNTING_ME] = THREAT_LOOMING,
    [FACTOR_SCRIPTED] = THREAT_LOOMING,
};

static float faded(float strength, float fading_s, const FactorSettings *factor)
{
    if (fading_s <= 0) {
        return strength;
    }
    return fading_s < factor->fade_s ? strength * (1 - fading_s / factor->fade_s) : 0;
}

static float script_strength(const Sim *sim, Script script)
{
    const FactorSettings *scripted = &mix_settings(sim)->factors[FACTOR_SCRIPTED];
    return faded(script.strength, (float)(sim->now_s - script.until_s) - scripted->hold_s, scripted);
}

static float seconds_since(const Sim *sim, uint32_t tick)
{
    return (float)((uint32_t)sim->tick - tick) * sim->tick_s;
}

// Whoever fires every four seconds is no less of a danger in between, and would otherwise trade places with its equal.
static float recalled(const Sim *sim, const FactorMemory *memory, FactorSample sample, Factor factor)
{
    const FactorSettings *settings = &mix_settings(sim)->factors[factor];
    float hold_s = max_f(settings->hold_s, PAUSE_SLACK * memory->pause_s);
    return faded(sample.strength, seconds_since(sim, sample.tick) - hold_s, settings);
}

static float strength_of(const Sim *sim, const Track *track, Factor factor)
{
    const FactorMemory *memory = &track->memories[factor];
    if (factor == FACTOR_SCRIPTED) {
        return max_f(script_strength(sim, track->script),
                     script_strength(sim, voice_of(sim, track->hint.emitter)->script));
    }
    if (factor == FACTOR_ENEMY && track->hint.relation == EARSHOT_RELATION_ENEMY) {
        return 1;
    }
    if (!(track->remembered >> factor & 1)) {
        return 0;
    }
    return max_f(recalled(sim, memory, memory->peak, factor), recalled(sim, memory, memory->latest, factor));
}

// For how long the factor has not applied; infinite if it never has.
static float absence_s(const Sim *sim, const FactorMemory *memory)
{
    return memory->latest.strength > 0 ? seconds_since(sim, memory->latest.tick) : INFINITY;
}

// The short gaps within a burst do not displace the pause between bursts.
static void learn_rhythm(const Sim *sim, FactorMemory *memory)
{
    float rhythm_s = mix_settings(sim)->rhythm_s;
    float gap_s = absence_s(sim, memory);
    if (seconds_since(sim, memory->paused_tick) > rhythm_s) {
        memory->pause_s = 0;
    }
    if (gap_s <= rhythm_s && gap_s > memory->pause_s / 2) {
        memory->pause_s = max_f(memory->pause_s, gap_s);
        memory->paused_tick = (uint32_t)sim->tick;
    }
}

// A threat that goes on is not new, or two attackers would take High from each other by turns.
static bool is_new(float before, float strength)
{
    return before < 0.75F * strength;
}

static Threat threat_in_raising(const Sim *sim, const Track *track, Factor factor, float strength)
{
    const MixSettings *settings = mix_settings(sim);
    if (THREAT_OF[factor] == THREAT_ATTACK) {
        float gap_s = absence_s(sim, &track->memories[factor]);
        Threat after_a_pause = gap_s <= settings->rhythm_s ? THREAT_SPORADIC : THREAT_ATTACK;
        return gap_s > settings->factors[factor].hold_s ? after_a_pause : THREAT_NONE;
    }
    bool stirs = track->hint.relation == EARSHOT_RELATION_ENEMY && (factor == FACTOR_FIRING || factor == FACTOR_HEARD);
    Threat threat = stirs ? THREAT_STIRRING : THREAT_OF[factor];
    return threat != THREAT_NONE && is_new(strength_of(sim, track, factor), strength) ? threat : THREAT_NONE;
}

static Threat graver(Threat one, Threat other)
{
    return one > other ? one : other;
}

void importance_raise_factor(const Sim *sim, MixListener *listener, uint32_t place, Factor factor, float strength)
{
    if (strength <= 0 || mix_settings(sim)->factors[factor].weight <= 0) {
        return;
    }
    Track *track = &listener->tracks[place];
    RankEntry *standing = &listener->standings[place];
    standing->new_threat = graver(standing->new_threat, threat_in_raising(sim, track, factor, strength));
    listener->touched |= place_bit(place);

    FactorMemory *memory = &track->memories[factor];
    FactorSample now = {strength, (uint32_t)sim->tick};
    if (strength >= recalled(sim, memory, memory->peak, factor)) {
        memory->peak = now;
    }
    learn_rhythm(sim, memory);
    memory->latest = now;
    track->remembered |= 1U << factor;
}

float importance_factor_points(const Sim *sim, const Track *track, Factor factor)
{
    const MixSettings *settings = mix_settings(sim);
    bool discounted = track->hint.relation == EARSHOT_RELATION_ALLY && THREAT_OF[factor] == THREAT_NONE;
    return settings->factors[factor].weight * strength_of(sim, track, factor) * (discounted ? settings->ally_share : 1);
}

// A script may be for all listeners at once, so each finds out when it next scores.
static void notice_script(const Sim *sim, Track *track, RankEntry *standing)
{
    float strength = strength_of(sim, track, FACTOR_SCRIPTED);
    if (is_new(track->scripted_before, strength)) {
        standing->new_threat = graver(standing->new_threat, THREAT_LOOMING);
    }
    track->scripted_before = strength;
}

void importance_score(const Sim *sim, Track *track, RankEntry *standing)
{
    notice_script(sim, track, standing);
    standing->score = 0;
    standing->threat = sim->now_s < track->ultimate_until_s ? THREAT_ULTIMATE : THREAT_NONE;
    uint32_t present =
        track->remembered | 1U << FACTOR_ENEMY | (uint32_t)(track->scripted_before > 0) << FACTOR_SCRIPTED;
    for (; present; present &= present - 1) {
        Factor factor = (Factor)__builtin_ctz(present);
        float points = importance_factor_points(sim, track, factor);
        standing->score += points;
        track->remembered &= ~((uint32_t)(points == 0) << factor);
        if (points > 0 && THREAT_OF[factor] == THREAT_ATTACK) {
            bool pauses = absence_s(sim, &track->memories[factor]) > mix_settings(sim)->factors[factor].hold_s;
            standing->threat = graver(standing->threat, pauses ? THREAT_SPORADIC : THREAT_ATTACK);
        }
    }
}

// Squared, since a metre matters more close by.
float importance_nearness(const MixSettings *settings, float route_m)
{
    return square_f(clamp_f((settings->far_m - route_m) / (settings->far_m - settings->near_m), 0, 1));
}
