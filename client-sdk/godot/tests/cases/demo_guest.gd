extends "../support/pilot.gd"
# demo.gd starts this.


func test_a_second_thief_joins() -> void:
	await open_demo()
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", OS.get_environment("HOST_PORT").to_int())
	heist.get_node("Hud").call(&"_begin", peer)
	var porter := guard_called("Porter")
	await in_real_time(func() -> bool: return heist.get_node("Thieves").get_child_count() == 2, "both thieves are here")
	await in_real_time(func() -> bool: return heist.world.local_player() != null, "its own is in the match")
	thief = heist.world.local_player().body as Thief
	await in_real_time(func() -> bool:
		return heist.get_node("Guards").get_children().any(func(each: Guard) -> bool: return not each.visible),
			"the guards indoors are withheld")
	look_at_point(porter.body.global_position)
	await tap(&"throw")
	await in_real_time(func() -> bool: return thief.bottles == 0, "its bottle is thrown")
	await in_real_time(func() -> bool: return porter.alert != Earshot.AlertLevel.IDLE, "the porter reacts")
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	peer.close()
