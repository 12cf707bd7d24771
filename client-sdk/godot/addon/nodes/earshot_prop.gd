@tool
@icon("../icons/prop.svg")
class_name EarshotProp
extends EarshotActor
## Makes its parent a thing that can make noise. A [RigidBody3D]'s knocks and scrapes are reported by themselves.

## On the host: the body has struck something at [param speed], in metres a second. It may be freed from here.
signal hit(speed: float)

const CONTACTS_REPORTED := 6
const SLIDING_M_PER_S := 0.1
const SLIDE_EVERY_S := 0.2

## One of the world's kinds of prop. A guard investigates a [code]bottle[/code] at once.
@export var kind := "prop":
	set(value):
		kind = value
		tuning = tuning
## Changes to its kind, for this one alone.
@export var tuning: EarshotPropKind:
	set(value):
		tuning = value
		_half_size_m = NAN
		if tuning:
			tuning.fallback_like = kind

var _half_size_m := NAN
var _velocity := Vector3.ZERO
var _since_slide_s := 0.0
# The ids of the actors that it touches, with 0 for the level, and whether it slides over each.
var _touching: Dictionary[int, bool] = {}
var _colliders: Dictionary[int, bool] = {}


func _validate_property(property: Dictionary) -> void:
	if property.name == "kind":
		_suggest(property, EarshotPropKind.BUILT_IN.keys())


## Blames [param actor] for the noise that it makes next, as when a player throws it.
func touch(actor: EarshotActor) -> void:
	var actor_id := actor.id
	if actor_id:
		_command(func() -> void: _client.touch(actor_id, id))


func feet() -> Vector3:
	if is_nan(_half_size_m):
		var traits := tuning if tuning else EarshotPropKind.new()
		traits.fallback_like = kind
		_half_size_m = traits.size_m / 2.0
	return global_position + Vector3.DOWN * _half_size_m


func _catalogue() -> String:
	return "prop_kinds"


func _base_kind() -> String:
	return kind


func _tuning() -> EarshotResource:
	return tuning


func _begin() -> void:
	_spawn(Earshot.Table.PROP_KINDS, {kind = Earshot.Kind.PROP})
	_touching.clear()
	var rigid := body as RigidBody3D
	if rigid:
		rigid.max_contacts_reported = maxi(rigid.max_contacts_reported, CONTACTS_REPORTED)
		_velocity = rigid.linear_velocity


func _step(delta: float) -> void:
	_pose()
	var rigid := body as RigidBody3D
	var state := PhysicsServer3D.body_get_direct_state(rigid.get_rid()) if rigid and rigid.can_process() else null
	if state and not (state.sleeping and true not in _touching.values()):
		_report_contacts(state, rigid.mass, delta)


func _report_contacts(state: PhysicsDirectBodyState3D, mass: float, delta: float) -> void:
	_since_slide_s += delta
	var touching: Dictionary[int, bool] = {}
	var colliders: Dictionary[int, bool] = {}
	var hardest := 0.0
	for i: int in state.get_contact_count():
		if state.get_contact_collider_id(i) in colliders:
			continue
		colliders[state.get_contact_collider_id(i)] = true
		var other := _actor_id_of(state.get_contact_collider_object(i) as Node)
		var theirs := state.get_contact_collider_velocity_at_position(i)
		var normal := state.get_contact_local_normal(i)
		var closing := (theirs - _velocity).dot(normal) # by now the solver has stopped it, so go by the step before
		var sliding := (theirs - state.get_contact_local_velocity_at_position(i)).slide(normal.normalized()).length()
		var contact := {other = other, offset = state.get_contact_local_position(i) - global_position}
		touching[other] = touching.get(other, false) or (sliding > SLIDING_M_PER_S and not state.sleeping)
		if state.get_contact_collider_id(i) not in _colliders or closing > 1.0:
			hardest = maxf(hardest, closing)
			_report(Earshot.ContactPhase.BEGIN, contact, maxf(closing, 0.0), mass * maxf(closing, 0.0) / delta)
		elif touching[other] != _touching.get(other, false) or (touching[other] and _since_slide_s > SLIDE_EVERY_S):
			_since_slide_s = 0.0
			var weight_n := mass * state.total_gravity.length()
			_report(Earshot.ContactPhase.STAY, contact, sliding if touching[other] else 0.0, weight_n)
	for other: int in _touching:
		if other not in touching and (other == 0 or other in world._actors):
			_report(Earshot.ContactPhase.END, {other = other}, 0.0, 0.0)
	_touching = touching
	_colliders = colliders
	_velocity = state.linear_velocity
	if hardest > SLIDING_M_PER_S:
		hit.emit(hardest)


func _report(phase: Earshot.ContactPhase, contact: Dictionary, speed: float, force: float) -> void:
	_client.contact(Earshot.Contact.new(contact.merged(
			{prop = id, phase = phase, force_n = force, speed_m_per_s = speed, relative_speed_m_per_s = speed})))


func _actor_id_of(collider: Node) -> int:
	var actor := EarshotActor.of(collider)
	return actor.id if actor and actor != self else 0
