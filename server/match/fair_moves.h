// What the checks on a player's moves ask of each other.
#pragma once

#include "match/fair_play.h"

// fair_poses.c
// A point in the body, which may pass through no wall.
Vec3 fair_core_of(Vec3 feet, Stance stance);
// `feet` is the pose's place, or on a ride that place on the carrier as it is now.
void fair_pose_accept(Match *match, Session *session, const EarshotPose *pose, Vec3 feet);

// fair_travel.c
// A fall counts for less than its length.
float fair_effort_m(Vec3 from, Vec3 to);
float fair_travel_left_m(const Match *match, FairPlayer *fair_play);
void fair_travel_spend(FairPlayer *fair_play, float cost_m);
// May open a door that is in the way.
bool fair_way_is_clear(Match *match, ActorId who, Barriers barriers, Vec3 from, Vec3 to);
// Whoever is down makes no footsteps and alarms nobody, and so may not scout.
bool fair_strays_while_down(const Actor *actor, const FairPlayer *fair_play, Vec3 to);

// fair_rides.c
// False for a move that is to be judged as one on foot.
bool fair_ride_move(Match *match, Session *session, const Actor *actor, const EarshotPose *pose);
