// Fills the state channel's messages with sounds and deltas, the most important first, within a client's budget.
#include "match/connection.h"
#include "match/directory.h"
#include "match/hint_codec.h"
#include "match/relevancy.h"
#include "match/replicate.h"
#include "match/update_rate.h"

#include <assert.h>

// How long a sound may wait for room. The less it matters, the sooner it is better dropped than late.
static const double PATIENCE_S[] = {[EARSHOT_BUCKET_HIGH] = 0.25,
                                    [EARSHOT_BUCKET_MEDIUM] = 0.25,
                                    [EARSHOT_BUCKET_LOW] = 0.12,
                                    [EARSHOT_BUCKET_CULL] = 0.07};
// Until it is first sent. A crowd always has more steps, so a longer queue would carry few more, and make them late.
#define CULLED_QUEUE_S 0.02
#define TRUSTED_BYTES_PER_S 4e6F
// A client that has acknowledged nothing for this long has stalled, and gets only a sign of life.
#define STALLED_S 1.0
#define BEHIND_S 0.3 // since all the state that was due found room
#define SIGN_OF_LIFE_S 0.5
#define BYTES_PER_SOUND 60.0F // roughly, with its hint

enum {
    SOUND_RANKS = EARSHOT_BUCKET_CULL + 1,
    PLAYER_MAX_WAITING_SOUNDS = 64,
    HOST_MAX_WAITING_SOUNDS = 8192,
    SMALLEST_USEFUL_PAYLOAD = 160, // at a high tick rate, the budget is saved up for this much
    MAX_MESSAGES_PER_TICK = 128,
};

static void forget_loop(Connection *connection, const EarshotSound *stop)
{
    for (uint32_t i = 0; i < connection->sounds.count; i++) {
        WaitingSound *waiting = &connection->sounds.items[i];
        if (waiting->record.sound.instance == stop->instance && waiting->record.sound.listener == stop->listener) {
            waiting->sends = SOUND_MAX_SENDS;
        }
    }
}

static uint32_t rank_of(const PlayEvent *play)
{
    return play->hint.bucket == EARSHOT_BUCKET_NONE || play->flags & EARSHOT_SOUND_ULTIMATE ? 0 : play->hint.bucket;
}

// Each better rank may queue as many again, so that a crowd's footsteps never keep out a threat.
static bool claim_room(const Session *session, uint32_t rank)
{
    assert(rank < SOUND_RANKS);
    Connection *connection = session->connection;
    if (rank == EARSHOT_BUCKET_CULL) {
        if (!connection->room_for_culled) {
            return false;
        }
        connection->room_for_culled--;
    }
    uint32_t room = is_player(session) ? PLAYER_MAX_WAITING_SOUNDS : HOST_MAX_WAITING_SOUNDS;
    return connection->sounds.count < room * (SOUND_RANKS - rank);
}

static void count_expired(Connection *connection, uint32_t rank)
{
    connection->sounds_expired++;
    connection->ranked_sounds_expired += rank < EARSHOT_BUCKET_CULL;
}

static WaitingSound waiting_sound(const Match *match, const PlayerView *view, const PlayEvent *play)
{
    WaitingSound waiting = {.record.sound = hint_codec_sound(play), .made_s = match->now_s, .rank = rank_of(play)};
    waiting.record.sound.listener = view->id;
    return waiting;
}

static void stop_sound(const Match *match, Session *session, const PlayerView *view, const PlayEvent *play)
{
    SoundRecord record = waiting_sound(match, view, play).record;
    record.sound.emitter = directory_id(match, session, play->hint.emitter);
    forget_loop(session->connection, &record.sound);
    connection_queue(session->connection, RECORD_SOUND, &record);
}

