# Starts a shot's animation, and tells when the shot is over.
extends RefCounted

const Folder := preload("folder.gd")

const USUAL_SECONDS := 3.0
const LONGEST_SECONDS := 30.0

var has_started := false
var fps: float
var last_frame: int
var has_played := false
# The frame at which each loop first comes round.
var rounds := {}


## With a `last` of 0, the shot lasts as long as something plays.
func _init(frames_a_second: float, last: int) -> void:
	fps = frames_a_second
	last_frame = last


## Returns what is wrong, if anything is.
func start(scene: Node, wanted: String, folder: Folder) -> String:
	has_started = true
	var players := scene.find_children("*", "AnimationPlayer", true, false)
	var names := PackedStringArray()
	for player: AnimationPlayer in players:
		for animation in player.get_animation_list():
			if animation != "RESET" and animation not in names:
				names.append(animation)
	var nodes := scene.find_children("*", "", true, false) + [scene]
	if not wanted and names and not nodes.any(plays_by_itself):
		# Whoever keys one animation means it to play, even if they have not set Autoplay.
		if names.size() == 1:
			wanted = names[0]
		else:
			folder.note("no animation plays by itself; --animation takes one of %s" % ", ".join(names))
	if wanted and wanted not in names:
		return "it has no animation '%s'%s" % [wanted, "; there are " + ", ".join(names) if names else ""]
	for player: AnimationPlayer in players:
		if wanted and player.has_animation(wanted):
			player.play(wanted)
	return ""


static func plays_by_itself(node: Node) -> bool:
	return node.get_script() != null or node is AnimationTree or node is AnimationPlayer and node.is_playing()


func is_over(tree: SceneTree, players: Array[AnimationPlayer], frame: int) -> bool:
	if last_frame > 0:
		return frame >= last_frame
	var is_playing := false
	for player in players:
		is_playing = goes_on(player, frame) or is_playing
	for tween in tree.get_processed_tweens():
		if tween.is_running() and tween.get_loops_left() < 0 and tween not in rounds:
			rounds[tween] = false
			tween.loop_finished.connect(func(_count: int) -> void: rounds[tween] = true)
		is_playing = is_playing or tween.is_running() and not rounds.get(tween, false)
	has_played = has_played or is_playing
	return frame >= fps * LONGEST_SECONDS or not is_playing and (has_played or frame >= fps * USUAL_SECONDS)


func goes_on(player: AnimationPlayer, frame: int) -> bool:
	if not player.is_playing() or player.get_playing_speed() == 0:
		return false
	var animation := player.get_animation(player.current_animation)
	if animation.loop_mode == Animation.LOOP_NONE:
		return true
	var seconds := animation.length * (2 if animation.loop_mode == Animation.LOOP_PINGPONG else 1)
	return frame < rounds.get_or_add([player, animation], frame - 1 + roundi(seconds * fps / absf(player.get_playing_speed())))
