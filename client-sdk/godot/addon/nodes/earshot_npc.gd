@tool
@icon("../icons/npc.svg")
class_name EarshotNpc
extends EarshotPerson
## Gives its parent ears, eyes and an alert level. Earshot can move it too, or leave that to the game.
##
## In multiplayer the host gets every signal. The other machines get [signal alert_changed] and [signal barked] while
## their player knows of this NPC, and [signal seen] and [signal lost] about their own player.

@warning_ignore_start("unused_signal") # the world emits some of them

## It heard a sound of the world's [param kind], and believes that it came from [param at]. [param source] may be null.
signal heard(at: Vector3, kind: String, source: EarshotActor)
signal seen(target: EarshotActor)
## The target has been out of its view for a while. [param target] is null if it has been freed.
signal lost(target: EarshotActor, last_seen_at: Vector3)
signal found_body(target: EarshotActor)
signal alert_changed(level: Earshot.AlertLevel)
## It has something to say: a cue for a voice line or a caption.
signal barked(reason: Earshot.BarkReason)
## What it does, or would like to do if the game moves it: where to go, how fast, and why.
signal intent_changed(intent: Earshot.Intent)

enum Mover {
	## On Earshot's own navmesh, opening doors on the way. It sets the parent's position and yaw.
	EARSHOT,
	## Your own script does, perhaps with a [NavigationAgent3D] that follows [signal intent_changed].
	GAME,
}

const Outlines := preload("../debug/outlines.gd")
const Piece := preload("../level/piece.gd")

# How far in the past it is drawn, so that there are always two ticks to interpolate between.
const DELAY_S := 0.07
# A game that puts the parent this far from where Earshot had it means to teleport it.
const JUMP_M := 1.0
const GUNSHOT_IMPORTANCE := 80.0

## One of the world's archetypes.
@export var archetype := "guard":
	set(value):
		archetype = value
		tuning = tuning
@export var moved_by := Mover.EARSHOT
## It stays at least this alert, as during an alarm. Idle lets it calm down again.
@export var held_alert := Earshot.AlertLevel.IDLE:
	set(value):
		held_alert = value
		if _is_in_match():
			_client.hold_alert(id, held_alert)

@export_group("Routine")
## A [Path3D] whose points it walks between, or a node whose children are the points. It faces along a child's -Z while
## it waits there. The points, and the three properties below, are read at the start and whenever this is set.
@export var patrol: Node3D:
	set(value):
		patrol = value
		_changed()
		if world:
			_command(_send_routine)
## How long it stays at each point. A child's metadata [code]wait_s[/code] overrides this.
@export_range(0, 60, 0.1, "or_greater", "suffix:s") var patrol_wait_s := 1.0
## After the last point it turns back, and does not go on to the first.
@export var patrol_back_and_forth := false
## Without a patrol, it wanders this far from where it starts.
@export_range(0, 200, 0.1, "suffix:m") var wander_m := 0.0

var alert := Earshot.AlertLevel.IDLE
## While Earshot moves it: for animation.
var velocity := Vector3.ZERO

# Its name in the world, if it was there at the start.
var _name := ""
var _local_awareness := 0.0
# Where Earshot last had the parent: beneath its own parent, and in the world.
var _was_at := Vector3.ZERO
var _was_globally_at := Vector3.ZERO
# Until the server's past has caught up with a teleport.
var _held_s := 0.0


func _validate_property(property: Dictionary) -> void:
	if property.name == "archetype":
		_suggest(property, EarshotArchetype.BUILT_IN.keys())


## How near it is to being sure that it sees [param target], from 0 to 1.
func awareness_of(target: EarshotActor) -> float:
	if not _is_in_match():
		return _local_awareness if world and target == world.local_player() else 0.0
	var meter := _client.get_meter(id, target.id)
	return meter.awareness if meter else 0.0


## Where it thinks that [param target] is, and how sure it is; or null. Only the host has these.
func belief_about(target: EarshotActor) -> Earshot.Belief:
	return _client.get_belief(id, target.id) if _is_in_match() else null


