// The start of a program with no C library, for MSVC's ABI. Its last argument is the port.
#include "play.h"

#ifdef _MSC_VER

__declspec(dllimport) const char *GetCommandLineA(void);
__declspec(dllimport) void Sleep(unsigned long ms);
__declspec(dllimport) void ExitProcess(unsigned status);

int _fltused; // MSVC's mark of a program that has floats

static void pause_a_frame(void)
{
    Sleep(10);
}

void start(void)
{
    uint16_t port = 0;
    for (const char *letter = GetCommandLineA(); *letter; letter++) {
        port = *letter >= '0' && *letter <= '9' ? (uint16_t)(port * 10 + *letter - '0') : 0;
    }
    ExitProcess(play("127.0.0.1", port, pause_a_frame));
}

#endif
