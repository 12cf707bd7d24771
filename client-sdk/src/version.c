#include <earshot/earshot.h>

const char *earshot_version(void)
{
    return EARSHOT_VERSION_TEXT;
}
