#include "sim/sound/audibility.h"

#include "sim/factions.h"
#include "sim/sound/pool.h"

// A sound that walls took more from is not at the shoulder, however short its route.
#define MUFFLED_DB 10.0F

Zoning audibility_zone(const HearingSettings *hearing, AlertLevel level, float level_db, float route_m, float walls_db)
{
    Zoning zoning = {0, INFINITY};
    for (uint32_t i = 0; i < hearing->zones.count; i++) {
        const HearingZone *zone = &hearing->zones.items[i];
        if (route_m > zone->range_m) {
            continue;
        }
        float threshold_db = zone->threshold_db - hearing->gain_db - hearing->alertness_gain_db[level];
        zoning.threshold_db = min_f(zoning.threshold_db, threshold_db);
        if (level_db >= threshold_db) {
            float degree = (float)(walls_db > MUFFLED_DB ? EARSHOT_SUSPICIOUS : zone->degree) +
                           (level_db - threshold_db) / hearing->raise_degree_db;
            zoning.degree = (int32_t)clamp_f(degree, (float)zoning.degree, EARSHOT_ALERT);
        }
    }
    return zoning;
}

float audibility_faintest_db(const HearingSettings *hearing)
{
    float faintest_db = INFINITY;
    for (AlertLevel level = EARSHOT_IDLE; level < ALERT_LEVEL_COUNT; level++) {
        faintest_db = min_f(faintest_db, audibility_zone(hearing, level, -INFINITY, 0, 0).threshold_db);
    }
    return faintest_db;
}

float audibility_threshold_db(const Sim *sim, const Actor *npc, float route_m)
{
    return audibility_zone(&npc->traits->hearing, actor_mind(sim, npc)->level, -INFINITY, route_m, 0).threshold_db;
}

HearingVerdict audibility_of_source(const Sim *sim, const Actor *npc, const Sound *sound)
{
    if (!actor_can_sense(npc, EARSHOT_HEARING, sim->now_s)) {
        return HEARING_DEAF;
    }
    if (sound->ignore_reason != IGNORE_NONE) {
        return sound->ignore_reason == IGNORE_SETTLING ? HEARING_SETTLING : HEARING_UNDETECTABLE;
    }
    const Actor *culprit = actor_find(sim, sound->culprit);
    if (culprit && !sound_kind(sim, sound)->alarms_allies && sim_relation(sim, npc, culprit) != RELATION_ENEMY) {
        return sound->culprit == sound->emitter ? HEARING_FRIENDLY : HEARING_BLAMED;
    }
    return HEARING_HEARD;
}

bool audibility_matters(const Sim *sim, const Actor *npc, const Sound *sound)
{
    HearingVerdict verdict = audibility_of_source(sim, npc, sound);
    return verdict == HEARING_HEARD ||
           (verdict != HEARING_DEAF && verdict != HEARING_UNDETECTABLE && sound_always_masks(sim, sound));
}

Groups audibility_groups(const Sim *sim, const Sound *sound)
{
    const Actor *culprit = actor_find(sim, sound->culprit);
    bool enemies_only = culprit && !sound_kind(sim, sound)->alarms_allies && !sound_always_masks(sim, sound);
    return enemies_only ? factions_enemies_of(sim, culprit) : GROUP_AWAKE_NPCS;
}
