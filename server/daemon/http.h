// The HTTP port. It runs on a thread of its own, so no client of it can delay a tick. This is the only file that
// knows libmicrohttpd.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct Http Http;

typedef struct HttpRoute {
    const char *path;
    const char *content_type;
    // Writes the body and returns the status. Called on the HTTP thread.
    unsigned (*answer)(void *user, FILE *body);
} HttpRoute;

// `ipv4` is in network byte order, and port 0 lets the system choose. `routes` ends with {0}.
Http *http_start(uint32_t ipv4, uint16_t port, const HttpRoute *routes, void *user, Error *error);
void http_stop(Http *http);
uint16_t http_port(const Http *http);
