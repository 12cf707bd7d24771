class_name Thief
extends CharacterBody3D
## A player. Its own machine moves it, and the host keeps its bottles. It is named after its peer.

signal threw(from: Vector3, direction: Vector3)

const SPEEDS_M_PER_S: PackedFloat32Array = [2.2, 5.2, 1.3] # by Earshot.Gait: walk, run and crouch
const TURN_PER_PIXEL := 0.0025

var bottles := 1
## What it is looking at and could use.
var target: Usable

@onready var actor: EarshotPlayer = $Player
@onready var head: Camera3D = $Head


static func of_peer(tree: SceneTree, peer: int) -> Thief:
	for thief: Thief in tree.get_nodes_in_group(&"thieves"):
		if thief.actor.peer_id() == peer:
			return thief
	return null


func _enter_tree() -> void:
	$Movement.set_multiplayer_authority(name.to_int())
	($Player as EarshotPlayer).peer = name.to_int()


func _ready() -> void:
	var is_mine := actor.peer == multiplayer.get_unique_id()
	head.current = is_mine
	($Looks as Node3D).visible = not is_mine
	set_physics_process(is_mine)
	set_process_unhandled_input(is_mine)


func _physics_process(delta: float) -> void:
	actor.gait = Earshot.Gait.RUN if Input.is_action_pressed(&"run") else Earshot.Gait.WALK
	if Input.is_action_pressed(&"crouch"):
		actor.gait = Earshot.Gait.CROUCH
	head.position.y = move_toward(head.position.y, 0.9 if actor.gait == Earshot.Gait.CROUCH else 1.62, 4.0 * delta)
	var input := Input.get_vector(&"left", &"right", &"forward", &"back")
	var wanted := basis * Vector3(input.x, 0, input.y) * SPEEDS_M_PER_S[actor.gait]
	velocity = velocity.move_toward(wanted + Vector3.UP * velocity.y, 30.0 * delta) + get_gravity() * delta
	move_and_slide()
	target = ($Head/Reach as RayCast3D).get_collider() as Usable


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion:
		rotate_y(-motion.screen_relative.x * TURN_PER_PIXEL)
		head.rotation.x = clampf(head.rotation.x - motion.screen_relative.y * TURN_PER_PIXEL, -1.4, 1.4)
	elif event.is_action_pressed(&"use") and target:
		target.use(self)
	elif event.is_action_pressed(&"throw"):
		_throw.rpc_id(1, -head.global_basis.z)
	elif event.is_action_pressed(&"whistle"):
		($Whistle as EarshotAudioPlayer).play()


@rpc("authority", "call_local", "reliable")
func send_to(at: Vector3) -> void:
	actor.teleport(at)
	rotation = Vector3.ZERO
	velocity = Vector3.ZERO


@rpc("any_peer", "call_local", "reliable")
func _throw(direction: Vector3) -> void:
	if bottles > 0 and multiplayer.get_remote_sender_id() == actor.peer:
		bottles -= 1
		threw.emit(position + Vector3.UP * 1.4, direction.normalized())
