// What `earshot replay` prints. Each gives one JSON object instead where `as_json` is set.
#pragma once

#include "recording/detections.h"

bool print_summary(Recording *recording, bool as_json, Error *error);
void print_comparison(const Comparison *comparison, uint32_t tick_hz, bool as_json);
