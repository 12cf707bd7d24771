function love.conf(t)
    t.window.title = "Earshot: a night at the manor"
    t.window.width, t.window.height = 1280, 720
    t.window.minwidth, t.window.minheight = 640, 360
    t.window.resizable = true
    t.modules.joystick, t.modules.physics, t.modules.video = false, false, false
end
