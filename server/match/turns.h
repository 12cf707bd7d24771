// When a player is due to be told of each actor that it knows about.
#pragma once

#include "match/relevancy.h"

// The UpdateFlag bits on which each thing is due.
typedef struct Turns {
    uint8_t presence[RING_COUNT];
    uint8_t ranked_hint, culled_hint;
    uint8_t meter, new_meter;
} Turns;

Turns turns_choose(const Match *match, Connection *connection, const PlayerView *view);

static inline unsigned turns_of_hint(const Turns *turns, const RelevantActor *known)
{
    return known->sent_bucket < EARSHOT_BUCKET_CULL ? turns->ranked_hint : turns->culled_hint;
}

// Whether turns_due() would give anything. A meter's turns are among its hint's.
static inline bool turns_any_due(const Turns *turns, const RelevantActor *known, unsigned flags, bool in_view)
{
    return ((flags & (turns->presence[known->ring] | turns_of_hint(turns, known))) | known->urgent |
            (known->sent_in_view != in_view)) != 0;
}

// A set of Due. `flags` are the actor's UpdateFlags.
static inline unsigned turns_due(const Turns *turns, const RelevantActor *known, unsigned flags, bool in_view)
{
    unsigned meter_turns = known->has_meter ? turns->meter : turns->new_meter;
    return known->urgent | (known->sent_in_view != in_view) * (DUE_HINT | DUE_PRESENCE) |
           !!(flags & turns_of_hint(turns, known)) * DUE_HINT |
           !!(flags & turns->presence[known->ring]) * DUE_PRESENCE | !!(flags & meter_turns) * DUE_METER |
           !!(flags & FLAG_NEWS) * DUE_EVENTS;
}
