#include "sim/sound/inboxes.h"

#include <assert.h>

void inboxes_init(Inboxes *inboxes, uint32_t max_actors)
{
    *inboxes = (Inboxes){.by_actor = NEW_ARRAY(Inbox, max_actors)};
}

void inboxes_free(Inboxes *inboxes)
{
    ARRAY_FREE(&inboxes->owners[EARSHOT_KIND_PLAYER]);
    ARRAY_FREE(&inboxes->owners[EARSHOT_KIND_NPC]);
    ARRAY_FREE(&inboxes->receptions);
    free(inboxes->by_actor);
}

void inboxes_empty(Inboxes *inboxes)
{
    for (IdArray *owners = inboxes->owners; owners < inboxes->owners + COUNT_OF(inboxes->owners); owners++) {
        while (owners->count > 0) {
            inboxes->by_actor[actor_index(owners->items[--owners->count])].count = 0;
        }
    }
}

void inboxes_count(Inboxes *inboxes, const Reception *reception)
{
    assert(reception->listener_kind < COUNT_OF(inboxes->owners)); // props do not listen
    if (inboxes->by_actor[actor_index(reception->listener)].count++ == 0) {
        ARRAY_PUSH(&inboxes->owners[reception->listener_kind], reception->listener);
    }
}

void inboxes_lay_out(Inboxes *inboxes)
{
    uint32_t total = 0;
    for (const IdArray *owners = inboxes->owners; owners < inboxes->owners + COUNT_OF(inboxes->owners); owners++) {
        for (uint32_t i = 0; i < owners->count; i++) {
            Inbox *inbox = &inboxes->by_actor[actor_index(owners->items[i])];
            uint32_t count = inbox->count;
            *inbox = (Inbox){total, 0};
            total += count;
        }
    }
    ARRAY_RESERVE(&inboxes->receptions, total);
}

void inboxes_deliver(Inboxes *inboxes, const Reception *reception)
{
    Inbox *inbox = &inboxes->by_actor[actor_index(reception->listener)];
    assert(inbox->first + inbox->count < inboxes->receptions.capacity);
    inboxes->receptions.items[inbox->first + inbox->count++] = reception;
}

ReceptionList inboxes_read(const Inboxes *inboxes, ActorId listener)
{
    Inbox inbox = inboxes->by_actor[actor_index(listener)];
    return (ReceptionList){inbox.count > 0 ? inboxes->receptions.items + inbox.first : NULL, inbox.count};
}
