extends "../support/case.gd"


func test_a_resource_shows_what_it_inherits_and_stores_what_differs() -> void:
	var sentry := EarshotArchetype.new()
	check(sentry.sight_range_m == 40 and sentry.to_dictionary().is_empty(), "the defaults, with nothing stored")
	sentry.like = "microphone"
	check(sentry.sight_range_m == 25 and not sentry.sight_enabled, "a microphone's values, and a camera's through it")
	sentry.sight_range_m = 40
	sentry.sight_alertness_gain = [1, 2, 3, 4]
	ResourceSaver.save(sentry, "user://sentry.tres")
	var loaded: EarshotArchetype = ResourceLoader.load("user://sentry.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	var expected := {like = "microphone", sight = {range_m = 40.0, alertness_gain = [1.0, 2.0, 3.0, 4.0]}}
	check(JSON.stringify(loaded.to_dictionary()) == JSON.stringify(expected), "it keeps %s" % loaded.to_dictionary())
	check(loaded.property_get_revert(&"sight_range_m") == 25, "reverting gives what it inherits")
	(loaded.duplicate() as EarshotArchetype).sight_range_m = 7
	check(loaded.sight_range_m == 40, "a duplicate has values of its own")


func test_the_editor_is_given_each_range() -> void:
	var found := EarshotArchetype.new().get_property_list().filter(
			func(property: Dictionary) -> bool: return property.name == "sight_fov_deg")
	check(found[0].hint == PROPERTY_HINT_RANGE and str(found[0].hint_string).begins_with("0.0,360.0"), str(found))


func test_the_server_takes_every_value_that_the_resources_show() -> void:
	world.settings = EarshotSettings.new()
	world.settings.archetypes = [EarshotArchetype.new()]
	world.settings.materials = [EarshotMaterial.new()]
	world.settings.sounds = [EarshotSoundKind.new()]
	world.settings.prop_kinds = [EarshotPropKind.new()]
	for entry: EarshotResource in [world.settings.archetypes[0], world.settings.materials[0], world.settings.sounds[0],
			world.settings.prop_kinds[0]]:
		entry.set(&"name", "own")
		entry.fallback_like = "unknown" # so that a value which equals its default is kept
		for property: Dictionary in entry.get_property_list():
			var property_name: String = property.name
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.usage & PROPERTY_USAGE_EDITOR:
				entry.set(property_name, entry.get(property_name))
		check(entry.overrides.size() > 8, "its values are stored")
	ground()
	await start()
	check(world.client.find_name(Earshot.Table.ARCHETYPES, "own") != 0, "the entry is in the world")
