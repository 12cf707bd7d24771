// Reads the server's records into state and events.
#include "client.h"
#include "mix/reverb.h"
#include "pose_history.h"

#include <math.h>
#include <string.h>

enum {
    MAX_NAMES = 1 << 18,
    MAX_DOORS = 1 << 16,
    MAX_RECIPES = 1 << 12,
    // With this many events waiting the game is not keeping up, and would only play more sounds late.
    CROWDED_QUEUE = 8192,
};

// Kept beside each hint.
typedef struct HintNote {
    double refreshed_s;
} HintNote;

void replicated_state_reset(ReplicatedState *replicated, Allocator allocator)
{
    replicated_state_free(replicated);
    *replicated = (ReplicatedState){.names = rows_create(allocator, sizeof(NameRow), MAX_NAMES),
                                    .doors = rows_create(allocator, sizeof(DoorRow), MAX_DOORS),
                                    .recipes = rows_create(allocator, sizeof(RecipeRow), MAX_RECIPES)};
    for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
        RecordType type = state_type(kind);
        uint32_t extra_size = type == RECORD_ACTOR ? sizeof(PoseHistory) : type == RECORD_HINT ? sizeof(HintNote) : 0;
        replicated->mirrors[kind] = mirror_create(allocator, type, extra_size, STATE_MAX_ROWS);
    }
}

void replicated_state_forget_tables(ReplicatedState *replicated)
{
    for (uint32_t i = 0; i < replicated->names.count; i++) {
        allocator_resize(replicated->names.allocator, ((NameRow *)rows_at(&replicated->names, i))->text, 0);
    }
    rows_free(&replicated->names);
    rows_free(&replicated->recipes);
    replicated->mix_table = (EarshotMixTable){0};
}

void replicated_state_free(ReplicatedState *replicated)
{
    for (uint32_t kind = 0; kind < STATE_KINDS; kind++) {
        mirror_free(&replicated->mirrors[kind]);
    }
    rows_free(&replicated->doors);
    replicated_state_forget_tables(replicated);
}

static EarshotStatus push(EarshotClient *client, uint32_t type, const void *member, size_t size)
{
    return event_queue_push(&client->events, type, member, size) ? EARSHOT_OK : EARSHOT_OUT_OF_MEMORY;
}

// A host that is reconnecting goes on looking up names, and must never find only some of them.
static ReplicatedState *tables_of(EarshotClient *client)
{
    return client->phase == PHASE_JOINING ? &client->arriving : &client->replicated;
}

// An empty text says that the name has gone with its part.
static EarshotStatus learn_name(ReplicatedState *replicated, const NameEntry *entry)
{
    NameRow *row = rows_find_or_add(&replicated->names, name_key(entry->table, entry->name));
    if (row && !*entry->text) {
        allocator_resize(replicated->names.allocator, row->text, 0);
        rows_remove(&replicated->names, row->key);
        return EARSHOT_OK;
    }
    size_t size = strlen(entry->text) + 1;
    char *text = row ? allocator_resize(replicated->names.allocator, row->text, size) : NULL;
    if (!text) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    row->text = memcpy(text, entry->text, size);
    return EARSHOT_OK;
}

static void learn_mix_category(EarshotMixTable *table, const MixCategory *entry)
{
    table->size = sizeof *table;
    table->ally_ultimate_gain_db = entry->ally_ultimate_gain_db;
    table->wall_loss_share = entry->wall_loss_share;
    table->room_gain_share = entry->room_gain_share;
    table->categories[entry->category] = entry->mix;
}

static EarshotStatus learn_recipe_layer(ReplicatedState *replicated, const RecipeLayer *entry)
{
    RecipeRow *row = rows_find_or_add(&replicated->recipes, entry->recipe);
    if (!row) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    row->recipe.layers[entry->index] = entry->layer;
    row->recipe.layer_count = entry->index + 1;
    return EARSHOT_OK;
}

// Before the welcome, doors are state and not news.
static EarshotStatus learn_door(EarshotClient *client, const EarshotDoor *door)
{
    DoorRow *row = rows_find_or_add(&tables_of(client)->doors, door->door);
    if (!row) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    row->door = *door;
    return client->phase == PHASE_JOINED ? push(client, EARSHOT_EVENT_DOOR, door, sizeof *door) : EARSHOT_OK;
}

