// The settings that `earshot replay --set` lays over a world.
#pragma once

#include "base/command_line.h"
#include "content/text/json.h"
#include "sim/world_def.h"

// Each text is "KEY=VALUE", or several joined by ";". With none, `overrides` stays as it is.
bool replay_settings_parse(const ArgumentValues *texts, const Json **overrides, Arena *arena, Error *error);
// A misspelt name would add an item to one of the world's lists, and change nothing. So an item may be new only where
// another override refers to it.
bool replay_settings_check_names(const Json *overrides, const WorldDef *without, Error *error);
