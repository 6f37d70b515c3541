@tool
extends EditorPlugin

const ITEM := "Render with hoarfrost"
const PROGRAM_SETTING := "hoarfrost/program"
## Within the project. Godot passes over it, since an import leaves a .gdignore in each scene's folder.
const FOLDER := "res://hoarfrost"

var running := 0


func _enter_tree() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(PROGRAM_SETTING):
		settings.set_setting(PROGRAM_SETTING, "hoarfrost")
	add_tool_menu_item(ITEM, render_open_scene)


func _exit_tree() -> void:
	remove_tool_menu_item(ITEM)
	if running > 0:
		OS.kill(running)


func render_open_scene() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if running > 0:
		return complain("It is still rendering.")
	if scene == null or scene.scene_file_path.is_empty():
		return complain("Open a scene, and save it.")
	EditorInterface.save_scene()
	var folder := ProjectSettings.globalize_path(FOLDER.path_join(scene.scene_file_path.trim_prefix("res://").get_basename()))
	var importing: Array[String] = ["import", ProjectSettings.globalize_path(scene.scene_file_path), "-o", folder, "--godot", OS.get_executable_path()]
	var result := await run(importing)
	if result.code != 0 and "--skip-unsupported" in result.text and await is_confirmed(result.text):
		result = await run(importing + ["--skip-unsupported"])
	if result.code == 0:
		var own := folder.path_join("shot.yaml")
		result = await run(["render", own if FileAccess.file_exists(own) else folder.path_join("scene.yaml"), "--progress", "plain"])
	if result.code == 0:
		OS.shell_show_in_file_manager(folder.path_join("out"))
	else:
		complain(result.text)


## Prints what it says as it goes, and returns that as `text`, with its exit `code`.
func run(arguments: PackedStringArray) -> Dictionary:
	var program: String = EditorInterface.get_editor_settings().get_setting(PROGRAM_SETTING)
	var process := OS.execute_with_pipe(program, arguments, false)
	running = process.get("pid", 0)
	var said := PackedByteArray()
	var is_running := running > 0
	while is_running:
		await get_tree().create_timer(0.2).timeout
		is_running = OS.is_process_running(running)
		var news: PackedByteArray = process.stderr.get_buffer(1 << 16) + process.stdio.get_buffer(1 << 16)
		said.append_array(news)
		if news:
			print(news.get_string_from_utf8().strip_edges())
	var code := OS.get_process_exit_code(running) if running > 0 else -1
	running = 0
	if code not in [0, 1, 2]:
		said.append_array(("\nCannot run '%s'. Give its path in Editor Settings, under Hoarfrost." % program).to_utf8_buffer())
	return {"code": code, "text": said.get_string_from_utf8().strip_edges()}


func is_confirmed(text: String) -> bool:
	var dialog := ConfirmationDialog.new()
	var answer := [false]
	dialog.ok_button_text = "Render without them"
	dialog.confirmed.connect(func() -> void: answer[0] = true)
	await show_dialog(dialog, text)
	return answer[0]


func complain(text: String) -> void:
	show_dialog(AcceptDialog.new(), text)


func show_dialog(dialog: AcceptDialog, text: String) -> void:
	dialog.title = ITEM
	dialog.dialog_text = text.right(2000)
	EditorInterface.popup_dialog_centered(dialog)
	await dialog.visibility_changed
	await get_tree().process_frame
	dialog.queue_free()
