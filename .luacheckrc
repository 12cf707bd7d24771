std = "luajit"
max_line_length = 120
files["client-sdk/examples/stealth"] = {std = "+love"}
-- These tests stand in for parts of LÖVE.
files["tests/bindings/stealth"] = {globals = {"love"}}
