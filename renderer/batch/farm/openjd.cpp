#include "batch/farm/openjd.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace hoarfrost::inline batch {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t most_paths = 15;  // a step has at most 16 parameters, and the shard is one

class TemplateWriter {
public:
    // Paths become task parameters: only a PATH is mapped between hosts, and a job parameter's default may not be
    // absolute.
    Json step(const std::string& name, const Command& command, std::optional<int> threads) {
        Json arguments = Json::array(), paths = Json::array();
        for (size_t i = 1; i < command.size(); ++i) {
            if (!command[i].starts_with('/') || paths.size() == most_paths) {
                arguments.push_back(literal(command[i]));
                continue;
            }
            const std::string parameter = fmt::format("Path{}", paths.size() + 1);
            paths.push_back({{"name", parameter}, {"type", "PATH"}, {"range", Json::array({literal(command[i])})}});
            arguments.push_back("{{Task.Param." + parameter + "}}");
        }
        const Json action{{"command", literal(command.front())},
                          {"args", arguments},
                          {"cancelation", {{"mode", "NOTIFY_THEN_TERMINATE"}, {"notifyPeriodInSeconds", 5}}}};
        Json step{{"name", name}, {"script", {{"actions", {{"onRun", action}}}}}};
        step["parameterSpace"]["taskParameterDefinitions"] = paths;
        Json& host = step["hostRequirements"];
        host["attributes"].push_back({{"name", "attr.worker.os.family"}, {"anyOf", Json::array({"linux"})}});
        if (threads) host["amounts"].push_back({{"name", "amount.worker.vcpu"}, {"min", *threads}});
        return step;
    }

    const Json& parameters() const { return parameters_; }

private:
    // A template has no escape for braces or control characters, but does not expand a parameter's value again.
    std::string literal(const std::string& text) {
        const bool has_control = std::ranges::any_of(text, [](unsigned char c) { return std::iscntrl(c) != 0; });
        if (!has_control && !text.contains("{{") && !text.contains("}}")) return text;
        const std::string name = fmt::format("Text{}", parameters_.size() + 1);
        parameters_.push_back({{"name", name}, {"type", "STRING"}, {"default", text}});
        return "{{Param." + name + "}}";
    }

    Json parameters_ = Json::array();
};

}  // namespace

std::string openjd_template(const Submission& submission) {
    TemplateWriter writer;
    Json render = writer.step("Render", submission.render, submission.threads);
    Json& arguments = render["script"]["actions"]["onRun"]["args"];
    arguments.push_back("{{Task.Param.Shard}}/" + std::to_string(submission.shards));
    arguments.push_back("--progress=openjd");
    const Json shard{{"name", "Shard"}, {"type", "INT"}, {"range", fmt::format("0-{}", submission.shards - 1)}};
    Json& parameters = render["parameterSpace"]["taskParameterDefinitions"];
    parameters.insert(parameters.begin(), shard);

    Json steps = Json::array({render});
    for (const auto& [name, command] : {std::pair{"Verify", submission.verify}, {"Encode", submission.encode}}) {
        if (command.empty()) continue;
        Json step = writer.step(name, command, command == submission.encode ? submission.threads : std::nullopt);
        step["dependencies"].push_back({{"dependsOn", steps.back()["name"]}});
        steps.push_back(step);
    }
    Json job{{"specificationVersion", "jobtemplate-2023-09"}, {"name", submission.name}};
    if (!writer.parameters().empty()) job["parameterDefinitions"] = writer.parameters();
    job["steps"] = steps;
    try {
        return job.dump(2) + "\n";
    } catch (const Json::type_error&) {
        throw InputError("a job template can hold only file names and settings that are UTF-8");
    }
}

}  // namespace hoarfrost::inline batch
