// One request to a neighbour on loopback, such as a sidecar. It speaks HTTP/1.0, in which an answer is never chunked
// and ends with the connection.
#pragma once

#include "base/arena.h"
#include "http/http.h"

// Gives the answer's status, or 0 and an error where none came within a second. `json` may be null. With an arena,
// `body` gets the answer's text.
unsigned local_request(uint16_t port, const char *method, const char *path, const char *json, Arena *arena,
                       const char **body, Error *error);
