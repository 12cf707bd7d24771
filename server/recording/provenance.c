#include "recording/provenance.h"

#include "content/cache/digest.h"
#include "level/rays.h"

#include <inttypes.h>
#include <string.h>

// The C library's functions may round otherwise in another version. Their results say more than its number would.
static uint32_t maths_fingerprint(void)
{
    uint64_t checksum = 0;
    for (volatile int step = 1; step < 2048; step++) {
        float x = (float)step / 2048;
        const float results[] = {sinf(7 * x), cosf(7 * x),     tanf(x),  acosf(x),       asinf(x),  atan2f(x, 0.3F),
                                 expf(9 * x), exp2f(9 * x),    logf(x),  log2f(x),       log10f(x), tanhf(3 * x),
                                 cbrtf(x),    powf(10, 5 * x), atanf(x), hypotf(x, 0.3F)};
        checksum = digest_checksum(checksum, results, sizeof results);
    }
    return (uint32_t)checksum;
}

Provenance provenance_here(const LoadedWorld *world, Arena *arena)
{
    KernelName rays = rays_kernels();
    return (Provenance){BEHAVIOUR_REVISION, text_format(arena, "%016" PRIx64, world->bake_digest),
                        text_format(arena, "%s, maths %08x", rays.text, maths_fingerprint())};
}

static void compare(const char *what, const char *there, const char *here, Error *why_not)
{
    if (strcmp(there, here) != 0) {
        error_set(why_not, "%s%sthe %s (recorded: %s; here: %s)", why_not->message, *why_not->message ? ", and " : "",
                  what, there, here);
    }
}

bool provenance_is_here(const Provenance *recorded, const LoadedWorld *world, Error *why_not)
{
    Arena arena = {0};
    Provenance here = provenance_here(world, &arena);
    *why_not->message = '\0';
    compare("behaviour revision differs", recorded->behaviour, here.behaviour, why_not);
    compare("ray kernels differ", recorded->kernels, here.kernels, why_not);
    if (world->level.acoustic_graph) {
        compare("bake differs", recorded->bake, here.bake, why_not);
    }
    arena_free(&arena);
    return !*why_not->message;
}
