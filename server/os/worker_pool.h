// The threads behind a Workers.
#pragma once

#include "base/workers.h"

// The cores that this process may run on, which can be fewer than the machine has.
uint32_t workers_usable_cores(void);
// What a server takes unless it is told otherwise: one for each of those, up to four.
uint32_t workers_usual_count(void);
// `count` includes the calling thread; 0 means one for each core.
Workers *workers_create(uint32_t count);
void workers_destroy(Workers *workers);
// Lets any other thread have this core.
void workers_yield_core(void);
