#include "address.h"

#include "os/clock.h"
#include "os/files.h"
#include "os/monitor.h"
#include "os/sockets.h"

#include <earshot/earshot.h>

#include <string.h>

#define LOOKUP_PATIENCE_S 5.0
#define PROBE_PATIENCE_S 0.3

// Nothing can interrupt the system's resolver, so its thread may outlast the wait.
static struct {
    const char *host;
    Monitor monitor; // for the rest
    bool has_ended;
    int failure;
    struct sockaddr_in address;
} lookup;

static void look_up(void *unused)
{
    (void)unused;
    uv_loop_t loop;
    uv_getaddrinfo_t request = {0};
    int failure = uv_loop_init(&loop);
    if (!failure) {
        failure = uv_getaddrinfo(&loop, &request, NULL, lookup.host, NULL, &(struct addrinfo){.ai_family = AF_INET});
        uv_loop_close(&loop);
    }
    monitor_enter(&lookup.monitor);
    if (!failure) {
        memcpy(&lookup.address, request.addrinfo->ai_addr, sizeof lookup.address);
        uv_freeaddrinfo(request.addrinfo);
    }
    lookup.failure = failure;
    lookup.has_ended = true;
    monitor_wake(&lookup.monitor);
    monitor_leave(&lookup.monitor);
}

// False where it is still under way.
static bool await_lookup(const char *host)
{
    lookup.host = host;
    lookup.has_ended = false;
    monitor_init(&lookup.monitor);
    uv_thread_t thread;
    if (uv_thread_create(&thread, look_up, NULL) != 0) {
        look_up(NULL);
        return true;
    }
    double until_s = clock_steady_s() + LOOKUP_PATIENCE_S;
    monitor_enter(&lookup.monitor);
    while (!lookup.has_ended && monitor_wait(&lookup.monitor, until_s)) {
    }
    bool has_ended = lookup.has_ended;
    monitor_leave(&lookup.monitor);
    return has_ended && uv_thread_join(&thread) == 0;
}

bool address_resolve(const char *host, uint16_t port, struct sockaddr_in *address, Error *error)
{
    if (strchr(host, ':')) {
        bool is_ipv6 = strchr(host, ':') != strrchr(host, ':');
        return FAIL(error, "cannot join %s: %s", host,
                    is_ipv6 ? earshot_status_text(EARSHOT_NO_IPV6) : "give the port with --port");
    }
    if (!await_lookup(host)) {
        return FAIL(error, "the name server did not answer; give --host an IPv4 address");
    }
    if (lookup.failure) {
        return FAIL(error, "cannot join %s: %s (%s)", host, earshot_status_text(EARSHOT_BAD_ADDRESS),
                    uv_strerror(lookup.failure));
    }
    *address = lookup.address;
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
    Socket made;
    int failure = socket_open(SOCK_DGRAM, &made);
    if (failure) {
        return failure;
    }
    bool is_sent = connect(made, (const struct sockaddr *)address, sizeof *address) == 0 && send(made, "", 1, 0) == 1;
    failure = is_sent ? UV_EAGAIN : socket_last_failure();
    for (double until_s = clock_steady_s() + PROBE_PATIENCE_S; failure == UV_EAGAIN && clock_steady_s() < until_s;) {
        clock_sleep_s(PROBE_PATIENCE_S / 100);
        failure = recv(made, &(char){0}, 1, 0) < 0 ? socket_last_failure() : 0;
    }
    socket_close(made);
    return failure;
}

const char *address_explain_silence(const struct sockaddr_in *address)
{
    int failure = probe(address);
    if (failure == UV_ECONNREFUSED || failure == UV_ECONNRESET) {
        return "nothing listens on that port";
    }
    return failure && failure != UV_EAGAIN && failure != UV_EMSGSIZE
               ? os_error_text(failure)
               : "a firewall may be dropping UDP, or what has the port is stalled or is not Earshot";
}
