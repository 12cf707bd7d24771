// The entries of commands.def and events.def, in terms of the hooks of begin.h. Each ends with its fields.

// A command: its kind, scene's verb and struct in the simulation, where apply_verb() carries it out; then its record's
// number, kind and name, who may send it, and how it is restored. The SDK's earshot_name() takes the fields in order.
#define COMMAND(KIND, verb, Type, number, RECORD, name, senders, restore, ...) \
    SIM_ONLY(KIND, verb, Type, __VA_ARGS__)                                    \
    CALL_RECORD(number, RECORD, name, senders, restore, __VA_ARGS__)           \
    ON_LINK(KIND, RECORD, struct name##_arguments, __VA_ARGS__) ON_DEFAULT_HANDLER(RECORD, KIND)
// The same, where earshot_name() takes a public struct.
#define STRUCT_COMMAND(KIND, verb, Type, number, RECORD, name, Struct, senders, restore, ...) \
    SIM_ONLY(KIND, verb, Type, __VA_ARGS__)                                                   \
    STRUCT_CALL_RECORD(number, RECORD, name, Struct, senders, restore, __VA_ARGS__)           \
    ON_LINK(KIND, RECORD, Struct, __VA_ARGS__) ON_DEFAULT_HANDLER(RECORD, KIND)
// The same as COMMAND, where the last field is a SIM_LIST of the LIST_ITEM `ITEM`, whose public struct is `Item`. The
// SDK's function ends with an array and its length. A list may be far longer than a message.
#define LIST_COMMAND(KIND, verb, Type, number, RECORD, name, ITEM, Item, senders, restore, ...) \
    SIM_ONLY(KIND, verb, Type, __VA_ARGS__)                                                     \
    ON_ARGUMENTS(name, __VA_ARGS__)                                                             \
    ON_LIST_CALL(RECORD, name, ITEM, Item, __VA_ARGS__)                                         \
    ON_RECORD(number, RECORD, name, struct name##_arguments, senders, 0, restore, __VA_ARGS__)  \
    ON_LINK(KIND, RECORD, struct name##_arguments, __VA_ARGS__) ON_DEFAULT_HANDLER(RECORD, KIND)
// Its struct in the simulation, which `Self` has to be defined as; then its record's number, kind and name, and its
// public struct. On the wire its members are item.NAME.
#define LIST_ITEM(Type, number, ITEM, name, Item, senders, ...) \
    ON_STRUCT(Type, __VA_ARGS__)                                \
    ON_ITEM(ITEM, name, Type, Item, __VA_ARGS__)                \
    ON_RECORD(number, ITEM, name, struct name##_item, senders, 0, RESTORE_NEVER, __VA_ARGS__)
// An event: its kind, name and struct in the simulation; then its record's number, kind and name, and public struct.
#define EVENT(KIND, lower, Type, number, RECORD, name, Struct, ...) \
    ON_STRUCT(Type, __VA_ARGS__)                                    \
    EVENT_RECORD(number, RECORD, name, Struct, __VA_ARGS__) SENT_AS(KIND, lower, Type, RECORD, Struct, __VA_ARGS__)

// ---- Their parts, for where kinds and records are not one to one ----

// A kind that no record carries.
#define SIM_ONLY(KIND, lower, Type, ...) ON_STRUCT(Type, __VA_ARGS__) ON_KIND(KIND, lower, Type, __VA_ARGS__)
// A kind that travels in another entry's record.
#define VARIANT(KIND, lower, Type, RECORD, Struct, ...) \
    ON_STRUCT(Type, __VA_ARGS__) SENT_AS(KIND, lower, Type, RECORD, Struct, __VA_ARGS__)
// The same, and it shares another entry's struct too.
#define SENT_AS(KIND, lower, Type, RECORD, Struct, ...) \
    ON_KIND(KIND, lower, Type, __VA_ARGS__) ON_LINK(KIND, RECORD, Struct, __VA_ARGS__)

// Calls that are no kind in the simulation, and so go to handle_name().
#define CALL(number, RECORD, name, ...) CALL_RECORD(number, RECORD, name, __VA_ARGS__) HANDLER(RECORD, name)
#define STRUCT_CALL(number, RECORD, name, ...) \
    STRUCT_CALL_RECORD(number, RECORD, name, __VA_ARGS__) HANDLER(RECORD, name)

// Just the record.
#define CALL_RECORD(number, RECORD, name, senders, restore, ...) \
    ON_ARGUMENTS(name, __VA_ARGS__)                              \
    ON_CALL(RECORD, name, __VA_ARGS__)                           \
    ON_RECORD(number, RECORD, name, struct name##_arguments, senders, 0, restore, __VA_ARGS__)
#define STRUCT_CALL_RECORD(number, RECORD, name, Struct, senders, restore, ...) \
    ON_STRUCT_CALL(RECORD, name, Struct) ON_RECORD(number, RECORD, name, Struct, senders, 0, restore, __VA_ARGS__)
#define EVENT_RECORD(number, RECORD, name, Struct, ...) \
    ON_RECORD(number, RECORD, name, Struct, FROM_SERVER, EARSHOT_EVENT_##RECORD, RESTORE_NEVER, __VA_ARGS__)

// The match passes this record to handle_name(), which has more to do than to copy fields.
#define HANDLER(RECORD, name) ON_HANDLER(RECORD, name)
