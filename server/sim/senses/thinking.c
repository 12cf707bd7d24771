// The minds' turn in the tick: what they report and shout.
#include "base/random.h"
#include "sim/senses/senses.h"
#include "sim/sound/sound.h"

#define LONGEST_HESITATION 0.4 // of the time between shouts
// When a whole crowd is alarmed at once, this share of it may shout in a second, and the others wait while it is news.
#define SHOUTING_SHARE_PER_S 0.25F
#define STILL_NEWS_S 0.5

enum {
    SHOUTS_ALWAYS_ALLOWED = 2, // in a tick
    MINDS_AHEAD = 8,           // most thoughts are over long before a fetch is
};

static void report(const Actor *npc, const Mind *mind, const MindUpdate *update, EventArray *events)
{
    static const EventKind KINDS[SENSE_COUNT][3] = {
        [EARSHOT_SIGHT] = {EVENT_FORGOT, EVENT_SEEN, EVENT_LOST},
        [EARSHOT_HEARING] = {EVENT_HEARING_FORGOT, EVENT_HEARING_DETECTED, EVENT_HEARING_LOST},
    };
    for (const TrackingChange *change = update->changes; change < update->changes + update->change_count; change++) {
        TrackingEvent tracking = {npc->id, change->source, change->at, change->again};
        ARRAY_PUSH(events, (Event){KINDS[change->sense][change->tracking], .seen = tracking});
    }
    if (mind->level != update->previous_level) {
        ARRAY_PUSH(events, (Event){EVENT_ALERT, .alert = {npc->id, mind->level, update->previous_level, mind->cause}});
    }
    if (update->redirected) {
        const Focus *focus = &mind->focus;
        ARRAY_PUSH(events,
                   (Event){EVENT_FOCUS, .focus = {npc->id, focus->source, focus->cause, focus->at, focus->importance}});
    }
}

// Nobody passes on a rumour, so guards cannot keep each other alarmed.
static bool knows_at_first_hand(const Sim *sim, const Mind *mind)
{
    return mind->level >= EARSHOT_SEARCHING && sim->now_s - mind->focus.first_hand_s < STILL_NEWS_S;
}

// One shout puts off all who hear it until the same moment. Each then hesitates for a time of its own, so that the
// first to speak spares the rest, and they never shout in chorus.
static double hesitation_s(const Actor *npc, const Perceiver *self)
{
    Random random = random_stream(npc->luck, (uint64_t)(self->next_shout_s * 1000));
    return self->next_shout_s > 0 ? npc->traits->shout.every_s * LONGEST_HESITATION * random_unit(&random) : 0;
}

static bool wants_to_shout(const Sim *sim, const Actor *npc, const Perceiver *self)
{
    return knows_at_first_hand(sim, actor_mind(sim, npc)) && npc->traits->shout.enabled &&
           sim->now_s >= self->next_shout_s && sim->now_s >= self->next_shout_s + hesitation_s(npc, self);
}

static void shout(Sim *sim, const Actor *npc, Perceiver *self)
{
    Sound sound = sound_from(sim, npc, npc->traits->shout.kind);
    sound.at = actor_eye(npc);
    sound.warns = true;
    sound.warned_of = actor_mind(sim, npc)->focus.source;
    sound.warned_at = actor_mind(sim, npc)->focus.at;
    sound_make(sim, &sound);
    self->next_shout_s = sim->now_s + npc->traits->shout.every_s;
}

static void think(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    const IdArray *npcs = &sim->of_kind[EARSHOT_KIND_NPC];
    if (item + 2 * MINDS_AHEAD < scratch->end_item) {
        actor_prefetch_mind(sim, npcs->items[item + 2 * MINDS_AHEAD]);
        const Mind *soon = &sim->minds[actor_index(npcs->items[item + MINDS_AHEAD])];
        if (sim->now_s >= soon->ages_s) {
            senses_prefetch_beliefs(soon);
        }
    }
    const Actor *npc = actor_get(sim, npcs->items[item]);
    Perceiver *self = perceiver_of(sim, npc);
    if (sim->config.no_shortcuts) {
        mind_review(actor_mind(sim, npc));
    }
    MindUpdate update;
    mind_think(actor_mind(sim, npc), &npc->traits->mind, sim->now_s, &update);
    report(npc, actor_mind(sim, npc), &update, &scratch->events);
    sim->senses->wants_to_shout[item] = wants_to_shout(sim, npc, self);
}

void thinking_step(Sim *sim)
{
    const IdArray *npcs = &sim->of_kind[EARSHOT_KIND_NPC];
    sim_share(sim, npcs->count, think);
    float share = SHOUTING_SHARE_PER_S * (float)npcs->count / (float)sim->config.tick_hz;
    uint32_t shouts_left = max_u32((uint32_t)share, SHOUTS_ALWAYS_ALLOWED);
    for (uint32_t i = 0; i < npcs->count && shouts_left > 0; i++) {
        if (sim->senses->wants_to_shout[i]) {
            const Actor *npc = actor_get(sim, npcs->items[i]);
            shout(sim, npc, perceiver_of(sim, npc));
            shouts_left--;
        }
    }
}
