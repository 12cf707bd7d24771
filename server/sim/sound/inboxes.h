// One tick's receptions, sorted by listener in two passes: count each, lay out, and then deliver each.
#pragma once

#include "sim/sound/sound.h"

typedef struct Inbox {
    uint32_t first, count;
} Inbox;

typedef struct Inboxes {
    Inbox *by_actor;
    ARRAY(const Reception *) receptions;
    IdArray owners[EARSHOT_KIND_NPC + 1]; // the players and the NPCs whose inbox is not empty
} Inboxes;

void inboxes_init(Inboxes *inboxes, uint32_t max_actors);
void inboxes_free(Inboxes *inboxes);

void inboxes_empty(Inboxes *inboxes);
void inboxes_count(Inboxes *inboxes, const Reception *reception);
void inboxes_lay_out(Inboxes *inboxes);
void inboxes_deliver(Inboxes *inboxes, const Reception *reception);
ReceptionList inboxes_read(const Inboxes *inboxes, ActorId listener);
