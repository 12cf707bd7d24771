#include "sim/props/contacts.h"

#include <assert.h>

ContactLink *links_find(const Sim *sim, ActorId prop, ActorId other)
{
    ContactLink *links = sim->props->links.items;
    for (uint32_t at = prop_state(sim, prop)->first_link; at; at = links[at].next) {
        if (links[at].other == other) {
            return &links[at];
        }
    }
    return NULL;
}

// A prop that touches more than the limit still sounds, but passes no blame to the rest.
void links_add(Sim *sim, ActorId prop, ActorId other, bool lasting)
{
    Props *props = sim->props;
    PropState *state = prop_state(sim, prop);
    ContactLink *known = links_find(sim, prop, other);
    if (known) {
        known->lasting |= lasting;
        return;
    }
    if (state->link_count == MAX_CONTACTS_PER_PROP) {
        return;
    }
    uint32_t at = props->first_free_link;
    if (at) {
        props->first_free_link = props->links.items[at].next;
    } else {
        at = props->links.count;
        ARRAY_PUSH(&props->links, (ContactLink){0});
    }
    props->links.items[at] = (ContactLink){other, state->first_link, lasting};
    state->first_link = at;
    state->link_count++;
}

void links_tidy(Sim *sim, ActorId prop)
{
    Props *props = sim->props;
    PropState *state = prop_state(sim, prop);
    for (uint32_t *at = &state->first_link; *at;) {
        ContactLink *link = &props->links.items[*at];
        if (link->lasting && actor_find(sim, link->other)) {
            at = &link->next;
            continue;
        }
        uint32_t freed = *at;
        *at = link->next;
        link->next = props->first_free_link;
        props->first_free_link = freed;
        assert(state->link_count > 0);
        state->link_count--;
    }
}
