extends "../support/case.gd"

const LEFT := Vector3(-3, 1, 0)
const RIGHT := Vector3(3, 1, 0)


func test_an_instanced_scene_can_be_added_moved_and_freed() -> void:
	ground()
	await start()
	var wall: Node3D = put(_wall_scene(false).instantiate())
	check(not await is_in_sight(LEFT, RIGHT), "it blocks the view")
	await _until_the_probe_loses(func(loss_db: float) -> bool: return loss_db > 8)
	wall.position.z = 6
	check(await is_in_sight(LEFT, RIGHT), "not once it has moved away")
	check(not await is_in_sight(LEFT + Vector3(0, 0, 6), RIGHT + Vector3(0, 0, 6)), "but where it is now")
	wall.rotation_degrees = Vector3(0, 90, 0)
	check(not await is_in_sight(Vector3(0, 1, 4), Vector3(0, 1, 8)), "it turns")
	wall.position.z = 0
	wall.rotation_degrees.y = 0
	await play(0.2)
	wall.queue_free()
	check(await is_in_sight(LEFT, RIGHT), "it is gone")
	await _until_the_probe_loses(func(loss_db: float) -> bool: return loss_db < 1)


func test_an_instance_that_was_there_at_the_start_can_move_and_go() -> void:
	ground()
	var scene := _wall_scene(true)
	var walls: Array[Node3D] = [put(scene.instantiate()), put(scene.instantiate(), self, Vector3(0, 0, 6))]
	walls[1].rotation_degrees.y = 37
	await start()
	check(world._scene_level.pieces[1].part_name() == world._scene_level.pieces[2].part_name(), "both are one part")
	_door_of(walls[0]).open = 1
	check(await is_in_sight(LEFT, RIGHT), "its door opens")
	walls[0].position.z = 1.5
	check(not await is_in_sight(LEFT, RIGHT), "it moves")
	walls[0].free()
	check(await is_in_sight(LEFT, RIGHT), "it goes")


func test_a_spawnable_scene_brings_its_door() -> void:
	ground()
	world.spawnable_scenes = [_wall_scene(true)]
	await start()
	var door := _door_of(put(world.spawnable_scenes[0].instantiate()))
	check(not await is_in_sight(LEFT, RIGHT), "the door is shut")
	door.open = 1
	check(await is_in_sight(LEFT, RIGHT), "the door opens")


func test_a_door_in_a_scene_that_is_not_listed_gives_one_message() -> void:
	ground()
	await start()
	put(_wall_scene(true).instantiate())
	await play(1)
	check_message("spawnable_scenes")


func test_a_lift_carries_a_guard_and_a_player_who_makes_no_steps() -> void:
	ground()
	var lift: AnimatableBody3D = put(with_shape(AnimatableBody3D.new(), box_shape(Vector3(4, 0.2, 4))),
			self, Vector3(0, 0.1, 0))
	var npc := guard(Vector3(1, 0.2, 0))
	var rider := player(Vector3(-1, 0.2, 0))
	await start()
	await play(0.5)
	var sounds := record(world._relay.sound_received)
	for frame: int in 240:
		lift.position += Vector3(0, 1, 1) / 60.0
		rider.body.position += Vector3(0, 1, 1) / 60.0
		await get_tree().physics_frame
	await play(0.5)
	check(npc.feet().distance_to(Vector3(1, 4.2, 4)) < 0.5, "the guard went with it, to %s" % npc.feet())
	check(sounds.is_empty(), "nobody walked")


func _until_the_probe_loses(is_right: Callable) -> void:
	await within(2, func() -> bool: return is_right.call(world.probe(LEFT, RIGHT).acoustics.loss_without_distance_db),
			"the game's own sounds follow")


func _door_of(wall: Node) -> EarshotDoor:
	return wall.find_children("*", "EarshotDoor")[0]


func _wall_scene(has_door: bool) -> PackedScene:
	var wall := Node3D.new()
	wall.name = "Wall"
	for side: float in [-1.0, 1.0]:
		box(Vector3(0, 1.5, side * 1.5), Vector3(0.2, 3, 1.8), wall)
	if has_door:
		door_at(Vector3(0, 0, -0.6), wall)
	else:
		box(Vector3(0, 1.5, 0), Vector3(0.2, 3, 1.2), wall)
	return scene_of(wall, "user://wall.tscn")
