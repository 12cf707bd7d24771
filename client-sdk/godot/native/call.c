#include "godot.h"

void godot_integer(GDExtensionVariantPtr variant, int64_t value)
{
    godot.get_variant_from_type_constructor(GDEXTENSION_VARIANT_TYPE_INT)(variant, &value);
}

void godot_text(GDExtensionVariantPtr variant, const char *text)
{
    GodotText string;
    godot.string_new_with_utf8_chars(&string, text ? text : "");
    godot.get_variant_from_type_constructor(GDEXTENSION_VARIANT_TYPE_STRING)(variant, &string);
    godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING)(&string);
}

bool call_failed(const Call *call)
{
    return call->error->error != GDEXTENSION_CALL_OK;
}

static void *refuse(Call *call, int index, GDExtensionVariantType type)
{
    if (!call_failed(call)) {
        *call->error = index < call->argument_count
                           ? (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index, (int32_t)type}
                           : (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, index + 1};
    }
    return NULL;
}

// The value inside the Variant, and no copy: so the SDK writes into the caller's own array.
static void *value_of(Call *call, int index, GDExtensionVariantType type)
{
    if (index >= call->argument_count || godot.variant_get_type(call->arguments[index]) != type) {
        return refuse(call, index, type);
    }
    return godot.variant_get_ptr_internal_getter(type)((GDExtensionVariantPtr)call->arguments[index]);
}

int64_t call_integer(Call *call, int index)
{
    const int64_t *value = value_of(call, index, GDEXTENSION_VARIANT_TYPE_INT);
    return value ? *value : 0;
}

double call_real(Call *call, int index)
{
    const double *value = value_of(call, index, GDEXTENSION_VARIANT_TYPE_FLOAT);
    return value ? *value : 0;
}

static uint64_t size_of_array(GDExtensionConstVariantPtr array)
{
    Variant size;
    GDExtensionCallError error;
    godot.variant_call((GDExtensionVariantPtr)array, &godot.size_name, NULL, 0, &size, &error);
    return *(const uint64_t *)godot.variant_get_ptr_internal_getter(GDEXTENSION_VARIANT_TYPE_INT)(&size);
}

void *call_items(Call *call, int index, size_t item_size, uint32_t *count)
{
    void *array = value_of(call, index, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
    uint64_t items = array ? size_of_array(call->arguments[index]) / item_size : 0;
    *count = items <= UINT32_MAX ? (uint32_t)items : 0;
    if (items > UINT32_MAX) {
        return refuse(call, index, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
    }
    return items ? godot.packed_byte_array_operator_index(array, 0) : NULL;
}

void *call_struct(Call *call, int index, size_t size)
{
    uint32_t length;
    uint8_t *bytes = call_items(call, index, 1, &length);
    uint64_t start = (uint64_t)call_integer(call, index + 1);
    if (bytes && (start > length || size > length - start)) {
        return refuse(call, index, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
    }
    return bytes ? bytes + start : NULL;
}

const char *call_text(Call *call, int index)
{
    uint32_t length;
    const char *text = call_items(call, index, 1, &length);
    return text && text[length - 1] ? refuse(call, index, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY) : text;
}

static void *object_of(const Handle *handle, HandleKind kind)
{
    return handle && handle->kind == kind ? handle->object : NULL;
}

void *call_self(const Call *call, HandleKind kind)
{
    return object_of(call->self, kind);
}

void *call_handle(Call *call, int index, HandleKind kind)
{
    const GDExtensionObjectPtr *object = value_of(call, index, GDEXTENSION_VARIANT_TYPE_OBJECT);
    return object && *object ? object_of(godot.object_get_instance_binding(*object, godot.library, NULL), kind) : NULL;
}

void call_return_integer(Call *call, int64_t value)
{
    godot_integer(call->result, value);
}

void call_return_real(Call *call, double value)
{
    godot.get_variant_from_type_constructor(GDEXTENSION_VARIANT_TYPE_FLOAT)(call->result, &value);
}

void call_return_text(Call *call, const char *text)
{
    godot_text(call->result, text);
}
