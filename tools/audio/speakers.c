#include "audio/speakers.h"

const Speakers SPEAKER_LAYOUTS[] = {
    {.name = "hrtf", .channels = 2, .wav_mask = 0x3, .hrtf = true},
    {.name = "stereo", .channels = 2, .wav_mask = 0x3},
    {.name = "quad", .channels = 4, .wav_mask = 0x33, .tap_channels = {1, 3, 2, 0}},
    {.name = "5.1", .channels = 6, .wav_mask = 0x60F, .tap_channels = {1, 5, 4, 0}},
    {.name = "7.1", .channels = 8, .wav_mask = 0x63F, .tap_channels = {1, 5, 4, 0}},
    {0},
};
