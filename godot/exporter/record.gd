# Plays a scene, and writes a line of JSON for each frame with what has changed. `hoarfrost import` runs it on a copy of
# the project, with the path of a JSON request as its argument, and makes keys of the samples.
extends SceneTree

const Folder := preload("folder.gd")
const Materials := preload("materials.gd")
const Objects := preload("objects.gd")
const Playback := preload("playback.gd")
const StandIns := preload("stand_ins.gd")
const Viewing := preload("viewing.gd")

var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
var folder := Folder.new(request.folder, request.samples)
var materials := Materials.new(folder)
var objects := Objects.new(folder, materials, request.fps)
var viewing := Viewing.new(folder, materials)
var playback := Playback.new(request.fps, request.last_frame)
var frame := 0
var seconds := 0.0
var records := {}
var has_ended := false


func _init() -> void:
	Engine.set_meta(&"hoarfrost", StandIns.new())
	node_added.connect(objects.on_node_added)
	seed(1)


func _initialize() -> void:
	var source := load(request.source)
	if source is Material or source is Shader:
		save_material(source)
	elif source is PackedScene and source.can_instantiate():
		root.size = Viewing.picture_size()
		var scene: Node = source.instantiate()
		root.add_child(scene)
		current_scene = scene
		# As the last of all, it is the first to leave.
		var sentinel := Node.new()
		root.add_child(sentinel, false, Node.INTERNAL_MODE_BACK)
		sentinel.tree_exiting.connect(on_quit)
	else:
		fail("Godot cannot open it as a scene or a material")


# Nothing is drawn without a window. A frame is as Movie Maker would draw it when the next one starts, with either of these.
func _physics_process(_delta: float) -> bool:
	return catch_up()


func _process(delta: float) -> bool:
	catch_up()
	seconds += delta
	return has_ended


func catch_up() -> bool:
	if has_ended or current_scene == null and frame == 0:
		return has_ended
	if not playback.has_started:
		var mistake := playback.start(current_scene, request.animation)
		if mistake:
			fail(mistake)
	elif frame < Engine.get_process_frames():
		sample()
	return has_ended


# The scene may quit by itself, as one made for Movie Maker does.
func on_quit() -> void:
	if not has_ended:
		sample()
		playback.last_played = frame
		finish()


func _finalize() -> void:
	Engine.remove_meta(&"hoarfrost")


func sample() -> void:
	frame += 1
	materials.start_frame()
	var now := objects.records_of(root, frame)
	now.merge(viewing.records_of(root, objects.lamps))
	# Godot bends its first steps by some milliseconds to suit the physics, and scripts may scale them.
	if materials.shaders.any_reads_time:
		now.settings.keys.time = seconds
	var changed := {}
	for id: String in now:
		if now[id] != records.get(id):
			changed[id] = now[id]
	folder.send({"frame": frame, "changed": changed, "gone": records.keys().filter(func(id: String) -> bool: return id not in now)})
	records = now
	if playback.is_over(self, objects.players, frame):
		finish()


func save_material(source: Resource) -> void:
	var material := source as Material
	if source is Shader:
		material = ShaderMaterial.new()
		material.shader = source
	var keys := {"material": materials.coat(material, null, false)}
	frame = 1
	folder.send({"frame": 1, "changed": {"material": {"kind": "object", "name": "material", "node": request.source, "keys": keys}}})
	finish()


func finish() -> void:
	if not has_ended:
		objects.models.save_deforming()
		playback.add_notes(folder, frame)
		folder.send({"end": playback.last_played if playback.last_played else frame})
	has_ended = true


func fail(message: String) -> void:
	folder.send({"error": message})
	has_ended = true
