extends "../support/shared_house.gd"
# The other half of this is guest.gd, in a process of its own.


func test_two_godots_play_together() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	multiplayer.multiplayer_peer = peer
	multiplayer.peer_connected.connect(add_guests_player)
	build()
	await start()
	npc.teleport(POSTED_AT)
	var heard := record(npc.heard)
	OS.set_environment("HOST_PORT", str(peer.host.get_local_port()))
	var guest := start_godot(["--fixed-fps", "60", "--script", "tests/support/run.gd", "--", "guest"])
	await in_real_time(func() -> bool:
		if guest_says == "listening" and Engine.get_physics_frames() % 30 == 0:
			npc.make_noise("ability")
		return guest_says == "done" or not OS.is_process_running(guest), "the guest plays its part")
	check(guests_player.gait == Earshot.Gait.CROUCH, "the guest's gait has arrived")
	check(heard.any(func(arguments: Array) -> bool: return arguments.slice(1) == ["gunshot", guests_player]),
			"and its shot")
	peer.disconnect_peer(guests_player.peer)
	check(await exit_code_of(guest) == 0, "the guest's own checks pass")
