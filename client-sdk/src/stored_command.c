#include "stored_command.h"

#include <string.h>

enum {
    TYPE_BITS = 7,
    VARIANT_MASK = (1 << (31 - TYPE_BITS)) - 1,
};

#define ON_RECORD(number, UPPER, lower, Struct, ...) \
    _Static_assert(sizeof(Struct) <= MEMBER_SIZE(StoredCommand, record), #lower);
#include "schema/commands.def"

uint64_t stored_command_key(RecordType type, uint32_t subject, uint32_t variant)
{
    RecordType replaces = record_info(type)->restore.replaces;
    uint32_t setting = (uint32_t)(replaces ? replaces : type);
    // A running sound's `game_id` needs all the bits but one.
    uint32_t which =
        setting == RECORD_START_SOUND ? 1U << 31 | variant : (variant & VARIANT_MASK) << TYPE_BITS | setting;
    return (uint64_t)which << 32 | subject;
}

static uint32_t number_or_zero(const AnyRecord *record, uint16_t offset)
{
    return offset ? record_number_at(record, offset) : 0;
}

// 0 where it does not wear off. Of lives, only being knocked out does.
static float duration_s(RecordType type, const AnyRecord *record)
{
    uint16_t offset = record_info(type)->restore.seconds;
    bool is_for_good = !offset || (type == RECORD_SET_LIFE && record->set_life.life != EARSHOT_LIFE_UNCONSCIOUS);
    return is_for_good ? 0 : *(const float *)((const char *)record + offset);
}

uint32_t stored_command_placement(EarshotName name)
{
    return name < EARSHOT_FIRST_PLACED_NAME ? 0 : 1 + (name - EARSHOT_FIRST_PLACED_NAME) / EARSHOT_MAX_PART_NAMES;
}

bool stored_commands_place_alike(const StoredCommand *a, const StoredCommand *b)
{
    if (a->type != RECORD_PLACE || b->type != RECORD_PLACE) {
        return false;
    }
    EarshotPlacement first = stored_command_record(a).place;
    EarshotPlacement second = stored_command_record(b).place;
    return first.part == second.part && first.mesh == second.mesh;
}

StoredCommand stored_command_of(RecordType type, const AnyRecord *record, double now_s)
{
    const RecordInfo *info = record_info(type);
    const RestoreRule *rule = &info->restore;
    uint32_t subject = rule->thing ? record_number_at(record, rule->thing) : record_subject(type, record);
    float seconds = duration_s(type, record);
    StoredCommand stored = {stored_command_key(type, subject, number_or_zero(record, rule->variant)),
                            .until_s = seconds > 0 ? now_s + seconds : 0, .type = type,
                            .actor =
                                rule->thing || type == RECORD_REMOVE ? number_or_zero(record, rule->carrier) : subject};
    stored.placement = stored_command_placement(number_or_zero(record, rule->name));
    memcpy(stored.record, record, info->layout->struct_size);
    return stored;
}

AnyRecord stored_command_record(const StoredCommand *stored)
{
    AnyRecord record;
    memcpy(&record, stored->record, sizeof stored->record);
    return record;
}
