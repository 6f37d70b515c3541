#include "batch/commands/inspect.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "assets/library.h"
#include "assets/visibility.h"
#include "batch/commands/packs.h"
#include "core/stop.h"
#include "core/text.h"
#include "platform/terminal.h"

#include "studio/survey.h"

namespace hoarfrost::inline batch {

namespace {

using Report = nlohmann::ordered_json;

void describe_nodes(const Model& model, const std::vector<bool>& shown, Report& report) {
    std::set<int> bones;
    for (const Skin& skin : model.skins) bones.insert(skin.joints.begin(), skin.joints.end());
    size_t all_triangles = 0, all_vertices = 0;
    for (int i = 0; i < std::ssize(model.nodes); ++i) {
        const Node& node = model.nodes[i];
        size_t triangles = 0;
        for (size_t part = 0; node.mesh >= 0 && part < model.meshes[node.mesh].primitives.size(); ++part) {
            const Primitive& primitive = model.meshes[node.mesh].primitives[part];
            triangles += primitive.triangles.size();
            if (shown[i]) all_vertices += primitive.vertices.positions.size();
        }
        if (shown[i]) all_triangles += triangles;
        report["nodes"].push_back({{"name", node.name},
                                   {"parent", node.parent},
                                   {"triangles", triangles},
                                   {"bone", bones.contains(i)},
                                   {"hidden", !shown[i]}});
    }
    report.update({{"triangles", all_triangles}, {"vertices", all_vertices}, {"bones", bones.size()}});
}

void describe_materials(const Model& model, Report& report) {
    std::vector<const Texture*> textures;
    for (Material material : model.materials) {
        std::set<size_t> used;
        for (const TextureSlot* slot : material.slots()) {
            if (!*slot) continue;
            const Texture& texture = *slot->texture;
            const size_t index = std::ranges::find(textures, &texture) - textures.begin();
            used.insert(index);
            if (index < textures.size()) continue;
            textures.push_back(&texture);
            Report& entry = report["textures"].emplace_back(
                Report{{"name", texture.name}, {"width", texture.width}, {"height", texture.height}});
            if (!texture.mistake.empty()) entry["error"] = texture.mistake;
        }
        report["materials"].push_back({{"name", material.name}, {"textures", used}});
    }
}

Report describe_model(const Path& file, const std::string& name) {
    AssetLibrary assets;
    const std::shared_ptr<const Model> model = assets.model(tidied(file));
    assets.decode();
    const Shown shown{model, nullptr, shown_nodes(*model)};
    const Bounds bounds = clip_bounds(shown, mat3(1));
    const vec3 size = bounds.empty() ? vec3(0) : bounds.size();
    Report report{{"name", name},
                  {"file", display_path(file)},
                  {"size", {size.x, size.y, size.z}},
                  {"triangles", 0},
                  {"vertices", 0},
                  {"bones", 0}};
    for (const char* list : {"nodes", "materials", "textures", "clips", "cameras"}) report[list] = Report::array();
    describe_nodes(*model, shown.nodes, report);
    describe_materials(*model, report);
    for (const Clip& clip : model->clips) report["clips"].push_back({{"name", clip.name}, {"seconds", clip.duration}});
    for (const ModelCamera& camera : model->cameras) report["cameras"].push_back(camera.name);
    report["variants"] = model->variants;
    return report;
}

// A name from a file must not drive the terminal.
std::string printable(const Report& name) {
    std::string text = name.get<std::string>();
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return text.empty() ? "(no name)" : text;
}

std::string size_text(const Report& model) {
    const Report& size = model["size"];
    return fmt::format("{:.3g} x {:.3g} x {:.3g}", size[0].get<float>(), size[1].get<float>(), size[2].get<float>());
}

std::string node_tree(const Report& nodes) {
    std::vector<std::vector<size_t>> children(nodes.size() + 1);
    for (size_t i = nodes.size(); i-- > 0;) children[nodes[i]["parent"].get<int>() + 1].push_back(i);
    std::vector<std::pair<size_t, size_t>> waiting;
    for (const size_t root : children[0]) waiting.emplace_back(root, 1);
    std::string text;
    while (!waiting.empty()) {
        const auto [index, depth] = waiting.back();
        waiting.pop_back();
        const Report& node = nodes[index];
        text += std::string(2 * std::min<size_t>(depth, 32), ' ') + printable(node["name"]);
        if (node["triangles"] > 0) text += fmt::format("  {} triangles", with_thousands(node["triangles"]));
        text += fmt::format("{}{}\n", node["bone"] ? "  (bone)" : "", node["hidden"] ? "  (hidden)" : "");
        for (const size_t child : children[index + 1]) waiting.emplace_back(child, depth + 1);
    }
    return text;
}

std::string details(const Report& model) {
    std::string text =
        fmt::format("file: {}\nsize: {} m\ntriangles: {}\nvertices: {}\nbones: {}\nnodes:\n{}",
                    printable(model["file"]), size_text(model), with_thousands(model["triangles"]),
                    with_thousands(model["vertices"]), model["bones"].get<size_t>(), node_tree(model["nodes"]));
    const auto list = [&](const char* key, const auto& line_of) {
        if (!model[key].empty()) text += fmt::format("{}:\n", key);
        for (const Report& item : model[key]) text += "  " + line_of(item) + "\n";
    };
    list("materials", [](const Report& material) { return printable(material["name"]); });
    list("textures", [](const Report& texture) {
        return texture.contains("error") ? printable(texture["error"])
                                         : fmt::format("{}  {}x{}", printable(texture["name"]),
                                                       texture["width"].get<int>(), texture["height"].get<int>());
    });
    list("clips", [](const Report& clip) {
        return fmt::format("{}  {:.2f} s", printable(clip["name"]), clip["seconds"].get<float>());
    });
    list("cameras", printable);
    list("variants", printable);
    return text;
}

std::string pack_table(const Report& models) {
    size_t width = 5, triangles = 0;
    for (const Report& model : models) width = std::max(width, printable(model["name"]).size());
    std::string text;
    const auto row = [&](const auto&... cells) {
        text += fmt::format("{:<{}}  {:>10}  {:>9}  {:>8}  {:>5}  {:>5}  {}\n", cells...);
    };
    row("model", width, "triangles", "materials", "textures", "bones", "clips", "size in metres");
    for (const Report& model : models) {
        triangles += model["triangles"].get<size_t>();
        row(printable(model["name"]), width, with_thousands(model["triangles"]), model["materials"].size(),
            model["textures"].size(), model["bones"].get<size_t>(), model["clips"].size(), size_text(model));
    }
    return text + fmt::format("{} models, {} triangles\n", models.size(), with_thousands(triangles));
}

}  // namespace

void inspect_models(const std::vector<Path>& arguments, bool as_json, Progress& progress,
                    const std::atomic<bool>& stop) {
    const std::vector<Path> files = expand_models(arguments);
    const std::vector<std::string> names = model_names(files);
    Report models = Report::array();
    Failures failures(progress);
    for (size_t i = 0; i < files.size(); ++i) {
        throw_if_stopped(stop);
        const auto add = [&] { models.push_back(describe_model(files[i], names[i])); };
        files.size() == 1 ? add() : void(failures.attempt(files[i], add));
    }
    write_stdout(as_json             ? models.dump(1, ' ', false, Report::error_handler_t::replace) + "\n"
                 : files.size() == 1 ? details(models[0])
                                     : pack_table(models));
    failures.finish(files.size());
}

}  // namespace hoarfrost::inline batch
