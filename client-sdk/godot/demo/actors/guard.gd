class_name Guard
extends Node3D
## Earshot walks it and makes up its mind. This only shows that, and says when it has reached a thief.

signal caught(thief: Thief)

const MARKS: PackedStringArray = ["", "?", "??", "!"]
const COLOURS: PackedColorArray = [Color(1, 0.95, 0.8), Color.YELLOW, Color.ORANGE, Color.RED]
# These two are by Earshot.BarkReason.
const REMARKS: PackedStringArray = ["What was that?", "Who's there?", "Stop, thief!", "Gone?", "Just the wind."]
const PITCHES: PackedFloat32Array = [1.0, 1.1, 1.4, 0.9, 0.8]
const REACH_M := 1.7

var _stride := 0.0

@onready var npc: EarshotNpc = $Npc
@onready var _mark: Label3D = $Mark
@onready var _remark: Label3D = $Remark
@onready var _start := global_position
@onready var _was_at := position


func _physics_process(_delta: float) -> void:
	_stride += position.distance_to(_was_at) * 4.0
	_was_at = position
	($Looks/LeftLeg as Node3D).rotation.x = sin(_stride) * 0.45
	($Looks/RightLeg as Node3D).rotation.x = sin(_stride) * -0.45
	if npc.alert != Earshot.AlertLevel.ALERT or not multiplayer.is_server():
		return
	for thief: Thief in get_tree().get_nodes_in_group(&"thieves"):
		if npc.awareness_of(thief.actor) >= 1.0 and thief.position.distance_to(global_position) < REACH_M:
			caught.emit(thief)


func start_over() -> void:
	npc.teleport(_start)
	npc.forget()
	npc.set_alert(Earshot.AlertLevel.IDLE)
	npc.world.client.impair(npc.id, Earshot.Sense.HEARING, 2.0) # or a shout that still rings would set him off again


func _on_alert_changed(level: Earshot.AlertLevel) -> void:
	_mark.text = MARKS[level]
	_mark.modulate = COLOURS[level]
	($Torch as Light3D).light_color = COLOURS[level].lerp(Color.WHITE, 0.4)


func _on_barked(reason: Earshot.BarkReason) -> void:
	_remark.text = REMARKS[reason]
	create_tween().tween_callback(_remark.set_text.bind("")).set_delay(2.5)
	var voice: EarshotAudioPlayer = $Voice
	voice.pitch_scale = PITCHES[reason]
	voice.play()
