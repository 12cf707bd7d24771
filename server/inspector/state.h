// The inspector's insides, shared by inspector.c and the handlers of requests.
#pragma once

#include "inspector/access.h"
#include "inspector/inspector.h"
#include "inspector/viewer.h"

#include <stdatomic.h>
#include <uv.h>

struct Inspector {
    InspectorMode mode;
    Password password;
    Mailbox *mailbox;

    atomic_bool is_open;  // until then the viewer is the opener's, and nobody takes the locks
    uv_mutex_t measuring; // for a map of reach, which must not hold up the picture; taken first
    uv_mutex_t viewing;   // for the viewer
    Viewer viewer;
};

// For a path under /api/.
HttpStatus api_answer(Inspector *inspector, const HttpRequest *request, HttpAnswer *answer);
