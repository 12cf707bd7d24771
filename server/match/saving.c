#include "match/saving.h"

#include "match/directory.h"
#include "match/fair_play.h"
#include "match/known_doors.h"

enum {
    NO_SESSION = -1,
    MOST_ID = EARSHOT_FIRST_SERVER_ID / 4, // which leaves the rest of the match as many again
};

typedef struct SavedSession {
    uint32_t role, team;
    char name[EARSHOT_TEXT_SIZE];
    Claim claim;
    bool is_placed;
} SavedSession;

typedef struct SavedEntry {
    ActorId actor;
    uint32_t id; // without EARSHOT_FIRST_SERVER_ID
    int32_t session;
    EarshotId own_id;
    bool listens;
} SavedEntry;

typedef struct SavedDoor {
    ActorId player;
    int32_t door;
    DoorState state; // as the player knows it
} SavedDoor;

struct SavedMatch {
    uint32_t last_id;
    uint64_t arrivals;
    Random random;
    ARRAY(SavedSession) sessions;
    ARRAY(SavedEntry) actors;
    ARRAY(SavedDoor) known_doors;
};

static void archive_session(Archive *archive, void *session)
{
    static const char *const ROLES[] = {[EARSHOT_ROLE_PLAYER] = "player", [EARSHOT_ROLE_HOST] = "host", NULL};
    typedef SavedSession Self;
    static const SavedField ROWS[] = {
        SAVED(role, AS_CHOICE(ROLES)),
        SAVED(team, AS_BITS),
        SAVED(name, AS_TEXT),
        SAVED_AS("client", claim.client, AS_BITS),
        SAVED_AS("is_verified", claim.is_verified, AS_FLAG),
        SAVED(is_placed, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, session);
}

static void archive_entry(Archive *archive, void *entry)
{
    typedef SavedEntry Self;
    static const SavedField ROWS[] = {
        SAVED(actor, AS_ACTOR),
        SAVED(id, AS_INTEGER(0, MOST_ID)),
        SAVED(session, AS_INTEGER(NO_SESSION, INT32_MAX)),
        SAVED(own_id, AS_INTEGER(0, EARSHOT_FIRST_SERVER_ID - 1)),
        SAVED(listens, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, entry);
}

static void archive_door(Archive *archive, void *door)
{
    typedef SavedDoor Self;
    static const SavedField ROWS[] = {
        SAVED(player, AS_ACTOR),
        SAVED(door, AS_NEEDED_NAME("doors")),
        SAVED_AS("open", state.open, AS_SHARE),
        SAVED_AS("locked", state.locked, AS_FLAG),
        SAVED_AS("destroyed", state.destroyed, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, door);
}

static void archive_match(Archive *archive, void *saved)
{
    typedef SavedMatch Self;
    static const SavedField ROWS[] = {
        SAVED(last_id, AS_INTEGER(0, MOST_ID)),
        SAVED(arrivals, AS_BITS),
        SAVED(random, AS_BITS),
        SAVED_GROWING(sessions, AS_GROUP(archive_session)),
        SAVED_GROWING(actors, AS_GROUP(archive_entry)),
        SAVED_GROWING(known_doors, AS_GROUP(archive_door)),
    };
    ARCHIVE_FIELDS(archive, ROWS, saved);
}

static void saved_match_free(SavedMatch *saved)
{
    ARRAY_FREE(&saved->sessions);
    ARRAY_FREE(&saved->actors);
    ARRAY_FREE(&saved->known_doors);
    free(saved);
}

// ---- Saving ----

static void note_session(const Match *match, const Session *session, SavedMatch *saved)
{
    for (uint32_t i = 0; i < session->own_ids.count; i++) {
        const DirectoryEntry *entry = directory_find(match, ((const IdRow *)rows_at(&session->own_ids, i))->actor);
        ARRAY_PUSH(&saved->actors, (SavedEntry){(ActorId)entry->key, entry->id - EARSHOT_FIRST_SERVER_ID,
                                                (int32_t)saved->sessions.count, entry->own_id, entry->listens});
    }
    for (uint32_t place = 0; place < session->views.count; place++) {
        const PlayerView *view = rows_at(&session->views, place);
        for (uint32_t i = 0; i < view->doors.count; i++) {
            const KnownDoor *known = rows_at(&view->doors, i);
            ARRAY_PUSH(&saved->known_doors, (SavedDoor){(ActorId)view->key, (int32_t)known->key, known->state});
        }
    }
    SavedSession noted = {session->join.role, session->join.team, .claim = session->claim,
                          .is_placed = session->fair_play.placed};
    memcpy(noted.name, session->join.name, sizeof noted.name);
    ARRAY_PUSH(&saved->sessions, noted);
}

void match_save(const Match *match, Archive *archive)
{
    SavedMatch *saved = NEW(SavedMatch);
    *saved = (SavedMatch){match->last_id, match->arrivals, .random = match->random};
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        if (match->sessions.items[i]->join.role != EARSHOT_ROLE_OBSERVER) {
            note_session(match, match->sessions.items[i], saved);
        }
    }
    for (uint32_t i = 0; i < match->entries.count; i++) {
        const DirectoryEntry *entry = rows_at(&match->entries, i);
        if (!entry->owner || !sim_actor(match->sim, (ActorId)entry->key)) {
            ARRAY_PUSH(&saved->actors,
                       (SavedEntry){(ActorId)entry->key, entry->id - EARSHOT_FIRST_SERVER_ID, .session = NO_SESSION});
        }
    }
    ARCHIVE_VALUE(archive, "match", *saved, AS_GROUP(archive_match));
    saved_match_free(saved);
}

// ---- Loading ----

SavedMatch *match_read_save(Archive *archive, Error *error)
{
    SavedMatch *saved = NEW(SavedMatch);
    ARCHIVE_VALUE(archive, "match", *saved, AS_GROUP(archive_match));
    if (saved->sessions.count > SIM_MAX_ACTORS) {
        archive_refuse(archive, "the save is damaged: it has more clients than a match can");
    }
    if (!archive_check(archive, error)) {
        saved_match_free(saved);
        return NULL;
    }
    return saved;
}

// One that has just been removed keeps its id for the event that says so.
static void restore_ids(Match *match, const SavedMatch *saved)
{
    match->last_id = saved->last_id;
    for (const SavedEntry *entry = saved->actors.items; entry < END_OF(saved->actors); entry++) {
        EarshotId id = EARSHOT_FIRST_SERVER_ID | entry->id;
        if (entry->id > 0 && entry->id <= saved->last_id && sim_actor_name(match->sim, entry->actor) &&
            !directory_find(match, entry->actor) && !rows_find(&match->server_ids, id)) {
            directory_add_as(match, entry->actor, id);
        }
    }
}

static void restore_owner(Match *match, const SavedEntry *saved)
{
    const Actor *actor = sim_actor(match->sim, saved->actor);
    Session *owner = (uint32_t)saved->session < match->sessions.count ? match->sessions.items[saved->session] : NULL;
    if (!actor || !owner || directory_find(match, actor->id)->owner) {
        return;
    }
    if (!is_player(owner) && saved->own_id && !rows_find(&owner->own_ids, saved->own_id)) {
        directory_give(match, actor->id, owner, saved->own_id, saved->listens && actor->kind == EARSHOT_KIND_PLAYER);
    } else if (is_player(owner) && owner->actor == NO_ACTOR && actor->kind == EARSHOT_KIND_PLAYER) {
        owner->actor = actor->id;
        directory_give(match, actor->id, owner, EARSHOT_SELF, true);
    }
}

static void restore_sessions(Match *match, const SavedMatch *saved)
{
    for (const SavedSession *each = saved->sessions.items; each < END_OF(saved->sessions); each++) {
        Join join = {sizeof join, .role = each->role, .team = each->team};
        memcpy(join.name, each->name, sizeof join.name);
        Session *session = session_create(match, &join);
        session->claim = each->claim;
        session->is_unclaimed = session->has_spoken = true;
        session->fair_play.placed = each->is_placed;
    }
    for (const SavedEntry *entry = saved->actors.items; entry < END_OF(saved->actors); entry++) {
        restore_owner(match, entry);
    }
    for (uint32_t i = match->sessions.count; i-- > 0;) {
        Session *session = match->sessions.items[i];
        if (is_player(session) && session->actor == NO_ACTOR) {
            session_end(match, session);
        } else if (is_player(session) && session->fair_play.placed) {
            fair_play_settle(match, session);
        }
    }
}

static void restore_known_doors(Match *match, const SavedMatch *saved)
{
    for (const SavedDoor *door = saved->known_doors.items; door < END_OF(saved->known_doors); door++) {
        const DirectoryEntry *entry = directory_find(match, door->player);
        PlayerView *view = entry && entry->owner ? rows_find(&entry->owner->views, door->player) : NULL;
        if (view) {
            ((KnownDoor *)rows_insist(&view->doors, (uint32_t)door->door))->state = door->state;
        }
    }
    known_doors_watch_all(match);
}

void match_begin_saved(Match *match, Sim *sim, SavedMatch *saved)
{
    match_take_sim(match, sim);
    match->arrivals = saved->arrivals;
    match->random = saved->random;
    restore_ids(match, saved);
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        DirectoryEntry *entry = directory_add(match, actor->id);
        const Intent *intent = sim_intent(sim, actor->id);
        entry->placing.is_as_saved = true;
        if (intent) {
            entry->intent =
                (IntentEvent){actor->id, intent->activity, intent->to, intent->speed_m_per_s, intent->facing};
        }
    }
    restore_sessions(match, saved);
    restore_known_doors(match, saved);
    saved_match_free(saved);
}

bool match_awaits_saved_clients(const Match *match)
{
    return match_clients_awaited(match) > 0 || (match->sessions.count > 0 && match->counts.clients == 0);
}
