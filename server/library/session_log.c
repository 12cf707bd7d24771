#include "library/session_log.h"

#include "library/status_names.h"

static const char *const ROLE_NAMES[] = {
    [EARSHOT_ROLE_PLAYER] = "player", [EARSHOT_ROLE_HOST] = "host", [EARSHOT_ROLE_OBSERVER] = "observer"};

// What the server does to everybody has a line of its own.
static bool befalls_everybody(EarshotStatus reason)
{
    return reason == EARSHOT_SERVER_LOADING || reason == EARSHOT_SERVER_STOPPED || reason == EARSHOT_MATCH_RESET;
}

static void log_refusal(LogSink log, const SessionEvent *session_event, const char *address)
{
    bool gave_up = session_event->reason == EARSHOT_LEFT || session_event->reason == EARSHOT_CONNECTION_LOST;
    StatusName reason = status_name(session_event->reason);
    log_to(log, gave_up || befalls_everybody(session_event->reason) ? LOG_DEBUG : LOG_WARNING, "refused",
           FIELDS({"address", .text = address}, {"reason", .text = reason.text}), "%s was not admitted: %s", address,
           earshot_status_text(session_event->reason));
}

// The name comes last, so that nothing in it can pass for the server's own words.
void session_log_event(LogSink log, const SessionEvent *session_event, const char *address, bool prints_events)
{
    if (session_event->kind == SESSION_EVENT_REFUSED) {
        log_refusal(log, session_event, address);
        return;
    }
    bool is_told_elsewhere =
        (prints_events && session_event->role == EARSHOT_ROLE_PLAYER) || befalls_everybody(session_event->reason);
    LogLevel level = is_told_elsewhere ? LOG_DEBUG : LOG_INFO;
    const char *role = session_event->role < COUNT_OF(ROLE_NAMES) ? ROLE_NAMES[session_event->role] : "client";
    LogField from = {"address", .text = address}, as = {"role", .text = role},
             name = {"name", .text = session_event->name};
    if (session_event->kind == SESSION_EVENT_LEFT) {
        StatusName reason = status_name(session_event->reason);
        log_to(log, level, "left", FIELDS(from, as, name, {"reason", .text = reason.text}),
               "%s has gone (%s): %s \"%s\"", address, reason.text, role, session_event->name);
    } else if (session_event->kind == SESSION_EVENT_RESUMED) {
        log_to(log, level, "resumed", FIELDS(from, as, name), "%s is back: %s \"%s\"", address, role,
               session_event->name);
    } else {
        log_to(log, level, "joined", FIELDS(from, as, name), "%s has joined: %s \"%s\"", address, role,
               session_event->name);
    }
}
