// A server that shakes hands properly, sends a welcome, and then seals whatever a test likes.
#pragma once

#include "proto/envelope.h"

#include <earshot/earshot.h>

// Writes the next message's records. False where there is none.
typedef bool ImpostorScript(void *user, Channel *channel, Writer *payload);

// Runs a fresh client through the script, reads all that it then knows, and returns why it disconnected, if it did.
EarshotStatus impostor_serve_as(uint32_t role, ImpostorScript *script, void *user);

static inline EarshotStatus impostor_serve(ImpostorScript *script, void *user)
{
    return impostor_serve_as(EARSHOT_ROLE_PLAYER, script, user);
}

// Updates a fresh client for up to that long on its clock. Returns its first event, or all zeroes.
EarshotEvent impostor_serve_without_welcome(ImpostorScript *script, void *user, double seconds);

// Polls every event, and asks for all that the client knows.
void client_read_everything(EarshotClient *client);
