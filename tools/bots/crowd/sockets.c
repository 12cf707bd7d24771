#include "crowd/sockets.h"

#include <sys/resource.h>

enum {
    OTHER_FILES = 32
};

bool sockets_make_room(uint32_t count, Error *error)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0) {
        getrlimit(RLIMIT_NOFILE, &files);
    }
    return files.rlim_cur >= count + OTHER_FILES ||
           FAIL(error, "so many clients need %u open files, and the system allows %llu; raise `ulimit -Hn`",
                count + OTHER_FILES, (unsigned long long)files.rlim_cur);
}
