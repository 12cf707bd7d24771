#include "sim/sound/audience.h"

#include "sim/crowd.h"
#include "sim/environment/zones.h"
#include "sim/sound/audibility.h"
#include "sim/sound/path_ends.h"

// Even a sound that nobody can hear is explained to those this close.
#define NEARBY_M 12.0F
// No route does better than the open air over a floor that doubles its power.
#define FLOOR_GAIN 2.0F

enum {
    LEVEL_CHANGE_TURNS = 10
};

// How far a sound could get.
typedef struct Spread {
    const Sim *sim;
    const Sound *sound;
    SimScratch *scratch;
    float range_m;
    float most_reflected; // as a share of its power at 1 m; below 0 until that is needed
} Spread;

float audience_threshold_db(const Sim *sim, const Sound *sound, const Actor *listener, float route_m)
{
    if (listener->kind == EARSHOT_KIND_NPC) {
        return audibility_threshold_db(sim, listener, route_m) - sound->detection_gain_db;
    }
    return listener->id == sound->emitter ? -INFINITY : sim->world->noise.player_threshold_db;
}

// In a large match some door is always moving, so that is looked into only now and then.
bool audience_level_has_changed(const Sim *sim, const LiveSound *live)
{
    return live->turns % LEVEL_CHANGE_TURNS == 0 && obstacles_revision(sim->obstacles) != live->carried_revision;
}

// Whether carrying the sound to this listener once more could tell it anything new.
static bool is_news(const Sim *sim, const Listeners *audience, const LiveSound *live, const Actor *listener)
{
    if (live->turns == 0 || live->sound.running) {
        return true;
    }
    double since_s = live->carried_s;
    double deaf_until_s = listener->impaired_until_s[EARSHOT_HEARING];
    bool changed = listener->strayed_s >= since_s || (deaf_until_s > since_s && deaf_until_s <= sim->now_s) ||
                   audience_level_has_changed(sim, live);
    return changed && !heard_set_has(&audience->reached, live->sound.serial, listener->id);
}

// Most sounds are loud enough for all in range without their reflections, and so are spared this.
static float most_reflected(Spread *spread)
{
    const Sound *sound = spread->sound;
    Propagator *propagator = spread->scratch->propagator;
    if (spread->most_reflected < 0) {
        propagator_set_source_end(propagator, path_end_of_sound(spread->sim, sound), spread->range_m);
        spread->most_reflected = propagator_most_reflected(propagator);
        if (vec3_length_squared(sound->far_side) > 0) {
            propagator_set_source(propagator, vec3_add(sound->at, sound->far_side), spread->range_m);
            spread->most_reflected = max_f(spread->most_reflected, propagator_most_reflected(propagator));
        }
    }
    return spread->most_reflected;
}

static bool could_hear(Spread *spread, const Actor *listener, float direct_m)
{
    const Sound *sound = spread->sound;
    float needed = power_from_db(audience_threshold_db(spread->sim, sound, listener, direct_m) - sound->level_db);
    float lacking = needed - FLOOR_GAIN / square_f(direct_m);
    return lacking <= 0 || (lacking < INFINITY && lacking <= most_reflected(spread));
}

static bool is_lost_in_murmur(const Listeners *audience, const Spread *spread, const Actor *listener, float direct_m)
{
    const Sim *sim = spread->sim;
    bool is_lost = listener->kind == EARSHOT_KIND_PLAYER && spread->sound->kind == SOUND_FOOTSTEP &&
                   !sim->config.no_shortcuts && audience->is_murmur(sim, listener, spread->sound, direct_m);
    spread->scratch->counts.steps_thinned += is_lost;
    return is_lost;
}

typedef enum Worth {
    WORTH_NOTHING,
    WORTH_EXPLAINING,
    WORTH_A_PATH,
} Worth;

static Worth worth_of(const Sim *sim, const Listeners *audience, const LiveSound *live, const Actor *listener,
                      Spread *spread)
{
    const Sound *sound = &live->sound;
    bool is_npc = listener->kind == EARSHOT_KIND_NPC;
    if ((is_npc && listener->id == sound->emitter) || !is_news(sim, audience, live, listener)) {
        return WORTH_NOTHING;
    }
    float direct_m = max_f(vec3_distance(sound->at, actor_eye(listener)) - vec3_length(sound->far_side), 0.01F);
    if (direct_m > spread->range_m) {
        return WORTH_NOTHING;
    }
    bool listens =
        is_npc ? audibility_matters(sim, listener, sound) : sim->now_s >= listener->impaired_until_s[EARSHOT_HEARING];
    if (listens && could_hear(spread, listener, direct_m) && !is_lost_in_murmur(audience, spread, listener, direct_m)) {
        return WORTH_A_PATH;
    }
    return actor_is_explained(sim, listener) ? WORTH_EXPLAINING : WORTH_NOTHING;
}

