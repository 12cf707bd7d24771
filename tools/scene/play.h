// Plays a scene against the real simulation, a tick at a time.
//
//     ScenePlay *play = scene_play_start(scene, NULL, &error);
//     while (!scene_play_is_over(play) && scene_play_step(play, &error)) {
//         ... sim_events(scene_play_sim(play)) ...
//     }
//     scene_play_free(play);
#pragma once

#include "scene/scene.h"

typedef struct ScenePlay ScenePlay;

// The scene's own tick rate and seed, to be adjusted.
SimConfig scene_config(const Scene *scene);
// A null `config` is the scene's own. The players exist from the start. The scene outlives the play.
ScenePlay *scene_play_start(const Scene *scene, const SimConfig *config, Error *error);
void scene_play_free(ScenePlay *play);

bool scene_play_is_over(const ScenePlay *play);
// Fails, with the file and the line, where the simulation refuses a step.
bool scene_play_step(ScenePlay *play, Error *error);

Sim *scene_play_sim(const ScenePlay *play);
// NO_ACTOR for a name that is unknown, or not yet spawned.
ActorId scene_play_actor(const ScenePlay *play, const char *name);
