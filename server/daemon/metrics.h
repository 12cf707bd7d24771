// A status in Prometheus' text format. Names and labels are only ever added to.
#pragma once

#include "status.h"

#include <stdio.h>

void metrics_write(FILE *out, const Status *status);
