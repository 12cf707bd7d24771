// Writes a level out.
#include "library/level_state.h"

// The header is ahead of these three, which refuse for now.
EarshotStatus earshot_level_write_world(EarshotLevel *level, const char *path, EarshotReason *reason)
{
    (void)level, (void)path;
    return call_end(EARSHOT_NOT_POSSIBLE, NULL, reason);
}

EarshotStatus earshot_level_write_baked(EarshotLevel *level, const char *path, EarshotReason *reason)
{
    (void)level, (void)path;
    return call_end(EARSHOT_NOT_POSSIBLE, NULL, reason);
}

EarshotStatus earshot_level_use_baked(EarshotLevel *level, const uint8_t *bytes, uint32_t length)
{
    (void)level, (void)bytes, (void)length;
    return EARSHOT_NOT_POSSIBLE;
}