## The latest that [signal intent_changed] gave, or null.
func intent() -> Earshot.Intent:
	return _client.get_intent(id) if _is_in_match() else null


## Sets its alert level, which then decays as usual. See also [member held_alert].
func set_alert(level: Earshot.AlertLevel) -> void:
	_command(func() -> void: _client.set_alert(id, level))


## Sends it to look at a place.
func investigate(at: Vector3, level := Earshot.AlertLevel.SUSPICIOUS) -> void:
	_command(func() -> void:
		_client.stimulus(Earshot.Stimulus.new({npc = id, at = at, level = level, importance = GUNSHOT_IMPORTANCE})))


## With no [param target], it forgets everybody.
func forget(target: EarshotActor = null) -> void:
	if _is_in_match():
		_client.forget(id, target.id if target else 0)


func teleport(to: Vector3) -> void:
	super(to)
	var order := Earshot.Teleport.new({to = feet(), facing = facing()})
	if moved_by == Mover.EARSHOT:
		_note_place()
		_command(func() -> void:
			order.actor = id
			_held_s = 3.0 * DELAY_S
			_client.teleport(order))


func _base_kind() -> String:
	return archetype


# Its entry among the world's NPCs.
func _entry() -> Dictionary:
	_note_place()
	var entry := {name = _name, archetype = _kind_name(), team = team, patrol = []}
	entry.wander_m = 0.0 if _patrol_stops() else wander_m
	entry.at = Piece.numbers_of(feet())
	entry.facing = Piece.numbers_of(-Shapes.global_of(self).basis.z.normalized())
	entry.patrol_order = "back_and_forth" if patrol_back_and_forth else "loop"
	for stop: Dictionary in _patrol_stops():
		var at: Vector3 = stop.at
		var towards: Vector3 = stop.facing
		var stops: Array = entry.patrol
		stops.append(stop.merged({at = Piece.numbers_of(at), facing = Piece.numbers_of(towards)}, true))
	return entry.merged({moves = "host"}) if moved_by == Mover.GAME else entry


func _patrol_stops() -> Array[Dictionary]:
	var stops: Array[Dictionary] = []
	if not is_instance_valid(patrol):
		return stops
	var curve := (patrol as Path3D).curve if patrol is Path3D else null
	for i: int in curve.point_count if curve else 0:
		var at := Shapes.global_of(patrol) * curve.get_point_position(i)
		stops.append({at = at, facing = Vector3.ZERO, wait_s = patrol_wait_s, looks_around = true})
	for child: Node in patrol.get_children() if patrol is not Path3D else []:
		var place := Shapes.global_of(child)
		if child is Node3D:
			var wait_s: float = child.get_meta(&"wait_s", patrol_wait_s)
			var towards := -place.basis.z.normalized()
			stops.append({at = place.origin, facing = towards, wait_s = wait_s, looks_around = true})
	return stops


func _problems() -> PackedStringArray:
	var problems := super()
	if is_instance_valid(patrol) and _patrol_stops().is_empty():
		problems.append("has a patrol with no points. Give it a Path3D with some, or a node with Marker3D children.")
	if body is RigidBody3D and moved_by == Mover.EARSHOT:
		problems.append("cannot move a RigidBody3D. Set moved_by to Game, or use another kind of body.")
	return problems


func _begin() -> void:
	if _name:
		_take_id(0)
		if _client.find_name(Earshot.Table.NPCS, _name):
			world._host.unmatched_npcs[_name] = self
			return
		world._warn(self, "is not in the server's world. Bake the scene again, and restart the server.")
	var flags := Earshot.SpawnFlag.HOSTED if moved_by == Mover.GAME else 0
	_note_place()
	_spawn(Earshot.Table.ARCHETYPES, {kind = Earshot.Kind.NPC, flags = flags, team = team})
	if _patrol_stops() or wander_m > 0.0:
		_send_routine()
	_matched(id)


