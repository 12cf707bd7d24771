extends "../support/case.gd"


func test_a_guard_hears_a_noise_opens_the_door_and_finds_the_player() -> void:
	var door := two_rooms()
	var npc := guard(Vector3(4, 0, 2))
	var thief := player(Vector3(-4, 0, 0))
	var heard := record(npc.heard)
	var seen := record(npc.seen)
	var alerts := record(npc.alert_changed)
	var barks := record(npc.barked)
	await start()
	await play(2)
	check(alerts.is_empty() and npc.feet().distance_to(Vector3(4, 0, 2)) < 0.2, "all is calm")
	thief.make_noise("breakage")
	await within(15, func() -> bool: return npc.alert == Earshot.AlertLevel.ALERT, "it finds the player")
	check(heard[0][1] == "breakage" and heard[0][2] == thief, "it heard the player's noise")
	check(seen[0] == [thief] and alerts.size() >= 2 and not barks.is_empty(),
			"it saw, was alarmed in steps, and barked")
	await play(1)
	check(door.open == 1.0 and absf((door.get_parent() as Node3D).rotation_degrees.y - 90) < 1,
			"the door has swung open")
	check(thief.exposure() == 1.0 and npc.belief_about(thief).at.distance_to(thief.feet()) < 1, "it is sure")
	var lost := record(npc.lost)
	thief.teleport(Vector3(0, 5, 0))
	await within(4, func() -> bool: return not lost.is_empty(), "it loses the player")


func test_a_locked_door_stays_shut_until_it_is_destroyed() -> void:
	var door := two_rooms()
	door.locked = true
	var npc := guard(Vector3(4, 0, 0))
	var thief := player(Vector3(-2, 0, 0))
	await start()
	door.toggle(thief)
	npc.investigate(thief.feet())
	await play(6)
	check(door.open == 0.0 and npc.feet().x > 0, "neither gets through")
	door.destroy(thief)
	await within(2, func() -> bool: return door.is_destroyed, "it breaks")
	check(await is_in_sight(Vector3(-2, 1, 0), Vector3(2, 1, 0)), "the doorway is clear")


func test_guards_patrol_whether_they_were_there_at_the_start_or_not() -> void:
	ground()
	var path: Path3D = put(Path3D.new())
	path.curve = Curve3D.new()
	for at: Vector3 in [Vector3(-3, 0, 0), Vector3(3, 0, 0), Vector3(3, 0, 4)]:
		path.curve.add_point(at)
	var guards: Array[EarshotNpc] = [guard(Vector3(-3, 0, 0))]
	guards[0].patrol = path
	guards[0].wander_m = 3 # which the patrol overrules
	await start()
	for i: int in 2:
		for point: int in [1, 2, 0, 1]:
			var stop := path.curve.get_point_position(point)
			await within(12, func() -> bool: return guards[i].feet().distance_to(stop) < 0.5,
					"guard %d is at %s" % [i, stop])
		guards[i].body.queue_free()
		guards.append(guard(Vector3(-3, 0, 0)))
		guards[-1].patrol = path


func test_the_game_moves_a_guard_with_a_navigation_agent() -> void:
	ground()
	var region: NavigationRegion3D = put(NavigationRegion3D.new())
	var navmesh := NavigationMesh.new()
	navmesh.vertices = [Vector3(-9, 0, -9), Vector3(9, 0, -9), Vector3(9, 0, 9), Vector3(-9, 0, 9)]
	navmesh.add_polygon([0, 1, 2, 3])
	region.navigation_mesh = navmesh
	var npc := guard(Vector3(5, 0, 0))
	npc.moved_by = EarshotNpc.Mover.GAME
	var agent: NavigationAgent3D = put(NavigationAgent3D.new(), npc.body)
	agent.path_height_offset = -1
	npc.intent_changed.connect(func(intent: Earshot.Intent) -> void: agent.target_position = intent.to)
	await start()
	world.make_noise("breakage", Vector3(-4, 0.5, 0))
	await play(3)
	check(npc.alert != Earshot.AlertLevel.IDLE and npc.feet().is_equal_approx(Vector3(5, 0, 0)),
			"Earshot leaves it there")
	await within(10, func() -> bool:
		npc.body.position = npc.body.position.move_toward(agent.get_next_path_position(), 0.04)
		return npc.intent().activity in [Earshot.Activity.LOOK, Earshot.Activity.SEARCH], "Earshot sees it arrive")
	check(npc.feet().x < -1, "it went to the noise")


func test_a_held_alert_does_not_decay() -> void:
	ground()
	var npc := guard(Vector3.ZERO)
	npc.tuning = EarshotArchetype.new()
	npc.tuning.mind_searching_s = 1
	npc.tuning.mind_suspicious_s = 1
	npc.tuning.mind_persist_s = 0
	npc.held_alert = Earshot.AlertLevel.SEARCHING
	await start()
	await play(8)
	check(npc.alert == Earshot.AlertLevel.SEARCHING, "it is still searching")
	npc.held_alert = Earshot.AlertLevel.IDLE
	await within(6, func() -> bool: return npc.alert == Earshot.AlertLevel.IDLE, "it calms down as it is tuned to")