void snapshot_add_sound(const Match *match, Session *session, PlayerView *view, const PlayEvent *play)
{
    Connection *connection = session->connection;
    if (play->flags & EARSHOT_SOUND_STOPPED) {
        stop_sound(match, session, view, play);
        return;
    }
    if (!claim_room(session, rank_of(play))) {
        count_expired(connection, rank_of(play));
        return;
    }
    WaitingSound waiting = waiting_sound(match, view, play);
    EarshotSound *sound = &waiting.record.sound;
    bool detached = play->flags & EARSHOT_SOUND_DETACHED || !actor_snapshot_find(match, play->hint.emitter);
    PlayEvent heard = *play;
    relevancy_hear(match, view, &heard, detached);
    sound->emitter = directory_id(match, session, heard.hint.emitter);
    sound->fade_db = heard.fade_db;
    if (detached) {
        sound->flags |= EARSHOT_SOUND_DETACHED;
        sound->seed = sound->emitter ? sound->seed : sound->seed & UINT16_MAX; // the rest would say who it was
        waiting.own_hint = hint_codec_hint(&heard.hint);
        waiting.own_hint.listener = sound->listener;
        waiting.own_hint.emitter = sound->emitter;
    }
    ARRAY_PUSH(&connection->sounds, waiting);
}

static bool has_arrived(const Connection *connection, const WaitingSound *waiting)
{
    for (uint32_t i = 0; i < waiting->sends; i++) {
        if (ack_log_status(&connection->delivered, waiting->sent_in[i]) == ACK_ARRIVED) {
            return true;
        }
    }
    return false;
}

static void retire_sounds(const Match *match, Connection *connection)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < connection->sounds.count; i++) {
        const WaitingSound *waiting = &connection->sounds.items[i];
        bool is_queued_culled = waiting->rank == EARSHOT_BUCKET_CULL && !waiting->sends;
        if (match->now_s - waiting->made_s > (is_queued_culled ? CULLED_QUEUE_S : PATIENCE_S[waiting->rank])) {
            if (!waiting->sends) {
                count_expired(connection, waiting->rank);
            }
        } else if (waiting->sends < SOUND_MAX_SENDS && !has_arrived(connection, waiting)) {
            connection->sounds.items[kept++] = *waiting;
        }
    }
    connection->sounds.count = kept;
}

// The hint goes ahead of the sound in the same message, so it is readable by the time the sound is delivered.
static bool write_sound(const Match *match, Connection *connection, WaitingSound *waiting, Writer *payload)
{
    assert(waiting->sends < SOUND_MAX_SENDS);
    uint32_t sequence = connection->envelope.last_sent[CHANNEL_STATE] + 1;
    SoundRecord *record = &waiting->record;
    record->serial = waiting->sends ? record->serial : connection->sound_serial + 1;
    record->age_ms = (uint32_t)((match->now_s - waiting->made_s) * 1000);
    uint64_t hint_key = state_key(record->sound.listener, record->sound.emitter);
    bool has_hint = record->sound.flags & EARSHOT_SOUND_DETACHED
                        ? record_write(payload, RECORD_OWN_HINT, &waiting->own_hint)
                        : replica_write_one(&connection->replica, RECORD_HINT, hint_key, payload, sequence);
    if (!has_hint || !record_write(payload, RECORD_SOUND, record)) {
        return false;
    }
    connection->sound_serial += !waiting->sends;
    connection->sounds_sent += !waiting->sends;
    waiting->sent_in[waiting->sends++] = sequence;
    waiting->sent_tick = sim_tick(match->sim);
    return true;
}

// A repeat counts as one rank lower. Returns true once nothing is left.
static bool write_sounds(const Match *match, Connection *connection, uint32_t first_rank, uint32_t last_rank,
                         Writer *payload)
{
    for (uint32_t rank = first_rank; rank <= last_rank; rank++) {
        for (uint32_t i = 0; i < connection->sounds.count; i++) {
            WaitingSound *waiting = &connection->sounds.items[i];
            bool is_due = waiting->rank + (waiting->sends > 0) == rank && waiting->sent_tick != sim_tick(match->sim);
            if (is_due && !write_sound(match, connection, waiting, payload)) {
                return false;
            }
        }
    }
    return true;
}

// Sounds may fill two thirds. While the state is behind, culled ones get only the first third, or a crowd's steps would
// leave its places stale. Then all may have whatever the state leaves.
static bool write_news(const Match *match, Connection *connection, Writer *payload)
{
    size_t capacity = payload->capacity;
    payload->capacity = capacity * 2 / 3;
    write_sounds(match, connection, 0, EARSHOT_BUCKET_LOW, payload);
    if (match->now_s - connection->caught_up_s > BEHIND_S) {
        payload->capacity = capacity / 3 > payload->size ? capacity / 3 : payload->size;
    }
    write_sounds(match, connection, EARSHOT_BUCKET_CULL, EARSHOT_BUCKET_CULL, payload);
    payload->capacity = capacity;
    bool all_state = replica_write(&connection->replica, payload, connection->envelope.last_sent[CHANNEL_STATE] + 1);
    connection->caught_up_s = all_state ? match->now_s : connection->caught_up_s;
    return write_sounds(match, connection, 0, SOUND_RANKS, payload) && all_state;
}

