// The HTTP port. Each connection has a thread of its own, so no client can delay a tick, or another client. This is
// the only folder that knows libmicrohttpd.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct Http Http;

typedef enum HttpStatus {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_FAILED = 500,
    HTTP_UNAVAILABLE = 503,
} HttpStatus;

// A page that anybody may GET.
typedef struct HttpRoute {
    const char *path;
    const char *content_type;
    HttpStatus (*answer)(void *user, FILE *body);
} HttpRoute;

typedef struct HttpPair {
    const char *name, *value;
} HttpPair;

// Its body, if it has one, is never read.
typedef struct HttpRequest {
    const char *path;
    bool is_post; // otherwise GET or HEAD
    bool is_from_loopback;
    const char *password;                 // by Basic authentication, or null
    const HttpPair *headers, *parameters; // each ends with {0}
} HttpRequest;

// Null where there is none. Case does not matter.
const char *http_value(const HttpPair *pairs, const char *name);

typedef struct HttpAnswer {
    FILE *body;
    const char *content_type; // null for plain text
} HttpAnswer;

typedef struct HttpSite {
    const HttpRoute *routes; // ends with {0}
    void *routes_user;
    // For every other path.
    HttpStatus (*answer)(void *user, const HttpRequest *request, HttpAnswer *answer);
    void *user;
} HttpSite;

// `ipv4` is in network byte order, and port 0 lets the system choose.
Http *http_start(uint32_t ipv4, uint16_t port, const HttpSite *site, Error *error);
// Waits for the answers that are being written.
void http_stop(Http *http);
uint16_t http_port(const Http *http);
