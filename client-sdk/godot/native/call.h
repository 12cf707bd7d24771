// One call from GDScript into the SDK. GDScript holds each struct as the bytes that C lays it out in, and each text as
// UTF-8 with a NUL, so the only arguments are numbers, byte arrays and other handles.
#ifndef EARSHOT_GODOT_CALL_H
#define EARSHOT_GODOT_CALL_H

#include <earshot/server.h>
#include <gdextension_interface.h>

#include <stdbool.h>

// Room for one of Godot's Variants, also where its reals are doubles.
typedef struct Variant {
    uint64_t opaque[5];
} Variant;

typedef enum HandleKind {
    HANDLE_NONE,
    HANDLE_CLIENT,
    HANDLE_LEVEL,
    HANDLE_SERVER,
    HANDLE_PROBE
} HandleKind;

// The instance of an EarshotNative. It owns at most one of the SDK's objects.
typedef struct Handle {
    HandleKind kind;
    void *object;
    Variant log; // a Callable, or nil
} Handle;

typedef struct Call {
    Handle *self;
    const GDExtensionConstVariantPtr *arguments;
    int64_t argument_count;
    GDExtensionVariantPtr result;
    GDExtensionCallError *error;
} Call;

typedef struct Method {
    const char *name;
    void (*run)(Call *call);
} Method;

// Each list ends with a null name. The first is generated from the SDK's headers.
extern const Method SDK_METHODS[], HANDLE_METHODS[];

// A wrong argument makes the call fail in GDScript. These then give zero or null, and the SDK must not be called.
bool call_failed(const Call *call);
int64_t call_integer(Call *call, int index);
double call_real(Call *call, int index);
// Null for an empty array. `count` is how many whole items it holds.
void *call_items(Call *call, int index, size_t item_size, uint32_t *count);
// Takes two arguments: a byte array, and where in it the struct starts.
void *call_struct(Call *call, int index, size_t size);
// Null for an empty array.
const char *call_text(Call *call, int index);
// Null where the handle is empty or of another kind, which the SDK refuses with a status.
void *call_self(const Call *call, HandleKind kind);
void *call_handle(Call *call, int index, HandleKind kind);

void call_return_integer(Call *call, int64_t value);
void call_return_real(Call *call, double value);
void call_return_text(Call *call, const char *text);

// Destroys what it owns.
void handle_close(Handle *handle);

#endif