static EarshotStatus forget_door(EarshotClient *client, const EarshotDoor *door)
{
    bool was_known = rows_find(&client->replicated.doors, door->door) != NULL;
    rows_remove(&client->replicated.doors, door->door);
    return was_known ? push(client, EARSHOT_EVENT_DOOR_REMOVED, door, sizeof *door) : EARSHOT_OK;
}

static EarshotStatus accept_welcome(EarshotClient *client, const EarshotConnected *welcome)
{
    if (client->phase != PHASE_JOINING || !welcome->tick_hz) {
        return EARSHOT_MALFORMED;
    }
    replicated_state_free(&client->replicated);
    client->replicated = client->arriving;
    client->arriving = (ReplicatedState){0};
    client->replicated.role = welcome->role;
    client->replicated.tick_s = 1.0 / welcome->tick_hz;
    client->phase = PHASE_JOINED;
    client->state = EARSHOT_CONNECTED;
    client->reason = EARSHOT_OK;
    client->has_match = true;
    EarshotConnected told = *welcome;
    EarshotStatus status = restoring_finish(client, &told);
    if (status != EARSHOT_OK) {
        return status;
    }
    client_log(client, EARSHOT_LOG_INFO, "connected%s",
               told.restored  ? ", and restored the match"
               : told.resumed ? " again"
                              : "");
    return push(client, EARSHOT_EVENT_CONNECTED, &told, sizeof told);
}

static EarshotStatus learn_rejection(EarshotClient *client, const EarshotRejected *rejected)
{
    if (!hosting_learn_rejection(client, rejected)) {
        return EARSHOT_OK;
    }
    client_log(client, EARSHOT_LOG_WARNING, "the server declined %s of %u: %s%s%s", rejected->command,
               rejected->subject, earshot_status_text(rejected->reason), rejected->detail[0] ? ": " : "",
               rejected->detail);
    return push(client, EARSHOT_EVENT_REJECTED, rejected, sizeof *rejected);
}

static EarshotStatus learn_time(EarshotClient *client, const EarshotTick *tick)
{
    ReplicatedState *replicated = &client->replicated;
    replicated->server_s += (uint32_t)(tick->time_ms - replicated->server_ms) / 1000.0;
    bool is_news = tick->time_ms != replicated->server_ms;
    replicated->server_ms = tick->time_ms;
    double lead_s = client->now_s - replicated->server_s;
    replicated->clock_lead_s = replicated->has_clock ? fmin(replicated->clock_lead_s, lead_s) : lead_s;
    replicated->has_clock = true;
    bool wanted = is_news && !client->relayed.has_begun && client->options.wants & EARSHOT_WANT_TICKS &&
                  client->events.count < CROWDED_QUEUE;
    return wanted ? push(client, EARSHOT_EVENT_TICK, tick, sizeof *tick) : EARSHOT_OK;
}

static bool is_fresh(EarshotClient *client, const SoundRecord *record)
{
    ReplicatedState *replicated = &client->replicated;
    bool is_repeat = ack_log_status(&replicated->sounds, record->serial) == ACK_ARRIVED;
    ack_log_add(&replicated->sounds, record->serial);
    bool may_be_repeat = replicated->sounds.newest - record->serial >= ACK_LOG_SPAN;
    double late_s = client->now_s - replicated->clock_lead_s - replicated->server_s + record->age_ms / 1000.0;
    bool is_in_time = late_s <= SOUND_EXPIRY_S && !replicated->is_undated;
    return !is_repeat && !may_be_repeat && is_in_time && client->events.count < CROWDED_QUEUE;
}

static EarshotStatus learn_sound(EarshotClient *client, const SoundRecord *record)
{
    EarshotSoundEvent event = {.sound = record->sound, .hint.size = sizeof event.hint};
    event.sound.size = sizeof event.sound;
    bool has_hint = earshot_get_hint(client, event.sound.listener, event.sound.emitter, &event.hint) == EARSHOT_OK;
    if (event.sound.flags & EARSHOT_SOUND_DETACHED) {
        event.hint = client->replicated.own_hint;
        has_hint = true;
    }
    bool wanted = event.sound.flags & EARSHOT_SOUND_STOPPED || (is_fresh(client, record) && has_hint);
    return wanted ? push(client, EARSHOT_EVENT_SOUND, &event, sizeof event) : EARSHOT_OK;
}

