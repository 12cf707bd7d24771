// One request under /api/, shared by api.c and api_sounds.c.
#pragma once

#include "inspector/state.h"
#include "inspector/url_query.h"

#define LAST_TICK 1e15

// A handler starts and ends with the viewer locked and open. It writes nothing unless it succeeds.
typedef struct ApiCall {
    Inspector *inspector;
    Viewer *viewer;
    UrlQuery query;
    FILE *out;
} ApiCall;

// Takes the lock again. It is taken even where the match has gone.
HttpStatus api_lock_viewer(ApiCall *call);
// Brings the viewer to the asked tick of a recording, or to a live match's next moment.
HttpStatus api_fetch_snapshot(ApiCall *call, ActorId selected);
// Has the match do it, between two ticks.
HttpStatus api_submit(ApiCall *call, PageRequest page_request);
const Storey *api_storey(ApiCall *call);

HttpStatus api_get_source(ApiCall *call);
HttpStatus api_get_reach(ApiCall *call);
HttpStatus api_get_why(ApiCall *call);
HttpStatus api_post_sound(ApiCall *call);
