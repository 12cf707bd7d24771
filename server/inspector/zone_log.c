#include "inspector/zone_log.h"

#include "sim/environment/placements.h"

void zone_log_add(ZoneLog *log, uint64_t tick, const Command *command)
{
    if (command->kind == COMMAND_ZONE || command->kind == COMMAND_REMOVE_ZONE || command->kind == COMMAND_SWITCH_ZONE ||
        command->kind == COMMAND_UNPLACE) {
        ARRAY_PUSH(log, (ZoneLogEntry){tick, *command});
    }
}

uint64_t zone_log_revision(const ZoneLog *log, uint64_t tick)
{
    uint32_t count = 0;
    while (count < log->count && log->items[count].tick <= tick) {
        count++;
    }
    return count;
}

static bool is_overruled(const Command *earlier, const Command *later)
{
    if (later->kind == COMMAND_SWITCH_ZONE) {
        return earlier->kind == COMMAND_SWITCH_ZONE && earlier->switch_zone.name == later->switch_zone.name;
    }
    if (later->kind == COMMAND_UNPLACE) {
        return earlier->kind == COMMAND_SWITCH_ZONE && later->unplace.id &&
               placement_of_name(earlier->switch_zone.name) == later->unplace.id;
    }
    int32_t id = later->kind == COMMAND_ZONE ? later->zone.id : later->remove_zone.id;
    return earlier->kind == COMMAND_ZONE && earlier->zone.id == id;
}

void zone_log_changes(const ZoneLog *log, uint64_t tick, CommandArray *commands)
{
    commands->count = 0;
    for (const ZoneLogEntry *entry = log->items; entry < END_OF(*log) && entry->tick <= tick; entry++) {
        for (uint32_t i = commands->count; i-- > 0;) {
            if (is_overruled(&commands->items[i], &entry->command)) {
                commands->items[i] = commands->items[--commands->count];
            }
        }
        if (entry->command.kind == COMMAND_ZONE || entry->command.kind == COMMAND_SWITCH_ZONE) {
            ARRAY_PUSH(commands, entry->command);
        }
    }
}
