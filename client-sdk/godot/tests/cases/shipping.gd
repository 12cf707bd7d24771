extends "../support/case.gd"

const SCENE := "res://shipped.tscn"
const WORLDS := "res://earshot_server/shipped"

var _server: Dictionary


func _exit_tree() -> void:
	if _server and OS.is_process_running(_server.pid):
		OS.kill(_server.pid)


func test_the_bake_command_writes_a_level_that_the_game_opens_with_no_bake() -> void:
	two_rooms()
	guard(Vector3(4, 0, 0))
	var level := Node3D.new()
	for child: Node in get_children():
		child.reparent(level, false)
	world.name = "World"
	level.add_child(world)
	scene_of(level, SCENE)
	check(await exit_code_of(start_godot(["--script", "addons/earshot/bake.gd", "--", SCENE])) == 0,
			"the command succeeds")
	var cache := "user://earshot_cache"
	for file: String in DirAccess.get_files_at(cache):
		DirAccess.remove_absolute(cache.path_join(file))
	world = EarshotWorld.new()
	var npc := _load("")
	box(Vector3(-3, 1, 0), Vector3(0.2, 2, 2), world.owner) # as a script might in _ready
	await _check_that_it_reacts(npc)
	check(not await is_in_sight(Vector3(-4, 1, 0), Vector3(-2, 1, 0)), "what a script added is a part")
	check(DirAccess.get_files_at(cache).is_empty(), "nothing was baked")


func test_a_scene_that_has_changed_since_is_baked_again() -> void:
	var npc := _load("")
	npc.body.position.z += 1
	await _check_that_it_reacts(npc)
	check_message("has changed since its level was baked")


func test_a_dedicated_server_takes_the_world_file_and_each_run_starts_afresh() -> void:
	var address := _serve(WORLDS + ".json", 0)
	for run: int in 2:
		var npc := _load(address)
		await _check_that_it_reacts(npc)
		var sides: Array[Vector3] = [Vector3(-4, 1, -2), Vector3(-2, 1, -2)]
		check(world.probe(sides[0], sides[1]).acoustics.occlusion < 0.1, "the game's own sounds are clear")
		box(Vector3(-3, 1.5, 0), Vector3(0.2, 3, 6), world.owner)
		await in_real_time(func() -> bool: return world.probe(sides[0], sides[1]).acoustics.occlusion > 0.5,
				"until a wall is added")
		npc.body.free()
		await in_real_time(func() -> bool: return not world.client.actor_at(0), "the guard is removed")


func test_a_dedicated_server_is_lost_and_comes_back() -> void:
	var address := _serve(WORLDS + ".earshot", 0)
	var npc := _load(address)
	await _check_that_it_reacts(npc)
	OS.kill(_server.pid)
	var is_in := func(state: Earshot.State) -> bool: return world.client.get_connection().state == state
	await in_real_time(is_in.bind(Earshot.State.RECONNECTING), "it notices")
	await play(1)
	check_message("lost the server at " + address)
	_serve(WORLDS + ".earshot", address.get_slice(":", 1).to_int())
	await in_real_time(is_in.bind(Earshot.State.CONNECTED), "it is back")
	npc.set_alert(Earshot.AlertLevel.ALERT)
	await in_real_time(func() -> bool: return npc.alert == Earshot.AlertLevel.ALERT, "the guard is the same one")
	var stops := record(world.stopped)
	OS.execute("kill", [str(_server.pid)])
	await in_real_time(func() -> bool: return not stops.is_empty(), "a server that stops ends the match")
	await play(1)
	check_message("the server stopped")


func _load(address: String) -> EarshotNpc:
	(world.owner if world.owner else world).free()
	var level := (load(SCENE) as PackedScene).instantiate()
	world = level.get_node("World")
	world.server_address = address
	add_child(level)
	return level.get_node("Guard/Actor")


func _serve(path: String, port: int) -> String:
	_server = OS.execute_with_pipe(OS.get_environment("EARSHOT_SERVER"), [ProjectSettings.globalize_path(path),
			"--port", str(port), "--http-port", "0", "--seconds", "300", "--drain-seconds", "0"])
	var output: FileAccess = _server.stderr
	var found: RegExMatch = null
	while not found and OS.is_process_running(_server.pid):
		found = RegEx.create_from_string("UDP port (\\d+),").search(output.get_line())
	return "127.0.0.1:" + found.get_string(1)


func _check_that_it_reacts(npc: EarshotNpc) -> void:
	await in_real_time(func() -> bool: return world.is_started, "the world starts")
	world.make_noise("gunshot", Vector3(-3, 1, 2))
	await in_real_time(func() -> bool: return npc.feet().x < 3.0, "the guard goes to look")
