#include "address.h"

#include "base/command_line.h"

#include <earshot/earshot.h>

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    LOOKUP_PATIENCE_S = 5,
    PROBE_PATIENCE_MS = 300,
};

static void give_up_on_lookup(int unused)
{
    (void)unused;
    static const char MESSAGE[] = "earshot-bots: the name server did not answer; give --host an IPv4 address\n";
    ssize_t ignored = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    (void)ignored;
    _exit(EXIT_BAD_INPUT);
}

bool address_resolve(const char *host, uint16_t port, struct sockaddr_in *address, Error *error)
{
    if (strchr(host, ':')) {
        bool is_ipv6 = strchr(host, ':') != strrchr(host, ':');
        return FAIL(error, "cannot join %s: %s", host,
                    is_ipv6 ? earshot_status_text(EARSHOT_NO_IPV6) : "give the port with --port");
    }
    struct addrinfo *found = NULL;
    signal(SIGALRM, give_up_on_lookup);
    alarm(LOOKUP_PATIENCE_S);
    int cause = getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found);
    alarm(0);
    if (cause) {
        return FAIL(error, "cannot join %s: %s (%s)", host, earshot_status_text(EARSHOT_BAD_ADDRESS),
                    gai_strerror(cause));
    }
    memcpy(address, found->ai_addr, sizeof *address);
    freeaddrinfo(found);
    address->sin_port = htons(port);
    if (address->sin_addr.s_addr ==
        htonl(INADDR_ANY)) { // as a server's --listen has it; the answers come from loopback
        address->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    }
    return true;
}

// Only a connected socket is told of ICMP's errors, and ENet's is not one.
static int probe(const struct sockaddr_in *address)
{
    int made = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (made < 0) {
        return errno;
    }
    int cause = 0;
    if (connect(made, (const struct sockaddr *)address, sizeof *address) != 0 || send(made, "", 1, 0) < 0) {
        cause = errno;
    } else {
        poll(&(struct pollfd){.fd = made, .events = POLLIN}, 1, PROBE_PATIENCE_MS);
        getsockopt(made, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause});
    }
    close(made);
    return cause;
}

const char *address_explain_silence(const struct sockaddr_in *address)
{
    int cause = probe(address);
    if (cause == ECONNREFUSED) {
        return "nothing listens on that port";
    }
    return cause ? strerror(cause)
                 : "a firewall may be dropping UDP, or what has the port is stalled or is not Earshot";
}
