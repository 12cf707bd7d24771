// 16-bit WAV files that appear whole or not at all: each is written under another name until it is kept.
#pragma once

#include "audio/speakers.h"
#include "base/error.h"

typedef struct WavFile WavFile;

// Finds out, before the work is done, what wav_create() would say.
bool wav_can_create(const char *path, Error *error);
// A device or a pipe, such as /dev/stdout, is written in place.
WavFile *wav_create(const char *path, Error *error);
// `frame_count` is of the whole file.
bool wav_begin(WavFile *wav, const Speakers *speakers, uint32_t rate_hz, uint64_t frame_count, Error *error);
bool wav_write(WavFile *wav, const float *samples, uint32_t count, float gain, Error *error);
// Closes it, still under the other name.
bool wav_finish(WavFile *wav, Error *error);
bool wav_keep(WavFile *wav, Error *error);
// Removes the file unless it was kept.
void wav_destroy(WavFile *wav);
