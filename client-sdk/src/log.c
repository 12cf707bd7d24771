// What the SDK says in words: to the game's log hook, and in a connection's explanation.
#include "client.h"

#include <stdarg.h>
#include <stdio.h>

void client_log(const EarshotClient *client, uint32_t level, const char *format, ...)
{
    if (!client || !client->options.log) {
        return;
    }
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    // Some of it comes from the server, which must not be able to forge a line.
    for (char *letter = text; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == 0x7F) {
            *letter = '?';
        }
    }
    client->options.log(client->options.user, level, text);
}

void client_explain_reason(const EarshotClient *client, char *text, size_t capacity)
{
    const char *phrase = earshot_status_text(client->reason);
    if (client->reason == EARSHOT_WRONG_REVISION) {
        snprintf(text, capacity, "%s: this client speaks %u to %u, and the server %u to %u", phrase, REVISION_OLDEST,
                 REVISION_NEWEST, client->server_revisions.oldest, client->server_revisions.newest);
    } else {
        snprintf(text, capacity, "%s", phrase);
    }
}

void client_log_reason(const EarshotClient *client, uint32_t level, const char *what)
{
    EarshotConnection connection;
    client_explain_reason(client, connection.explanation, sizeof connection.explanation);
    client_log(client, level, "%s: %s", what, connection.explanation);
}
