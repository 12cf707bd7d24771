#include "visits.h"

#include "log.h"
#include "status_names.h"

static const char *const ROLE_NAMES[] = {
    [EARSHOT_ROLE_PLAYER] = "player", [EARSHOT_ROLE_HOST] = "host", [EARSHOT_ROLE_OBSERVER] = "observer"};

// What the server does to everybody has a line of its own.
static bool befalls_everybody(EarshotStatus reason)
{
    return reason == EARSHOT_SERVER_LOADING || reason == EARSHOT_SERVER_STOPPED || reason == EARSHOT_MATCH_RESET;
}

static void log_refusal(const Visit *visit, const char *address)
{
    bool gave_up = visit->reason == EARSHOT_LEFT || visit->reason == EARSHOT_CONNECTION_LOST;
    StatusName reason = status_name(visit->reason);
    LOG(gave_up || befalls_everybody(visit->reason) ? LOG_DEBUG : LOG_WARNING, "refused",
        FIELDS({"address", .text = address}, {"reason", .text = reason.text}), "%s was not admitted: %s", address,
        earshot_status_text(visit->reason));
}

// The name comes last, so that nothing in it can pass for the server's own words.
void visit_log(const Visit *visit, const char *address, bool is_narrated)
{
    if (visit->kind == VISIT_REFUSED) {
        log_refusal(visit, address);
        return;
    }
    bool is_told_elsewhere = (is_narrated && visit->role == EARSHOT_ROLE_PLAYER) || befalls_everybody(visit->reason);
    LogLevel level = is_told_elsewhere ? LOG_DEBUG : LOG_INFO;
    const char *role = visit->role < COUNT_OF(ROLE_NAMES) ? ROLE_NAMES[visit->role] : "client";
    LogField from = {"address", .text = address}, as = {"role", .text = role}, name = {"name", .text = visit->name};
    if (visit->kind == VISIT_LEFT) {
        StatusName reason = status_name(visit->reason);
        LOG(level, "left", FIELDS(from, as, name, {"reason", .text = reason.text}), "%s has gone (%s): %s \"%s\"",
            address, reason.text, role, visit->name);
    } else if (visit->kind == VISIT_RESUMED) {
        LOG(level, "resumed", FIELDS(from, as, name), "%s is back: %s \"%s\"", address, role, visit->name);
    } else {
        LOG(level, "joined", FIELDS(from, as, name), "%s has joined: %s \"%s\"", address, role, visit->name);
    }
}
