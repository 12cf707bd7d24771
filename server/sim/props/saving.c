// What a save keeps of the props' contacts, and of who is to blame for them.
#include "sim/props/contacts.h"
#include "sim/saving/hooks.h"
#include "sim/sound/pool.h"

static void archive_link(Archive *archive, void *link)
{
    typedef ContactLink Self;
    static const SavedField ROWS[] = {SAVED(other, AS_ACTOR), SAVED(lasting, AS_FLAG), NOT_SAVED(next)};
    ARCHIVE_FIELDS(archive, ROWS, link);
}

static void archive_links(Sim *sim, const Actor *prop, Archive *archive)
{
    typedef struct Self {
        ContactLink links[MAX_CONTACTS_PER_PROP];
        uint32_t count;
    } Self;
    static const SavedField ROWS[] = {SAVED_LIST(links, count, AS_GROUP(archive_link))};
    Self chain;
    chain.count = 0;
    for (uint32_t at = prop_state(sim, prop->id)->first_link; at; at = sim->props->links.items[at].next) {
        chain.links[chain.count++] = sim->props->links.items[at];
    }
    ARCHIVE_FIELDS(archive, ROWS, &chain);
    for (uint32_t i = chain.count; archive_is_loading(archive) && i-- > 0;) { // each goes to the head of the chain
        links_add(sim, prop->id, chain.links[i].other, chain.links[i].lasting);
    }
}

// A patch may have given it a sound that runs, or another, or none.
static void archive_running_sound(Sim *sim, const Actor *prop, Archive *archive)
{
    int32_t kind = prop->prop->running_sound;
    ARCHIVE_VALUE(archive, "running_sound", kind, AS_NAME("sounds"));
    if (archive_has_loaded(archive) && kind != prop->prop->running_sound) {
        sound_stop(sim, prop->id, 0);
        props_start_running_sound(sim, prop);
    }
}

static void archive_prop(Sim *sim, Actor *prop, Archive *archive)
{
    typedef PropState Self;
    static const SavedField ROWS[] = {
        SAVED(touch.by, AS_ACTOR),      SAVED(touch.serial, AS_BITS),
        SAVED(touch.until_s, AS_TIME),  SAVED(touch.direct, AS_FLAG),
        SAVED(drag.sliding, AS_FLAG),   SAVED(drag.listed, AS_FLAG),
        SAVED(drag.over, AS_ACTOR),     SAVED(drag.speed_m_per_s, AS_VELOCITY),
        SAVED(drag.force_n, AS_NUMBER), SAVED(drag.sounds_s, AS_TIME),
        SAVED(settled_s, AS_TIME),      SAVED(spawned_in_hand, AS_FLAG),
        SAVED(spawned_at, AS_POINT),    SAVED_APART(first_link),
        SAVED_APART(link_count),
    };
    ARCHIVE_FIELDS(archive, ROWS, prop_state(sim, prop->id));
    archive_links(sim, prop, archive);
    archive_running_sound(sim, prop, archive);
}

static void archive_blow(Archive *archive, void *blow)
{
    saving_settings(archive, command_table(COMMAND_CONTACT), blow);
    if (!actor_find(archive_scope(archive)->user, ((const ContactCommand *)blow)->who)) {
        archive_drop(archive);
    }
}

void props_archive(Sim *sim, Archive *archive)
{
    typedef Props Self;
    static const SavedField ROWS[] = {
        SAVED(touch_serial, AS_BITS),
        SAVED_GROWING(jostled, AS_ACTOR_OF(KIND_PROP)),
        SAVED_GROWING(spreading, AS_ACTOR_OF(KIND_PROP)),
        SAVED_GROWING(dragged, AS_ACTOR_OF(KIND_PROP)),
        SAVED_GROWING(blows, AS_GROUP(archive_blow)),
        SAVED_APART(states),
        SAVED_APART(links),
        NOT_SAVED(first_free_link),
    };
    ARCHIVE_FIELDS(archive, ROWS, sim->props);
    saving_actors(sim, archive, "props", KIND_PROP, archive_prop);
}
