extends Node3D

var seconds := 0.0


func _ready() -> void:
	var herd := MultiMesh.new()
	herd.transform_format = MultiMesh.TRANSFORM_3D
	herd.use_colors = true
	herd.instance_count = 4
	herd.mesh = PrismMesh.new()
	$Herd.multimesh = herd
	for i in 4:
		$Herd.multimesh.set_instance_transform(i, Transform3D(Basis().scaled(Vector3.ONE * 0.6), Vector3(i - 1.5, -0.9, 0)))
		herd.set_instance_color(i, Color.from_hsv(i / 4.0, 1, 1))
	var last := herd.get_instance_transform(3)
	herd.set_instance_transform(3, last.rotated_local(Vector3.BACK, 1))
	$Ball.set_instance_shader_parameter("own", Color.GOLD)
	create_tween().tween_property($Ball, "position", Vector3(-1.5, 1, 0), 0.8).set_trans(Tween.TRANS_SINE)
	FileAccess.open("res://written.txt", FileAccess.WRITE).store_string("A script may write to its project.")
	await get_tree().create_timer(0.3).timeout
	var twin: MeshInstance3D = $Crate.duplicate()
	twin.position.x = 0.2
	twin.material_override = twin.material_override.duplicate()
	twin.material_override.emission = Color.WHITE
	add_child(twin)
	$Crate.mesh = SphereMesh.new()
	await get_tree().create_timer(0.3).timeout
	twin.queue_free()


func _process(delta: float) -> void:
	seconds += delta
	RenderingServer.global_shader_parameter_set("tide", seconds)


func _physics_process(delta: float) -> void:
	$Crate.rotate(Vector3(1, 1, 0).normalized(), 6 * delta)
