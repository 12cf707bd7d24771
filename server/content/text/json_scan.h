// A pass over JSON text before it is parsed. It blanks out comments and trailing commas, notes the line of each
// value, and explains the slips that people make, where a parser would only point.
#pragma once

#include "base/memory.h"
#include "content/text/json.h"

// `lines` gets one number for each value, in the order in which they start.
bool json_scan(const char *name, Text *text, IdArray *lines, Error *error);
// Sets "name:line:column: problem" for a place in the text.
void json_scan_error(const char *name, const Text *text, size_t offset, const char *problem, Error *error);
