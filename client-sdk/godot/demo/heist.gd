class_name Heist
extends Node3D
## The rules: take the three gems, and get back to the van. Only the host applies them.

const THIEF := preload("actors/thief.tscn")
const BOTTLE := preload("things/bottle.tscn")
const CHANCES := 3

# The host replicates these.
var gems_left := 0
var chances := CHANCES
var seconds := 0.0
var ending := ""

@onready var world: EarshotWorld = $EarshotWorld
@onready var _start: Node3D = $Van/Start
@onready var _grace: Timer = $Grace # while a thief is on the way back to the van


func _ready() -> void:
	for guard: Guard in $Guards.get_children():
		guard.caught.connect(_on_caught)
	for gem: Pickup in $Gems.get_children():
		gem.taken.connect(_on_gem_taken)
	gems_left = $Gems.get_child_count()
	multiplayer.peer_connected.connect(_add_thief)
	multiplayer.peer_disconnected.connect(_remove_thief)
	multiplayer.connection_failed.connect(leave)
	multiplayer.server_disconnected.connect(leave)


func _physics_process(delta: float) -> void:
	if ending or $Thieves.get_child_count() == 0 or not multiplayer.is_server():
		return
	seconds += delta
	var is_at_van := func(thief: Thief) -> bool: return thief.position.distance_to(_start.global_position) < 3.0
	if gems_left == 0 and $Thieves.get_children().all(is_at_van):
		ending = "You got away in %d:%02d." % [seconds / 60.0, int(seconds) % 60]


func begin(peer: MultiplayerPeer) -> void:
	multiplayer.multiplayer_peer = peer
	_add_thief(1)


func leave() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	get_tree().reload_current_scene.call_deferred()


func play_again() -> void:
	if not ending or not multiplayer.is_server():
		return
	for pickup: Pickup in $Gems.get_children() + $Bottles.get_children():
		pickup.visible = true
	for thief: Thief in $Thieves.get_children():
		thief.send_to.rpc(_start.global_position)
	gems_left = $Gems.get_child_count()
	chances = CHANCES
	seconds = 0.0
	ending = ""
	_set_alarm.rpc(false)


func _add_thief(peer: int) -> void:
	if multiplayer.is_server():
		var thief: Thief = THIEF.instantiate()
		thief.name = str(peer)
		thief.threw.connect(_on_threw.bind(thief))
		$Thieves.add_child(thief)


func _remove_thief(peer: int) -> void:
	if multiplayer.is_server():
		Thief.of_peer(get_tree(), peer).queue_free()


func _on_threw(from: Vector3, direction: Vector3, thief: Thief) -> void:
	var bottle: Bottle = BOTTLE.instantiate()
	bottle.position = from
	$Thrown.add_child(bottle, true)
	bottle.throw(thief, direction)


func _on_gem_taken() -> void:
	gems_left -= 1
	if gems_left == 0:
		_set_alarm.rpc(true)


func _on_caught(thief: Thief) -> void:
	if ending or not _grace.is_stopped():
		return
	_grace.start()
	thief.send_to.rpc(_start.global_position)
	for guard: Guard in $Guards.get_children():
		guard.start_over()
	chances -= 1
	if chances == 0:
		ending = "Caught for the last time."


@rpc("authority", "call_local", "reliable")
func _set_alarm(is_on: bool) -> void:
	for guard: Guard in $Guards.get_children():
		guard.npc.held_alert = Earshot.AlertLevel.SEARCHING if is_on else Earshot.AlertLevel.IDLE
	var bell: EarshotAudioPlayer = $Bell
	if is_on:
		bell.play()
	else:
		bell.stop()
