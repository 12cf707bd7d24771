// The heights at which to cut a level so that a few plans show nearly all of its floors.
#pragma once

#include "plan/plan.h"
#include "plan/survey.h"

// A plan shows each cell's highest floor under its cut. Returns how many, at least 1; the last is INFINITY.
uint32_t cuts_choose(const Survey *survey, float cuts_m[PLAN_MAX_STOREYS]);
