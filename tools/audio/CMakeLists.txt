pkg_check_modules(OPENAL REQUIRED IMPORTED_TARGET GLOBAL openal)
earshot_layer(audio USES base sdk LIBRARIES PkgConfig::OPENAL)
