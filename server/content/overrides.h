// Keys that a caller lays over a world's own.
#pragma once

#include "content/text/json.h"

// As json_merged(), but an object laid over a list changes its items by name: {"npcs": {"porter": {"team": 2}}}.
const Json *overrides_apply(const Json *world, const Json *overrides, Arena *arena, Error *error);
