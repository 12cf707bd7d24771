// /healthz, /readyz and /metrics.
#pragma once

#include "http/http.h"

// Their `user` is a StatusBoard.
extern const HttpRoute STATUS_ROUTES[];
