pkg_check_modules(OPENAL REQUIRED IMPORTED_TARGET GLOBAL openal)
earshot_layer(audio USES scene local sdk LIBRARIES PkgConfig::OPENAL)