static Groups groups_in_earshot(const Sim *sim, const LiveSound *live)
{
    const Sound *sound = &live->sound;
    if (live->turns > 0 && !sound->running && !audience_level_has_changed(sim, live)) {
        return GROUP_FRESH_EARS;
    }
    return GROUP_PLAYERS | (sim->config.explain ? GROUP_AWAKE_NPCS : audibility_groups(sim, sound));
}

static Spread spread_of(const Sim *sim, const Listeners *audience, const Sound *sound, SimScratch *scratch)
{
    Spread spread = {sim, sound, scratch, sound_kind(sim, sound)->range_m, .most_reflected = -1};
    float needed = power_from_db(audience->faintest_db - sound->level_db - max_f(sound->detection_gain_db, 0));
    bool fades_in_range = needed * square_f(spread.range_m) > FLOOR_GAIN;
    float left_to_route = fades_in_range ? needed - most_reflected(&spread) : 0;
    if (left_to_route > 0) {
        spread.range_m = min_f(max_f(sqrtf(FLOOR_GAIN / left_to_route), NEARBY_M), spread.range_m);
    }
    return spread;
}

// An NPC that explains itself also has a word for its friends' sounds, which the search for ears leaves out.
static void add_the_explained(const Sim *sim, const Sound *sound, float range_m, IdArray *near)
{
    for (const ActorId *id = sim->explained.items; id < END_OF(sim->explained); id++) {
        const Actor *npc = actor_find(sim, *id);
        if (npc && npc->life == EARSHOT_LIFE_AWAKE && actor_is_explained(sim, npc) &&
            vec3_distance(npc->at, sound->at) <= range_m) {
            uint32_t place = 0;
            while (place < near->count && near->items[place] != *id) {
                place++;
            }
            if (place == near->count) {
                ARRAY_PUSH(near, *id);
            }
        }
    }
}

static void find_candidates(const Sim *sim, const LiveSound *live, float range_m, SimScratch *scratch)
{
    Groups groups = groups_in_earshot(sim, live);
    crowd_find(sim, groups, live->sound.at, range_m + vec3_length(live->sound.far_side), scratch);
    if (groups != GROUP_FRESH_EARS) {
        add_the_explained(sim, &live->sound, range_m, &scratch->near);
    }
    for (const ActorId *id = scratch->near.items; id < END_OF(scratch->near); id++) {
        sim_prefetch(sim, *id);
    }
}

static uint32_t keep_to_budget(const Sim *sim, const Sound *sound, ActorId *ears, uint32_t count, SimScratch *scratch)
{
    const LoadBudget *budget = strain_budget(sim->strain);
    bool is_great = sound_kind(sim, sound)->importance >= GREAT_IMPORTANCE;
    uint32_t most = is_great ? budget->ears_for_great_sound : budget->ears_for_lesser_sound;
    uint32_t kept = crowd_keep_nearest(sim, ears, count, most, sound->at, is_great ? BESIDE_M : -1, scratch);
    scratch->counts.ears_shed += count - kept;
    return kept;
}

EarCounts audience_find(const Sim *sim, const Listeners *audience, const LiveSound *live, IdArray *ears,
                        SimScratch *scratch)
{
    Spread spread = spread_of(sim, audience, &live->sound, scratch);
    find_candidates(sim, live, spread.range_m, scratch);
    IdArray *near = &scratch->near;
    IdArray *explaining = &scratch->more_near;
    uint32_t worthy = explaining->count = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        Worth worth = worth_of(sim, audience, live, actor_get(sim, near->items[i]), &spread);
        if (worth == WORTH_A_PATH) {
            near->items[worthy++] = near->items[i];
        } else if (worth == WORTH_EXPLAINING) {
            ARRAY_PUSH(explaining, near->items[i]);
        }
    }
    EarCounts counts = {.paths = keep_to_budget(sim, &live->sound, near->items, worthy, scratch),
                        .range_m = spread.range_m};
    bool may_explain = sim->config.explain || sim->explained.count > 0;
    for (uint32_t i = 0; i < (may_explain ? worthy : counts.paths); i++) {
        if (i < counts.paths || actor_is_explained(sim, actor_get(sim, near->items[i]))) {
            ARRAY_PUSH(ears, near->items[i]);
            counts.shed += i >= counts.paths;
        }
    }
    for (uint32_t i = 0; i < explaining->count; i++) {
        ARRAY_PUSH(ears, explaining->items[i]);
    }
    return counts;
}

bool audience_reception_arrives(const Sim *sim, const Reception *reception)
{
    const Sound *sound = reception->sound;
    const Actor *listener = actor_get(sim, reception->listener);
    if (reception->level_db < audience_threshold_db(sim, sound, listener, reception->propagation.route_m)) {
        return false;
    }
    return listener->kind == EARSHOT_KIND_NPC
               ? audibility_matters(sim, listener, sound)
               : listener->id == sound->emitter || reception->level_db >= zones_noise_db(sim, actor_eye(listener));
}
