#include "match/session.h"

#include "match/connection.h"
#include "match/directory.h"
#include "match/fair_play.h"
#include "match/hint_codec.h"
#include "match/known_doors.h"
#include "match/placed_parts.h"
#include "match/receipts.h"
#include "match/relevancy.h"
#include "sim/environment/placements.h"

#include <assert.h>
#include <stdio.h>

static SpawnDef anywhere(Match *match)
{
    NavPoint point = {0};
    if (match_nav(match)) {
        nav_random_point(match->nav, &match->random, &point);
    }
    return (SpawnDef){.at = point.at, .facing = vec3(0, 0, 1)};
}

// One of the level's spawn points for that team, or else anywhere on the floor.
static SpawnDef choose_spawn(Match *match, int32_t team)
{
    SpawnArray spawns = {0};
    sim_spawns(match->sim, &spawns);
    uint32_t tried = 0;
    while (tried < spawns.count && !spawn_is_open_to(&spawns.items[(match->arrivals + tried) % spawns.count], team)) {
        tried++;
    }
    SpawnDef spawn = tried < spawns.count ? spawns.items[(match->arrivals + tried) % spawns.count] : anywhere(match);
    ARRAY_FREE(&spawns);
    return spawn;
}

static ActorId spawn_player(Match *match, const Join *join)
{
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "player_%llu", (unsigned long long)match->arrivals + 1);
    SpawnDef place = choose_spawn(match, (int32_t)join->team);
    Command spawn = {COMMAND_SPAWN, .spawn = {.name = join->name[0] ? join->name : name,
                                              .kind = EARSHOT_KIND_PLAYER,
                                              .archetype = NO_NAME,
                                              .faction = NO_NAME,
                                              .team = (int32_t)join->team,
                                              .at = place.at,
                                              .facing = place.facing}};
    Error error;
    if (!sim_apply(match->sim, &spawn, &error)) {
        return NO_ACTOR;
    }
    // The game may start it somewhere else, so until its first pose nobody sees it here.
    ActorId actor = sim_newest_actor(match->sim);
    sim_apply(match->sim, &(Command){COMMAND_DETECTABLE, .detectable = {actor, EARSHOT_SIGHT, false}}, &error);
    return actor;
}

Session *session_create(Match *match, const Join *join)
{
    Session *session = NEW(Session);
    *session = (Session){.join = *join,
                         .own_ids = rows_create(MATCH_ALLOCATOR, sizeof(IdRow), UINT32_MAX),
                         .views = rows_create(MATCH_ALLOCATOR, sizeof(PlayerView), UINT32_MAX)};
    ARRAY_PUSH(&match->sessions, session);
    return session;
}

Session *session_begin(Match *match, const Join *join, const SessionPass *pass, ActorId lent)
{
    ActorId actor = NO_ACTOR;
    if (join->role == EARSHOT_ROLE_PLAYER) {
        actor = lent != NO_ACTOR ? lent : spawn_player(match, join);
        if (actor == NO_ACTOR) {
            return NULL;
        }
    }
    Session *session = session_create(match, join);
    session->pass = *pass;
    session->actor = actor;
    session->borrowed = lent != NO_ACTOR;
    if (actor != NO_ACTOR) {
        directory_give(match, actor, session, EARSHOT_SELF, true);
        fair_play_note_arrival(match, session);
    }
    return session;
}

void session_end(Match *match, Session *session)
{
    assert(!session->connection);
    fair_play_note_departure(match, session);
    receipts_close(match, session);
    while (session->own_ids.count) {
        ActorId actor = ((const IdRow *)rows_at(&session->own_ids, 0))->actor;
        directory_release(match, actor);
        directory_find(match, actor)->owner = NULL;
        Error error;
        if (!session->borrowed) {
            sim_apply(match->sim, &(Command){COMMAND_REMOVE, .remove = {actor}}, &error);
        }
    }
    // What a host removed earlier in this tick still names it.
    for (uint32_t i = 0; !is_player(session) && i < match->entries.count; i++) {
        DirectoryEntry *entry = rows_at(&match->entries, i);
        entry->owner = entry->owner == session ? NULL : entry->owner;
    }
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        if (match->sessions.items[i] == session) {
            match->sessions.items[i] = match->sessions.items[--match->sessions.count];
        }
    }
    rows_free(&session->own_ids);
    assert(session->views.count == 0); // each went with its actor
    rows_free(&session->views);
    crypto_wipe(session, sizeof *session);
    free(session);
}

