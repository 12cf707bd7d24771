// Standing on or in a box or a part that moves.
#pragma once

#include "level/obstacles.h"

// A longer step is no motion, and nobody rides it.
#define TELEPORT_M 12.0F

// Names a box or a part. 0 is none.
typedef uint64_t Carrier;

// Whether anything has moved lately, so that there could be riders.
bool ride_is_possible(const Obstacles *obstacles);
// Of the point of the carrier that is at `at`.
Vec3 ride_velocity(const Obstacles *obstacles, Carrier carrier, Vec3 at);

// Whether something goes by this near to the point, at walking pace or faster.
bool ride_is_passing(const Obstacles *obstacles, Vec3 at, float within_m);

// ---- For a body that is moved along ----

// What a carrier did in the latest tick.
typedef struct Carriage {
    Carrier carrier;
    Transform from, to;
    Box box; // round it, before the move
} Carriage;

// For feet that were there before that tick, and on `was_on`. The carrier is 0 where nothing moves under them.
Carriage ride_find_carriage(const Obstacles *obstacles, Vec3 feet, Carrier was_on);

static inline Vec3 carriage_point(const Carriage *carriage, Vec3 point)
{
    return transform_point(&carriage->to, transform_point_back(&carriage->from, point));
}

// Its tilt stays as it was.
Vec3 carriage_facing(const Carriage *carriage, Vec3 facing);

// ---- For a body whose poses the game gives ----
// Those and the carrier's arrive by different ways, so a pose is of the carrier as it was a moment ago, or will be.

// All zeroes is no ride.
typedef struct Ride {
    Carrier carrier;
    Vec3 local;      // the feet in its frame, by the latest pose
    Vec3 settled;    // the same, without the poses' noise
    float lag_s;     // of the poses behind the carrier, usually
    float carried_m; // since boarding
} Ride;

typedef struct RideStep {
    Carrier carrier;  // 0 where the body was on nothing, and the rest is empty
    Vec3 own;         // the part of the move that was the body's
    Vec3 from, to;    // the move, on the carrier as it is now
    Vec3 doubt;       // how far either way from there it may really have been
    bool is_ahead;    // of where the carrier has got to
    bool is_enclosed; // by the carrier, at both ends
} RideStep;

// Takes the move between two poses, in which the body may board a carrier or leave one. The first was given at
// `from_s`.
RideStep ride_follow(Ride *ride, const Obstacles *obstacles, Vec3 from, double from_s, Vec3 to);
// False, and no ride any more, once the carrier has gone or stood still for a while.
bool ride_goes_on(Ride *ride, const Obstacles *obstacles);
// Where the feet are now: as the latest pose gave them, unless the carrier has left that behind.
Vec3 ride_feet(const Ride *ride, const Obstacles *obstacles, Vec3 given);

// What a body's move is tested against.
typedef struct Barriers {
    Carrier carrier;
    bool of_carrier; // that and its doors alone; or else all but those
    bool is_let_out; // no doors, and no box that the move starts in
} Barriers;

bool ride_first_hit(const Obstacles *obstacles, Barriers barriers, Vec3 from, Vec3 to, RayHit *hit);
