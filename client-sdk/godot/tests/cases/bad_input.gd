extends "../support/case.gd"


func test_an_empty_level() -> void:
	put(with_shape(Area3D.new(), BoxShape3D.new()))
	guard(Vector3.ZERO)
	player(Vector3(-3, 0, 0))
	await start()
	await play(1)
	check_message("has an empty level")
	check(world._get_configuration_warnings().size() == 1, "the editor warns too")


func test_a_scaled_actor() -> void:
	ground()
	var npc := guard(Vector3.ZERO)
	npc.body.scale = Vector3.ONE * 1.5
	await start()
	await play(1)
	check_message("Guard/Actor is scaled")
	check(npc._get_configuration_warnings().size() == 1, "the editor warns too")


func test_a_wall_that_is_scaled_to_nothing_for_a_while() -> void:
	var wall := CSGBox3D.new()
	wall.use_collision = true
	put(wall)
	await start()
	var sides: Array[Vector3] = [Vector3.LEFT, Vector3.RIGHT]
	wall.scale = Vector3.ONE * 1e-5
	check(await is_in_sight(sides[0], sides[1]), "it is out of the way")
	check_message("is scaled to nothing")
	wall.scale = Vector3.ONE
	await play(0.2)
	check(not await is_in_sight(sides[0], sides[1]), "it is back")


func test_nodes_may_be_freed_at_any_time() -> void:
	var door := two_rooms()
	var early := guard(Vector3(2, 0, 2))
	var npc := guard(Vector3(4, 0, 0), Vector3.LEFT)
	var thief := player(Vector3(2, 0, 0))
	var lost := record(npc.lost)
	add_child(world)
	await play(0.02)
	early.body.free()
	await in_real_time(func() -> bool: return world.is_started, "the world starts")
	await npc.seen
	thief.body.free()
	door.get_parent().free()
	await play(3)
	check(lost.all(func(arguments: Array) -> bool: return arguments[0] == null), "a freed target is null")
	check(world.client.actor_at(0).id == npc.id and not world.client.actor_at(1), "only one actor is left")
	npc.heard.connect(remove_child.bind(world).unbind(3), CONNECT_ONE_SHOT)
	world.make_noise("gunshot", Vector3(3, 1, 1))
	await play(1)
	check(not world.is_inside_tree() and not npc.world, "a handler can take the world away")
	await start()
	check(npc.id != 0, "and it starts again when it is put back")


func test_names_that_the_world_lacks() -> void:
	ground().set_meta(&"earshot_material", "cheese")
	var thief := player(Vector3.ZERO)
	await start()
	check_message('"cheese", which is not a material')
	for i: int in 2:
		thief.make_noise("sneeze")
	check_message('"sneeze", which is not among the world\'s sound kinds')


func test_settings_that_cannot_be_used() -> void:
	ground()
	guard(Vector3.ZERO).archetype = "dragon"
	var stops := record(world.stopped)
	add_child(world)
	await in_real_time(func() -> bool: return not stops.is_empty(), "it stops")
	await play(1)
	check_message("dragon")


func test_nodes_in_the_wrong_place() -> void:
	ground()
	await start()
	for node: EarshotNode in [EarshotDoor.new(), EarshotLight.new(), EarshotNpc.new()]:
		put(node, put(Node.new()))
		await play(0.5)
		check_message("has to be the child of")


func test_an_address_that_is_none() -> void:
	ground()
	world.server_address = "127.0.0.1:many"
	add_child(world)
	await play(0.5)
	check_message("is not a server's address")


func test_reloading_a_hundred_times_leaks_nothing() -> void:
	two_rooms()
	guard(Vector3(4, 0, 0))
	player(Vector3(-4, 0, 0))
	var speaker: EarshotAudioPlayer = put(EarshotAudioPlayer.new())
	speaker.stream = AudioStreamGenerator.new()
	speaker.autoplay = true
	var level := Node3D.new()
	for child: Node in get_children():
		child.reparent(level, false)
	level.add_child(world)
	get_tree().change_scene_to_packed(scene_of(level, "user://reloaded.tscn"))
	var settled := {}
	for reload: int in 110:
		await get_tree().scene_changed
		var present: EarshotWorld = get_tree().current_scene.find_children("*", "EarshotWorld")[0]
		if reload % 10 != 5: # those go while they load
			await present.started
			await play(0.1)
		if reload in [9, 109]:
			var finished := Time.get_ticks_msec() + 400 # the audio thread lets go of what was played
			await in_real_time(func() -> bool: return Time.get_ticks_msec() > finished, "a moment")
			settled = settled if settled else _usage()
			for what: String in settled:
				var allowed: int = {resident_kb = 8192, godot_bytes = 65536}.get(what, 0)
				check(_usage()[what] <= settled[what] + allowed,
						"%s went from %s to %s" % [what, settled[what], _usage()[what]])
		get_tree().reload_current_scene()
	await get_tree().scene_changed
	get_tree().unload_current_scene()
	check(AudioServer.bus_count == 1, "its buses have gone")


func _usage() -> Dictionary:
	var resident_pages := FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().get_slice(" ", 1).to_int()
	return {
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		godot_bytes = OS.get_static_memory_usage(),
		resident_kb = resident_pages * 4,
		threads = DirAccess.get_directories_at("/proc/self/task").size(),
		files = DirAccess.get_files_at("/proc/self/fdinfo").size(),
	}
