// What the files of this folder share: which props touch what, and who touched them last.
#pragma once

#include "sim/props/props.h"

enum {
    MAX_CONTACTS_PER_PROP = 256
};

// One side of a contact. A prop's links form a chain; 0 ends it.
typedef struct ContactLink {
    ActorId other;
    uint32_t next;
    bool lasting; // otherwise it holds for this tick only
} ContactLink;

// A character's touch, and all that has spread from it.
typedef struct Touch {
    ActorId by;
    uint64_t serial; // the later touch wins
    double until_s;
    bool direct;
} Touch;

typedef struct Drag {
    bool sliding, listed;
    ActorId over;
    float speed_m_per_s, force_n;
    double sounds_s;
} Drag;

typedef struct PropState {
    uint32_t first_link, link_count;
    Touch touch;
    Drag drag;
    double settled_s;
    bool spawned_in_hand; // within a player's reach
    Vec3 spawned_at;
} PropState;

typedef struct Props {
    PropState *states; // by actor
    ARRAY(ContactLink) links;
    uint32_t first_free_link;
    uint64_t touch_serial;
    IdArray jostled;   // props with a new contact or touch in this tick
    IdArray spreading; // those whose neighbours are still to be blamed
    IdArray dragged;
    ARRAY(ContactCommand) blows; // this tick's, which sound once the blame is settled
} Props;

static inline PropState *prop_state(const Sim *sim, ActorId prop)
{
    return &sim->props->states[actor_index(prop)];
}

// props.c
void props_start_running_sound(Sim *sim, const Actor *prop);

// saving.c
void props_archive(Sim *sim, Archive *archive);

// links.c
ContactLink *links_find(const Sim *sim, ActorId prop, ActorId other);
void links_add(Sim *sim, ActorId prop, ActorId other, bool lasting);
// Drops the links that do not last, and those whose other side is gone.
void links_tidy(Sim *sim, ActorId prop);

// blame.c
void blame_touch(Sim *sim, ActorId prop, ActorId character);
bool blame_is_touched(const Sim *sim, ActorId prop);
// The character has let go: its touch runs out from now.
void blame_release(Sim *sim, ActorId prop, ActorId character);
// Its contacts have changed, so blame may have somewhere new to go.
void blame_jostle(Sim *sim, ActorId prop);
