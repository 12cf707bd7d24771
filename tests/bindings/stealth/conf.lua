-- This folder is a LÖVE project that runs the real game, and plays the script that STEALTH_SCRIPT names.
local sdk = love.filesystem.getSource() .. "/../../../client-sdk"
package.path = ("%s/examples/stealth/?.lua;%s/bindings/lua/?.lua;%s"):format(sdk, sdk, package.path)
dofile(sdk .. "/examples/stealth/conf.lua")

-- LÖVE's own handler would show the error and wait.
function love.errorhandler(message)
    io.stderr:write(debug.traceback(tostring(message)), "\n")
    return function() return 1 end
end
