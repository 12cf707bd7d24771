#include "preflight.h"

#include "content/text/files.h"
#include "daemon.h"
#include "keys/key_file.h"
#include "log.h"

static bool check_secrets(const ServerOptions *options, Error *error)
{
    Keyring keys;
    if (options->key_file && !key_file_read(options->key_file, &keys, error)) {
        return false;
    }
    crypto_wipe(&keys, sizeof keys);
    Inspector *inspector = inspector_create(&options->inspector, error);
    bool has_password = inspector;
    inspector_destroy(inspector);
    return has_password;
}

static bool check_recording(const char *path, Error *error)
{
    uv_stat_t status = file_status(path);
    bool exists = status.st_mode != 0;
    bool is_taken = S_ISREG(status.st_mode) && status.st_size > 0; // so a new file goes beside it
    Arena arena = {0};
    int cause = file_access(exists && !is_taken ? path : path_beside(&arena, path, "."), W_OK);
    cause = S_ISDIR(status.st_mode) ? UV_EISDIR : cause;
    arena_free(&arena);
    return cause == 0 || FAIL(error, "%s: cannot record: %s", path, os_error_text(cause));
}

static bool check_world(const ServerOptions *options, Error *error)
{
    EarshotLevel *level;
    bool is_in_order = daemon_create_level(options, &level, error) && level_check(level, PROCESS_LOG, error);
    earshot_level_destroy(level);
    return is_in_order;
}

bool preflight_check(const ServerOptions *options, Error *error)
{
    return check_secrets(options, error) &&
           (!options->server.record || check_recording(options->server.record, error)) && check_world(options, error);
}
