-- Words and counters, on a page of 1280 by 720.
local earshot = require("earshot")
local figures = require("draw.figures")
local level = require("level")
local map = require("map")
local palette = require("draw.palette")

local hud = {WIDTH = 1280, HEIGHT = 720, LEVEL_X = 24, LEVEL_Y = 40, PER_M = 28}

local gfx, use = love.graphics, palette.use
local fonts = {} ---@type table<string, love.Font>

local BARKS = {
    [earshot.BARK_HEARD_SOMETHING] = "What was that noise?",
    [earshot.BARK_NOTICED_SOMETHING] = "Is someone there?",
    [earshot.BARK_SAW_SOMEONE] = "Stop, thief!",
    [earshot.BARK_LOST_THEM] = "Where did they go?",
    [earshot.BARK_ALL_CLEAR] = "Just the wind.",
}
local ALERTS = {[earshot.SUSPICIOUS] = "? suspicious", [earshot.SEARCHING] = "? searching", [earshot.ALERT] = "! alert"}
local KEYS = {{"WASD", "move"}, {"Space", "sneak"}, {"Shift", "run"}, {"Click", "throw a bottle"}, {"E", "door"},
              {"R", "restart"}, {"P", "pause"}}
local ADVICE = "Guards see farther into lamplight. Gravel and tiles are loud; grass and carpet are quiet.\n"
    .. "Sneak to be silent, and to hide in bushes and behind crates. A bottle draws a guard from a post.\n"
    .. "Rings show how far your noise carries. Wear headphones."

---@param pixels_per_unit number
function hud.fit(pixels_per_unit)
    for name, size in pairs {small = 13, normal = 16, large = 34} do
        fonts[name] = gfx.newFont(size, "normal", pixels_per_unit)
    end
    fonts.normal:setLineHeight(1.35)
end

---A tag whose middle is over a place in the level.
local function tag(text, x, z, ink, paper)
    local width = fonts.small:getWidth(text) + 12
    local left = math.floor(math.min(math.max(hud.LEVEL_X + x * hud.PER_M - width / 2, 0), hud.WIDTH - width))
    local top = math.floor(hud.LEVEL_Y + z * hud.PER_M - 10)
    use(paper, 0.9)
    gfx.rectangle("fill", left, top, width, 19, 5)
    use(ink)
    gfx.print(text, fonts.small, left + 6, top + 2)
end

---@param game Game
local function tags(game)
    tag(#game.round.jewels == 0 and "Escape here!" or "Way out", map.start[1], map.start[2] + 1.5, palette.thief,
        palette.night)
    tag("You", game.thief.x, game.thief.z - 1.1, palette.night, palette.thief)
    local latest_barks = {}
    for _, effect in ipairs(game.effects) do
        if effect.kind == "bark" then
            latest_barks[effect.npc] = BARKS[effect.reason]
        end
    end
    for id, guard in pairs(game.guards) do
        if latest_barks[id] then
            tag(latest_barks[id], guard.x, guard.z - 2.05, palette.night, palette.text)
        end
        if ALERTS[guard.alert] then
            tag(ALERTS[guard.alert], guard.x, guard.z - 1.3, palette.night, palette.alert[guard.alert])
        end
    end
    local door = game:door_in_reach()
    if door then
        local x, z = level.centre(door)
        tag(door.open < 0.5 and "E: open" or "E: shut", x, z + (game.thief.z > z and -1.4 or 1.4), palette.text,
            palette.night)
    end
end

local function clock(time_s)
    return ("%d:%02d"):format(time_s / 60, time_s % 60)
end

---@param round Round
local function top_bar(round)
    for i = 1, #map.jewels do
        figures.jewel(10 + i * 28, 20, 28, i > #map.jewels - #round.jewels and 0.22 or 1)
    end
    for i = 1, round.bottles do
        figures.bottle(120 + i * 18, 20, 0, 34)
    end
    use(palette.text)
    local goal = #round.jewels > 0 and "Steal the jewels, and get out unseen" or "Now get back to the way out"
    gfx.printf(goal, fonts.normal, 0, 11, hud.WIDTH, "center")
    local score = ("seen %d×     %s"):format(round.alarms, clock(round.time_s))
    gfx.printf(score, fonts.normal, 0, 11, hud.WIDTH - 24, "right")
end

local function bottom_bar()
    local x = hud.LEVEL_X
    for _, key in ipairs(KEYS) do
        local width = fonts.small:getWidth(key[1]) + 12
        use(0x2A3148)
        gfx.rectangle("fill", x, 692, width, 20, 4)
        use(palette.text)
        gfx.print(key[1], fonts.small, x + 6, 694)
        use(palette.faint)
        gfx.print(key[2], fonts.small, x + width + 6, 694)
        x = x + width + fonts.small:getWidth(key[2]) + 24
    end
    gfx.printf("cone: what a guard sees     ring: your noise     arc: where a sound comes from", fonts.small, 0, 694,
               hud.WIDTH - 24, "right")
end

local function banner(title, colour, text)
    use(palette.night, 0.93)
    gfx.rectangle("fill", 210, 230, hud.WIDTH - 420, 170, 12)
    use(colour)
    gfx.printf(title, fonts.large, 0, 250, hud.WIDTH, "center")
    use(palette.text)
    gfx.printf(text, fonts.normal, 220, 305, hud.WIDTH - 440, "center")
end

---@param game Game
function hud.draw(game)
    local round = game.round
    tags(game)
    top_bar(round)
    bottom_bar()
    if game.paused then
        banner("Paused", palette.thief, "The guards stand still too.\nPress P.")
    elseif game.trouble then
        banner("No match yet", palette.faint, game.trouble)
    elseif round.outcome == "caught" then
        banner("Caught", palette.alert[earshot.ALERT], "Outrun a guard, turn a corner, and sneak away.\nPress R.")
    elseif round.outcome == "escaped" then
        local verdict = round.alarms == 0 and "and nobody saw you" or "but you were seen"
        banner(round.alarms == 0 and "A ghost" or "Escaped", palette.jewel,
               ("Every jewel in %s, %s.\nPress R to do better."):format(clock(round.time_s), verdict))
    elseif round.time_s == 0 then
        banner("A night at the manor", palette.thief, ADVICE)
    end
end

return hud
