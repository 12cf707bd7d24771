"""Each has a file in a release's promises/, and a function that finds what holds today."""
import formats
import programs

TOPICS = {
    "world": formats.world,
    "scene": formats.scene,
    "settings": formats.settings,
    "wire": formats.wire,
    "flags": programs.flags,
    "outputs": programs.outputs,
    "server": programs.server,
}
