// Search parties: NPCs of one side who believe in much the same place divide the hiding places round it.
#pragma once

#include "motion/walker.h"

typedef struct Parties Parties;

Parties *parties_create(void);
void parties_destroy(Parties *parties);

// Before the first call to parties_give_place() in a tick.
void parties_begin_tick(Parties *parties);
// Answers a walker that wants a place, joining or founding a party first. Takes the work off `budget`.
void parties_give_place(Parties *parties, Walker *walker, const MotionContext *context, int32_t *budget);
void parties_leave(Parties *parties, Walker *walker);
// A load has loaded the walkers by now.
void parties_archive(Parties *parties, Walker *walkers, const IdArray *present, Archive *archive);
