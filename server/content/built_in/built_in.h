// The JSON files of this folder, which the build turns into text.
#pragma once

extern const char BUILT_IN_WORLD[];
extern const char BUILT_IN_MATERIALS[];
