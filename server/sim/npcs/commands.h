// Rows for sim/commands.h.
#pragma once

#include "sim/ids.h"

#define NPC_COMMANDS(X)
