# Where the files and the messages of an import go.
extends RefCounted

## The node that is being read, for messages.
var subject: Node

var path: String
var samples: FileAccess
var taken := {}
var files_by_content := {}
var told := {}


func _init(folder: String, samples_file: String) -> void:
	path = folder
	samples = FileAccess.open(samples_file, FileAccess.WRITE)


## Each line also shows that Godot has not hung.
func send(message: Dictionary) -> void:
	samples.store_line(JSON.stringify(message, "", false, true))
	samples.flush()


## What cannot come along stops the import.
func leave_out(what: String) -> void:
	tell("left_out", what)


## What comes along inexactly does not.
func note(what: String) -> void:
	tell("note", what)


func tell(kind: String, what: String) -> void:
	var text := "%s: %s" % [path_of(subject), what] if is_instance_valid(subject) else what
	if text not in told:
		told[text] = true
		send({kind: text})


static func path_of(node: Node) -> String:
	return str(node.get_path()).trim_prefix("/root/")


## A path within the folder that nothing else has, even on a disk that ignores case.
func new_file(subfolder: String, stem: String, extension: String) -> String:
	var base := subfolder.path_join(stem.validate_filename().left(50).lstrip(".").replace("#", "_"))
	var file := "%s.%s" % [base, extension]
	while file.to_lower() in taken:
		taken[base.to_lower()] = taken.get(base.to_lower(), 1) + 1
		file = "%s_%d.%s" % [base, taken[base.to_lower()], extension]
	taken[file.to_lower()] = true
	DirAccess.make_dir_recursive_absolute(path.path_join(subfolder))
	send({})
	return file


## Equal bytes are saved once.
func save(subfolder: String, stem: String, extension: String, bytes: PackedByteArray) -> String:
	var content := digest(bytes)
	if content not in files_by_content:
		files_by_content[content] = new_file(subfolder, stem, extension)
		FileAccess.open(path.path_join(files_by_content[content]), FileAccess.WRITE).store_buffer(bytes)
	return files_by_content[content]


static func digest(bytes: PackedByteArray) -> String:
	var context := HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	context.update(bytes)
	return context.finish().hex_encode()


## What the user calls it or, for one within a scene, `otherwise`.
static func name_of(resource: Resource, otherwise: String) -> String:
	if resource.resource_path and "::" not in resource.resource_path:
		return resource.resource_path.get_file().get_basename()
	return resource.resource_name if resource.resource_name else otherwise
