extends "../support/case.gd"
# A host and its guests in one process, each with a branch of the tree and a MultiplayerAPI of its own.

const WEST := Vector3(-3, 0, 0)
const EAST := Vector3(3, 0, 0)

var _branches: Array[Node3D] = []
var _port := 0


func _exit_tree() -> void:
	for branch: Node3D in _branches:
		var path := NodePath("%s/%s" % [get_path(), branch.name])
		get_tree().get_multiplayer(path).multiplayer_peer = null
		get_tree().set_multiplayer(null, path)


func test_guests_who_move_their_own_players_are_withheld_from_each_other() -> void:
	var host := await _join()
	var ada := await _join()
	var bob := await _join() # late
	for branch: Node3D in _branches:
		for each: Node3D in [ada, bob]:
			_add_player(branch, each.multiplayer.get_unique_id())
	var hidden_at := EAST + Vector3(0, 1, 1)
	_player(ada, ada).body.position = WEST + Vector3.UP
	_player(bob, bob).body.position = EAST + Vector3.UP
	await in_real_time(func() -> bool: return not _player(ada, bob).body.visible, "Ada loses sight of Bob")
	await in_real_time(func() -> bool: return _player(bob, bob)._viewers.size() == 1, "and Bob is told")
	_player(bob, bob).body.position = hidden_at
	await in_real_time(func() -> bool: return _player(host, bob).body.position == hidden_at, "the host follows Bob")
	await play(0.5)
	check(_player(ada, bob).body.position != hidden_at, "Ada is not sent where he has gone")
	var ghost := (_player(ada, bob).body as PhysicsBody3D).get_rid()
	check(PhysicsServer3D.body_get_collision_layer(ghost) == 0, "and cannot walk into where he was")

	var loss_db := func() -> float:
		return _world(ada).probe(WEST + Vector3.UP, hidden_at).acoustics.loss_without_distance_db
	check(loss_db.call() > 8, "the wall muffles her own sounds")
	for branch: Node3D in _branches:
		(branch.get_node("Wall") as Node3D).position.y += 10
	await in_real_time(func() -> bool: return _player(ada, bob).body.position == hidden_at, "he comes into view")
	await within(2, func() -> bool: return loss_db.call() < 1, "her own sounds follow the wall that has moved")

	for branch: Node3D in _branches:
		(branch.get_node("Wall") as Node3D).position.y -= 10
	await in_real_time(func() -> bool: return not _player(ada, bob).body.visible, "he is hidden again")
	await in_real_time(func() -> bool: return not _player(bob, ada).body.visible, "as she is from him")
	var adas_ghost := _player(bob, ada).body
	var bobs_body := _player(ada, bob).body
	ada.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	await in_real_time(func() -> bool: return host.multiplayer.get_peers().size() == 1, "she leaves")
	adas_ghost.queue_free()
	await play(0.5)
	check(bobs_body.visible and _world(host).is_started, "which hides nobody from her, and the host plays on")


func _join() -> Node3D:
	var branch := Node3D.new()
	branch.name = "Machine%d" % _branches.size()
	_branches.append(branch)
	var peer := ENetMultiplayerPeer.new()
	if _port:
		peer.create_client("127.0.0.1", _port)
	else:
		peer.set_bind_ip("127.0.0.1")
		peer.create_server(0)
		_port = peer.host.get_local_port()
	put(branch)
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	branch.multiplayer.multiplayer_peer = peer
	box(Vector3(0, -0.5, 0), Vector3(12, 1, 12), branch)
	box(Vector3(0, 2, 0), Vector3(0.3, 4, 12), branch).name = "Wall"
	var its_world := EarshotWorld.new()
	its_world.name = "World"
	its_world.repeatable = true
	branch.add_child(its_world)
	await in_real_time(func() -> bool: return its_world.is_started and its_world.bake_progress() == 1.0, "it starts")
	return branch


# As in Godot's own examples, each guest is the authority over its body.
func _add_player(branch: Node3D, peer: int) -> void:
	var body := with_shape(CharacterBody3D.new(), CapsuleShape3D.new())
	body.name = str(peer)
	var synchronizer: MultiplayerSynchronizer = put(MultiplayerSynchronizer.new(), body)
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(^".:position")
	put(EarshotPlayer.new(), body).name = "Actor"
	body.set_multiplayer_authority(peer)
	put(body, branch, WEST + Vector3.UP)


func _world(branch: Node3D) -> EarshotWorld:
	return branch.get_node("World")


func _player(branch: Node3D, of: Node3D) -> EarshotPlayer:
	return branch.get_node("%d/Actor" % of.multiplayer.get_unique_id())
