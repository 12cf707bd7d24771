// Prints what a benchmark has measured.
#pragma once

#include "content/text/json.h"

// An object of whole numbers, and of objects of any numbers.
void figures_print(const Json *report, bool as_json);
