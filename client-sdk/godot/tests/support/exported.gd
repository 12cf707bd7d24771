extends Node
## An autoload for the exported demo, which takes no --script: it whistles until a guard reacts, and quits.


func _ready() -> void:
	await get_tree().process_frame
	var heist := get_tree().current_scene as Heist
	if not heist.world.is_started:
		await heist.world.started
	(heist.get_node("Hud/Menu/Rows/Alone") as Button).pressed.emit()
	await get_tree().create_timer(0.5).timeout
	heist.world.local_player().make_noise("whistle")
	await (heist.get_node("Guards/Porter") as Guard).npc.alert_changed
	printerr("A guard has reacted, in an exported game: ", OS.has_feature("template"))
	get_tree().quit()
