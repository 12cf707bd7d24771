// Earshot's client SDK.
#ifndef EARSHOT_H
#define EARSHOT_H

#include <earshot/base.h>

EARSHOT_API const char *earshot_version(void);

#endif
