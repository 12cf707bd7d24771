-- The manor. The game draws this, and write_world.lua gives the same to the server. A tile is a metre: x runs to the
-- right and z down the screen, both from 0.
local map = {}

map.rows = {
    "############################################",
    "#**..................**..................**#",
    "#*........................................*#",
    "#...####==#++#######==#########++##==###...#",
    "#...#_________#------------#~~~~~~~~~~~#...#",
    "#...#_________+------------#~~~~~~~~~~~#..*#",
    "#...=__####___+--#------#--#~~xx~~~xx~~=..*#",
    "#...=_________#------------+~~~~~~~~~~~=...#",
    "#*..#_________#------------+~~~~~~~~~~~#...#",
    "#*..#__####___#--#------#--#~~xx~~~xx~~#...#",
    "#...+_________#------------#~~~~~~~~~~~#...#",
    "#...+_________#x----------x#~~~~~~~~~~~#...#",
    "#...####==##########++#########==#######...#",
    "#.....**....***.....::....***.......**.....#",
    "#...................::.....................#",
    "#.......::::::::::::::::::::::::::...#######",
    "#..xx...:........::::::::........:...#____x#",
    "#..xx...:..**....::oooo::....**..:...+_____#",
    "#.......:..**....::oooo::....**..::::+_____#",
    "#.......:........::::::::........:...#_xx__#",
    "#.......::::::::::::::::::::::::::...=_____#",
    "#....**.......***..........***....**.#_____#",
    "############################################",
}

---@class Tile
---@field name string
---@field floor string the material underfoot
---@field material string? of what stands on it
---@field height_m number?
---@field solid boolean?
---@field hides "all"|"sneakers"|nil
---@field thickness_m number? of a panel

---@type table<string, Tile>
map.tiles = {
    ["."] = {name = "grass", floor = "grass"},
    [":"] = {name = "gravel", floor = "gravel"},
    ["-"] = {name = "tile", floor = "tile"},
    ["_"] = {name = "boards", floor = "wood"},
    ["~"] = {name = "carpet", floor = "carpet"},
    ["#"] = {name = "wall", floor = "stone", material = "brick", height_m = 3, solid = true, hides = "all"},
    ["="] = {name = "window", floor = "stone", material = "glass", height_m = 3, solid = true, thickness_m = 0.01},
    ["+"] = {name = "door", floor = "stone", material = "hollow_wood", height_m = 3, solid = true, hides = "all",
             thickness_m = 0.05},
    ["x"] = {name = "crate", floor = "stone", material = "wood", height_m = 1.5, solid = true, hides = "sneakers"},
    ["*"] = {name = "bush", floor = "grass", material = "foliage", height_m = 1.5, hides = "sneakers"},
    ["o"] = {name = "pond", floor = "stone", material = "stone", height_m = 0.6, solid = true},
}

map.roofs = {{4, 3, 40, 13}, {37, 15, 44, 23}}

map.start = {2.5, 20.5}
map.jewels = {{9, 8}, {33.5, 8}, {41.5, 20.8}}
map.bottles = {{2, 5}, {25.5, 4.8}, {41.5, 13.8}, {13, 11.2}}
map.lamps = {{9, 8, 4.5}, {21, 7.5, 6}, {33.5, 8, 5.5}, {21, 14, 5}, {8.5, 15.5, 4}, {35.5, 16, 5}, {41, 18, 3.5},
             {17, 1.6, 4}, {41.5, 2.8, 4}} -- x, z, range
map.gramophone = {21, 4.6}
map.fountain = {21, 18}

-- A stop on a patrol is x, z and how long to look around there.
map.guards = {
    {name = "gardener", facing = {1, 0}, stops = {{8.5, 15.5, 2}, {33.5, 15.5}, {33.5, 20.5, 2}, {8.5, 20.5}}},
    {name = "watchman", facing = {-1, 0}, stops = {{38, 2.5, 3}, {6, 2.5, 3}}},
    {name = "librarian", facing = {0, 1}, stops = {{12.5, 5}, {12.5, 11, 2}, {6, 11}, {6, 5, 2}}},
    {name = "butler", facing = {-1, 0}, stops = {{25.5, 8, 2}, {21, 11, 3}, {16.2, 7.5, 2}}},
    {name = "curator", facing = {-1, 0}, stops = {{37.5, 8}}},
    {name = "sentry", facing = {-1, 0}, stops = {{35.3, 18}}},
}

-- The rules that both the server and the picture follow.
map.ambient_light = 0.2
map.sight = {range_m = 12, fov_deg = 90, focus_fov_deg = 60, dark_gain = 0.3, dark_close_m = 3, sharp_range_m = 5,
             notice_s = 0.45, far_gain = 0.35, fade_s = 3}
map.hearing = {range_m = 13, threshold_db = 44}
map.speeds = {crouch_m_per_s = 1.7, walk_m_per_s = 2.9, run_m_per_s = 5.2}

return map
