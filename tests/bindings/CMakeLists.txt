set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(library $<TARGET_FILE:earshot>)
set(with_server ${here}/with_server.sh $<TARGET_FILE:earshot-server>)

earshot_test(bindings/generated ${PROJECT_SOURCE_DIR}/client-sdk/bindings/generate.py --check)
earshot_test(bindings/drift ${here}/drift.py ${library} ${CMAKE_C_COMPILER})
earshot_test(bindings/csharp ${with_server} ${here}/csharp/on_mono.sh ${library} play)
earshot_test(bindings/lua ${with_server} luajit ${here}/lua/play.lua ${library})
earshot_test(bindings/stealth ${here}/stealth/listen.py ${PROJECT_BINARY_DIR})
