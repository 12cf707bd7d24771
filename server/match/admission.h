// Who gets in. Each of these returns EARSHOT_OK, or the reason to turn the client away.
#pragma once

#include "match/state.h"

EarshotStatus admit_hello(Match *match, Connection *connection, Reader message);
// The join came sealed, so the client knows the ticket's secret.
EarshotStatus admit_join(Match *match, Connection *connection, const Join *asked);
