// A game that knows only the public header. Usage: game HOST PORT
#include "play.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>
#endif

static void pause_a_frame(void)
{
#ifdef _WIN32
    Sleep(10);
#else
    poll(NULL, 0, 10);
#endif
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }
    EarshotStatus status = play(argv[1], (uint16_t)strtoul(argv[2], NULL, 10), pause_a_frame);
    puts(earshot_status_text(status));
    return status != EARSHOT_OK;
}
