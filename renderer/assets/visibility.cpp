#include "assets/visibility.h"

#include <algorithm>
#include <map>

#include "core/text.h"

namespace hoarfrost::inline assets {
namespace {

constexpr const char* digits = "0123456789";

// Unreal's prefixes, and Godot's suffixes, which a copy's number may follow.
bool is_collider(std::string name) {
    name.erase(name.find_last_not_of("0123456789._ ") + 1);
    const auto starts = [&](const char* prefix) { return name.starts_with(prefix); };
    const size_t mark = name.find_last_of("-_$");
    const auto ends = [&](const char* hint) { return mark != std::string::npos && name.substr(mark + 1) == hint; };
    return std::ranges::any_of(std::array{"ucx_", "ubx_", "usp_", "ucp_"}, starts) ||
           std::ranges::any_of(std::array{"colonly", "convcolonly", "occonly", "navmesh", "noimp"}, ends);
}

struct DetailLevel {
    std::string stem;
    int level;
};

// Of "rock_lod2", and of "rock_lod2.001".
std::optional<DetailLevel> detail_level(const std::string& name) {
    const size_t at = name.rfind("lod");
    if (at == std::string::npos || (at > 0 && std::string_view("_-. ").find(name[at - 1]) == std::string::npos))
        return {};
    const size_t end = std::min(name.find_first_not_of(digits, at + 3), name.size());
    if (end == at + 3 || end > at + 5) return {};
    return DetailLevel{name.substr(0, at), std::stoi(name.substr(at + 3, 2))};
}

}  // namespace

void hide_helper_nodes(Model& model) {
    std::map<std::string, int> finest;
    for (const Node& node : model.nodes) {
        if (const auto detail = detail_level(lower_case(node.name))) {
            int& level = finest.try_emplace(detail->stem, detail->level).first->second;
            level = std::min(level, detail->level);
        }
    }
    std::vector<std::optional<bool>> asked(model.nodes.size());
    for (size_t i = 0; i < asked.size(); ++i) {
        const std::string name = lower_case(model.nodes[i].name);
        const std::optional<DetailLevel> detail = detail_level(name);
        if (is_collider(name) || (detail && detail->level > finest.at(detail->stem))) asked[i] = false;
    }
    const std::vector<bool> shown = shown_nodes(model, asked);
    bool any_left = false;
    for (size_t i = 0; i < shown.size(); ++i) any_left |= shown[i] && model.nodes[i].mesh >= 0;
    for (size_t i = 0; any_left && i < asked.size(); ++i) model.nodes[i].hidden |= asked[i].has_value();
}

std::vector<bool> shown_nodes(const Model& model, const std::vector<std::optional<bool>>& asked, const Clip* clip) {
    std::vector<bool> shown(model.nodes.size()), animated(model.nodes.size());
    for (size_t i = 0; clip != nullptr && i < clip->channels.size(); ++i) {
        if (clip->channels[i].target == Channel::Target::visibility) animated[clip->channels[i].node] = true;
    }
    for (size_t i = 0; i < shown.size(); ++i) {
        const Node& node = model.nodes[i];
        const bool by_itself = (!node.hidden || animated[i]) && (node.parent < 0 || shown[node.parent]);
        shown[i] = asked.empty() ? by_itself : asked[i].value_or(by_itself);
    }
    return shown;
}

}  // namespace hoarfrost::inline assets
