// Undefines the hooks of begin.h, and the entries of entries.h.
#ifndef KEEP_HOOKS
#undef ON_STRUCT
#undef ON_KIND
#undef ON_CHOICES
#undef ON_RECORD
#undef ON_CALL
#undef ON_STRUCT_CALL
#undef ON_LIST_CALL
#undef ON_ITEM
#undef ON_ARGUMENTS
#undef ON_LINK
#undef ON_DEFAULT_HANDLER
#undef ON_HANDLER
#undef ON_SCOPE
#undef ON_FIELD
#undef ON_UNLISTED
#undef ON_WIRE
#undef ON_MEMBER
#undef ON_WIRE_ONLY
#undef ON_CONSTANT
#undef ON_PARAMETER
#endif

#undef COMMAND
#undef STRUCT_COMMAND
#undef LIST_COMMAND
#undef LIST_ITEM
#undef EVENT
#undef SIM_ONLY
#undef VARIANT
#undef SENT_AS
#undef CALL
#undef STRUCT_CALL
#undef CALL_RECORD
#undef STRUCT_CALL_RECORD
#undef EVENT_RECORD
#undef HANDLER
