// A small world with parts, for the tests that place them.
#pragma once

#include "support/test_world.h"

// A floor of 24 by 12 m. "gatehouse" is a wall along x = 0, 4 m long, with a gate in it and a warder east of that.
// clang-format off
#define PARTS_YARD(more_json) "{" JSON(                                                                              \
    "boxes": [{"min": [-12, -1, -6], "max": [12, 0, 6]}],                                                            \
    "parts": {                                                                                                       \
        "gatehouse": {"boxes": [{"min": [-0.1, 0, -2], "max": [0.1, 3, -0.5]},                                       \
                                {"min": [-0.1, 0, 0.5], "max": [0.1, 3, 2]}],                                        \
                      "doors": [{"name": "gate", "min": [-0.05, 0, -0.5], "max": [0.05, 3, 0.5]}],                   \
                      "lights": [{"name": "lamp", "at": [1, 2, 0]}],                                                 \
                      "zones": [{"name": "smoke", "min": [2, 0, -1], "max": [3, 3, 1], "obscurance_per_m": 50,       \
                                 "on": false}],                                                                      \
                      "npcs": [{"name": "warder", "at": [1, 0, 1.5], "facing": [1, 0, 0], "moves": "never"}],        \
                      "props": [{"name": "pail", "at": [1, 0, -1.5]}]},                                              \
        "hatch": {"doors": [{"name": "lid", "min": [-0.05, 0, -0.5], "max": [0.05, 3, 0.5], "locked": true}]},       \
        "camp": {"spawns": [[0, 0, 0]]}}) more_json "}"
#define WITH_GATEHOUSE ", " JSON("placed": [{"name": "west", "part": "gatehouse", "at": [-8, 0, 0]}])
// clang-format on
