// One listener's result, as routes are offered for it.
#pragma once

#include "level/acoustics/losses.h"
#include "level/acoustics/propagator.h"

typedef struct PathQuery {
    Vec3 source, listener;     // off any surface
    Site *site;                // the listener's
    const FieldEnd *field_end; // likewise
    Enclosure enclosure;       // the listener's
    Bands reflected;           // as a share of the power at 1 m
    float *sealed_db; // what the game's boxes take of that, where they seal the open routes; infinite if there is none
    Box *seal;        // of that route
    Propagation *result;
    Vec3 *first_corner; // of the result's route
    Path *heard_by;     // or null

    const float *useful_db; // or null: a route that loses more than this in every band need not be found
    bool left_out_a_route;  // for that reason
} PathQuery;

// Fills in all that the result says of routes.
void routes_find(Propagator *propagator, PathQuery *query);
void ways_round_consider(Propagator *propagator, PathQuery *query, const RayHit *hit);
// For when a piece that is not baked yet seals every open route that was found.
void ways_round_divert(Propagator *propagator, PathQuery *query);

// Keeps it for each band in which it loses least. The middle band decides which route the sound seems to come by.
void path_query_offer_route(const PathQuery *query, const Route *route, float route_m, Losses *losses);
// The same for a route that passes no door, and no walls but those of `walls_db`.
void path_query_offer_plain_route(Propagator *propagator, const PathQuery *query, const Route *route,
                                  const float *walls_db);
void path_query_offer_air_path(Propagator *propagator, const PathQuery *query, const Route *route, float length_m);
// Whether a route of at least this length, with at least this loss in walls or doors, could be better in some band.
bool path_query_could_be_louder(const Propagator *propagator, PathQuery *query, float route_m, const float *through_db);

// Returns whether air passes all of the doors that the route crosses.
bool path_query_add_doors(Propagator *propagator, const PathQuery *query, const Route *route, Losses *losses);
// `is_open` is for a route that crosses no wall of the mesh, as reflections do not.
void path_query_add_clutter(Propagator *propagator, const PathQuery *query, const Route *route, bool is_open,
                            Losses *losses);
