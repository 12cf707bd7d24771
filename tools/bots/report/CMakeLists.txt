earshot_layer(report USES crowd LIBRARIES earshot_content PkgConfig::GLIB)
