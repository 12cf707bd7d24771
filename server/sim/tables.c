// The names of commands and events, and the tables of their fields.
#include "sim/commands.h"
#include "sim/events.h"

#define OFFSET(field, about) POINT_SETTING(Posture, field, "[0, 0, 0]", about)

static const Setting POSTURE_POINT_ROWS[] = {
    OFFSET(eye, "Its eyes and ears, from its feet along the world's axes. Here and below, zero follows the stance."),
    OFFSET(gaze, "Where it looks."),
    OFFSET(head, "Its head."),
    OFFSET(chest, "Its chest."),
    OFFSET(left, "Its left shoulder."),
    OFFSET(right, "Its right shoulder."),
    OFFSET(legs, "Its legs."),
};
static const SettingTable POSTURE_SETTINGS = SETTING_TABLE(Posture, POSTURE_POINT_ROWS);

#define ON_CHOICES(NAMES, ...) static const char *const NAMES[] = {__VA_ARGS__, NULL};
#include "schema/records.def"

const char *const COMMAND_VERBS[COMMAND_KIND_COUNT + 1] = {
#define ON_KIND(UPPER, lower, ...) #lower,
#include "schema/commands.def"
};

const char *const EVENT_NAMES[EVENT_KIND_COUNT + 1] = {
#define ON_KIND(UPPER, lower, ...) #lower,
#include "schema/events.def"
};

#define ON_ITEM(UPPER, lower, Type, Item, ...)                \
    static const Setting UPPER##_ITEM_ROWS[] = {__VA_ARGS__}; \
    const SettingTable UPPER##_ITEM_SETTINGS = SETTING_TABLE(Type, UPPER##_ITEM_ROWS);
#define ON_FIELD(Type, name, row, ...) row,
#include "schema/commands.def"

#define TABLE_CASE(kind, Type, ...)                                  \
    case kind: {                                                     \
        typedef Type Self;                                           \
        static const Setting ROWS[] = {__VA_ARGS__};                 \
        static const SettingTable TABLE = SETTING_TABLE(Self, ROWS); \
        return &TABLE;                                               \
    }

const SettingTable *command_table(CommandKind kind)
{
    switch (kind) {
#define ON_KIND(UPPER, lower, ...) TABLE_CASE(COMMAND_##UPPER, __VA_ARGS__)
#define ON_FIELD(Type, name, row, ...) row,
#include "schema/commands.def"
    default:
        return NULL;
    }
}

const SettingTable *event_table(EventKind kind)
{
    switch (kind) {
#define ON_KIND(UPPER, lower, ...) TABLE_CASE(EVENT_##UPPER, __VA_ARGS__)
#define ON_FIELD(Type, name, row, ...) row,
#include "schema/events.def"
    default:
        return NULL;
    }
}
