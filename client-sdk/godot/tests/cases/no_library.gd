extends "../support/case.gd"
# The test script has taken the libraries out of the tutorial's project.


func test_a_missing_library_gives_one_message_and_the_game_runs() -> void:
	var main := put((load("res://main.tscn") as PackedScene).instantiate())
	var thief: EarshotPlayer = main.get_node("Player/EarshotPlayer")
	Input.action_press(&"ui_right")
	await play(1)
	thief.make_noise("shout")
	(main.get_node("Guard/EarshotNpc") as EarshotNpc).set_alert(Earshot.AlertLevel.ALERT)
	check(thief.feet().x > -2 and thief.exposure() == 0, "the player moves")
	check_message("the addon's library for Linux on x86_64 did not load")
