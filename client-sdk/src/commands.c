// The calls that send commands. Each record's table does the checking.
#include "client.h"

static EarshotStatus decline(const EarshotClient *client, RecordType type, EarshotStatus status)
{
    client_log(client, EARSHOT_LOG_WARNING, "%s: %s", record_info(type)->name, earshot_status_text(status));
    return status;
}

// A game goes on calling while there is no connection, so that is not worth a line in its log.
static EarshotStatus take(const EarshotClient *client, RecordType type, const void *given, AnyRecord *record)
{
    const RecordInfo *info = record_info(type);
    if (!client || !sized_take(record, info->layout->struct_size, given)) {
        client_log(client, EARSHOT_LOG_WARNING, "%s: the struct is null, or its size is not set", info->name);
        return EARSHOT_INVALID_ARGUMENT;
    }
    const WireField *invalid = layout_find_invalid(info->layout, record);
    if (invalid) {
        client_log(client, EARSHOT_LOG_WARNING, "%s: \"%s\" is %s", info->name, invalid->name,
                   invalid->type == FIELD_TEXT ? "too long" : "out of range, or not a number");
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (client->state != EARSHOT_CONNECTED) {
        bool can_wait = client->state == EARSHOT_RECONNECTING && client->command_log.is_open &&
                        info->restore.kind != RESTORE_KIND_NEVER;
        return can_wait ? EARSHOT_OK : EARSHOT_WRONG_STATE;
    }
    return info->senders >> client->replicated.role & 1 ? EARSHOT_OK : decline(client, type, EARSHOT_BEYOND_ROLE);
}

static EarshotStatus check_list(const EarshotClient *client, RecordType type, const AnyRecord *record,
                                const void *items)
{
    const char *name = record_info(type)->name;
    const RecordInfo *item = record_info(record_list(type).item);
    for (uint32_t i = 0; item && i < record_list_length(type, record); i++) {
        if (!items) {
            client_log(client, EARSHOT_LOG_WARNING, "%s: the array is null", name);
            return EARSHOT_INVALID_ARGUMENT;
        }
        AnyRecord each = record_list_item(type, items, i);
        const WireField *invalid = layout_find_invalid(item->layout, &each);
        if (invalid) {
            client_log(client, EARSHOT_LOG_WARNING, "%s: %s number %u: \"%s\" is out of range, or not a number", name,
                       item->name, i, invalid->name);
            return EARSHOT_INVALID_ARGUMENT;
        }
    }
    return EARSHOT_OK;
}

static EarshotStatus submit(EarshotClient *client, RecordType type, const AnyRecord *record, const void *items)
{
    EarshotStatus status = EARSHOT_OK;
    if (client->command_log.is_open && restore_kind(type) != RESTORE_KIND_NEVER) {
        status =
            type == RECORD_POSE ? hosting_pose(client, &record->pose) : hosting_command(client, type, record, items);
    } else if (type == RECORD_POSE) {
        status = replica_set(&client->poses, type, record, 1) ? EARSHOT_OK : EARSHOT_OUT_OF_MEMORY;
    } else if (client_send_is_backed_up(client)) {
        status = EARSHOT_BUSY;
    } else {
        if (items) {
            client_send_list(client, type, record, items);
        }
        client_send_record(client, type, record);
    }
    return status == EARSHOT_OK ? status : decline(client, type, status);
}

static EarshotStatus command(EarshotClient *client, RecordType type, const void *given, const void *items)
{
    AnyRecord record;
    EarshotStatus status = take(client, type, given, &record);
    status = status == EARSHOT_OK ? check_list(client, type, &record, items) : status;
    status = status == EARSHOT_OK ? submit(client, type, &record, items) : status;
    if (status == EARSHOT_OK && type == RECORD_REMOVE) {
        relay_drop(&client->relay, record.remove.actor);
    }
    return status;
}

EarshotStatus earshot_set_pose(EarshotClient *client, const EarshotPose *pose)
{
    AnyRecord record;
    EarshotStatus status = take(client, RECORD_POSE, pose, &record);
    if (status != EARSHOT_OK) {
        return status;
    }
    if (!client->command_log.is_open) { // a player
        if (record.pose.actor > EARSHOT_SELF) {
            return decline(client, RECORD_POSE, EARSHOT_BEYOND_ROLE);
        }
        record.pose.actor = EARSHOT_SELF;
        record.pose.serial = 0;
        record.pose.teleports = client->sealed.teleports;
    }
    return record.pose.actor ? submit(client, RECORD_POSE, &record, NULL)
                             : decline(client, RECORD_POSE, EARSHOT_INVALID_ARGUMENT);
}

// ---- All the other calls, from their descriptions. Each has to match its declaration in the public header. ----

// A call's fields come as a sequence, (Type, name, value)(Type, name, value). Each pair of macros below takes turns to
// walk it, and FOR_EACH renames the one that is left over to an empty one.
#define FOR_EACH(FIRST, sequence) DROP_LAST(FIRST sequence)
#define DROP_LAST(...) DROP_LAST_EXPANDED(__VA_ARGS__)
#define DROP_LAST_EXPANDED(...) __VA_ARGS__##_END
#define PARAMETER(Type, name, value) , Type name NEXT_PARAMETER
#define NEXT_PARAMETER(Type, name, value) , Type name PARAMETER
#define PARAMETER_END
#define NEXT_PARAMETER_END
#define INITIALISER(Type, name, value) , .name = (value)NEXT_INITIALISER
#define NEXT_INITIALISER(Type, name, value) , .name = (value)INITIALISER
#define INITIALISER_END
#define NEXT_INITIALISER_END

#define ON_PARAMETER(Type, name, value) (Type, name, value)
#define ON_CALL(UPPER, lower, fields)                                                                  \
    EarshotStatus earshot_##lower(EarshotClient *client FOR_EACH(PARAMETER, fields))                   \
    {                                                                                                  \
        struct lower##_arguments arguments = {.size = sizeof arguments FOR_EACH(INITIALISER, fields)}; \
        return command(client, RECORD_##UPPER, &arguments, NULL);                                      \
    }
#define ON_LIST_CALL(UPPER, lower, ITEM, Item, fields)                                                                 \
    EarshotStatus earshot_##lower(EarshotClient *client FOR_EACH(PARAMETER, fields), const Item *items,                \
                                  uint32_t count)                                                                      \
    {                                                                                                                  \
        struct lower##_arguments arguments = {.size = sizeof arguments FOR_EACH(INITIALISER, fields), .count = count}; \
        return command(client, RECORD_##UPPER, &arguments, items);                                                     \
    }
#define ON_STRUCT_CALL(UPPER, lower, Struct)                                  \
    EarshotStatus earshot_##lower(EarshotClient *client, const Struct *given) \
    {                                                                         \
        return command(client, RECORD_##UPPER, given, NULL);                  \
    }
#include "schema/commands.def"
