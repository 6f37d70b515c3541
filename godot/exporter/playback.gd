# Starts a shot's animation, and tells when the shot is over.
extends RefCounted

const Folder := preload("folder.gd")

const USUAL_SECONDS := 3.0
const LONGEST_SECONDS := 30.0
# For so long, a script may yet start something else.
const LONGEST_PAUSE := 2.0

var has_started := false
var fps: float
var last_frame: int
var has_scripts := false
var was_playing := false
## The frame in which the last animation or tween came to its end, or 0.
var last_played := 0
var unplayed := PackedStringArray()
# The frame at which each loop first comes round.
var rounds := {}


## With a `last` of 0, the shot lasts as long as something plays.
func _init(frames_a_second: float, last: int) -> void:
	fps = frames_a_second
	last_frame = last


## Returns what is wrong, if anything is.
func start(scene: Node, wanted: String) -> String:
	has_started = true
	var mixers := scene.find_children("*", "AnimationMixer", true, false)
	var players := mixers.filter(func(mixer: Node) -> bool: return mixer is AnimationPlayer)
	for player: AnimationPlayer in players:
		for animation in player.get_animation_list():
			if animation != "RESET" and animation not in unplayed:
				unplayed.append(animation)
	has_scripts = scene.get_tree().root.find_children("*", "", true, false).any(func(node: Node) -> bool: return node.get_script() != null)
	# Whoever keys one animation means it to play, even if they have not set Autoplay.
	if not wanted and unplayed.size() == 1 and not has_scripts and not mixers.any(is_mixing):
		wanted = unplayed[0]
	if wanted and wanted not in unplayed:
		return "it has no animation '%s'%s" % [wanted, "; there are " + ", ".join(unplayed) if unplayed else ""]
	for mixer: AnimationMixer in mixers:
		if wanted and mixer.has_animation(wanted):
			mixer.active = mixer is AnimationPlayer
			if mixer.active:
				mixer.play(wanted)
	if mixers.any(is_mixing):
		unplayed.clear()
	return ""


static func is_mixing(mixer: AnimationMixer) -> bool:
	return mixer.is_playing() if mixer is AnimationPlayer else mixer.active


func add_notes(folder: Folder, frame: int) -> void:
	if unplayed:
		folder.note("no animation plays by itself; --animation takes %s" % ", ".join(unplayed))
	if last_frame == 0 and frame >= fps * LONGEST_SECONDS and was_playing:
		folder.note("it is still playing after %d seconds; -f takes more frames" % LONGEST_SECONDS)


func is_over(tree: SceneTree, players: Array[AnimationPlayer], frame: int) -> bool:
	if players.any(is_mixing):
		unplayed.clear()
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
	if is_playing or was_playing:
		last_played = frame
	was_playing = is_playing
	var end := fps * USUAL_SECONDS if last_played == 0 else last_played + (fps * LONGEST_PAUSE if has_scripts else 0.0)
	return frame >= fps * LONGEST_SECONDS or not is_playing and frame >= end


func goes_on(player: AnimationPlayer, frame: int) -> bool:
	if not player.is_playing() or player.get_playing_speed() == 0:
		return false
	var animation := player.get_animation(player.current_animation)
	if animation == null or animation.loop_mode == Animation.LOOP_NONE:
		return true
	var seconds := animation.length * (2 if animation.loop_mode == Animation.LOOP_PINGPONG else 1)
	return frame < rounds.get_or_add([player, animation], frame - 1 + roundi(seconds * fps / absf(player.get_playing_speed())))
