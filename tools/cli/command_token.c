// earshot token: makes keys, and the tokens that admit clients.
#include "cli.h"

#include "keys/key_file.h"
#include "os/files.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static const char *const ROLE_NAMES[] = {"player", "host", "observer", NULL};

typedef struct Request {
    const char *new_key, *key_file;
    const char *player, *match;
    int role, team, seconds;
} Request;

static bool write_new_key(const char *path, Error *error)
{
    uv_file file = file_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0600);
    if (file < 0) {
        return FAIL(error, "%s: %s", path,
                    file == UV_EEXIST ? "it exists, and a key is never overwritten" : os_error_text(file));
    }
    Key key;
    crypto_random(&key, sizeof key);
    char text[KEY_TEXT_SIZE];
    key_to_text(&key, text);
    int failure = file_write(file, text, strlen(text));
    failure = failure ? failure : file_write(file, "\n", 1);
    failure = failure ? failure : file_sync(file);
    file_close(file);
    if (failure) {
        file_remove(path);
    }
    return !failure || FAIL(error, "%s: %s", path, os_error_text(failure));
}

static bool fill_grant(const Request *request, EarshotGrant *grant, Error *error)
{
    *grant = (EarshotGrant){
        .role = (uint32_t)request->role, .team = (uint32_t)request->team, .valid_s = (uint32_t)request->seconds};
    if (!request->key_file || !*request->player) {
        return FAIL(error, "give --key-file and --player to make a token, or --new-key alone to make a key");
    }
    return (snprintf(grant->player, sizeof grant->player, "%s", request->player) < EARSHOT_TEXT_SIZE &&
            snprintf(grant->match, sizeof grant->match, "%s", request->match) < EARSHOT_TEXT_SIZE) ||
           FAIL(error, "--player and --match take at most %d bytes", EARSHOT_TEXT_SIZE - 1);
}

static bool print_token(const char *key_file, const EarshotGrant *grant, Error *error)
{
    Keyring keys;
    if (!key_file_read(key_file, &keys, error)) {
        return false;
    }
    char token[EARSHOT_TOKEN_SIZE];
    return (token_make(&keys.keys[0], grant, (uint64_t)time(NULL), token) && puts(token) >= 0 && fflush(stdout) == 0) ||
           FAIL(error, "cannot write the token");
}

static bool run(const Invocation *invocation, Error *error)
{
    Request request = {.player = "", .match = "", .seconds = 120};
    const Argument arguments[] = {
        {"--new-key", "FILE", "write a new key, which only you can read", .text = &request.new_key},
        {"--key-file", "FILE", "print a token made with this file's first key", .text = &request.key_file},
        {"--player", "NAME", "the player that the token admits", .text = &request.player},
        {"--role", "ROLE", "player, host or observer", .integer = &request.role, .choices = ROLE_NAMES},
        {"--team", "N", "0 for none", .integer = &request.team, .max = EARSHOT_MAX_TEAM},
        {"--match", "NAME", "the server's --match", .text = &request.match},
        {"--seconds", "N", "how long it can be used to join", .integer = &request.seconds, .min = 1, .max = INT32_MAX},
        {0},
    };
    cli_parse(invocation, arguments);
    error_set(error, "the system has no random numbers to give");
    EarshotGrant grant;
    if (request.new_key && !request.key_file) {
        return crypto_start() && write_new_key(request.new_key, error);
    }
    if (!fill_grant(&request, &grant, error) || (request.new_key && !FAIL(error, "--new-key stands alone"))) {
        cli_refuse_usage(error->message);
    }
    return crypto_start() && print_token(request.key_file, &grant, error);
}

const Subcommand COMMAND_TOKEN = {
    .name = "token",
    .summary = "make a key, or a token that admits a client",
    .about = "Makes keys, and the tokens that admit clients to a server with a key.",
    .examples = "earshot token --new-key earshot.key\n"
                "earshot token --key-file earshot.key --player ada --team 1\n",
    .run = run,
};