static EarshotStatus learn(EarshotClient *client, RecordType type, const AnyRecord *record)
{
    uint32_t event_type = record_info(type)->event_type;
    switch (type) {
    case RECORD_ACK:
        ack_log_merge(&client->sealed.delivered, &record->ack);
        return EARSHOT_OK;
    case RECORD_SERIAL:
        client->sealed.rejected_serial = record->serial;
        return EARSHOT_OK;
    case RECORD_RECEIPT:
        hosting_learn_receipt(client, record->receipt.number);
        return EARSHOT_OK;
    case RECORD_RENEWAL:
        client->renewal = record->renewal;
        return EARSHOT_OK;
    case RECORD_MIX_CATEGORY:
        learn_mix_category(&tables_of(client)->mix_table, &record->mix_category);
        return EARSHOT_OK;
    case RECORD_OWN_HINT:
        client->replicated.own_hint = record->own_hint;
        reverb_split_loss(&client->replicated.own_hint);
        return EARSHOT_OK;
    case RECORD_NAME:
        return learn_name(tables_of(client), &record->name);
    case RECORD_RECIPE_LAYER:
        return learn_recipe_layer(tables_of(client), &record->recipe_layer);
    case RECORD_DOOR:
        return learn_door(client, &record->door);
    case RECORD_DOOR_REMOVED:
        return forget_door(client, &record->door_removed);
    case RECORD_CONNECTED:
        return accept_welcome(client, &record->connected);
    case RECORD_REJECTED:
        return learn_rejection(client, &record->rejected);
    case RECORD_TICK:
        return learn_time(client, &record->tick);
    case RECORD_SOUND:
        return learn_sound(client, &record->sound);
    default:
        return event_type ? push(client, event_type, record, record->ack.size) : EARSHOT_MALFORMED;
    }
}

static void note_actor(void *context, const void *value, void *history)
{
    EarshotClient *client = context;
    const EarshotActor *actor = value;
    pose_history_add(history, actor, client->replicated.server_s, client->replicated.tick_s);
    observing_note_actor(client, actor);
}

static void note_hint(void *context, const void *hint, void *note)
{
    EarshotClient *client = context;
    ((HintNote *)note)->refreshed_s = client->now_s;
    relay_note_hint(&client->relay, hint);
}

EarshotStatus replicated_state_read_record(EarshotClient *client, Channel channel, RecordType type, Reader body)
{
    const RecordInfo *info = record_info(type);
    if (info->key_count) {
        Mirror *mirror = &client->replicated.mirrors[state_kind(type)];
        MirrorVisitor *visit = type == RECORD_ACTOR ? note_actor : type == RECORD_HINT ? note_hint : NULL;
        return channel == CHANNEL_STATE && mirror_read(mirror, body, visit, client) ? EARSHOT_OK : EARSHOT_MALFORMED;
    }
    AnyRecord record;
    return layout_read(info->layout, body, &record) ? learn(client, type, &record) : EARSHOT_MALFORMED;
}

EarshotStatus replicated_state_read(EarshotClient *client, Channel channel, Reader payload)
{
    uint32_t type;
    Reader body;
    while (bytes_read_record(&payload, &type, &body)) {
        EarshotStatus status =
            record_info(type) ? replicated_state_read_record(client, channel, (RecordType)type, body) : EARSHOT_OK;
        if (status != EARSHOT_OK) {
            return status;
        }
    }
    return payload.failed ? EARSHOT_MALFORMED : EARSHOT_OK;
}

double replicated_state_hint_refreshed_s(const Mirror *hints, const EarshotHint *hint)
{
    return ((const HintNote *)mirror_extra(hints, hint))->refreshed_s;
}

void replicated_state_expire_hints(ReplicatedState *replicated, double now_s)
{
    Mirror *hints = &replicated->mirrors[state_kind(RECORD_HINT)];
    for (uint32_t i = hints->rows.count; i-- > 0;) {
        const EarshotHint *hint = mirror_at(hints, i);
        if (fabs(now_s - replicated_state_hint_refreshed_s(hints, hint)) > HINT_EXPIRY_S) {
            rows_remove(&hints->rows, state_key(hint->listener, hint->emitter));
        }
    }
}
