# shellcheck shell=bash disable=SC2034
licences=License.txt

compile() {
  extra_flags='-IRecast/Include -IDetour/Include'
  archive Recast Recast/Source/*.cpp
  archive Detour Detour/Source/*.cpp
  headers recastnavigation {Recast,Detour}/Include/*.h
}
