// Creates and destroys the SDK's objects. Their defs hold pointers and hooks, which GDScript cannot fill in.
#include "godot.h"

static void log_line(void *user, uint32_t level, const char *text)
{
    Handle *handle = user;
    Variant arguments[2], result;
    godot_integer(&arguments[0], level);
    godot_text(&arguments[1], text);
    GDExtensionCallError error;
    godot.variant_call(&handle->log, &godot.call_name, (GDExtensionConstVariantPtr[]){&arguments[0], &arguments[1]}, 2,
                       &result, &error);
    godot.variant_destroy(&result);
    godot.variant_destroy(&arguments[1]);
}

void handle_close(Handle *handle)
{
    godot.variant_destroy(&handle->log);
    godot.variant_new_nil(&handle->log);
    earshot_destroy(handle->kind == HANDLE_CLIENT ? handle->object : NULL);
    earshot_server_destroy(handle->kind == HANDLE_SERVER ? handle->object : NULL);
    earshot_probe_destroy(handle->kind == HANDLE_PROBE ? handle->object : NULL);
    earshot_level_destroy(handle->kind == HANDLE_LEVEL ? handle->object : NULL);
    handle->kind = HANDLE_NONE;
    handle->object = NULL;
}

// Empties the handle, and keeps the last argument as its log.
static bool begin(Call *call)
{
    if (call_failed(call)) {
        return false;
    }
    handle_close(call->self);
    godot.variant_new_copy(&call->self->log, call->arguments[call->argument_count - 1]);
    return true;
}

static void finish(Call *call, EarshotStatus status, HandleKind kind, void *object)
{
    call->self->kind = kind;
    call->self->object = object;
    call_return_integer(call, status);
}

static void create_client(Call *call)
{
    const EarshotOptions *given = call_struct(call, 0, sizeof *given);
    if (given && begin(call)) {
        EarshotOptions options = *given;
        options.log = log_line;
        options.user = call->self;
        EarshotClient *client;
        EarshotStatus status = earshot_create(&options, &client);
        finish(call, status, HANDLE_CLIENT, client);
    }
}

static void create_level(Call *call)
{
    const EarshotLevelDef *given = call_struct(call, 0, sizeof *given);
    EarshotReason *reason = call_struct(call, 2, sizeof *reason);
    const char *path = call_text(call, 4);
    const char *settings = call_text(call, 5);
    const char *cache_folder = call_text(call, 6);
    if (given && begin(call)) {
        EarshotLevelDef def = *given;
        def.path = path;
        def.settings = settings;
        def.cache_folder = cache_folder;
        EarshotLevel *level;
        EarshotStatus status = earshot_level_create(&def, &level, reason);
        finish(call, status, HANDLE_LEVEL, level);
    }
}

static void create_server(Call *call)
{
    const EarshotServerDef *given = call_struct(call, 0, sizeof *given);
    EarshotReason *reason = call_struct(call, 2, sizeof *reason);
    EarshotLevel *level = call_handle(call, 4, HANDLE_LEVEL);
    const char *record = call_text(call, 5);
    if (given && begin(call)) {
        EarshotServerDef def = *given;
        def.record = record;
        def.log = log_line;
        def.user = call->self;
        EarshotServer *server;
        EarshotStatus status = earshot_server_create(level, &def, &server, reason);
        finish(call, status, HANDLE_SERVER, server);
    }
}

static void create_probe(Call *call)
{
    EarshotLevel *level = call_handle(call, 0, HANDLE_LEVEL);
    if (begin(call)) {
        EarshotProbe *probe;
        EarshotStatus status = earshot_probe_create(level, &probe);
        finish(call, status, HANDLE_PROBE, probe);
    }
}

const Method HANDLE_METHODS[] = {
    {"create_client", create_client},
    {"create_level", create_level},
    {"create_server", create_server},
    {"create_probe", create_probe},
    {NULL, NULL},
};
