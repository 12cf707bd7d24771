// What the checks against cheating remember. fair_play.h has the checks.
#pragma once

#include "base/memory.h"
#include "base/vec3.h"
#include "level/live/ride.h"
#include "match/rate_limiter.h"
#include "sim/ids.h"

enum {
    RECENT_IMPACTS = 128
};

// A player's moves and noises so far.
typedef struct FairPlayer {
    bool placed; // by its first pose
    uint32_t teleports;
    Vec3 core; // a point in its body, which may pass through no wall
    Ride ride;
    Vec3 posed_at;  // by the latest pose, which on a ride the actor may be ahead of
    double posed_s; // on the simulation's clock
    Vec3 awake_at;
    double awake_s;   // when it last was
    bool is_silenced; // since then
    float foothold_y;
    float sunk_to_y; // or where it last stood
    double sunk_s;
    float outage_m; // of travel that may arrive late, because the link was down
    double outage_lapses_s;
    RateLimiter poses, detours, travel, noise;
} FairPlayer;

typedef struct RecentImpact {
    Vec3 at;
    double made_s;
    ActorId who;
    Loudness loudness;
} RecentImpact;

// Of the whole match.
typedef struct FairPlay {
    ARRAY(struct Departure) departures;
    RecentImpact impacts[RECENT_IMPACTS];
    uint32_t impact_count;
} FairPlay;
