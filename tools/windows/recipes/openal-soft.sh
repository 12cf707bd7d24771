# shellcheck shell=bash disable=SC2034
licences='COPYING BSD-3Clause LICENSE-pffft fmt-*/LICENSE'

# It only ever renders into memory, so it needs no sound card's driver.
compile() {
  optimisation=-O0
  sed -i 's/BUILD_LOCAL_INTERFACE/BUILD_INTERFACE/' CMakeLists.txt # for CMake before 3.26
  # Most of the time would go into reading these again for each file.
  echo 'target_precompile_headers(OpenAL PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <deque> <functional>
    <memory> <mutex> <optional> <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)' >>CMakeLists.txt
  echo 'set_source_files_properties(alc/alu.cpp alc/effects/reverb.cpp core/voice.cpp core/mixer/mixer_c.cpp
    core/mixer/mixer_sse.cpp core/mixer/mixer_sse2.cpp core/filters/biquad.cpp core/filters/splitter.cpp
    PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)' >>CMakeLists.txt # what samples pass through
  with_cmake -DLIBTYPE=STATIC -DALSOFT_{CPUEXT_SSE3,CPUEXT_SSE4_1,UTILS,EXAMPLES,EAX,INSTALL,UPDATE_BUILD_VERSION}=OFF \
    -DALSOFT_BACKEND_{WINMM,DSOUND,WASAPI,OTHERIO,WAVE,PIPEWIRE,PULSEAUDIO,JACK,PORTAUDIO}=OFF
  make_out OpenAL
  install -D out/libOpenAL32.a "$PREFIX/lib/libopenal.a"
  headers AL include/AL/*.h
  describe openal '-lopenal -lwinmm -lole32 -lavrt -luuid' -DAL_LIBTYPE_STATIC
}
