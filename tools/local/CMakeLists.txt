earshot_layer(local USES match sdk)
# It stands in for ENet, and so plugs into the SDK's inside.
target_include_directories(earshot_local PRIVATE ${PROJECT_SOURCE_DIR}/client-sdk/src)
