// The fields of commands.def and events.def. One line describes a field for the simulation, and ends with its place
// on the wire:
//
//     SIM_FLOAT(seconds, 0, 0, 120, "How long it lasts.", WIRE_REAL(5, seconds, 0, 1e6, 1000))
//
// These macros only pass their arguments on to the hooks of begin.h. The simulation drops the wire's half unread, and
// the SDK drops the simulation's, so neither needs the other's headers.
#pragma once

// ---- In the simulation: (name, default, ..., sentence, wire). The rest is as in base/settings.h. ----

#define SIM_ACTOR(name, value, about, ...) ON_FIELD(ActorId, name, ACTOR_SETTING(Self, name, value, about), __VA_ARGS__)
#define SIM_NPC(name, value, about, ...) ON_FIELD(ActorId, name, NPC_SETTING(Self, name, value, about), __VA_ARGS__)
#define SIM_PROP(name, value, about, ...) ON_FIELD(ActorId, name, PROP_SETTING(Self, name, value, about), __VA_ARGS__)
#define SIM_PLAYER(name, value, about, ...) \
    ON_FIELD(ActorId, name, PLAYER_SETTING(Self, name, value, about), __VA_ARGS__)
// A place in the world's list `list_key`, or NO_NAME for null.
#define SIM_NAME(name, value, list_key, about, ...) \
    ON_FIELD(int32_t, name, NAME_SETTING(Self, name, value, list_key, about), __VA_ARGS__)
#define SIM_BOOL(name, value, about, ...) ON_FIELD(bool, name, BOOL_SETTING(Self, name, value, about), __VA_ARGS__)
#define SIM_INT(name, value, low, high, about, ...) \
    ON_FIELD(int32_t, name, INT_SETTING(Self, name, value, low, high, about), __VA_ARGS__)
#define SIM_FLOAT(name, value, low, high, about, ...) \
    ON_FIELD(float, name, FLOAT_SETTING(Self, name, value, low, high, about), __VA_ARGS__)
#define SIM_POINT(name, json, about, ...) ON_FIELD(Vec3, name, POINT_SETTING(Self, name, json, about), __VA_ARGS__)
#define SIM_DIRECTION(name, json, about, ...) \
    ON_FIELD(Vec3, name, DIRECTION_SETTING(Self, name, json, about), __VA_ARGS__)
#define SIM_CHOICE(name, Enum, value, names, about, ...) \
    ON_FIELD(Enum, name, CHOICE_SETTING(Self, name, value, names, about), __VA_ARGS__)
// The same, where a scene calls it something else.
#define SIM_CHOICE_AS(other_key, name, Enum, value, names, sentence, ...) \
    ON_FIELD(Enum, name,                                                  \
             SIM_ROW({.key = (other_key),                                 \
                      .type = SETTING_CHOICE,                             \
                      .offset = offsetof(Self, name),                     \
                      .fallback = #value,                                 \
                      .choices = (names),                                 \
                      .about = (sentence)}),                              \
             __VA_ARGS__)
