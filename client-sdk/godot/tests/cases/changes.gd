extends "../support/case.gd"
# Whatever a game does to its level, Earshot's sight has to agree with Godot's own physics.

const LEFT := Vector3(-3, 1, 0)
const RIGHT := Vector3(3, 1, 0)
const WALL := Vector3(0.2, 3, 4)
const RAYS := 150

var _random := RandomNumberGenerator.new()


func test_nested_scaled_mirrored_and_turned_things_are_where_physics_has_them() -> void:
	_random.seed = 1
	var parent: Node3D = self
	for depth: int in 3:
		parent = put(Node3D.new(), parent, _some_point(1))
		parent.basis = Basis.from_euler(_some_point(PI)) * _random.randf_range(0.8, 1.3)
		box(_some_point(3), Vector3(0.3, 2, 3), parent).rotation_degrees = Vector3(90, 30 * depth, 0)
	var grid := _grid(parent)
	for i: int in 6:
		grid.set_cell_item(Vector3i(_some_point(3)), 0, _random.randi_range(0, 23))
	box(Vector3(0, 0, 4), WALL, put(Node.new(), parent))
	box(Vector3(0, 4, 0), WALL, parent).top_level = true
	var mirror: Node3D = put(Node3D.new(), self, Vector3(2, -2, 0))
	mirror.scale = Vector3(-1, 1, 1)
	box(Vector3(1, 0, 1), WALL, mirror).rotation.y = 0.5
	await start()
	await _check_against_physics("at the start")
	parent.rotate_x(1)
	await _check_against_physics("once a parent has turned")
	parent.scale *= 1.3
	await _check_against_physics("once it has grown")
	grid.reparent(mirror, false)
	await _check_against_physics("once the grid has another parent")


func test_a_body_can_be_changed_in_any_way() -> void:
	ground()
	await _change_a_wall(self)


func test_so_can_one_within_a_part_whose_door_goes_on_working() -> void:
	ground()
	var part: Node3D = put(Node3D.new())
	part.add_to_group(&"earshot_part")
	var door := door_at(Vector3(0, 0, 5.4), part)
	box(Vector3(0, 1.5, -6), WALL, part)
	door.open = 1
	await _change_a_wall(part)
	var aside := Vector3(0, 0, 6)
	check(not await is_in_sight(LEFT - aside, RIGHT - aside), "the rest of the part is still there")
	check(await is_in_sight(LEFT + aside, RIGHT + aside), "its door is still open")
	door.open = 0
	check(not await is_in_sight(LEFT + aside, RIGHT + aside), "and shuts")


func test_csg_and_grids_can_be_edited() -> void:
	var wall: CSGBox3D = put(CSGBox3D.new(), self, Vector3(0, 1.5, 0))
	wall.size = WALL
	wall.use_collision = true
	var grid := _grid(self)
	await start()
	var changes := record(world._live_level.piece_placed)
	await _check_sight(false, "the wall")
	check(changes.is_empty(), "what has not changed is not read again")
	var hole: CSGBox3D = put(CSGBox3D.new(), wall, Vector3(0, -0.5, 0))
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	await _check_sight(true, "a hole")
	grid.position.z = -1
	grid.set_cell_item(Vector3i.ZERO, 0)
	await _check_sight(false, "a new cell")
	grid.clear()
	await _check_sight(true, "no cells")


func test_a_guard_takes_the_way_that_a_freed_wall_opens() -> void:
	two_rooms().get_parent().free()
	var rubble := box(Vector3(0, 1.1, 0), Vector3(0.2, 2.2, 1.2))
	var npc := guard(Vector3(3, 0, 0))
	await start()
	var before_db := world.probe(Vector3(-3, 1, 2), RIGHT).acoustics.loss_without_distance_db
	rubble.queue_free()
	await play(1.5)
	var after_db := world.probe(Vector3(-3, 1, 2), RIGHT).acoustics.loss_without_distance_db
	check(after_db < before_db - 15, "sound gets through")
	npc.investigate(Vector3(-3, 0, 0))
	await within(10, func() -> bool: return npc.feet().x < -1, "so does the guard")


func test_a_door_that_is_added_and_then_put_in_place_works_there() -> void:
	ground()
	var scene := scene_of(_loose_door(), "user://door.tscn")
	world.spawnable_scenes = [scene]
	await start()
	var leaf: Node3D = put(scene.instantiate())
	leaf.position = Vector3(0, 0, -0.6)
	await _check_sight(false, "the door")
	(leaf.get_child(1) as EarshotDoor).open = 1
	await _check_sight(true, "the open door")
	check(leaf.position.is_equal_approx(Vector3(0, 0, -0.6)), "it turns about its hinge")


