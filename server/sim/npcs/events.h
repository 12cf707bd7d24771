// Rows for sim/events.h.
#pragma once

#include "sim/ids.h"

#define NPC_EVENTS(X)