// Up to `most` of the LIST_ITEM `ITEM`, whose struct is `Type`. Its length is at `position` on the wire.
#define SIM_LIST(name, ITEM, Type, most, about, position)                                                     \
    ON_FIELD(LIST(const Type), name, LIST_SETTING(Self, name, "required", ITEM##_ITEM_SETTINGS, most, about), \
             ON_WIRE(position, "count", uint32_t, count, FIELD_UNSIGNED, 4, .max = (most)))
// Any other row of settings, which a handler fills in.
#define SIM_OTHER(Type, name, ...) ON_FIELD(Type, name, SIM_ROW(__VA_ARGS__), NOT_SENT)
#define SIM_ROW(...) __VA_ARGS__

// ---- On the wire: (position from 1, member of the SDK's struct or parameter of its function, ...) ----

#define WIRE(position, Type, member, ...) \
    ON_WIRE(position, #member, Type, member, __VA_ARGS__) ON_PARAMETER(Type, member, member)
#define WIRE_ID(position, member) WIRE(position, EarshotId, member, FIELD_ID, 4, .max = UINT32_MAX)
#define WIRE_UNSIGNED(position, member, most) WIRE(position, uint32_t, member, FIELD_UNSIGNED, 4, .max = (most))
#define WIRE_NUMBER(position, member) WIRE_UNSIGNED(position, member, UINT32_MAX)
#define WIRE_TAG(position, member) WIRE_UNSIGNED(position, member, INT32_MAX)
#define WIRE_NAME(position, member) WIRE_UNSIGNED(position, member, 1 << 20)
#define WIRE_FLAG(position, member)                                           \
    ON_WIRE(position, #member, uint32_t, member, FIELD_UNSIGNED, 4, .max = 1) \
    ON_PARAMETER(uint32_t, member, (member) != 0)
// Sent in `steps` per unit.
#define WIRE_REAL(position, member, low, high, steps) \
    WIRE(position, float, member, FIELD_REAL, 4, .min = (low), .max = (high), .steps_per_unit = (steps))
#define WIRE_SHARE(position, member, steps) WIRE_REAL(position, member, 0, 1, steps)
#define WIRE_DECIBELS(position, member, steps) WIRE_REAL(position, member, -400, 400, steps)
#define WIRE_DEGREES(position, member) WIRE_REAL(position, member, -360, 360, 10000)
// These three need a public struct.
#define WIRE_POINT(position, member, steps) WIRE_REAL(position, member, -20000, 20000, steps)
#define WIRE_DIRECTION(position, member, steps) WIRE_REAL(position, member, -1000, 1000, steps)
#define WIRE_TEXT(position, member) WIRE(position, char, member, FIELD_TEXT, 1, .max = 0)

// A member that another entry has placed on the wire.
#define WIRE_SAME(member) ON_MEMBER(member)
// No record has it; or a handler fills it in. Offset 0 stands for none, since every record starts with its size.
#define NOT_SENT ON_MEMBER(size)
// Around fields that the simulation lacks.
#define WIRE_ONLY(...) ON_WIRE_ONLY(__VA_ARGS__)

// The small commands of revision 1 share three layouts, whose positions, names and ranges cannot change:
// (actor, value, amount), (actor, other) and (thing, on). A new command uses the macros above.
#define R1_ACTOR_SLOT(member) ON_WIRE(1, "actor", EarshotId, member, FIELD_ID, 4, .max = UINT32_MAX)
#define R1_VALUE_SLOT(member) ON_WIRE(2, "value", uint32_t, member, FIELD_UNSIGNED, 4, .max = INT32_MAX)
#define R1_AMOUNT_SLOT(member) \
    ON_WIRE(3, "amount", float, member, FIELD_REAL, 4, .min = -1, .max = 1e6, .steps_per_unit = 1000)
#define R1_ON_SLOT(member) ON_WIRE(2, "on", uint32_t, member, FIELD_UNSIGNED, 4, .max = 1)
#define R1_ACTOR(member) R1_ACTOR_SLOT(member) ON_PARAMETER(EarshotId, member, member)
#define R1_VALUE(member) R1_VALUE_SLOT(member) ON_PARAMETER(uint32_t, member, member)
#define R1_AMOUNT(member) R1_AMOUNT_SLOT(member) ON_PARAMETER(float, member, member)
#define R1_AMOUNT_FLAG(member) R1_AMOUNT_SLOT(member) ON_PARAMETER(uint32_t, member, (member) != 0)
#define R1_ON(member) R1_ON_SLOT(member) ON_PARAMETER(uint32_t, member, (member) != 0)
#define R1_OTHER(member) \
    ON_WIRE(2, "other", EarshotId, member, FIELD_ID, 4, .max = UINT32_MAX) ON_PARAMETER(EarshotId, member, member)
#define R1_THING(member) \
    ON_WIRE(1, "thing", uint32_t, member, FIELD_UNSIGNED, 4, .max = INT32_MAX) ON_PARAMETER(uint32_t, member, member)
#define R1_NO_VALUE WIRE_ONLY(R1_VALUE_SLOT(unused_value))
#define R1_NO_AMOUNT WIRE_ONLY(R1_AMOUNT_SLOT(unused_amount))
#define R1_NO_ON WIRE_ONLY(R1_ON_SLOT(unused_on))

// ---- What a host's SDK does about a command after a broken link. The arguments are members of RestoreRule. ----

#define RESTORE_NEVER (.kind = RESTORE_KIND_NEVER)
#define RESTORE_LATEST(...) (.kind = RESTORE_KIND_LATEST, __VA_ARGS__)
#define RESTORE_UNDO(...) (.kind = RESTORE_KIND_UNDO, __VA_ARGS__)
#define MEMBER(member) offsetof(Wire, member)
