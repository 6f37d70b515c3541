#include "godot/project_copy.h"

#include <algorithm>
#include <cctype>
#include <fstream>

#include <fmt/format.h>

#include "core/error.h"
#include "core/stop.h"
#include "core/text.h"

namespace hoarfrost::inline godot {
namespace {

namespace fs = std::filesystem;

// In folders that Godot ignores, a script may read data, but what is larger is a build or an artist's source.
constexpr uintmax_t largest_ignored_file = 1'000'000;

// The project's own rules of style would hold for our scripts too.
constexpr const char* overrides = "\n[debug]\ngdscript/warnings/enable=false\n";

// Unlike write_file, this does not wait for the disk.
void write_copy(const Path& file, std::string_view text) {
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) throw IoError("cannot write " + file.string());
}

// `above` holds the real folders on the way down, so that a link cannot lead round in a circle.
void copy_folder(const Path& from, const Path& to, bool is_ignored, std::vector<Path> above,
                 const std::atomic<bool>& stop) {
    if (std::ranges::contains(above, real_path(from)) || (is_file(from / ".imported") && is_file(from / ".gdignore")))
        return;
    above.push_back(real_path(from));
    is_ignored |= from.filename() != ".godot" && is_file(from / ".gdignore");
    create_directories(to);
    for (const Path& source : list_folder(from)) {
        throw_if_stopped(stop);
        const Path target = to / source.filename();
        const std::string name = source.filename().string(), extension = extension_of(source);
        if (is_directory(source) && (name == ".godot" || !name.starts_with('.')))
            copy_folder(source, target, is_ignored, above, stop);
        if (!is_file(source) || (is_ignored && file_size(source) > largest_ignored_file)) continue;
        if (extension == ".gd" || extension == ".tscn") {
            write_copy(target, with_stand_ins(read_file(source)));
        } else {
            copy_file(source, target);
            permissions(target, fs::perms::owner_write, fs::perm_options::add);
        }
        last_write_time(target, last_write_time(source));
    }
}

// Where the expression that ends before `end` starts, as in `$Field/Grass.get_child(0).multimesh`.
size_t receiver_start(std::string_view code, size_t end) {
    size_t start = end;
    for (int depth = 0; start > 0 && code[start - 1] != '\n'; --start) {
        const auto c = static_cast<unsigned char>(code[start - 1]);
        if (c == '"' || c == '\'') {
            const size_t opening =
                start > 1 ? code.find_last_of(std::string{static_cast<char>(c), '\n'}, start - 2) : 0;
            if (opening >= start - 1 || code[opening] == '\n') break;
            start = opening + 1;
            continue;
        }
        depth += c == ')' || c == ']' ? 1 : c == '(' || c == '[' ? -1 : 0;
        const bool belongs =
            std::isalnum(c) != 0 || c > 127 || std::string_view("_.$%/\\([").contains(static_cast<char>(c));
        if (depth < 0 || (depth == 0 && !belongs)) break;
    }
    return start;
}

size_t after_brackets(std::string_view code, size_t open) {
    int depth = 0;
    do {
        depth += code[open] == '(' ? 1 : code[open] == ')' ? -1 : 0;
    } while (++open < code.size() && depth > 0);
    return open;
}

}  // namespace

Path project_of(const Path& file) {
    const Path settings = resolve_resource("res://project.godot", tidied(file).parent_path());
    if (!is_file(settings)) {
        throw InputError(
            fmt::format("{} is in no Godot project: no folder above it has a project.godot", file.string()));
    }
    const std::string text = read_file(settings);
    if (text.contains("config_version=3") || text.contains("config_version=4"))
        throw InputError(fmt::format("{} is a project of Godot 3; open it in Godot 4 first, which converts it",
                                     display_path(settings)));
    return settings.parent_path();
}

void copy_project(const Path& project, const Path& copy, const std::atomic<bool>& stop) {
    copy_folder(project, copy, false, {real_path(copy.parent_path())}, stop);
    const Path file = copy / "override.cfg";
    write_copy(file, (is_file(file) ? read_file(file) : "") + overrides);
}

std::string with_stand_ins(std::string script) {
    for (const std::string_view call : {".set_instance_transform(", ".get_instance_transform(", ".set_instance_color(",
                                        ".global_shader_parameter_set("}) {
        std::string result;
        size_t done = 0;
        for (size_t at = 0; (at = script.find(call, done)) != std::string::npos;) {
            const size_t start = std::max(receiver_start(script, at), done);
            const bool has_result = call.starts_with(".get");
            const size_t end = has_result ? after_brackets(script, at + call.size() - 1) : at + call.size();
            const std::string_view receiver(&script[start], at - start), rest(&script[at], end - at);
            result.append(script, done, start - done);
            // Single quotes need no escape within a scene's own scripts. The cast keeps `:=` working.
            const std::string sent = receiver.empty() || receiver == "super"
                                         ? fmt::format("{}{}", receiver, rest)
                                         : fmt::format("Engine.get_meta('hoarfrost').to({}){}", receiver, rest);
            result += has_result && !receiver.empty() ? "(" + sent + " as Transform3D)" : sent;
            done = end;
        }
        script = result + script.substr(done);
    }
    return script;
}

}  // namespace hoarfrost::inline godot
