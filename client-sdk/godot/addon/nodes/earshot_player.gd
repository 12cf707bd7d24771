@tool
@icon("../icons/player.svg")
class_name EarshotPlayer
extends EarshotPerson
## Makes its parent a player: NPCs see it and hear its steps, and the sounds of its own machine are mixed for it.

## One of the world's archetypes.
@export var archetype := "player":
	set(value):
		archetype = value
		tuning = tuning
## The multiplayer peer that plays it. With 0 that is this node's multiplayer authority.
@export var peer := 0

var _told_host := []


func _validate_property(property: Dictionary) -> void:
	if property.name == "archetype":
		_suggest(property, EarshotArchetype.BUILT_IN.keys())


func _physics_process(_delta: float) -> void:
	if _is_guest() and id and [id, gait, is_prone] != _told_host:
		_told_host = [id, gait, is_prone]
		world._relay.ask_host(&"_on_gait", [gait, is_prone])


func peer_id() -> int:
	return peer if peer else get_multiplayer_authority()


## How near the most aware NPC is to being sure of this player, from 0 to 1: for a detection meter.
func exposure() -> float:
	var most := 0.0
	for actor: EarshotActor in world._actors.values() if world else []:
		if actor is EarshotNpc:
			most = maxf(most, (actor as EarshotNpc).awareness_of(self))
	return most


## A peer's own player is replicated to it even before the match has begun.
func is_in_view_of(viewer: int) -> bool:
	return viewer == peer_id() or super(viewer)


func _base_kind() -> String:
	return archetype


# Whether this is the local player, on a machine that has joined another's match.
func _is_guest() -> bool:
	return world != null and not world.is_host() and world.local_player() == self


func _noise(kind: String, gain_db: float, game_id: int) -> void:
	if _is_guest():
		world._relay.ask_host(&"_on_noise", [kind, game_id])
	else:
		super(kind, gain_db, game_id)


func _begin() -> void:
	_spawn(Earshot.Table.ARCHETYPES, {kind = Earshot.Kind.PLAYER, flags = Earshot.SpawnFlag.LISTENS, team = team})


func _step(_delta: float) -> void:
	_send_pose()
