// Finds out ahead of a match whether NPCs can stand and patrol where they were put, with the doors as they start.
#pragma once

#include "motion/settings.h"

typedef struct RoutineChecker RoutineChecker;

// Needs the level's `rays` and `navmesh`.
RoutineChecker *routine_checker_create(const Level *level, const NavigationSettings *settings);
void routine_checker_destroy(RoutineChecker *checker);

// `problem` is the rest of a sentence that starts with the NPC's name.
typedef void ProblemVisitor(void *context, const char *problem);
void routine_check(RoutineChecker *checker, const MotionSettings *settings, Vec3 start, const Routine *routine,
                   ProblemVisitor *visit, void *context);