NameList session_table_names(const Match *match, uint32_t table)
{
    static const char *const KEYS[NAME_TABLES] = {
        [EARSHOT_SOUND_KINDS] = "sounds",    [EARSHOT_MATERIALS] = "materials", [EARSHOT_DOORS] = "doors",
        [EARSHOT_FOOTWEAR] = "footwear",     [EARSHOT_FACTIONS] = "factions",   [EARSHOT_ARCHETYPES] = "archetypes",
        [EARSHOT_PROP_KINDS] = "prop_kinds", [EARSHOT_NPCS] = "npcs",           [EARSHOT_PROPS] = "props",
        [EARSHOT_LIGHTS] = "lights",         [EARSHOT_ZONES] = "zones",         [EARSHOT_RECIPES] = "recipes",
        [EARSHOT_CHARACTERS] = "characters", [EARSHOT_CUES] = "cues",           [EARSHOT_LINES] = "lines",
        [EARSHOT_PARTS] = "parts",           [EARSHOT_PLACEMENTS] = "placed",
    };
    return world_names(sim_world(match->sim), KEYS[table]);
}

void session_queue_name(Connection *connection, uint32_t table, EarshotName name, const char *text)
{
    if (text) {
        NameEntry entry = {.table = table, .name = name};
        snprintf(entry.text, sizeof entry.text, "%s", text);
        connection_queue(connection, RECORD_NAME, &entry);
    }
}

static void queue_names(const Match *match, Connection *connection, uint32_t table)
{
    NameList names = session_table_names(match, table);
    EarshotName first = table == EARSHOT_PLACEMENTS ? FIRST_WORLD_PLACEMENT : name_to_wire(0);
    for (uint32_t place = 0; place < names.count; place++) {
        session_queue_name(connection, table, first + place, name_list_at(names, (int32_t)place));
    }
}

static void queue_mix_categories(const WorldDef *world, Connection *connection)
{
    EarshotMixTable table = hint_codec_mix_table(world);
    for (uint32_t i = 0; i < CATEGORY_COUNT; i++) {
        MixCategory category = mix_category_of(&table, i);
        connection_queue(connection, RECORD_MIX_CATEGORY, &category);
    }
}

void match_retuned(Match *match)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        if (match->sessions.items[i]->connection) {
            queue_mix_categories(sim_world(match->sim), match->sessions.items[i]->connection);
        }
    }
}

static void queue_mix_tables(const WorldDef *world, Connection *connection)
{
    queue_mix_categories(world, connection);
    for (uint32_t i = 0; i < world->mix.recipes.count; i++) {
        EarshotRecipe recipe = hint_codec_recipe(world, i);
        for (uint32_t layer = 0; layer < recipe.layer_count; layer++) {
            connection_queue(connection, RECORD_RECIPE_LAYER, &(RecipeLayer){0, i + 1, layer, recipe.layers[layer]});
        }
    }
}

void session_welcome(Match *match, Session *session, bool resumed)
{
    Connection *connection = session->connection;
    for (uint32_t table = 0; table < NAME_TABLES; table++) {
        queue_names(match, connection, table);
    }
    queue_mix_tables(sim_world(match->sim), connection);
    known_doors_welcome(match, session);
    EarshotConnected welcome = {.role = session->join.role,
                                .team = session->join.team,
                                .tick_hz = sim_config(match->sim)->tick_hz,
                                .resumed = resumed,
                                .run = match->run,
                                .resets = (uint32_t)match->counts.resets,
                                .loaded = sim_is_loaded(match->sim)};
    const Actor *actor = sim_actor(match->sim, session->actor);
    if (actor) {
        welcome.at = to_wire(actor->at);
        welcome.facing = to_wire(actor->facing);
    }
    connection_queue(connection, RECORD_CONNECTED, &welcome);
    placed_parts_welcome(match, session);
}
