extends "case.gd"
## Plays the demo with its keys and its mouse.

var heist: Heist
var thief: Thief


func open_demo() -> void:
	heist = put((load("res://heist.tscn") as PackedScene).instantiate())
	await in_real_time(func() -> bool: return heist.world.is_started, "the level bakes")


func play_alone() -> void:
	(heist.get_node("Hud/Menu/Rows/Alone") as Button).pressed.emit()
	await play(0.2)
	thief = heist.world.local_player().body as Thief


func tap(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)
	await play(0.1)


func look_at_point(at: Vector3) -> void:
	var towards := at - thief.head.global_position
	var motion := InputEventMouseMotion.new()
	motion.screen_relative.x = -angle_difference(thief.rotation.y, atan2(-towards.x, -towards.z)) / Thief.TURN_PER_PIXEL
	motion.screen_relative.y = (thief.head.rotation.x - asin(towards.normalized().y)) / Thief.TURN_PER_PIXEL
	get_viewport().push_input(motion)


func use(at: Vector3) -> void:
	look_at_point(at)
	await play(0.1)
	await tap(&"use")


## Through each point of the floor plan, opening the doors that are in the way. It stops if the thief is caught.
func go(stops: Array[Vector2], gait := &"run") -> void:
	var chances := heist.chances
	for action: StringName in [&"forward", gait]:
		Input.action_press(action)
	for stop: Vector2 in stops:
		await within(20, func() -> bool:
			look_at_point(Vector3(stop.x, thief.head.global_position.y, stop.y))
			if thief.target and thief.target.prompt() == "open the door":
				tap(&"use")
			return Vector2(thief.position.x, thief.position.z).distance_to(stop) < 0.3 or heist.chances < chances,
				"the thief reaches %s" % stop)
	for action: StringName in [&"forward", gait]:
		Input.action_release(action)
		await play(0.2)


func guard_called(guard_name: String) -> EarshotNpc:
	return (heist.get_node("Guards/" + guard_name) as Guard).npc