// Returns true once nothing is left.
static bool seal_message(const Match *match, Connection *connection, const EarshotTick *tick, size_t capacity,
                         bool stalled)
{
    uint8_t bytes[PAYLOAD_MAX_SIZE];
    Writer payload = writer_into(bytes, capacity);
    Ack ack = ack_log_summary(&connection->received);
    record_write(&payload, RECORD_TICK, tick);
    record_write(&payload, RECORD_ACK, &ack);
    bool finished = stalled || write_news(match, connection, &payload);
    connection_seal(connection, CHANNEL_STATE, reader_of(bytes, payload.size));
    connection->state_sent_s = match->now_s;
    return finished;
}

static uint32_t room_for_culled(const Connection *connection, float bytes_per_s)
{
    uint32_t room = (uint32_t)(bytes_per_s * PATIENCE_S[EARSHOT_BUCKET_CULL] / 3 / BYTES_PER_SOUND) + 1;
    for (uint32_t i = 0; i < connection->sounds.count && room > 1; i++) {
        room -= !connection->sounds.items[i].sends;
    }
    return room;
}

static EarshotTick tick_for(const Match *match, const Connection *connection)
{
    double now_s = match->now_s + (connection->voucher.is_local ? 0 : match->lag_s);
    EarshotTick tick = {.tick = (uint32_t)sim_tick(match->sim), .time_ms = (uint32_t)(int64_t)(now_s * 1000)};
    if (connection->session->join.wants & EARSHOT_WANT_TICKS) {
        tick.work_us = match->report.work_us;
        tick.late_ticks = match->report.late_ticks;
    }
    return tick;
}

void match_keep_alive(Match *match)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        Connection *connection = match->sessions.items[i]->connection;
        if (connection && !connection->voucher.is_local) {
            RateLimiter budget = connection->downstream; // which no time refills meanwhile
            EarshotTick tick = tick_for(match, connection);
            seal_message(match, connection, &tick, connection->max_payload_size, true);
            connection->downstream = budget;
            if (!connection_post(match, connection)) {
                connection_refuse(match, connection, EARSHOT_READS_TOO_SLOWLY);
            }
        }
    }
}

void snapshot_seal(const Match *match, Connection *connection)
{
    retire_sounds(match, connection);
    bool stalled = match->now_s - fmax(connection->session->heard_s, connection->opened_s) > STALLED_S;
    if (stalled && match->now_s - connection->state_sent_s < SIGN_OF_LIFE_S) {
        return;
    }
    EarshotTick tick = tick_for(match, connection);
    float per_s = is_player(connection->session) ? (float)match->options.bytes_per_s : TRUSTED_BYTES_PER_S;
    float per_tick = per_s / (float)sim_config(match->sim)->tick_hz;
    Rate budget = {per_s, max_f(per_tick, MESSAGE_MAX_SIZE + DATAGRAM_OVERHEAD)};
    // A burst of events may borrow from later ticks, but not starve them.
    connection->downstream.spent = min_f(connection->downstream.spent, budget.burst + per_s / 4);
    bool finished = false;
    for (uint32_t i = 0; i < MAX_MESSAGES_PER_TICK && !finished; i++) {
        float room = rate_limiter_left(&connection->downstream, budget, match->now_s) - DATAGRAM_OVERHEAD;
        if (room < SMALLEST_USEFUL_PAYLOAD) {
            break;
        }
        finished =
            seal_message(match, connection, &tick, (size_t)min_f(room, (float)connection->max_payload_size), stalled);
    }
    update_rates_learn(match, connection, finished);
    // A sound that would only expire is best never taken on: it would cost a relevant actor, a hint and a place.
    connection->room_for_culled = finished ? UINT32_MAX : room_for_culled(connection, per_s);
}
