#include "sim/mix/ranking.h"

#include <assert.h>

// Each outweighs all below it, and any score.
#define CLAIM_SAFE 2048.0F
#define CLAIM_NEW_THREAT 4096.0F
#define CLAIM_ULTIMATE 8192.0F
#define NO_CLAIM (-1.0F)

typedef struct Ranking {
    RankEntry *standings;
    uint32_t count;
    const MixSettings *settings;
    double now_s;
    const RankEntry *highest; // who held High, or null
    bool has_new_threat;
    Bucket chosen[MIX_MAX_HINTS];
} Ranking;

// An attack takes High from a lesser threat. Otherwise a new threat has to matter as much as the holder, and an
// attacker who only resumes needs the usual lead.
static bool seizes_high(const Ranking *ranking, const RankEntry *standing)
{
    const RankEntry *holder = ranking->highest;
    if (standing->new_threat < THREAT_LOOMING || !holder || standing == holder) {
        return false;
    }
    if (standing->new_threat >= THREAT_SPORADIC && standing->new_threat > holder->threat) {
        return true;
    }
    return standing->new_threat != THREAT_SPORADIC && standing_importance(standing) >= standing_importance(holder);
}

// Any new threat ends every stay but an attacker's in High, so that it competes on its score at once.
static bool is_safe(const Ranking *ranking, const RankEntry *standing, Bucket bucket)
{
    bool attacker_in_high = bucket == EARSHOT_BUCKET_HIGH && standing->threat >= THREAT_ATTACK;
    return ranking->now_s < standing->safe_until_s && (!ranking->has_new_threat || attacker_in_high);
}

static float claim_to(const Ranking *ranking, const RankEntry *standing, Bucket bucket)
{
    const MixSettings *settings = ranking->settings;
    bool holds = standing->bucket <= bucket;
    float least = settings->buckets[bucket].min_importance;
    if (standing_importance(standing) < (holds ? max_f(least - settings->hysteresis, least / 2) : least)) {
        return NO_CLAIM;
    }
    float claim = standing->score + (holds ? settings->hysteresis : 0);
    if (bucket == EARSHOT_BUCKET_HIGH && seizes_high(ranking, standing)) {
        claim += CLAIM_NEW_THREAT;
    } else if (holds && is_safe(ranking, standing, bucket)) {
        claim += CLAIM_SAFE;
    }
    return claim + (standing->threat == THREAT_ULTIMATE ? CLAIM_ULTIMATE : 0);
}

static void fill(Ranking *ranking, Bucket bucket)
{
    float claims[MIX_MAX_HINTS];
    for (uint32_t i = 0; i < ranking->count; i++) {
        claims[i] =
            ranking->chosen[i] == EARSHOT_BUCKET_CULL ? claim_to(ranking, &ranking->standings[i], bucket) : NO_CLAIM;
    }
    for (int32_t seat = 0; seat < ranking->settings->buckets[bucket].size; seat++) {
        float strongest = NO_CLAIM;
        uint32_t winner = ranking->count;
        for (uint32_t i = 0; i < ranking->count; i++) {
            if (claims[i] > strongest) {
                strongest = claims[i];
                winner = i;
            }
        }
        if (winner == ranking->count) {
            return;
        }
        ranking->chosen[winner] = bucket;
        claims[winner] = NO_CLAIM;
    }
}

void ranking_update(RankEntry *standings, uint32_t count, const MixSettings *settings, double now_s)
{
    assert(count <= MIX_MAX_HINTS);
    Ranking ranking = {.standings = standings, .count = count, .settings = settings, .now_s = now_s};
    for (uint32_t i = 0; i < count; i++) {
        ranking.chosen[i] = EARSHOT_BUCKET_CULL;
        ranking.has_new_threat |= standings[i].new_threat != THREAT_NONE;
        ranking.highest = standings[i].bucket == EARSHOT_BUCKET_HIGH ? &standings[i] : ranking.highest;
    }
    for (Bucket bucket = EARSHOT_BUCKET_HIGH; bucket < EARSHOT_BUCKET_CULL; bucket++) {
        fill(&ranking, bucket);
    }
    for (uint32_t i = 0; i < count; i++) {
        RankEntry *standing = &standings[i];
        if (ranking.chosen[i] != standing->bucket) {
            standing->bucket = ranking.chosen[i];
            standing->safe_until_s = now_s + settings->min_stay_s;
        }
        standing->new_threat = THREAT_NONE;
    }
}