func test_pausing_stops_the_match_and_time_scale_slows_it() -> void:
	ground()
	guard(Vector3.ZERO)
	await start()
	var ticks_in := func(frames: int) -> int:
		var before := world._host.server.get_info().tick
		await play(frames / 60.0)
		return world._host.server.get_info().tick - before
	get_tree().paused = true
	check(await ticks_in.call(60 * 30) == 0, "no tick passes in a long pause")
	get_tree().paused = false
	check(await ticks_in.call(120) in [59, 60, 61], "30 ticks a second afterwards")
	Engine.time_scale = 0.25
	check(await ticks_in.call(120) in [14, 15, 16], "a quarter of that in slow motion")


func test_a_thrown_bottle_reports_its_own_fall_and_draws_a_guard() -> void:
	ground()
	var npc := guard(Vector3(6, 0, 0))
	var thief := player(Vector3(-6, 0, 0))
	var heard := record(npc.heard)
	await start()
	var bottle := EarshotProp.new()
	bottle.kind = "bottle"
	var body: RigidBody3D = with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.2))
	body.add_child(bottle)
	put(body, self, Vector3(-5, 1.5, 0))
	body.linear_velocity = Vector3(5, 1, 5)
	bottle.touch(thief)
	var hits := record(bottle.hit)
	bottle.hit.connect(body.queue_free.unbind(1))
	await within(3, func() -> bool: return npc.alert != Earshot.AlertLevel.IDLE, "it reacts")
	check(hits.size() == 1 and hits[0][0] > 4 and hits[0][0] < 6, "one hit, at the speed of the fall: %s" % [hits])
	check(heard[0][1] == "impact" and Vector3(-1.5, 0, 3.3).distance_to(heard[0][0]) < 2.5,
			"it heard where: %s" % [heard])


func test_a_crate_is_silent_at_rest_and_scrapes_when_it_is_pushed() -> void:
	ground()
	player(Vector3(0, 0, 3))
	var crate: RigidBody3D = put(with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.8)), self, Vector3(-4, 0.4, 0))
	crate.mass = 20
	crate.lock_rotation = true
	(put(EarshotProp.new(), crate) as EarshotProp).kind = "crate"
	await start()
	await play(1)
	var sounds := record(world._relay.sound_received)
	await play(2)
	check(sounds.is_empty(), "silence at rest")
	for frame: int in 120:
		crate.linear_velocity.x = 1.5
		await get_tree().physics_frame
	var drag := world.client.find_name(Earshot.Table.SOUND_KINDS, "drag")
	check(sounds.filter(func(arguments: Array) -> bool: return arguments[0].kind == drag).size() >= 2, "it scrapes")
	await play(2)
	sounds.clear()
	await play(2)
	check(sounds.is_empty(), "silence once it has stopped")


func test_a_lamp_shows_the_player_within_its_cone_and_smoke_hides_it() -> void:
	ground(Vector2(40, 10))
	var npc := guard(Vector3(-8, 0, 0))
	npc.moved_by = EarshotNpc.Mover.GAME
	var thief := player(Vector3(8, 0, 0))
	var lamp: SpotLight3D = put(SpotLight3D.new(), self, Vector3(8, 1.2, 2))
	lamp.spot_range = 12
	lamp.spot_angle = 30
	lamp.rotation_degrees.y = 180
	put(EarshotLight.new(), lamp)
	await start()
	await play(3)
	check(thief.exposure() == 0.0, "unseen while the lamp points away")
	var smoke: EarshotZone = put(EarshotZone.new(), self, Vector3(0, 1.5, 0))
	smoke.obscurance_per_m = 5
	await play(0.1)
	lamp.rotation_degrees.y = 0
	await play(3)
	check(thief.exposure() == 0.0, "unseen behind smoke")
	smoke.hide()
	await within(6, func() -> bool: return thief.exposure() == 1.0, "seen in the light")
	lamp.hide()
	await within(12, func() -> bool: return thief.exposure() < 0.5, "lost in the dark")


func test_the_overlay_draws_and_the_inspector_answers() -> void:
	ground()
	guard(Vector3.ZERO)
	world.show_overlay = true
	await start()
	world.make_noise("breakage", Vector3(-6, 0.5, 0))
	await play(1.5)
	var labels := world.get_children(true)[-1].get_children()
	var words := labels.map(func(label: Label3D) -> String: return label.text)
	check(words.size() == 1 and "breakage" in words[0], "the overlay says what was heard: %s" % [words])
	var request: HTTPRequest = put(HTTPRequest.new())
	var answers := record(request.request_completed)
	request.request(world.open_inspector())
	await in_real_time(func() -> bool: return not answers.is_empty(), "an answer")
	check(answers[0][1] == HTTPClient.RESPONSE_OK, "the inspector's page")
