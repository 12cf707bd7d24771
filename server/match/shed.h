// Every kind of work that can be left undone, for /metrics and the benchmark.
#pragma once

// X(name, the count), where `sim` is a SimCounts and `match` a MatchCounts.
#define SHED_KINDS(X)             \
    X(sounds, sim.sounds_dropped) \
    X(ears, sim.ears_shed)        \
    X(steps, sim.steps_thinned)   \
    X(glances, sim.glances_shed)  \
    X(poses, match.poses_shed)    \
    X(deliveries, match.sounds_expired)
