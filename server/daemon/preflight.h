// --check-config: reads all that a start would read, but opens no port, bakes nothing and writes nothing.
#pragma once

#include "options.h"

bool preflight_check(const ServerOptions *options, Error *error);