func test_a_reparented_guard_and_player_stay_who_they_are() -> void:
	ground()
	var npc := guard(Vector3.ZERO)
	var thief := player(Vector3(8, 0, 0))
	await start()
	await npc.seen
	var ids := [npc.id, thief.id]
	var pen: Node3D = put(Node3D.new(), self, Vector3(5, 5, 5))
	npc.body.reparent(pen)
	thief.body.reparent(pen)
	await play(0.1)
	check([npc.id, thief.id] == ids and npc.awareness_of(thief) >= 1.0, "the guard still sees the same player")
	pen.remove_child(thief.body)
	await play(0.2)
	check(not world.client.actor_at(1) and not thief.world, "one that is left out of the tree is out of the match")
	thief.body.free()


func test_a_guard_stays_where_the_game_puts_its_body() -> void:
	ground()
	var npc := guard(Vector3.ZERO)
	await start()
	npc.body.position.x = 6
	for frame: int in 60:
		await get_tree().physics_frame
		check(npc.feet().distance_to(Vector3(6, 0, 0)) < 0.2, "it is not at %s in frame %d" % [npc.feet(), frame])
	check(world.client.get_actor(npc.id).at.x > 5.8, "the server has it there too")


func test_a_level_that_is_disabled_while_it_loads_is_read_all_the_same() -> void:
	var rooms: Node3D = put(Node3D.new())
	rooms.process_mode = PROCESS_MODE_DISABLED
	box(Vector3(0, 1.5, 0), WALL, rooms)
	await start()
	await _check_sight(false, "the wall")


func test_a_player_goes_on_from_one_level_to_the_next() -> void:
	var thief := player(Vector3(3, 0, 0))
	var level: Node3D = null
	for i: int in 2:
		if level:
			level.queue_free()
		level = Node3D.new()
		var next: EarshotWorld = put(EarshotWorld.new(), level)
		box(Vector3(0, -0.5, 0), Vector3(10, 1, 10), level)
		put(level)
		await in_real_time(func() -> bool: return next.is_started, "the level starts")
		await play(0.1)
		check(thief.world == next and thief.id != 0, "the player is in level %d" % i)


func _change_a_wall(parent: Node) -> void:
	var wall := box(Vector3(0, 1.5, 0), WALL, parent)
	var holder := wall.get_child(0) as CollisionShape3D
	await start()
	# Each opens the view, and is then undone.
	var changes: Array[Array] = [[wall, "position", Vector3(0, 6, 0)], [holder, "disabled", true],
			[wall, "collision_layer", 2], [holder.shape, "size", Vector3.ONE * 0.2], [wall, "scale", Vector3.ONE * 0.1],
			[holder, "position", Vector3.UP * 4], [wall, "process_mode", PROCESS_MODE_DISABLED]]
	for change: Array in changes:
		var object: Object = change[0]
		var property: String = change[1]
		var before: Variant = object.get(property)
		object.set(property, change[2])
		await _check_sight(true, "another " + property)
		object.set(property, before)
		await _check_sight(false, "the same " + property)
	wall.free()
	await _check_sight(true, "no wall")


func _check_sight(is_clear: bool, what: String) -> void:
	await play(0.2)
	check(await is_in_sight(LEFT, RIGHT) == is_clear, "%s, with %s" % ["a view" if is_clear else "no view", what])


func _check_against_physics(when: String) -> void:
	await play(0.5)
	var events := record(world.event_received)
	var is_clear: Array[bool] = []
	for id: int in RAYS:
		var from := _some_point(1).normalized() * 14
		var to := _some_point(3) - from
		is_clear.append(get_world_3d().direct_space_state.intersect_ray(
				PhysicsRayQueryParameters3D.create(from, to)).is_empty())
		world.client.ask(Earshot.Question.new({id = id, source_at = from, listener_at = to}))
	await play(0.2)
	var agreed := events.filter(func(arguments: Array) -> bool:
		var event: Earshot.Event = arguments[0]
		return event.type == Earshot.EventType.ANSWER and (event.answer.clear_view > 0.5) == is_clear[event.answer.id])
	check(agreed.size() == RAYS and is_clear.count(false) > RAYS * 0.2 and is_clear.count(true) > RAYS * 0.2,
			"all rays agree %s, not %d, with %d clear" % [when, agreed.size(), is_clear.count(true)])


func _some_point(reach: float) -> Vector3:
	return Vector3(_random.randf_range(-1, 1), _random.randf_range(-1, 1), _random.randf_range(-1, 1)) * reach


func _grid(parent: Node) -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [box_shape(Vector3(0.4, 2, 2)), Transform3D(Basis(), Vector3(0.5, 0, 0))])
	return put(grid, parent)


func _loose_door() -> Node:
	var leaf := door_at(Vector3.ZERO).get_parent()
	remove_child(leaf)
	return leaf
