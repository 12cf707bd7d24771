extends "../support/case.gd"
# The test script has made the project as TUTORIAL.md says, with the page's own code.


func test_the_guard_hears_the_player_run_and_comes_round_the_wall() -> void:
	var main := put((load("res://main.tscn") as PackedScene).instantiate())
	var mark: Label3D = main.get_node("Guard/Label3D")
	await in_real_time(func() -> bool: return (main.get_node("EarshotWorld") as EarshotWorld).is_started, "it starts")
	await play(2)
	check(mark.text == "", "all is calm")
	Input.action_press(&"ui_right")
	await within(2, func() -> bool: return mark.text.begins_with("?"), "the guard hears the steps")
	await within(15, func() -> bool: return mark.text == "!", "it finds the player")
	check((main.get_node("Guard") as Node3D).position.distance_to(Vector3(4, 0, 0)) > 2, "it has walked round")
