@tool
extends MeshInstance3D
## Draws why each NPC does what it does, and answers the editor's Inspect button.

const Outlines := preload("outlines.gd")

const ALERT_COLOURS: Array[Color] = [Color.PALE_GREEN, Color.YELLOW, Color.ORANGE, Color.RED]
const ROUTE_COLOUR := Color.DEEP_SKY_BLUE
const BELIEF_COLOUR := Color.MAGENTA
const HEARD_COLOUR := Color.WHITE
const HEARD_SHOWN_S := 2.5
const ROUTE_EVERY_S := 0.5
const CAPTURE := &"earshot"


class Shown:
	var label := Label3D.new()
	var cone: PackedVector3Array
	var eye_m: float
	var route: PackedVector3Array
	var route_due_s := 0.0
	var heard: Earshot.Heard
	var heard_until_s := 0.0


var _world: EarshotWorld
var _shown: Dictionary[int, Shown] = {}
var _lines := ImmediateMesh.new()
var _answers_editor := false


func _init(world: EarshotWorld) -> void:
	_world = world
	name = "Overlay"
	mesh = _lines
	world.event_received.connect(_on_event)
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	var look := StandardMaterial3D.new()
	look.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	look.vertex_color_use_as_albedo = true
	look.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	look.no_depth_test = true
	material_override = look


func _enter_tree() -> void:
	_answers_editor = EngineDebugger.is_active() and not EngineDebugger.has_capture(CAPTURE)
	if _answers_editor:
		EngineDebugger.register_message_capture(CAPTURE, _on_editor_message)
		EngineDebugger.send_message("earshot:ready", [])


func _exit_tree() -> void:
	if _answers_editor:
		EngineDebugger.unregister_message_capture(CAPTURE)


func _process(_delta: float) -> void:
	visible = _world.show_overlay and _world.client != null
	if not visible:
		return
	for id: int in _shown.keys():
		if not _world.actor_of(id):
			_shown[id].label.free()
			_shown.erase(id)
	_lines.clear_surfaces()
	_lines.surface_begin(Mesh.PRIMITIVE_LINES)
	_draw([Vector3.ZERO, Vector3.ZERO], Color.TRANSPARENT) # a surface may not be empty
	for actor: EarshotActor in _world._actors.values():
		if actor is EarshotNpc:
			_draw_npc(actor as EarshotNpc)
	_draw_beliefs()
	_lines.surface_end()


func _on_editor_message(message: String, _data: Array) -> bool:
	if message == "inspect":
		EngineDebugger.send_message("earshot:inspector", [_world.open_inspector()])
	return message == "inspect"


func _on_event(event: Earshot.Event) -> void:
	if not _world.show_overlay or not _world.client:
		return
	if event.type == Earshot.EventType.ROUTE and event.route.actor in _shown:
		_shown[event.route.actor].route = event.route.points.slice(0, event.route.point_count)
	elif event.type == Earshot.EventType.HEARD and event.heard.npc in _shown:
		_shown[event.heard.npc].heard = event.heard
		_shown[event.heard.npc].heard_until_s = _world._host.now_s() + HEARD_SHOWN_S


func _shown_of(npc: EarshotNpc) -> Shown:
	if npc.id not in _shown:
		var shown := Shown.new()
		var traits := npc._traits()
		if traits.sight_enabled: # on the floor, since at the height of the eyes a player would see it edge on
			shown.cone = Outlines.fan(traits.sight_sharp_range_m, traits.sight_focus_fov_deg)
			shown.cone += Outlines.fan(traits.sight_sharp_range_m / 3.0, traits.sight_fov_deg)
		shown.eye_m = npc._eye().y - npc.feet().y
		shown.label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		shown.label.no_depth_test = true
		shown.label.fixed_size = true
		shown.label.pixel_size = 0.001
		shown.label.vertical_alignment = VERTICAL_ALIGNMENT_TOP
		add_child(shown.label)
		_shown[npc.id] = shown
	return _shown[npc.id]


func _draw_npc(npc: EarshotNpc) -> void:
	var shown := _shown_of(npc)
	var eye := npc.feet() + Vector3.UP * shown.eye_m
	var intent := npc.intent()
	var words: PackedStringArray = [Earshot.AlertLevel.find_key(npc.alert)]
	_draw(Transform3D(npc.global_basis.orthonormalized(), npc.feet()) * shown.cone, ALERT_COLOURS[npc.alert])
	if intent:
		words[0] += ": %s" % Earshot.Activity.find_key(intent.activity)
		_draw_route(npc, shown, intent)
	words[0] = words[0].to_lower()
	if _world._host.now_s() < shown.heard_until_s:
		var heard := shown.heard
		words.append("%s, %.0f dB" % [_world.client.name_text(Earshot.Table.SOUND_KINDS, heard.kind), heard.level_db])
		var bend := eye + heard.from * minf(2.0, eye.distance_to(heard.believed_at))
		_draw(Outlines.joined([eye, bend, heard.believed_at]), HEARD_COLOUR)
	shown.label.text = "\n".join(words)
	shown.label.modulate = ALERT_COLOURS[npc.alert]
	shown.label.position = npc.feet()


func _draw_route(npc: EarshotNpc, shown: Shown, intent: Earshot.Intent) -> void:
	if intent.speed_m_per_s == 0.0:
		shown.route.clear()
	elif _world._host.now_s() >= shown.route_due_s:
		shown.route_due_s = _world._host.now_s() + ROUTE_EVERY_S
		_world.client.ask_route(Earshot.RouteRequest.new({actor = npc.id, to = intent.to}))
	_draw(Transform3D(Basis(), Vector3.UP * 0.1) * Outlines.joined(shown.route), ROUTE_COLOUR)


func _draw_beliefs() -> void:
	var index := 0
	var belief := _world.client.belief_at(index)
	while belief:
		var npc := _world.actor_of(belief.npc)
		if npc:
			var colour := Color(BELIEF_COLOUR, maxf(belief.certainty, 0.2))
			_draw(Transform3D(Basis(), belief.at) * Outlines.fan(0.4, 360.0), colour)
			_draw([npc.feet() + Vector3.UP, belief.at], colour)
		index += 1
		belief = _world.client.belief_at(index)


func _draw(lines: PackedVector3Array, colour: Color) -> void:
	_lines.surface_set_color(colour)
	for point: Vector3 in lines:
		_lines.surface_add_vertex(point)
