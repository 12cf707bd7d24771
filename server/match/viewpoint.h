// Settles, mostly with no ray, that a shape is hidden from an eye.
//
// A viewpoint files the shadows of a player's occluders by bearing, and lays them over the shape's billboard. A ray is
// cast only at a part that none of them covers, and the face that it hits joins the occluders.
#pragma once

#include "match/billboard.h"
#include "match/occluders.h"
#include "sim/sim.h"

enum {
    VIEWPOINT_BEARINGS = 128,
};

// It lasts until the level changes or the occluders age.
typedef struct Viewpoint {
    const Sim *sim;
    Occluders *occluders;
    Vec3 eye;
    uint32_t word_count;
    uint64_t by_bearing[MAX_OCCLUDERS / 64][VIEWPOINT_BEARINGS]; // a bit for each shadow
    Shadow shadows[MAX_OCCLUDERS + 1];                           // the last is of a face that found no room
} Viewpoint;

void viewpoint_begin(Viewpoint *viewpoint, const Sim *sim, Occluders *occluders, Vec3 eye);
// False where some of it may show, which occlusion_sees() settles.
bool viewpoint_hides(Viewpoint *viewpoint, const Billboard *board);
