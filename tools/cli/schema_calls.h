// Which function of the SDK each verb of a scene stands for.
#pragma once

#include <stdint.h>
#include <stdio.h>

// A paragraph of Markdown for that one of STEP_VARIANTS.
void schema_calls_write(FILE *out, uint32_t verb);
