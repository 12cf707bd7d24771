class_name Bottle
extends RigidBody3D
## A thrown bottle. Its EarshotProp reports the impact, so all that is left to do is to break.

const BREAKS_AT_M_PER_S := 2.0


func _ready() -> void:
	freeze = not multiplayer.is_server()


func throw(thief: Thief, direction: Vector3) -> void:
	linear_velocity = direction * 11.0 + Vector3.UP * 2.0
	angular_velocity = direction.cross(Vector3.DOWN) * 9.0
	($Prop as EarshotProp).touch(thief.actor)


func _on_hit(speed: float) -> void:
	if speed > BREAKS_AT_M_PER_S:
		queue_free()
