extends "../support/pilot.gd"


func test_a_bottle_draws_a_guard_and_running_at_him_gets_you_caught() -> void:
	await open_demo()
	await play_alone()
	var porter := guard_called("Porter")
	await go([Vector2(8, 14.2)], &"crouch")
	await use(Vector3(7.6, 0.1, 13.4))
	check(thief.bottles == 2 and porter.alert == Earshot.AlertLevel.IDLE, "creeping to a bottle goes unnoticed")
	var heard := record(porter.heard)
	look_at_point(Vector3(3, 1, 9))
	await tap(&"throw")
	await within(3, func() -> bool: return porter.alert != Earshot.AlertLevel.IDLE, "the porter reacts")
	check(heard.any(func(arguments: Array) -> bool: return arguments[1] == "impact"), "to the bottle")
	await go([Vector2(8, 11), Vector2(2, 10.5)])
	await within(30, func() -> bool: return heist.chances < Heist.CHANCES, "the thief is caught")
	await play(3)
	check(thief.position.distance_to(Vector3(9, 0, 17)) < 1 and heist.chances == Heist.CHANCES - 1,
			"once, and is back at the van")


func test_the_heist_can_be_won_by_the_lift_and_the_stairs() -> void:
	await open_demo()
	await play_alone()
	for keeper: Guard in heist.get_node("Guards").get_children():
		heist.world.client.set_faction(keeper.npc.id, heist.world.client.find_name(Earshot.Table.FACTIONS, "civilians"))
	await go([Vector2(8, 11), Vector2(-8, 10), Vector2(-8, 6), Vector2(-9.2, 5), Vector2(-9, 1.5), Vector2(-9, -5),
			Vector2(-8.8, -6.5)])
	var lift: Node3D = heist.get_node("Lift")
	await within(15, func() -> bool: return lift.position.y > 1, "the lift leaves")
	await within(15, func() -> bool: return lift.position.y < 0.01, "the lift comes")
	await go([Vector2(-10.7, -6.7)])
	await within(15, func() -> bool: return thief.position.y > 3.35, "the lift takes the thief up")
	await go([Vector2(-9, -6), Vector2(-9, 3), Vector2(-10.2, 5.8)])
	await use(Vector3(-11, 4.65, 6.7))
	await use(Vector3(-8.8, 4.8, 7.2))
	check(not (heist.get_node("Lamps/Lamp10/Light") as Light3D).visible, "a lamp goes out")
	await go([Vector2(-6, 5.8), Vector2(6, 5.8), Vector2(8, 5)])
	await use(Vector3(9, 4.65, 4))
	await go([Vector2(6, 5.8), Vector2(3, 5.8), Vector2(3, -5.6), Vector2(0, -5.6), Vector2(0, 3), Vector2(2, 2.5),
			Vector2(2, -6.2),
			Vector2(7, -6.2), Vector2(9.8, -6)])
	await use(Vector3(10.9, 1.25, -6.5))
	await play(0.5)
	check(heist.gems_left == 0 and guard_called("Porter").alert == Earshot.AlertLevel.SEARCHING,
			"the last gem sets off the alarm")
	await go([Vector2(7, -6.2), Vector2(2, -6.2), Vector2(2, 4), Vector2(0, 6), Vector2(0, 11), Vector2(8.5, 11),
			Vector2(9, 16)])
	check(heist.ending.begins_with("You got away"), "the thief wins")
	await tap(&"ui_accept")
	check(heist.gems_left == 3 and heist.ending.is_empty(), "and may play again")


func test_every_guard_walks_his_round() -> void:
	await open_demo()
	var unvisited := {}
	for stop: Node3D in heist.get_node("Rounds").find_children("*", "Marker3D"):
		unvisited[stop] = guard_called(stop.get_parent().name)
	await within(70, func() -> bool:
		for stop: Node3D in unvisited.keys():
			if (unvisited[stop] as EarshotNpc).feet().distance_to(stop.position) < 0.6:
				unvisited.erase(stop)
		return unvisited.is_empty(), "every stop is visited")


func test_a_second_player_joins_throws_a_bottle_and_leaves() -> void:
	await open_demo()
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	heist.get_node("Hud").call(&"_begin", peer)
	var thieves := heist.get_node("Thieves")
	var joined := record(thieves.child_entered_tree)
	OS.set_environment("HOST_PORT", str(peer.host.get_local_port()))
	var guest := start_godot(["--fixed-fps", "60", "--script", "tests/support/run.gd", "--", "demo_guest"])
	check(await exit_code_of(guest) == 0, "the guest's own checks pass")
	await in_real_time(func() -> bool: return thieves.get_child_count() == 1, "its thief goes")
	check(joined.size() == 1, "it had one")
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
