#include "match/turns.h"

enum {
    // With more relevant actors than this, a client's budget could not carry them all in every tick.
    CROWD = 48,
};

// One that is only heard has nothing new to tell without a sound or an event.
static const uint8_t UNCROWDED_RATES[RING_COUNT] = {[RING_UNSEEN] = UPDATE_BACKGROUND};

Turns turns_choose(const Match *match, Connection *connection, const PlayerView *view)
{
    bool is_crowded = (float)view->relevant.count > CROWD * strain_budget(sim_strain(match->sim))->share_of_updates;
    const uint8_t *rates = is_crowded ? update_rates_choose(match, connection, view->ring_counts) : UNCROWDED_RATES;
    Turns turns;
    for (Ring ring = 0; ring < RING_COUNT; ring++) {
        turns.presence[ring] = (uint8_t)(1 << rates[ring] | FLAG_NEWS);
    }
    turns.ranked_hint = 1 << (is_crowded ? UPDATE_10_HZ : UPDATE_EVERY_TICK);
    turns.culled_hint = turns.meter = 1 << (is_crowded ? UPDATE_BACKGROUND : UPDATE_EVERY_TICK);
    // In a crowd, a meter makes itself known each time that it moves into another tenth.
    turns.new_meter = is_crowded ? 0 : turns.meter;
    return turns;
}
