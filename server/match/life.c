// A match's life: it begins, may be reset any number of times, drains and stops.
#include "match/connection.h"
#include "match/directory.h"
#include "match/event_index.h"
#include "match/fair_play.h"
#include "match/ingest.h"
#include "match/relevancy.h"
#include "match/returning.h"
#include "match/session.h"
#include "sim/level_bakes.h"

#include <assert.h>

MatchOptions match_default_options(void)
{
    return (MatchOptions){.max_connections = 1024 + 64,
                          .max_clients = 1024,
                          .max_hosted_actors = MATCH_MAX_HOSTED_ACTORS,
                          .name = "",
                          .withholds = true,
                          .view_range_m = LEVEL_MAX_EXTENT_M,
                          .heard_step_deg = 20,
                          .bytes_per_s = 16000,
                          .max_speed_m_per_s = 10,
                          .max_climb_m = 3,
                          .reach_m = 40,
                          .loudest_impact = EARSHOT_VERY_LOUD};
}

Match *match_create(Sim *sim, const MatchOptions *options, MessageSink sink)
{
    Match *match = NEW(Match);
    match->options = *options;
    match->sink = sink;
    crypto_random(&match->run, sizeof match->run);
    match->connections = NEW_ARRAY(Connection *, options->max_connections);
    if (sim) {
        match_begin(match, sim);
    }
    return match;
}

void match_take_sim(Match *match, Sim *sim)
{
    assert(!match->sim);
    match->sim = sim;
    match->relevancy = relevancy_create(sim_config(sim));
    match->event_index = NEW(EventIndex);
    match->entries = rows_create(MATCH_ALLOCATOR, sizeof(DirectoryEntry), UINT32_MAX);
    match->server_ids = rows_create(MATCH_ALLOCATOR, sizeof(IdRow), UINT32_MAX);
    match->random = random_stream(sim_config(sim)->seed, UINT64_MAX);
}

void match_begin(Match *match, Sim *sim)
{
    match_take_sim(match, sim);
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        directory_add(match, actor->id);
    }
}

NavQuery *match_nav(Match *match)
{
    const Level *level = sim_walking_level(match->sim);
    if (level->navmesh && (!match->nav || match->nav_revision != sim_walking_revision(match->sim))) {
        nav_query_destroy(match->nav);
        match->nav = nav_query_create(level);
        match->nav_revision = sim_walking_revision(match->sim);
    }
    return match->nav;
}

static void send_everybody_away(Match *match, EarshotStatus reason)
{
    for (uint32_t i = 0; i < match->options.max_connections; i++) {
        if (match->connections[i]) {
            connection_refuse(match, match->connections[i], reason);
        }
    }
    while (match->sessions.count) {
        session_end(match, match->sessions.items[0]);
    }
}

static void release_the_world(Match *match)
{
    if (match->nav) {
        nav_query_destroy(match->nav);
    }
    relevancy_destroy(match->relevancy, sim_config(match->sim));
    event_index_destroy(match->event_index);
    rows_free(&match->entries);
    rows_free(&match->server_ids);
    ARRAY_FREE(&match->sessions);
    ARRAY_FREE(&match->route);
    fair_play_forget_departures(match);
}

// What lasts is named, and not what goes, so that a field that is added later cannot leak into the next match.
static void end(Match *match, EarshotStatus reason)
{
    send_everybody_away(match, reason);
    if (match->sim) {
        release_the_world(match);
    }
    *match = (Match){.options = match->options,
                     .sink = match->sink,
                     .keys = match->keys,
                     .run = match->run,
                     .handshakes = match->handshakes,
                     .started_unix_s = match->started_unix_s,
                     .ready_unix_s = match->ready_unix_s,
                     .counts = match->counts,
                     .connections = match->connections,
                     .returning = match->returning};
}

void match_reset(Match *match)
{
    returning_note_reset(match);
    match->counts.resets++;
    end(match, EARSHOT_MATCH_RESET);
}

void handle_reset_match(IngestRequest *request, const AnyRecord *record)
{
    (void)record;
    ingest_fail(request, request->match->is_draining ? EARSHOT_SERVER_DRAINING : EARSHOT_OK);
    request->match->wants_reset |= request->status == EARSHOT_OK;
}

bool match_wants_reset(const Match *match)
{
    return match->wants_reset;
}

void match_drain(Match *match)
{
    match->is_draining = true;
    match->wants_reset = false;
}

void match_stop(Match *match)
{
    returning_forget(match);
    end(match, EARSHOT_SERVER_STOPPED);
    match->has_stopped = true;
}

void match_destroy(Match *match)
{
    if (match) {
        match_stop(match);
        free(match->connections);
        crypto_wipe(match, sizeof *match);
        free(match);
    }
}

void match_set_keys(Match *match, const Keyring *keys)
{
    match->keys = *keys;
}

void match_set_time(Match *match, double now_s, uint64_t unix_s)
{
    match->now_s = now_s;
    match->unix_s = unix_s;
    match->started_unix_s = match->started_unix_s ? match->started_unix_s : unix_s;
    match->ready_unix_s = match->ready_unix_s || !match->sim ? match->ready_unix_s : unix_s;
}

void match_set_lag(Match *match, double lag_s)
{
    match->lag_s = lag_s;
}

const MatchCounts *match_counts(const Match *match)
{
    return &match->counts;
}
