// Until a piece that seals a passage has been baked, the graph still leads through it. Another way is then found as the
// best pair of the graph's ways, to an anchor and on from it, that keeps clear of the piece.
#pragma once

#include "level/acoustics/path_query.h"

// A passage is sealed where the pieces in it cost more than this.
#define DIVERSION_WORTH_DB 10.0F
// About what a diffuse field loses on its way through rooms.
#define DIVERTED_DB_PER_M 1.0F

// That way, with every door shut, in the propagator's scratch; or null. The source's table is filled already.
const Route *diversion_find(Propagator *propagator, const PathQuery *query, const Box *seal);
