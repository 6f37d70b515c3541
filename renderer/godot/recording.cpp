#include "godot/recording.h"

#include <fstream>
#include <map>

#include <fmt/format.h>

#include "core/error.h"
#include "godot/project_copy.h"
#include "platform/atomic_file.h"

namespace hoarfrost::inline godot {
namespace {

// One asset may take this many times as long as a frame.
constexpr double patience_with_assets = 10;
constexpr size_t kept_log_bytes = 100'000;

class SampleReader {
public:
    explicit SampleReader(Recording& recording) : recording_(recording) {}

    // Returns whether the samples reach their end.
    bool read(const Path& file) {
        std::ifstream lines(file);
        for (std::string line; std::getline(lines, line);) {
            SceneData message = SceneData::parse(line, nullptr, false);
            if (message.contains("error")) throw InputError(message["error"].get<std::string>());
            if (message.contains("left_out") || message.contains("note"))
                told_.emplace_back(recording_.frames + 1, message);
            if (message.contains("frame")) add_frame(message);
            if (!message.contains("end")) continue;
            end_at(message["end"]);
            return true;
        }
        return false;
    }

private:
    void close(Actor& actor) const {
        if (!actor.spans.empty() && actor.spans.back().last == 0) actor.spans.back().last = recording_.frames;
    }

    // Godot may have played on, to see whether anything else would start.
    void end_at(int last) {
        const int played = recording_.frames;
        for (Actor& actor : recording_.actors) {
            close(actor);
            std::erase_if(actor.spans, [&](const Span& span) { return span.first > last; });
            if (!actor.spans.empty()) actor.spans.back().last = std::min(actor.spans.back().last, last);
        }
        std::erase_if(recording_.actors, [](const Actor& actor) { return actor.spans.empty(); });
        for (const auto& [frame, message] : told_) {
            if (frame > last && frame <= played) continue;
            (message.contains("note") ? recording_.notes : recording_.left_out).push_back(message.front());
        }
        recording_.frames = last;
    }

    void add_frame(SceneData& message) {
        for (const std::string id : message["gone"]) close(recording_.actors[indices_.at(id)]);
        for (const auto& [id, record] : message["changed"].items()) {
            const auto [index, is_new] = indices_.try_emplace(id, recording_.actors.size());
            if (is_new) {
                recording_.actors.push_back(
                    {id, record["kind"], record["name"], record.value("parent", ""), record.value("node", "")});
            }
            Actor& actor = recording_.actors[index->second];
            close(actor);
            actor.spans.push_back({recording_.frames + 1, 0, std::move(record["keys"])});
        }
        ++recording_.frames;
    }

    Recording& recording_;
    std::map<std::string, size_t> indices_;
    std::vector<std::pair<int, SceneData>> told_;  // by frame
};

void import_assets(const Engine& engine, double patience) {
    size_t said = 0;
    const auto progress = [&](ProcessResult& so_far) {
        so_far.errors.clear();
        return said += std::exchange(so_far.output, "").size();
    };
    if (engine.run({"--import"}, patience, progress)) return;
    throw InputError(
        fmt::format("Godot was still opening the project after {} s without a word; a @tool script or an "
                    "editor plugin may hang, or else allow longer with --timeout",
                    patience));
}

// `samples` grows with every frame.
std::string play(const Engine& engine, const Take& take, const Path& request, const Path& samples) {
    const auto check = [](const std::string& log) {
        const std::string mistakes = errors_in(std::string_view(log).substr(0, log.rfind('\n')), "SCRIPT ERROR: ");
        if (!mistakes.empty()) throw InputError("a script failed in Godot:" + mistakes);
    };
    std::string earlier;
    const auto progress = [&](ProcessResult& so_far) {
        so_far.output.clear();
        // An error's place is on the line after it, which has come by the next look.
        if (earlier.contains("SCRIPT ERROR: ")) check(so_far.errors);
        earlier = so_far.errors;
        if (earlier.size() > kept_log_bytes && !earlier.contains("SCRIPT ERROR: "))
            so_far.errors.erase(kept_log_bytes / 2, so_far.errors.size() - kept_log_bytes / 2 - 1000);
        std::error_code missing;
        return file_size(samples, missing);
    };
    const std::optional<ProcessResult> result =
        engine.run({"--fixed-fps", std::to_string(take.fps), "--script", Engine::script("record.gd"), "--", request},
                   take.patience, progress);
    if (!result) {
        check(earlier);
        throw InputError(
            fmt::format("it hangs in Godot: a frame took over {} s; mend the script, or allow longer with "
                        "--timeout",
                        take.patience));
    }
    check(result->errors);
    return result->errors;
}

}  // namespace

Recording record(const Engine& engine, const Take& take, const std::atomic<bool>& stop) {
    const Path project = project_of(take.source), request = engine.folder() / "request.json",
               samples = engine.folder() / "samples.jsonl";
    Recording recording{engine.folder() / "files"};
    create_directory(recording.files);
    copy_project(project, engine.project(), stop);
    write_file(request, SceneData{{"source", "res://" + tidied(take.source).lexically_relative(project).string()},
                                  {"folder", recording.files.string()},
                                  {"samples", samples.string()},
                                  {"fps", take.fps},
                                  {"last_frame", take.last_frame},
                                  {"animation", take.animation}}
                            .dump(-1, ' ', false, SceneData::error_handler_t::replace));
    std::string log;
    try {
        import_assets(engine, patience_with_assets * take.patience);
        log = play(engine, take, request, samples);
        // Godot goes on without a resource that it cannot load.
        if (log.contains("Failed loading resource")) throw InputError("Godot cannot load all that it needs");
        if (!SampleReader(recording).read(samples)) throw InputError("Godot ended before the shot did");
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}{}", take.source.string(), error.what(), errors_in(log)));
    }
    return recording;
}

}  // namespace hoarfrost::inline godot
