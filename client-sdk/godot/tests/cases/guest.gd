extends "../support/shared_house.gd"
# multiplayer.gd starts this.


func test_a_guest_is_told_only_what_its_player_could_know() -> void:
	build()
	await start() # alone at first, as behind a menu
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", OS.get_environment("HOST_PORT").to_int())
	multiplayer.multiplayer_peer = peer
	add_guests_player(peer.get_unique_id())
	var speaker: EarshotAudioPlayer = put(EarshotAudioPlayer.new())
	speaker.kind = "ability"
	speaker.stream = AudioStreamGenerator.new()
	var sounds := record(world._relay.sound_received)
	await world.started
	tell_host.rpc_id(1, "listening")
	await in_real_time(func() -> bool: return sounds.size() >= 2, "it hears the guard")
	tell_host.rpc_id(1, "pause")
	await in_real_time(func() -> bool: return has_host_paused, "the host pauses and goes on")
	sounds.clear()
	tell_host.rpc_id(1, "listening")
	await in_real_time(func() -> bool: return sounds.size() >= 1, "sounds do not seem late after that")
	check(sounds[0][0].emitter == npc.id and sounds[0][1].acoustics.occlusion > 0.3, "through the door")
	check(speaker.playing, "and plays that")
	check(npc.body.position == AUTHORED_AT and not npc.body.visible, "it has not been told where the guard is")
	check(not world.client and world.probe(POSTED_AT, Vector3(-2, 1, 0)).acoustics.occlusion > 0.3,
			"its own sounds are muffled")

	door.toggle(guests_player)
	await in_real_time(func() -> bool: return npc.body.position == POSTED_AT and npc.body.visible,
			"the guard comes into view")
	await in_real_time(func() -> bool: return door.open == 1.0, "the door opens")
	check(world.probe(POSTED_AT, Vector3(-2, 1, 0)).acoustics.occlusion < 0.1, "its own sounds follow the door")

	guests_player.gait = Earshot.Gait.CROUCH
	var alerts := record(npc.alert_changed)
	guests_player.make_noise("gunshot")
	await in_real_time(func() -> bool: return alerts.size() > 0 and npc.alert >= Earshot.AlertLevel.SEARCHING,
			"the guard reacts")
	tell_host.rpc_id(1, "done")
	await multiplayer.server_disconnected
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	await in_real_time(func() -> bool: return world.client != null and world.is_started, "it starts again")
	check(world.is_host() and npc.id != 0, "with its host gone, it can play on alone")
