// A listener's table of the emitters in earshot. Its size is fixed, so a crowd costs no more than the sounds it makes.
#include "sim/mix/mix_state.h"

#include <assert.h>

_Static_assert(MIX_MAX_HINTS <= 64, "a listener's places are the bits of one word");

MixRelation mix_relation(const Sim *sim, const Actor *player, const Actor *emitter)
{
    static const MixRelation AS_MIXED[] = {[RELATION_ALLY] = EARSHOT_RELATION_ALLY,
                                           [RELATION_NEUTRAL] = EARSHOT_RELATION_NEUTRAL,
                                           [RELATION_ENEMY] = EARSHOT_RELATION_ENEMY};
    return emitter == player ? EARSHOT_RELATION_SELF : AS_MIXED[sim_relation(sim, player, emitter)];
}

uint32_t track_find(const MixListener *listener, ActorId emitter)
{
    for (uint32_t place = 0; place < listener->count; place++) {
        if (listener->emitters[place] == emitter) {
            return place;
        }
    }
    return NO_TRACK;
}

static uint32_t least_missed(const Sim *sim, const MixListener *listener, float worth)
{
    uint32_t least = NO_TRACK;
    float lowest = worth - mix_settings(sim)->hysteresis;
    for (uint32_t place = 0; place < listener->count; place++) {
        const RankEntry *standing = &listener->standings[place];
        if (standing->bucket == EARSHOT_BUCKET_CULL && standing->score < lowest &&
            standing->new_threat < THREAT_LOOMING) {
            lowest = standing->score;
            least = place;
        }
    }
    return least;
}

uint32_t track_open(const Sim *sim, const Actor *player, const Actor *emitter, float worth)
{
    MixListener *listener = voice_of(sim, player->id)->listener;
    assert(listener && emitter != player); // a player's own sounds are not ranked
    uint32_t place = track_find(listener, emitter->id);
    if (place == NO_TRACK) {
        place = listener->count < MIX_MAX_HINTS ? listener->count++ : least_missed(sim, listener, worth);
        if (place == NO_TRACK) {
            return NO_TRACK;
        }
        listener->emitters[place] = emitter->id;
        listener->standings[place] = (RankEntry){.score = worth, .bucket = EARSHOT_BUCKET_CULL};
        listener->tracks[place] = (Track){
            .hint = {.emitter = emitter->id, .bucket = EARSHOT_BUCKET_CULL},
            .source = actor_chest(emitter),
            .route_m = -1,
            .heard_s = LONG_AGO_S,
            .looked_s = LONG_AGO_S,
            .told = EARSHOT_BUCKET_NONE,
        };
    }
    listener->tracks[place].known_s = sim->now_s;
    listener->tracks[place].hint.relation = mix_relation(sim, player, emitter);
    listener->touched |= place_bit(place);
    return place;
}

static void tell(const Actor *player, Track *track, SimScratch *scratch)
{
    MixEvent change = {player->id, track->hint.emitter, .importance = track->hint.importance,
                       .bucket = track->hint.bucket};
    ARRAY_PUSH(&scratch->events, (Event){EVENT_MIX, .mix = change});
    track->told = track->hint.bucket;
}

static bool is_forgotten(const Sim *sim, const Track *track)
{
    double wanted_until_s = track->known_s + mix_settings(sim)->forget_s;
    return !actor_find(sim, track->hint.emitter) ||
           (sim->now_s > wanted_until_s && sim->now_s > track->script.until_s && sim->now_s > track->ultimate_until_s);
}

void tracks_review(const Sim *sim, const Actor *player, SimScratch *scratch)
{
    MixListener *listener = voice_of(sim, player->id)->listener;
    for (uint32_t place = listener->count; place-- > 0;) {
        Track *track = &listener->tracks[place];
        if (!is_forgotten(sim, track)) {
            continue;
        }
        if (track->told < EARSHOT_BUCKET_CULL) {
            track->hint.bucket = EARSHOT_BUCKET_CULL;
            track->hint.importance = 0;
            tell(player, track, scratch);
        }
        uint32_t last = --listener->count;
        listener->emitters[place] = listener->emitters[last];
        listener->standings[place] = listener->standings[last];
        *track = listener->tracks[last];
    }
    listener->touched = listener->count < MIX_MAX_HINTS ? place_bit(listener->count) - 1 : UINT64_MAX;
}

void tracks_order_by_bucket(MixListener *listener, uint32_t count)
{
    listener->ranked_count = 0;
    for (Bucket bucket = EARSHOT_BUCKET_HIGH; bucket <= EARSHOT_BUCKET_CULL; bucket++) {
        for (uint32_t place = 0; place < count; place++) {
            if (listener->standings[place].bucket == bucket) {
                listener->by_rank[listener->ranked_count++] = (uint8_t)place;
            }
        }
    }
}

// Most news is one more step from someone who was walking already, and can wait for the next review.
static bool score_the_touched(const Sim *sim, MixListener *listener)
{
    bool matters = false;
    for (uint64_t rest = listener->touched; rest; rest &= rest - 1) {
        Track *track = &listener->tracks[__builtin_ctzll(rest)];
        RankEntry *standing = &listener->standings[__builtin_ctzll(rest)];
        float before = standing->score;
        importance_score(sim, track, standing);
        track->hint.importance = standing_importance(standing);
        matters |= track->told == EARSHOT_BUCKET_NONE || standing->new_threat != THREAT_NONE ||
                   standing->score - before > mix_settings(sim)->hysteresis / 2;
    }
    listener->touched = 0;
    return matters;
}

void tracks_rank(const Sim *sim, const Actor *player, bool regardless, SimScratch *scratch)
{
    MixListener *listener = voice_of(sim, player->id)->listener;
    if (!score_the_touched(sim, listener) && !regardless) {
        return;
    }
    ranking_update(listener->standings, listener->count, mix_settings(sim), sim->now_s);
    tracks_order_by_bucket(listener, listener->count);
    assert(listener->ranked_count == listener->count);

    // High goes last, so that whoever follows the events never finds two in it.
    for (uint32_t i = listener->count; i-- > 0;) {
        Track *track = &listener->tracks[listener->by_rank[i]];
        track->hint.bucket = listener->standings[listener->by_rank[i]].bucket;
        if (track->told != track->hint.bucket) {
            tell(player, track, scratch);
        }
    }
}
