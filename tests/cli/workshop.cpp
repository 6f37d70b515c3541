#include "cli/workshop.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <regex>

#include "core/frames.h"

namespace hoarfrost::testing {

Process::Process(const Path& folder, const Words& command) {
    Words words{"env", "-C", folder, "-u", "DISPLAY", "HOME=/nonexistent"};
    words.append_range(command);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, streams_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 2, streams_.write("err", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&id_, "env", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::runtime_error("cannot start " + command.front());
}

Process::~Process() {
    signal(SIGKILL);
    has_ended(true);
}

void Process::signal(int number) const {
    if (id_ != 0) kill(id_, number);
}

bool Process::has_ended(bool block) {
    int status = 0;
    rusage usage{};
    if (id_ == 0 || wait4(id_, &status, block ? 0 : WNOHANG, &usage) != id_) return id_ == 0;
    id_ = 0;
    code_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    peak_kilobytes_ = usage.ru_maxrss;
    return true;
}

bool Process::await(const std::string& text) {
    for (bool ended = false; !ended; usleep(1000)) {
        ended = has_ended(false);
        if (read_file(streams_ / "err").contains(text)) return true;
    }
    return false;
}

Result Process::wait() {
    has_ended(true);
    return {code_, read_file(streams_ / "out"), read_file(streams_ / "err")};
}

::testing::AssertionResult exits(const Result& result, int code, const std::string& message) {
    if (result.code == code && result.err.contains(message)) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "exit code " << result.code << ", stderr:\n" << result.err;
}

Workshop::Workshop() {
    folder.write("shot.yaml", R"(frames: 1-6
objects:
  - shape: sphere
    material: {color_texture: paint.ppm}
    layers: [frost: {progress: {keys: {1: 0.1, 40: 1}}}]
render: {size: [32, 24]}
output: ["out/shot.####.png"]
)");
    folder.write("paint.ppm", "P3 2 1 255 200 40 40 40 40 200\n");
    folder.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
}

Words Workshop::program(const Words& arguments, Words before) {
    before.emplace_back(HOARFROST_PROGRAM);
    before.append_range(arguments);
    return before;
}

std::string Workshop::rendered(Words arguments) const {
    arguments.insert(arguments.begin() + 1, "--progress=json");
    const Result result = hoarfrost(arguments);
    EXPECT_TRUE(exits(result, 0));
    const std::regex event(R"("event":"frame","frame":(-?\d+))");
    FrameList frames;
    for (std::sregex_iterator found(result.err.begin(), result.err.end(), event), end; found != end; ++found) {
        frames.push_back(std::stoi((*found)[1]));
    }
    std::ranges::sort(frames);
    return format_frames(frames);
}

Files Workshop::files(const Path& subfolder) const {
    Files found;
    std::error_code missing;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / subfolder, missing)) {
        if (!entry.is_regular_file()) continue;
        found[entry.path().lexically_relative(folder / subfolder)] =
            std::to_string(std::hash<std::string>()(read_file(entry)));
    }
    return found;
}

std::string Workshop::probe(const std::string& file) const {
    const Result result = run({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                               "stream=width,height,nb_read_frames", "-of", "csv=p=0", "file:" + file});
    return result.out.substr(0, result.out.find('\n')) + result.err;
}

void Workshop::mock(const std::string& name, const std::string& script) const {
    permissions(folder.write("bin/" + name, "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
}

Words Workshop::preloading(const std::string& name) {
    return {"LD_PRELOAD=" HOARFROST_PRELOAD_DIR "/lib" + name + ".so", "ASAN_OPTIONS=verify_asan_link_order=0"};
}

Words Workshop::on_path() const { return {"PATH=" + (folder / "bin").string() + ":/usr/bin:/bin"}; }

}  // namespace hoarfrost::testing
