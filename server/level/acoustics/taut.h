// Pulls a route tight, like a string, against the edges that it was led round. This is geometry alone: it casts no
// ray, so it does not know what else the string may now touch.
#pragma once

#include "level/acoustics/route.h"

// Slides each corner onto its edge, and drops none. Waypoints in the open stay where they are.
void route_slide(const Edge *edges, Route *route);
// Leaves the ends and the waypoints that catch on their edges. `origins[i]` gets the place in `loose` of point i.
void route_pull_taut(const Edge *edges, const Route *loose, Route *taut, uint16_t origins[PATH_MAX_POINTS]);
