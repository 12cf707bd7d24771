// The log's lines about clients.
#pragma once

#include "match/match.h"

// Where the match `is_narrated`, players' comings and goings are told there, and logged only for debugging.
void visit_log(const Visit *visit, const char *address, bool is_narrated);
