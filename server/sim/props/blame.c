// A prop carries the latest touch that has reached it, directly or through other props. NPCs ignore a prop while
// that touch is one of their own; a player's takes the blame back by being later.
#include "sim/props/contacts.h"

#include <assert.h>

static bool is_held(const Sim *sim, ActorId prop)
{
    const ContactLink *hold = links_find(sim, prop, prop_state(sim, prop)->touch.by);
    return hold && hold->lasting && sim->world->noise.blame_s > 0;
}

// A touch lasts for its time, and for as long as the character holds on.
bool blame_is_touched(const Sim *sim, ActorId prop)
{
    return sim->now_s < prop_state(sim, prop)->touch.until_s || is_held(sim, prop);
}

const Actor *blame_culprit(const Sim *sim, const Actor *prop)
{
    assert(prop->kind == EARSHOT_KIND_PROP);
    const Actor *toucher = actor_find(sim, prop_state(sim, prop->id)->touch.by);
    return toucher && toucher->kind == EARSHOT_KIND_NPC && blame_is_touched(sim, prop->id) ? toucher : NULL;
}

// Commands arrive between two ticks, and count as of the coming one.
static double end_of_new_touch(const Sim *sim)
{
    return (double)(sim->tick + 1) / sim->config.tick_hz + sim->world->noise.blame_s;
}

void blame_jostle(Sim *sim, ActorId prop)
{
    ARRAY_PUSH(&sim->props->jostled, prop);
    ARRAY_PUSH(&sim->props->spreading, prop);
}

// What a character has set off is no longer settling.
static void take_touch(Sim *sim, ActorId prop, Touch touch)
{
    prop_state(sim, prop)->touch = touch;
    prop_state(sim, prop)->settled_s = -INFINITY;
}

void blame_touch(Sim *sim, ActorId prop, ActorId character)
{
    take_touch(sim, prop, (Touch){character, ++sim->props->touch_serial, end_of_new_touch(sim), true});
    blame_jostle(sim, prop);
}

void blame_release(Sim *sim, ActorId prop, ActorId character)
{
    Touch *touch = &prop_state(sim, prop)->touch;
    if (touch->by == character) {
        touch->until_s = end_of_new_touch(sim);
    }
}

// A prop gets the full time from a touch that is new to it. One that the touch has already been through gets only
// what is left, so that a rattling pile cannot keep itself excused.
static bool pass_on(Sim *sim, const Touch *touch, ActorId to)
{
    const Touch *theirs = &prop_state(sim, to)->touch;
    bool is_later = touch->serial > theirs->serial;
    if (!is_later && (blame_is_touched(sim, to) || touch->until_s <= sim->now_s)) {
        return false;
    }
    double until_s = is_later ? sim->now_s + sim->world->noise.blame_s : touch->until_s;
    take_touch(sim, to, (Touch){touch->by, touch->serial, until_s, false});
    return true;
}

static void spread_from(Sim *sim, const Actor *prop)
{
    PropState *state = prop_state(sim, prop->id);
    if (is_held(sim, prop->id)) {
        state->touch.until_s = sim->now_s + sim->world->noise.blame_s;
    }
    if (!blame_is_touched(sim, prop->id) || (prop->prop->fixed && !state->touch.direct)) {
        return;
    }
    for (uint32_t at = state->first_link; at; at = sim->props->links.items[at].next) {
        const Actor *other = actor_find(sim, sim->props->links.items[at].other);
        if (other && other->prop && pass_on(sim, &state->touch, other->id)) {
            ARRAY_PUSH(&sim->props->spreading, other->id);
        }
    }
}

void blame_spread(Sim *sim)
{
    Props *props = sim->props;
    while (props->spreading.count > 0) {
        const Actor *prop = actor_find(sim, props->spreading.items[--props->spreading.count]);
        if (prop) {
            spread_from(sim, prop);
        }
    }
}

bool apply_touch(Sim *sim, const TouchCommand *command, Error *error)
{
    const Actor *toucher = actor_get(sim, command->who);
    if (toucher->prop) {
        return FAIL(error, "\"%s\" is a prop; between props, report a contact", toucher->name);
    }
    blame_touch(sim, command->prop, command->who);
    return true;
}
