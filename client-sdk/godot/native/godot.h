// The few functions of the engine that the extension uses.
#ifndef EARSHOT_GODOT_GODOT_H
#define EARSHOT_GODOT_GODOT_H

#include "call.h"

#define GODOT_FUNCTIONS(X)                                                          \
    X(ClassdbConstructObject, classdb_construct_object)                             \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)            \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)          \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)             \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                \
    X(MemAlloc, mem_alloc)                                                          \
    X(MemFree, mem_free)                                                            \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                        \
    X(ObjectSetInstance, object_set_instance)                                       \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                        \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)               \
    X(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)              \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                           \
    X(VariantCall, variant_call)                                                    \
    X(VariantDestroy, variant_destroy)                                              \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                          \
    X(VariantGetType, variant_get_type)                                             \
    X(VariantNewCopy, variant_new_copy)                                             \
    X(VariantNewNil, variant_new_nil)

// A String or a StringName.
typedef struct GodotText {
    void *opaque;
} GodotText;

typedef struct Godot {
#define GODOT_FIELD(type, name) GDExtensionInterface##type name;
    GODOT_FUNCTIONS(GODOT_FIELD)
    GDExtensionClassLibraryPtr library;
    GodotText class_name, base_name, size_name, call_name;
} Godot;

// Set once, as the library loads.
extern Godot godot;

// Each fills a Variant that holds nothing yet.
void godot_integer(GDExtensionVariantPtr variant, int64_t value);
void godot_text(GDExtensionVariantPtr variant, const char *text);

#endif
