# Plays an exported scene, and writes where its bones and parts are on every frame of every clip.
#   godot --path PROJECT -s check.gd -- SCENE FPS FRAME_TO_PICTURE
extends SceneTree


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var scene: Node = load("res://" + arguments[0]).instantiate()
	root.add_child(scene)
	await process_frame
	var player: AnimationPlayer = scene.get_node("AnimationPlayer")
	var fps := float(arguments[1])
	var clips := {}
	for clip in player.get_animation_list():
		if clip == "RESET":
			continue
		var animation := player.get_animation(clip)
		var frames := []
		player.play(clip)
		player.pause()
		for frame in roundi(animation.length * fps):
			player.seek(frame / fps, true)
			var bones := {}
			for bone: Bone2D in scene.find_children("*", "Bone2D"):
				var tip := bone.to_global(Vector2(bone.get_length(), 0))
				bones[bone.get_meta("lightbox_name")] = [bone.global_position.x, bone.global_position.y, tip.x, tip.y]
			frames.append({"bones": bones})
			if str(frame) in arguments.slice(2):
				await process_frame
				await RenderingServer.frame_post_draw
				root.get_texture().get_image().save_png("res://frame_%d.png" % frame)
		clips[animation.get_meta("lightbox_name")] = frames
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(clips))
	quit()
