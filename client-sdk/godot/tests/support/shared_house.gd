extends "case.gd"
## What the host and the guest both build. The guest's player and a guard are either side of a shut door.

const AUTHORED_AT := Vector3(4, 1, 2)
const POSTED_AT := Vector3(4, 1, 0)

var door: EarshotDoor
var npc: EarshotNpc
var hosts_player: EarshotPlayer
var guests_player: EarshotPlayer
var guest_says := ""
var has_host_paused := false


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func build() -> void:
	world.name = "World"
	door = two_rooms()
	door.name = "Door"
	npc = guard(AUTHORED_AT + Vector3.DOWN)
	npc.moved_by = EarshotNpc.Mover.GAME
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(^".:position")
	npc.body.add_child(synchronizer, true)
	hosts_player = player(Vector3(-5, 0, 2), "Host")


func add_guests_player(peer: int) -> void:
	guests_player = player(Vector3(-2, 0, 0), "Guest")
	guests_player.peer = peer


@rpc("any_peer", "reliable")
func tell_host(what: String) -> void:
	guest_says = what
	if what == "pause":
		var until_ms := Time.get_ticks_msec() + 1500
		get_tree().paused = true
		await in_real_time(func() -> bool: return Time.get_ticks_msec() > until_ms, "a pause")
		get_tree().paused = false
		_note_pause.rpc()


@rpc("authority", "reliable")
func _note_pause() -> void:
	has_host_paused = true