func _send_routine() -> void:
	var points := PackedByteArray()
	for stop: Dictionary in _patrol_stops():
		points += Earshot.Waypoint.new(stop).to_bytes()
	if points:
		_client.set_patrol(id, patrol_back_and_forth, points)
	else:
		_client.set_post(Earshot.Post.new({npc = id, at = feet(), facing = facing(), wander_m = wander_m}))


func _matched(new_id: int) -> void:
	_take_id(new_id)
	_note_alert(Earshot.AlertLevel.IDLE)
	if held_alert != Earshot.AlertLevel.IDLE:
		_client.hold_alert(id, held_alert)


func _step(delta: float) -> void:
	if moved_by == Mover.GAME:
		_send_pose()
	elif minf(body.position.distance_to(_was_at), body.global_position.distance_to(_was_globally_at)) > JUMP_M:
		teleport(body.global_position)
	elif _held_s > 0.0:
		_held_s -= delta
	else:
		_follow_server(delta)
	_note_place()


func _note_place() -> void:
	_was_at = body.position
	_was_globally_at = Shapes.global_of(body).origin


func _follow_server(delta: float) -> void:
	var actor := _client.get_actor_between(id, DELAY_S)
	if not actor:
		return
	gait = actor.gait
	var level := Vector3(1, 0, 1)
	if not (actor.facing * level).is_zero_approx() and not (facing() * level).is_zero_approx():
		body.global_rotate(Vector3.UP, (facing() * level).signed_angle_to(actor.facing * level, Vector3.UP))
	var moved := actor.at - feet()
	velocity = moved / delta
	body.global_position += moved


func _end() -> void:
	super()
	_name = ""


func _note_alert(level: Earshot.AlertLevel) -> void:
	if level != alert:
		alert = level
		alert_changed.emit(alert)


func _note_percept(percept: Earshot.Percept, target: EarshotActor) -> void:
	if percept.what == Earshot.PerceptKind.LOST:
		lost.emit(target, percept.believed_at)
	elif percept.what == Earshot.PerceptKind.SEEN and target:
		seen.emit(target)
	elif percept.what == Earshot.PerceptKind.FOUND_BODY and target:
		found_body.emit(target)


func _view_for(listener: EarshotPlayer) -> Dictionary:
	var view := super(listener)
	if _is_in_match() and _client.get_known(listener.id, id):
		view.merge({alert = alert, awareness = snappedf(awareness_of(listener), 0.05)})
	return view


func _show(view: Dictionary) -> void:
	super(view)
	_local_awareness = view.get("awareness", 0.0)
	var level: Earshot.AlertLevel = view.get("alert", alert)
	_note_alert(level)


func _outline() -> PackedVector3Array:
	var traits := _traits()
	var lines := PackedVector3Array()
	if body and traits.sight_enabled:
		lines += Outlines.fan(traits.sight_range_m, traits.sight_fov_deg)
		lines += Outlines.fan(traits.sight_sharp_range_m, traits.sight_focus_fov_deg)
		var upright := Transform3D(Basis(Vector3.BACK, PI / 2.0))
		lines += upright * Outlines.fan(traits.sight_sharp_range_m, traits.sight_vertical_fov_deg)
		lines = Transform3D(Basis(), to_local(_eye())) * lines
	return lines


# Rings for the zones of its hearing, but for one that is as wide as any level.
func _hearing_outline() -> PackedVector3Array:
	var lines := PackedVector3Array()
	var traits := _traits()
	var zones: Array = traits.hearing_zones if traits.hearing_zones else EarshotArchetype.USUAL_HEARING_ZONES
	for zone: Variant in zones if body and traits.hearing_enabled else []:
		var range_m: float = zone.range_m if zone else INF
		if range_m < 500.0:
			lines += Transform3D(Basis(), to_local(feet()) + Vector3.UP * 0.05) * Outlines.fan(range_m, 360.0)
	return lines
