// Finding the server, and finding out why it says nothing.
#pragma once

#include "base/error.h"

#include <netinet/in.h>

// Where the name server takes more than a few seconds, this says so and ends the process.
bool address_resolve(const char *host, uint16_t port, struct sockaddr_in *address, Error *error);
// Sends one byte there, and words what the network makes of it.
const char *address_explain_silence(const struct sockaddr_in *address);
