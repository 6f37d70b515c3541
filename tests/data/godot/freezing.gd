extends Node3D


func _ready() -> void:
	create_tween().tween_property($Crate.material_overlay, "shader_parameter/frost_amount", 1.0, 0.8)
