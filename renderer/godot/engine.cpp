#include "godot/engine.h"

#include <charconv>
#include <cstdlib>

#include <fmt/format.h>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "platform/installation.h"

namespace hoarfrost::inline godot {
namespace {

constexpr const char* scripts_folder = ".hoarfrost";
constexpr std::pair oldest_version(4, 4);

struct Hung {};

std::string find_godot(const std::optional<std::string>& given) {
    const char* variable = std::getenv("HOARFROST_GODOT");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    const std::string name = given.value_or(variable != nullptr ? variable : "");
    for (const std::string& each : name.empty() ? std::vector<std::string>{"godot4", "godot"} : std::vector{name}) {
        if (const auto found = find_program(each.contains('/') ? tidied(each).string() : each))
            return tidied(*found).string();
    }
    throw InputError(name.empty() ? "Godot 4 is not on PATH; install it, or set HOARFROST_GODOT to its path"
                                  : fmt::format("there is no program '{}' to run as Godot", name));
}

}  // namespace

Engine::Engine(const std::optional<std::string>& program, const std::atomic<bool>& stop)
    : program_(find_godot(program)), stop_(stop) {
    create_directories(project());
    copy(data_folder() / "godot/exporter", project() / scripts_folder);
    const std::optional<ProcessResult> result = run({"--version"}, 30, [](const ProcessResult&) { return 0; });
    const std::string said = result ? result->output : "";
    std::pair version(0, 0);
    // A launcher may say things of its own first.
    for (std::string_view rest = said; !rest.empty() && version.first == 0;) {
        const std::string_view line = take_line(rest);
        const char *const end = line.data() + line.size(), *const dot =
                                                               std::from_chars(line.data(), end, version.first).ptr;
        if (dot != end) std::from_chars(dot + 1, end, version.second);
    }
    if (version >= oldest_version) return;
    throw InputError(fmt::format("{} {}; Godot {}.{} or later is needed", program_,
                                 version.first == 0 ? "does not answer --version as Godot does"
                                                    : fmt::format("is Godot {}.{}", version.first, version.second),
                                 oldest_version.first, oldest_version.second));
}

std::string Engine::script(std::string_view name) { return fmt::format("res://{}/{}", scripts_folder, name); }

std::optional<ProcessResult> Engine::run(const std::vector<std::string>& arguments, double patience,
                                         const std::function<size_t(ProcessResult&)>& progress) const {
    std::vector<std::string> command{program_};
    if (arguments.front() != "--version") command.insert(command.end(), {"--headless", "--path", project().string()});
    command.append_range(arguments);
    Supervision supervision;
    for (const char* kind : {"CONFIG", "DATA", "CACHE"})
        supervision.variables.push_back(fmt::format("XDG_{}_HOME={}", kind, (folder_ / "home").string()));
    Stopwatch idle;
    size_t reached = 0;
    supervision.watch = [&](ProcessResult& so_far) {
        const size_t now = progress(so_far);
        if (std::exchange(reached, now) != now) idle = {};
        if (idle.seconds() > patience) throw Hung();
    };
    try {
        return run_process(command, stop_, supervision);
    } catch (const Hung&) {
        return std::nullopt;
    }
}

std::string errors_in(std::string_view log, std::string_view kind) {
    constexpr int most = 4;
    std::string found;
    for (int count = 0; !log.empty() && count < most;) {
        const std::string_view line = take_line(log);
        if (!line.contains(kind)) continue;
        ++count;
        found += fmt::format("\n  {:.300}", trimmed(line.substr(line.find(kind) + kind.size())));
        const std::string_view next = log.substr(0, log.find('\n'));
        if (const size_t place = next.find("(res://"); place != std::string::npos)
            found += fmt::format(" {:.200}", trimmed(next.substr(place)));
    }
    return found;
}

}  // namespace hoarfrost::inline godot
