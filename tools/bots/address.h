// Finding the server, and finding out why it says nothing.
#pragma once

#include "base/error.h"

#include <uv.h>

// Gives the name server a few seconds.
bool address_resolve(const char *host, uint16_t port, struct sockaddr_in *address, Error *error);
// Sends one byte there, and words what the network makes of it.
const char *address_explain_silence(const struct sockaddr_in *address);
