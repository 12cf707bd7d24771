// Reads the file that holds a server's keys.
#pragma once

#include "base/error.h"
#include "proto/token.h"

// On failure `keys` is left as it was, and the error names the line but never quotes it.
bool key_file_read(const char *path, Keyring *keys, Error *error);
