#include "sim/senses/bodies.h"

#include "sim/saving/hooks.h"

static bool is_down(const Actor *actor)
{
    return actor && (actor->prop ? actor->prop->evidence : actor->life != EARSHOT_LIFE_AWAKE);
}

static bool is_enemy(const Sim *sim, const Actor *npc, const Actor *body)
{
    return !body->prop && sim_relation(sim, npc, body) == RELATION_ENEMY;
}

// Somebody who has got up and gone down again is another body.
static uint64_t key_of(const Actor *body)
{
    return (uint64_t)body->id << 32 | (uint32_t)body->fell_tick;
}

static bool is_known(const KeyArray *known, const Actor *body)
{
    uint32_t place = sorted_keys_place(known, key_of(body));
    return place < known->count && known->items[place] == key_of(body);
}

static ActorId body_of(uint64_t key)
{
    return (ActorId)(key >> 32);
}

static bool still_lies(const Sim *sim, uint64_t key)
{
    const Actor *body = actor_find(sim, body_of(key));
    return is_down(body) && key_of(body) == key;
}

static void drop_the_gone(const Sim *sim, KeyArray *known)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        if (still_lies(sim, known->items[i])) {
            known->items[kept++] = known->items[i];
        }
    }
    known->count = kept;
}

// The list has no limit: an NPC that had to forget one body for the next would be alarmed by them in turn for ever.
static void remember(const Sim *sim, KeyArray *known, const Actor *body)
{
    if (known->count == known->capacity) {
        drop_the_gone(sim, known);
    }
    sorted_keys_add(known, key_of(body));
}

bool bodies_is_news(const Sim *sim, const Actor *npc, const Actor *body)
{
    if (!is_down(body)) {
        return false;
    }
    const Perceiver *self = perceiver_of(sim, npc);
    return is_enemy(sim, npc, body) ? mind_is_after(actor_mind(sim, npc), body->id)
                                    : npc->traits->sight.finds_bodies && !is_known(&self->known_bodies, body);
}

bool bodies_is_known(const Sim *sim, const Actor *npc, const Actor *body)
{
    return is_down(body) && is_known(&perceiver_of(sim, npc)->known_bodies, body);
}

void bodies_witness_fall(const Sim *sim, const Actor *npc, ActorId enemy)
{
    Perceiver *self = perceiver_of(sim, npc);
    const Actor *body = actor_find(sim, enemy);
    if (is_down(body)) {
        remember(sim, &self->known_bodies, body);
    }
    mind_rule_out(actor_mind(sim, npc), &npc->traits->mind, enemy, sim->now_s);
}

void bodies_find(const Sim *sim, const Actor *npc, const Actor *body, EventArray *events)
{
    if (is_enemy(sim, npc, body)) {
        bodies_witness_fall(sim, npc, body->id);
        return;
    }
    Perceiver *self = perceiver_of(sim, npc);
    remember(sim, &self->known_bodies, body);
    Percept percept = {SENSE_NONE,
                       EARSHOT_CAUSE_BODY,
                       body->id,
                       body->at,
                       .certainty = 1,
                       .urge = EARSHOT_SEARCHING,
                       .importance = npc->traits->sight.body_importance};
    mind_perceive(actor_mind(sim, npc), &npc->traits->mind, &percept, sim->now_s);
    ARRAY_PUSH(events, (Event){EVENT_FOUND_BODY, .found_body = {npc->id, body->id, body->at, false}});
}

bool bodies_take_warning(const Sim *sim, const Actor *npc, ActorId subject)
{
    KeyArray *known = &perceiver_of(sim, npc)->known_bodies;
    const Actor *body = actor_find(sim, subject);
    if (!is_down(body)) {
        return true;
    }
    bool is_news = !is_known(known, body);
    // A shout about an enemy does not say that it is down.
    if (!is_enemy(sim, npc, body)) {
        remember(sim, known, body);
    }
    return is_news;
}

void bodies_archive(const Sim *sim, const Actor *npc, Archive *archive)
{
    KeyArray *known = &perceiver_of(sim, npc)->known_bodies;
    uint32_t count = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        count += still_lies(sim, known->items[i]);
    }
    uint32_t next = 0;
    for (ArchiveList list = archive_list(archive, "known_bodies", count, SIM_MAX_ACTORS); archive_next(&list);) {
        while (list.index < count && !still_lies(sim, known->items[next])) {
            next++;
        }
        ActorId body = list.index < count ? body_of(known->items[next++]) : NO_ACTOR;
        ARCHIVE_VALUE(archive, "actor", body, AS_NEEDED_ACTOR(KIND_ANY));
        if (archive_has_loaded(archive)) {
            sorted_keys_add(known, key_of(actor_get(sim, body)));
        }
    }
}
