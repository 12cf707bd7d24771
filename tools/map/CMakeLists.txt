pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)
earshot_layer(map USES plan recording LIBRARIES PkgConfig::CAIRO)
