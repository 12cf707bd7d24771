pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
earshot_layer(http USES os LIBRARIES PkgConfig::CURL PkgConfig::MICROHTTPD)
