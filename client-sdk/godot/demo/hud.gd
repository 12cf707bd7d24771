extends CanvasLayer
## The menu, and what is shown during play.

const PORT := 7461

@onready var _heist: Heist = get_parent()
@onready var _menu: Control = $Menu
@onready var _status: Label = $Status
@onready var _prompt: Label = $Prompt
@onready var _meter: ProgressBar = $Meter
@onready var _chances := _heist.chances


func _process(delta: float) -> void:
	var player := _heist.world.local_player()
	var thief := player.body as Thief if player else null
	_meter.value = player.exposure() if player else 0.0
	_meter.visible = _meter.value > 0.0
	_meter.modulate = Color.YELLOW.lerp(Color.RED, _meter.value)
	var flash: ColorRect = $Flash
	flash.color.a = 1.0 if _heist.chances < _chances else move_toward(flash.color.a, 0.0, delta)
	_chances = _heist.chances
	($Dot as Control).visible = thief != null
	_prompt.text = _prompt_for(thief)
	if not _heist.world.is_started:
		_status.text = "Baking the level: %d%%" % (100.0 * _heist.world.bake_progress())
	elif thief:
		var goal := "Gems to find: %d" % _heist.gems_left if _heist.gems_left else "The alarm! Back to the van"
		_status.text = "%s\nBottles: %d\nChances: %d" % [goal, thief.bottles, _heist.chances]
	else:
		_status.text = ""


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"overlay"):
		_heist.world.show_overlay = not _heist.world.show_overlay
	elif event.is_action_pressed(&"ui_accept"):
		_heist.play_again()
	elif event.is_action_pressed(&"ui_cancel") and not _menu.visible:
		_set_away(Input.mouse_mode == Input.MOUSE_MODE_CAPTURED)


func _prompt_for(thief: Thief) -> String:
	if _heist.ending:
		return _heist.ending + ("\nEnter plays again." if multiplayer.is_server() else "")
	if get_tree().paused:
		return "Paused"
	return "E: " + thief.target.prompt() if thief and thief.target and thief.target.prompt() else ""


func _set_away(is_away: bool) -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if is_away else Input.MOUSE_MODE_CAPTURED
	get_tree().paused = is_away and multiplayer.multiplayer_peer is OfflineMultiplayerPeer


func _begin(peer: MultiplayerPeer, error := OK) -> void:
	if error:
		($Menu/Rows/Problem as Label).text = "That did not work: " + error_string(error)
		return
	_menu.hide()
	_set_away(false)
	_heist.begin(peer)


func _on_alone_pressed() -> void:
	_begin(OfflineMultiplayerPeer.new())


func _on_host_pressed() -> void:
	var peer := ENetMultiplayerPeer.new()
	_begin(peer, peer.create_server(PORT, 1))


func _on_join_pressed() -> void:
	var peer := ENetMultiplayerPeer.new()
	_begin(peer, peer.create_client(($Menu/Rows/Joining/Address as LineEdit).text, PORT))


func _on_menu_ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
