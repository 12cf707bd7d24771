-- Prints the world file for a dedicated server: luajit write_world.lua > manor.json
package.path = arg[0]:gsub("[^/\\]*$", "?.lua;", 1) .. package.path
print((require("world")))
