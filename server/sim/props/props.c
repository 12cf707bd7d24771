#include "sim/props/contacts.h"
#include "sim/retune.h"
#include "sim/sound/pool.h"

#define SOFT_DB (-6.0206F) // half the amplitude
#define DRAG_EVERY_S 0.4
// A prop that spawns this near a player's chest, and then gets this far sideways, was thrown.
#define IN_HAND_M 1.5F
#define THROWN_M 2.0F

bool props_is_settling(const Sim *sim, const Actor *prop)
{
    const PropState *state = prop_state(sim, prop->id);
    return sim->now_s < state->settled_s &&
           !(state->spawned_in_hand && vec3_length(vec3_flat(vec3_sub(prop->at, state->spawned_at))) > THROWN_M);
}

static float relative_speed(const ContactCommand *contact)
{
    return contact->relative_speed_m_per_s < 0 ? contact->speed_m_per_s : contact->relative_speed_m_per_s;
}

static Sound sound_of_contact(const Sim *sim, const Actor *prop, int32_t kind, Blow blow, float speed, float force_n)
{
    Sound sound = sound_from(sim, prop, kind);
    sound.blow = blow;
    sound.speed_m_per_s = speed;
    sound.force_n = force_n;
    if (sound.ignore_reason == IGNORE_NONE && props_is_settling(sim, prop)) {
        sound.ignore_reason = IGNORE_SETTLING;
    }
    return sound;
}

static void sound_blow(Sim *sim, const Actor *prop, const ContactCommand *contact, Vec3 origin)
{
    const PropTraits *traits = prop->prop;
    float speed = relative_speed(contact);
    if (contact->force_n < traits->min_force_n || contact->speed_m_per_s < traits->min_speed_m_per_s ||
        speed < traits->soft_m_per_s) {
        return;
    }
    Blow blow = speed >= traits->hard_m_per_s ? EARSHOT_BLOW_HARD : EARSHOT_BLOW_SOFT;
    Sound sound = sound_of_contact(sim, prop, traits->impact_sound, blow, speed, contact->force_n);
    sound.level_db += sim->world->noise.class_db[traits->loudness] - sound_kind(sim, &sound)->level_db;
    sound.level_db += blow == EARSHOT_BLOW_SOFT ? SOFT_DB : 0;
    sound.at = origin;
    sound.game_id = contact->game_id;
    sound_make(sim, &sound);
}

// Each side that is a prop sounds by its own thresholds.
static void sound_both_sides(Sim *sim, const ContactCommand *contact)
{
    const Actor *prop = actor_find(sim, contact->who);
    const Actor *other = actor_find(sim, contact->other);
    Vec3 striker = actor_eye(prop->prop->fixed && other ? other : prop);
    Vec3 origin = surfaces_impact_origin(sim->obstacles, vec3_add(actor_eye(prop), contact->offset), striker);
    sound_blow(sim, prop, contact, origin);
    if (other && other->prop) {
        sound_blow(sim, other, contact, origin);
    }
}

// False once it has stopped.
static bool sound_drag(Sim *sim, const Actor *prop)
{
    Drag *drag = &prop_state(sim, prop->id)->drag;
    drag->sliding &= drag->over == NO_ACTOR || actor_find(sim, drag->over);
    if (drag->sliding && sim->now_s >= drag->sounds_s) {
        const float *class_db = sim->world->noise.class_db;
        Sound sound =
            sound_of_contact(sim, prop, prop->prop->drag_sound, EARSHOT_BLOW_DRAG, drag->speed_m_per_s, drag->force_n);
        sound.level_db += class_db[prop->prop->loudness] - class_db[EARSHOT_MEDIUM];
        sound_make(sim, &sound);
        drag->sounds_s += DRAG_EVERY_S;
    }
    drag->listed = drag->sliding;
    return drag->sliding;
}

void props_step(Sim *sim)
{
    Props *props = sim->props;
    blame_spread(sim);
    for (uint32_t i = 0; i < props->blows.count; i++) {
        sound_both_sides(sim, &props->blows.items[i]);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < props->dragged.count; i++) {
        const Actor *prop = actor_find(sim, props->dragged.items[i]);
        if (prop && sound_drag(sim, prop)) {
            props->dragged.items[kept++] = prop->id;
        }
    }
    props->dragged.count = kept;
    for (uint32_t i = 0; i < props->jostled.count; i++) {
        if (actor_find(sim, props->jostled.items[i])) {
            links_tidy(sim, props->jostled.items[i]);
        }
    }
    props->jostled.count = props->blows.count = 0;
}

static void note_sliding(Sim *sim, const Actor *prop, const ContactCommand *contact)
{
    Drag *drag = &prop_state(sim, prop->id)->drag;
    if (contact->phase != EARSHOT_CONTACT_STAY || relative_speed(contact) < prop->prop->drag_m_per_s) {
        drag->sliding &= drag->over != contact->other;
        return;
    }
    if (!drag->listed) {
        ARRAY_PUSH(&sim->props->dragged, prop->id);
    }
    double sounds_s = drag->sliding ? drag->sounds_s : sim->now_s + prop->prop->drag_after_s;
    *drag = (Drag){true, true, contact->other, relative_speed(contact), contact->force_n, sounds_s};
}

