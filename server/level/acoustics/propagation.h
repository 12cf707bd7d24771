// How a sound gets from one point to another. One result serves an NPC's ears and a player's mix alike.
//
//     propagator_set_source(propagator, shot_at, 60);
//     for each listener:
//         if (propagator_reach(propagator, ear, &propagation)) {
//             level_db = source_db - propagation.loss_db.total[BAND_MID];
//         }
#pragma once

#include "level/obstacles.h"

// Longer than any straight line in a level.
#define PROPAGATION_MAX_RANGE_M 8000.0F
// A route that bends is found up to this length.
#define PROPAGATION_MAX_ROUTE_M 1000.0F
// The reflected field is followed through doors until it has lost this much.
#define PROPAGATION_MAX_LOSS_DB 90.0F

enum {
    PATH_MAX_POINTS = 2048
};

// Against the level at 1 m from the source. `total` is the sum of the rest. The first four are of the best single
// route, and `reflections`, which is zero or less, is what the reflected field adds to that.
typedef struct Losses {
    float spreading[BAND_COUNT];
    float air[BAND_COUNT];
    float diffraction[BAND_COUNT];
    float transmission[BAND_COUNT];
    float reflections[BAND_COUNT];
    float total[BAND_COUNT];
} Losses;

static inline float losses_of_route_db(const Losses *losses, int band)
{
    return losses->total[band] - losses->reflections[band];
}

// Of the power that arrives, from 0 to 1.
static inline float losses_reflected_share(const Losses *losses, int band)
{
    return 1 - power_from_db(losses->reflections[band]);
}

typedef struct Propagation {
    Losses loss_db;
    float direct_m; // in a straight line
    float path_m;   // the shortest route through the air; INFINITY where there is none in range

    // Of the route that loses least, which may be the one through the walls.
    float route_m;
    float delay_s;
    Vec3 arrives_from; // unit length, from the listener towards the sound as it is heard
    Vec3 apparent_at;  // `route_m` away in that direction
    Vec3 last_corner;  // where the sound comes into the listener's view; the source on a straight route
    Vec3 storey_entry; // the same, but for a route that changes storey: just past where it is back on the source's
    uint32_t bend_count;

    // How long sound takes to die away by 60 dB at each end; 0 in an open field.
    float source_decay_s[BAND_COUNT], listener_decay_s[BAND_COUNT];
} Propagation;

// Source first.
typedef struct Path {
    Vec3 points[PATH_MAX_POINTS];
    uint32_t count;
} Path;

// A source or a listener. A rough one takes its reflected field from the middle of a cell of 1 or 2 m, unless a wall is
// between the two, and then all who pass through the cell share the work. Its routes are still from the true place.
typedef struct PathEnd {
    Vec3 at;
    bool is_rough;
    float raised_m; // the cell is so far above it, as a step shares that of the ears
} PathEnd;

static inline PathEnd path_end(Vec3 at)
{
    return (PathEnd){.at = at};
}

// Scratch space for one thread. It keeps the work that a source's listeners share.
typedef struct Propagator Propagator;

Propagator *propagator_create(const Level *level, const Obstacles *obstacles);
void propagator_destroy(Propagator *propagator);
// The level that it was created for has been copied to here, and may differ only in its materials and settings.
void propagator_move_level(Propagator *propagator, const Level *level);
// Forgets what it knows of any points, as it must when the materials change, and from now on remembers about so many: a
// power of two, or 0. That changes no result.
void propagator_keep_sites(Propagator *propagator, uint32_t count);

// Routes longer than `range_m` are not looked for. Set the source again after the obstacles change.
void propagator_set_source(Propagator *propagator, Vec3 source, float range_m);
void propagator_set_source_end(Propagator *propagator, PathEnd source, float range_m);
// For a quiet source, which then costs less: what would lose more than this may be missed. It comes before the calls
// below.
void propagator_limit_loss(Propagator *propagator, float most_loss_db);
// Makes the source a blow to the floor under it, as that is radiated into the room below. False, with the source as it
// was, where there is no such floor and room. `airborne_gain_db` is what the surface added to the source's level above
// the floor, as gravel does to a step, and does not pass.
bool propagator_strike_floor(Propagator *propagator, float airborne_gain_db);

// No listener gets more by reflection than this share of the source's power at 1 m, but for the floor's first.
float propagator_most_reflected(Propagator *propagator);

// False where even the straight line is out of range; `result` is filled all the same.
bool propagator_reach(Propagator *propagator, Vec3 listener, Propagation *result);
// The same result, for an ear that hears nothing which loses more than this in every band. It may then give up early,
// return false and leave `result` unfinished. Null sets no such limit.
bool propagator_reach_within(Propagator *propagator, PathEnd listener, const float most_loss_db[BAND_COUNT],
                             Propagation *result);
// The points of the latest result's `path_m`; none where that is INFINITY.
const Path *propagator_air_path(Propagator *propagator);

// As propagator_reach(), and also gives the points of the result's `route_m`: the way by which the sound is heard.
bool propagator_trace(Propagator *propagator, Vec3 listener, Propagation *result, Path *heard_by);

// Where the sound of an impact at `contact` starts: clear of the surface, on the side of `striker` (a point in the
// open air, such as an eye), even if the contact is on the surface or a little inside it.
Vec3 surfaces_impact_origin(const Obstacles *obstacles, Vec3 contact, Vec3 striker);
