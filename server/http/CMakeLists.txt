find_package(Threads REQUIRED)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
earshot_layer(http USES base LIBRARIES PkgConfig::MICROHTTPD Threads::Threads)
