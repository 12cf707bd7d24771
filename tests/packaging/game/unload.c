// An editor unloads the DLL while a name is still being looked up. Usage: unload PORT
#include <earshot/earshot.h>

#ifdef _WIN32

#include <stdlib.h>
#include <windows.h>

#define CALL(library, function) ((__typeof__(&function))(void (*)(void))GetProcAddress(library, #function))

int main(int argc, char **argv)
{
    uint16_t port = (uint16_t)strtoul(argv[argc - 1], NULL, 10);
    for (int round = 0; round < 50; round++) {
        HMODULE library = LoadLibraryA("earshot.dll");
        EarshotClient *client;
        if (!library || CALL(library, earshot_create)(NULL, &client) != EARSHOT_OK ||
            CALL(library, earshot_connect)(client, "localhost", port, NULL) != EARSHOT_OK) {
            return 1;
        }
        CALL(library, earshot_destroy)(client);
        FreeLibrary(library);
    }
    while (GetModuleHandleA("earshot.dll")) { // the last lookup lets it go
        Sleep(10);
    }
    return 0;
}

#endif
