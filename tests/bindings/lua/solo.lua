-- The Lua binding of the server library. Usage: luajit solo.lua LIBRARY
local path = arg[0]:gsub("[^/]*$", "../../../client-sdk/bindings/lua/earshot.lua", 1)
local earshot = dofile(path).load(arg[1])
local ffi = require("ffi")

local SETTINGS = '{"spawns": [{"at": [8, 0, 8]}], "npcs": [{"name": "guard", "at": [2, 0, 2], "facing": [-1, 0, 0]}]}'
local CORNERS = {{0, 0, 0}, {0, 0, 12}, {12, 0, 12}, {12, 0, 0}}

local function await(server, client, type, carry)
    for _ = 1, 600 do
        for event in client:events() do
            if event.type == type then
                return event
            end
        end
        assert(server:step(1 / 60))
        assert(client:update(server:get_info().time_s))
        if carry then
            carry()
        end
    end
    error("no event " .. type)
end

local function yard()
    local level = assert(earshot.level_create {settings = SETTINGS, no_cache = true})
    local _, why, status = level:add_triangles(nil, "wood", CORNERS, {0, 1, 4})
    assert(status == earshot.BAD_DATA and why == "index 2 is 4, but there are 4 vertices", why)
    assert(level:add_triangles(nil, "wood", CORNERS, {0, 1, 2}))
    assert(level:add_triangles(nil, nil, ffi.new("EarshotVec3[3]", {CORNERS[1], CORNERS[3], CORNERS[4]})))
    assert(level:wait())
    return level
end

local function shipped(level)
    local file = os.tmpname()
    assert(level:write_baked(file))
    local again = assert(earshot.level_create())
    assert(again:use_baked(assert(io.open(file, "rb")):read("*a")))
    os.remove(file)
    assert(again:wait())
    assert(again:get_progress().done == 1 and not again:warning_at(0))
    return again
end

local level, lines = shipped(yard()), {}
local server = assert(earshot.server_create(level, {tick_hz = 20}, function(_, text) table.insert(lines, text) end))
local host = assert(earshot.create {role = earshot.ROLE_HOST})
assert(host:connect_local(server))
assert(await(server, host, earshot.EVENT_CONNECTED).as.connected.tick_hz == 20)
assert(lines[2]:find("a local client has joined"))

local guest = assert(earshot.create())
assert(server:add_peer(7, {team = 3, player = "ada"}))
assert(guest:connect_carried())
local function carry()
    for packet in function() return (guest:take_packet()) end do
        assert(server:give_packet(7, ffi.string(packet.bytes, packet.length)))
    end
    for packet in function() return (server:take_packet()) end do
        assert(packet.peer == 7 and guest:give_packet(ffi.string(packet.bytes, packet.length)))
    end
end
assert(await(server, guest, earshot.EVENT_CONNECTED, carry).as.connected.team == 3)
assert(guest:shot {})
await(server, guest, earshot.EVENT_SOUND, carry)
assert(await(server, host, earshot.EVENT_ALERT).as.alert.level > earshot.IDLE)

local wood = host:find_name(earshot.MATERIALS, "wood")
assert(host:set_mesh(3, {{a = {6, 0, 0}, b = {6, 9, 0}, c = {6, 0, 2}, material = wood}}))
assert(host:place {id = 7, mesh = 3, rotation = {yaw_deg = 5}})
assert(await(server, host, earshot.EVENT_PLACED).as.placement.id == 7)
assert(host:unplace(7) and host:remove_mesh(3))
await(server, host, earshot.EVENT_UNPLACED)

assert(server:load(assert(server:save())))
assert(await(server, host, earshot.EVENT_CONNECTED).as.connected.loaded == 1)
assert(select(3, server:load("nonsense")) == earshot.BAD_DATA)

local hint = assert(assert(earshot.probe_create(level)):ask {source = {1, 1, 1}, ear = {11, 1, 1}})
assert(math.abs(hint.direct_loss_db - 20) < 1)

assert(select(2, earshot.server_create(level, {tick_hz = 1})):find("tick_hz is 1"))
assert(select(2, earshot.level_create {settings = "{"}):find("settings:1"))
level:destroy()
server:destroy()
assert(select(3, server:step(0)) == earshot.INVALID_ARGUMENT)
collectgarbage()
