pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
earshot_layer(content FOLDERS text settings USES level LIBRARIES PkgConfig::CJSON)
