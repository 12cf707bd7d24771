// The hooks through which commands.def and events.def are read. Define those that you need, and include the file:
//
//     #define ON_KIND(UPPER, lower, Type, ...) COMMAND_##UPPER,
//     #include "schema/commands.def"
//
// The others do nothing, and end.h undefines them all.
#include "schema/entries.h"
#include "schema/fields.h"

// ---- For each entry. `...` is its fields. ----

#ifndef ON_STRUCT // A struct of the simulation.
#define ON_STRUCT(Type, ...)
#endif
#ifndef ON_KIND // A kind of command or event in the simulation, and its name in a scene.
#define ON_KIND(UPPER, lower, Type, ...)
#endif
#ifndef ON_CHOICES // The words for an enum in a scene.
#define ON_CHOICES(NAMES, ...)
#endif
#ifndef ON_RECORD // A record on the wire.
#define ON_RECORD(number, UPPER, lower, Struct, senders, event_type, restore, ...)
#endif
#ifndef ON_ARGUMENTS // The struct of a record that has no public one.
#define ON_ARGUMENTS(lower, ...)
#endif
#ifndef ON_CALL // A function of the SDK whose parameters are the record's fields.
#define ON_CALL(UPPER, lower, ...)
#endif
#ifndef ON_STRUCT_CALL // One that takes a public struct.
#define ON_STRUCT_CALL(UPPER, lower, Struct)
#endif
#ifndef ON_LIST_CALL // One whose parameters are followed by an array of `Item` and its length.
#define ON_LIST_CALL(UPPER, lower, ITEM, Item, ...)
#endif
#ifndef ON_ITEM // An item of such a list: `Type` in the simulation, and `Item` in the SDK.
#define ON_ITEM(UPPER, lower, Type, Item, ...)
#endif
#ifndef ON_LINK // The record that carries a kind.
#define ON_LINK(UPPER, RECORD, Struct, ...)
#endif
#ifndef ON_DEFAULT_HANDLER // A record that becomes just this kind of command.
#define ON_DEFAULT_HANDLER(RECORD, UPPER)
#endif
#ifndef ON_HANDLER // One that has a function of its own in the match.
#define ON_HANDLER(RECORD, lower)
#endif
#ifndef ON_SCOPE // Which players get an event's record: an EventScope of offsets. Without one, none does.
#define ON_SCOPE(RECORD, ...)
#endif

// ---- For each field. ----

#ifndef ON_FIELD // `row` is a Setting of the struct `Self`, and `...` the field on the wire.
#define ON_FIELD(Type, name, row, ...) __VA_ARGS__
#endif
#ifndef ON_UNLISTED // A member that scenes and recordings do not show.
#define ON_UNLISTED(Type, name)
#endif
#ifndef ON_WIRE // As in proto/fields.h.
#define ON_WIRE(position, name, Type, member, field_type, item_size, ...)
#endif
#ifndef ON_MEMBER // A member of the record that is placed elsewhere.
#define ON_MEMBER(member)
#endif
#ifndef ON_WIRE_ONLY // Fields that the simulation lacks.
#define ON_WIRE_ONLY(...) __VA_ARGS__
#endif
#ifndef ON_CONSTANT // What a kind of event always has in a member of its record.
#define ON_CONSTANT(member, value)
#endif
#ifndef ON_PARAMETER // A parameter of the SDK's function, and what it puts in the member of that name.
#define ON_PARAMETER(Type, name, value)
#endif
