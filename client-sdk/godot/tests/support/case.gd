extends Node3D
## What the tests share. A test builds its level beneath this node.

const Messages := preload("messages.gd")

# Only so that a test which is broken ends.
const PATIENCE_MS := 180_000

var messages: Messages
var world := EarshotWorld.new()


func _init() -> void:
	world.repeatable = true


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(world) and not world.get_parent():
		world.free()


func check(holds: bool, what: String) -> void:
	if not holds:
		push_error("Expected: " + what)


## Exactly one message has been printed, and it has these words.
func check_message(words: String) -> void:
	var lines := messages.take()
	check(lines.size() == 1 and words in lines[0], 'one message with "%s", and not %s' % [words, lines])


func start() -> void:
	add_child(world)
	await in_real_time(func() -> bool: return world.is_started, "the world starts")


## Lets the game's time pass, which with --fixed-fps takes next to none.
func play(seconds: float) -> void:
	for frame: int in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


func within(seconds: float, holds: Callable, what: String) -> void:
	for frame: int in ceili(seconds * Engine.physics_ticks_per_second):
		if holds.call():
			return
		await get_tree().physics_frame
	check(false, "%s within %.1f s" % [what, seconds])


## For what a thread or another process does. The game goes on at about its usual speed.
func in_real_time(holds: Callable, what: String) -> void:
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	while not holds.call() and Time.get_ticks_msec() < deadline_ms:
		OS.delay_msec(10)
		await get_tree().physics_frame
	check(Time.get_ticks_msec() < deadline_ms, what)


func put(node: Node, parent: Node = self, at := Vector3.ZERO) -> Node:
	if node is Node3D:
		(node as Node3D).position = at
	parent.add_child(node, true)
	return node


func with_shape(body: CollisionObject3D, shape: Shape3D) -> CollisionObject3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder, true)
	return body


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func box(at: Vector3, size: Vector3, parent: Node = self) -> StaticBody3D:
	return put(with_shape(StaticBody3D.new(), box_shape(size)), parent, at)


func ground(size := Vector2(20, 20)) -> StaticBody3D:
	return box(Vector3(0, -0.5, 0), Vector3(size.x, 1, size.y))


## Two closed rooms, either side of x = 0. Returns the door between them.
func two_rooms() -> EarshotDoor:
	ground(Vector2(12, 6))
	box(Vector3(0, 3.1, 0), Vector3(12, 0.2, 6))
	for side: float in [-1.0, 1.0]:
		box(Vector3(side * 6, 1.5, 0), Vector3(0.2, 3, 6))
		box(Vector3(0, 1.5, side * 3), Vector3(12, 3, 0.2))
		box(Vector3(0, 1.5, side * 1.8), Vector3(0.2, 3, 2.4))
	box(Vector3(0, 2.6, 0), Vector3(0.2, 0.8, 1.2))
	return door_at(Vector3(0, 0, -0.6))


func door_at(hinge: Vector3, parent: Node = self) -> EarshotDoor:
	var leaf := with_shape(AnimatableBody3D.new(), box_shape(Vector3(0.06, 2.2, 1.2)))
	leaf.name = "Leaf"
	(leaf.get_child(0) as Node3D).position = Vector3(0, 1.1, 0.6)
	var door: EarshotDoor = put(EarshotDoor.new(), leaf)
	put(leaf, parent, hinge)
	return door


## In a body like the usual one in Godot: a capsule about its origin.
func person(actor: EarshotPerson, feet: Vector3, facing: Vector3, body_name: String) -> EarshotPerson:
	var body := with_shape(CharacterBody3D.new(), CapsuleShape3D.new())
	body.name = body_name
	actor.name = "Actor"
	body.basis = Basis.looking_at(facing)
	body.add_child(actor)
	put(body, self, feet + Vector3.UP)
	return actor


func guard(feet: Vector3, facing := Vector3.RIGHT) -> EarshotNpc:
	return person(EarshotNpc.new(), feet, facing, "Guard")


func player(feet: Vector3, body_name := "Player") -> EarshotPlayer:
	return person(EarshotPlayer.new(), feet, Vector3.RIGHT, body_name)


## A list that gains the arguments of each emission.
func record(emitted: Signal) -> Array[Array]:
	var calls: Array[Array] = []
	emitted.connect(func(...arguments: Array) -> void: calls.append(arguments))
	return calls


## Asks the server itself about a step at one point and a guard at the other.
func ask(source: Vector3, ear: Vector3) -> Earshot.Answer:
	await play(0.2)
	var events := record(world.event_received)
	var kind := world.client.find_name(Earshot.Table.SOUND_KINDS, "shout")
	world.client.ask(Earshot.Question.new({id = 1, source_at = source, listener_at = ear, kind = kind}))
	await play(0.2)
	for arguments: Array in events:
		var event: Earshot.Event = arguments[0]
		if event.type == Earshot.EventType.ANSWER:
			return event.answer
	return null


func is_in_sight(source: Vector3, ear: Vector3) -> bool:
	return (await ask(source, ear)).clear_view > 0.5


## Saves a tree as a scene, frees it, and loads the scene.
func scene_of(root: Node, path: String) -> PackedScene:
	for node: Node in root.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else root
	root.name = root.name if root.name else &"Root"
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)


## Starts another headless Godot on this project.
func start_godot(arguments: PackedStringArray) -> int:
	var common: PackedStringArray = ["--headless", "--quiet", "--path", ProjectSettings.globalize_path("res://")]
	return OS.create_process(OS.get_environment("GODOT"), common + arguments)


func exit_code_of(process: int) -> int:
	await in_real_time(func() -> bool: return not OS.is_process_running(process), "the process ends")
	if OS.is_process_running(process):
		OS.kill(process)
		return -1
	return OS.get_process_exit_code(process)
