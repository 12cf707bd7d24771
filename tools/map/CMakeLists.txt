pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo fontconfig)
earshot_layer(map USES plan recording LIBRARIES PkgConfig::CAIRO)
