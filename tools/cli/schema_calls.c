#include "schema_calls.h"

#include "proto/records.h"
#include "sim/commands.h"

static const RecordType RECORDS[COMMAND_KIND_COUNT] = {
#define ON_LINK(UPPER, RECORD, ...) [COMMAND_##UPPER] = RECORD_##RECORD,
#include "schema/commands.def"
};

void schema_calls_write(FILE *out, uint32_t verb)
{
    CommandKind kind = verb == 0 ? COMMAND_POSE : verb - 1; // "move" is a pose in each tick
    if (kind == COMMAND_POSE || kind == COMMAND_POSTURE) {
        fputs("\nIn the SDK: `earshot_set_pose()`.\n", out);
    } else if (RECORDS[kind]) {
        fprintf(out, "\nIn the SDK: `earshot_%s()`.\n", record_info(RECORDS[kind])->name);
    } else {
        fputs("\nThe SDK has no such call.\n", out);
    }
}
