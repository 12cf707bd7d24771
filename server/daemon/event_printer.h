// Tells who heard and saw what, at a pace that a person can read.
#pragma once

#include "sim/sim.h"

typedef struct EventPrinter EventPrinter;

EventPrinter *event_printer_create(const Sim *sim);
void event_printer_destroy(EventPrinter *event_printer);
// Call after each step. It prints to standard output.
void event_printer_print(EventPrinter *event_printer);
// Before the process ends.
void event_printers_drain(void);
