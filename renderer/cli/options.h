#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "cli/arguments.h"
#include "core/error.h"
#include "core/text.h"
#include "platform/threads.h"
#include "scene/names.h"

// All inline, so that only arguments.cpp has to compile CLI11.
namespace hoarfrost::inline cli {

using Text = const std::string&;

// Decimal only: CLI11's own conversion would read "010" as 8.
template <class Number>
Number number(Text text, Number least, Number most) {
    const std::optional<Number> value = parse_number<Number>(text);
    if (value && *value >= least && *value <= most) return *value;
    throw InputError(fmt::format("'{}' is not a {}number from {} to {}", text,
                                 std::is_integral_v<Number> ? "whole " : "", least, most));
}

inline size_t choice(Text text, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, normalized_key(text));
    if (found == names.end()) throw InputError(fmt::format("'{}' is not known; {}", text, suggestion(text, names)));
    return found - names.begin();
}

// Declares one command's options. Values reach us as the text that was typed.
class Options {
public:
    Options(CLI::App& program, Arguments& arguments, const char* name, const char* summary)
        : app(*program.add_subcommand(name, summary)), arguments_(arguments) {}

    CLI::Option* value(const char* names, const char* type, const char* help, const std::function<void(Text)>& take) {
        const auto take_all = [take, name = std::string(names)](const CLI::results_t& texts) {
            try {
                for (Text text : texts) {
                    if (text.empty()) throw InputError("the value is empty");
                    take(text);
                }
            } catch (const InputError& error) {
                throw InputError(fmt::format("{}: {}", name.substr(name.find(',') + 1), error.what()));
            }
            return true;
        };
        return app.add_option(names, take_all, help)->type_name(type);
    }

    CLI::Option* repeated(const char* names, const char* type, const char* help,
                          const std::function<void(Text)>& take) {
        return value(names, type, help, take)->take_all();
    }

    // The remaining words, and any after "--".
    CLI::Option* words(const char* name, const char* help, const std::function<void(Text)>& take) {
        return repeated(name, "", help, take)->expected(1, -1)->allow_extra_args();
    }

    CLI::Option* flag(const char* names, const char* help, bool& target) { return app.add_flag(names, target, help); }

    // A flag that takes a value only after '=', so that the word after it stays a model.
    void optional_value(const char* name, const char* help, std::optional<std::string>& preset) {
        app.add_flag(name)->description(help)->each([&preset](Text text) { preset = text == "true" ? "" : text; });
    }

    Options& file(const char* name, const char* help) {
        value(name, "", help, [&a = arguments_](Text text) { a.job.scene = text; })->required();
        return *this;
    }

    Options& frames(const char* help) {
        value("-f,--frames", "FRAMES", help,
              [&a = arguments_](Text text) { a.job.overrides.frames = parse_frames(text); });
        return *this;
    }

    CLI::Option* outputs(const char* help) {
        return repeated("-o,--output", "PATH", help,
                        [&a = arguments_](Text text) { a.job.overrides.outputs.emplace_back(text); });
    }

    Options& settings() {
        repeated("--set", "KEY=VALUE", "Change the scene: a dotted path and a YAML value",
                 [&a = arguments_](Text text) { a.job.overrides.settings.push_back(text); });
        return *this;
    }

    Options& max_size() {
        value("--max-size", "SIZE", "Fit movies and JPEG stills to a limit such as 3MB",
              [&a = arguments_](Text text) { a.job.max_size = parse_byte_size(text); });
        return *this;
    }

    Options& store() {
        value("--for", "STORE",
              "Meet a store's terms: itch, steam, steam-capsules, github, gumroad, unity, fab or a YAML file",
              [&a = arguments_](Text text) { a.store = text; });
        return *this;
    }

    Options& job() {
        file("SCENE", "A scene file").frames("Frames, such as 7, 1-60, 1-60x2 or 1,5,10-20 (default: the scene's)");
        outputs("Replace the scene's outputs; the extension picks the format, and #### is the frame");
        return settings().max_size();
    }

    Options& machine(const char* help = "Threads to use (default: the CPUs that this process is allowed)") {
        value("--threads", "N", help, [&a = arguments_](Text text) { a.threads = number(text, 1, max_threads); });
        value("-C,--directory", "FOLDER", "Run as if started in this folder",
              [&a = arguments_](Text text) { a.directory = text; });
        return *this;
    }

    Options& writing(const char* force_help) {
        app.add_flag_callback("--force", [&a = arguments_] { a.render.force = Force::all(); }, force_help);
        value("--progress", "STYLE", "auto, bar, plain, json, alf, openjd or none", [&a = arguments_](Text text) {
            a.progress =
                static_cast<ProgressStyle>(choice(text, {"auto", "bar", "plain", "json", "alf", "openjd", "none"}));
        });
        return *this;
    }

    CLI::App& app;

private:
    Arguments& arguments_;
};

}  // namespace hoarfrost::inline cli