// One prop's side of a contact with another actor.
static void note_link(Sim *sim, const Actor *prop, const Actor *other, ContactPhase phase)
{
    ContactLink *link = links_find(sim, prop->id, other->id);
    if (phase == EARSHOT_CONTACT_END && link) {
        link->lasting = false;
        blame_release(sim, prop->id, other->id);
    } else if (phase != EARSHOT_CONTACT_END) {
        if (other->traits && (phase != EARSHOT_CONTACT_STAY || !link)) {
            blame_touch(sim, prop->id, other->id);
        }
        links_add(sim, prop->id, other->id, phase != EARSHOT_CONTACT_HIT);
    }
    blame_jostle(sim, prop->id);
}

bool apply_contact(Sim *sim, const ContactCommand *command, Error *error)
{
    const Actor *prop = actor_get(sim, command->who);
    const Actor *other = actor_find(sim, command->other);
    if (prop == other) {
        return FAIL(error, "\"%s\" cannot touch itself", prop->name);
    }
    if (other) {
        note_link(sim, prop, other, command->phase);
    }
    if (other && other->prop) {
        note_link(sim, other, prop, command->phase);
    }
    if (command->phase == EARSHOT_CONTACT_HIT || command->phase == EARSHOT_CONTACT_BEGIN) {
        ARRAY_PUSH(&sim->props->blows, *command);
    } else {
        note_sliding(sim, prop, command);
    }
    return true;
}

bool apply_wake_prop(Sim *sim, const WakePropCommand *command, Error *error)
{
    (void)error;
    // Physics also wakes what somebody has just pushed or thrown.
    if (!blame_is_touched(sim, command->who)) {
        PropState *state = prop_state(sim, command->who);
        state->spawned_in_hand &= sim->now_s < state->settled_s;
        state->settled_s = sim->now_s + actor_get(sim, command->who)->prop->settle_s;
    }
    return true;
}

static bool is_in_a_players_reach(const Sim *sim, Vec3 at)
{
    const IdArray *players = &sim->of_kind[EARSHOT_KIND_PLAYER];
    for (uint32_t i = 0; i < players->count; i++) {
        if (vec3_distance(actor_chest(actor_get(sim, players->items[i])), at) <= IN_HAND_M) {
            return true;
        }
    }
    return false;
}

void props_start_running_sound(Sim *sim, const Actor *prop)
{
    if (prop->prop->running_sound != NO_NAME) {
        Sound sound = sound_from(sim, prop, prop->prop->running_sound);
        sound.running = true;
        sound_make(sim, &sound);
    }
}

static void spawned(Sim *sim, Actor *actor)
{
    if (!actor->prop) {
        return;
    }
    *prop_state(sim, actor->id) = (PropState){.settled_s = sim->now_s + actor->prop->settle_s,
                                              .spawned_in_hand = is_in_a_players_reach(sim, actor->at),
                                              .spawned_at = actor->at};
    props_start_running_sound(sim, actor);
}

// A bottle that shatters is removed in the tick of its last contact, which still has to sound.
static void sound_last_blows(Sim *sim, ActorId prop)
{
    Props *props = sim->props;
    blame_spread(sim);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < props->blows.count; i++) {
        const ContactCommand *blow = &props->blows.items[i];
        if (blow->who == prop || blow->other == prop) {
            sound_both_sides(sim, blow);
        } else {
            props->blows.items[kept++] = *blow;
        }
    }
    props->blows.count = kept;
}

// Its neighbours drop their side when they are next jostled.
static void removing(Sim *sim, Actor *actor)
{
    if (actor->prop) {
        sound_last_blows(sim, actor->id);
        for (uint32_t at = prop_state(sim, actor->id)->first_link; at; at = sim->props->links.items[at].next) {
            sim->props->links.items[at].lasting = false;
        }
        links_tidy(sim, actor->id);
    }
}

static void retuned(Sim *sim, const WorldDef *before)
{
    for (uint32_t i = 0; i < sim->of_kind[EARSHOT_KIND_PROP].count; i++) {
        const Actor *prop = actor_get(sim, sim->of_kind[EARSHOT_KIND_PROP].items[i]);
        prop_state(sim, prop->id)->settled_s +=
            (double)prop->prop->settle_s - retune_prop_traits(sim, before, prop)->settle_s;
    }
}

static void create(Sim *sim)
{
    sim->props = NEW(Props);
    sim->props->states = NEW_ARRAY(PropState, sim->config.max_actors);
    ARRAY_PUSH(&sim->props->links, (ContactLink){0}); // takes the place that means "none"
}

static void destroy(Sim *sim)
{
    Props *props = sim->props;
    ARRAY_FREE(&props->links);
    ARRAY_FREE(&props->jostled);
    ARRAY_FREE(&props->spreading);
    ARRAY_FREE(&props->dragged);
    ARRAY_FREE(&props->blows);
    free(props->states);
    free(props);
}

const SimModule PROPS_MODULE = {.create = create,
                                .destroy = destroy,
                                .spawned = spawned,
                                .removing = removing,
                                .retuned = retuned,
                                .saved_as = "props",
                                .archive = props_archive};
