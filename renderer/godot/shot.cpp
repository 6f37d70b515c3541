#include "godot/shot.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/text.h"
#include "godot/coats.h"
#include "godot/keyframes.h"
#include "scene/load.h"
#include "scene/names.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline godot {
namespace {

const reading::Form& item_form(const char* list) { return reading::scene_form().field(list)->form().element(); }

// Rids places and directions of the dust that floats gather, as in 0.99999994.
void round_geometry(SceneData& keys) {
    for (const char* name : {"position", "rotation", "look_at", "up", "direction", "scale"}) {
        if (!keys.contains(name) || !keys[name].is_array()) continue;
        for (SceneData& number : keys[name]) {
            const double value = number;
            number = name == std::string_view("scale") ? std::stod(fmt::format("{:.5e}", value))
                                                       : std::round(value * 1e5) / 1e5 + 0.0;
        }
    }
}

void drop_plain_placement(SceneData& keys) {
    for (const auto& [name, plain] : {std::pair("position", 0), {"rotation", 0}, {"scale", 1}}) {
        if (keys[name] == SceneData{plain, plain, plain}) keys.erase(name);
    }
}

// Names that differ, and can stand in a path of --set.
class Names {
public:
    // Materials are found by any spelling, and objects only by their own.
    explicit Names(bool by_any_spelling = false) : by_any_spelling_(by_any_spelling) {}

    std::string take(std::string name) {
        std::ranges::replace_if(name, [](char c) { return std::string_view(".[]=@#/\\").contains(c); }, '_');
        name = trimmed(name);
        if (name.empty() || reading::to_number(name)) name = "node_" + name;
        std::string free = name;
        for (int& count = counts_[name]; !taken_.insert(by_any_spelling_ ? normalized_key(free) : free).second;)
            free = fmt::format("{}_{}", name, ++count + 1);
        return free;
    }

private:
    bool by_any_spelling_;
    std::set<std::string> taken_;
    std::map<std::string, int> counts_;
};

class ShotWriter {
public:
    ShotWriter(Recording& recording, const Show& show) : recording_(recording), show_(show), coats_(recording) {
        for (Actor& actor : recording.actors) {
            for (Span& span : actor.spans) round_geometry(span.keys);
            if (actor.kind == "group" || actor.kind == "object") children_[actor.parent].push_back(&actor);
        }
    }

    SceneData write() {
        SceneData scene = SceneData::object(), lights = SceneData::array();
        Names light_names;
        for (Actor& actor : recording_.actors) {
            if (actor.kind == "settings") add_settings(actor, scene);
            if (actor.kind != "light") continue;
            for (Guise& guise : guises_of(actor.spans, item_form("lights"), recording_.frames)) {
                lights.push_back(entry(actor.name, guise));
                lights.back()["name"] = light_names.take(actor.name);
            }
        }
        SceneData objects = objects_in("");
        name_objects(objects);
        if (!lights.empty()) scene["lights"] = std::move(lights);
        scene["materials"] = std::move(materials_);
        scene["objects"] = std::move(objects);
        return scene;
    }

private:
    static SceneData entry(const std::string& name, const Guise& guise) {
        SceneData keys{{"name", name}};
        if (!guise.visible.is_null()) keys["visible"] = guise.visible;
        keys.update(guise.keys);
        return keys;
    }

    // Godot's background passes its tone mapper, and ours is exact.
    void show_background(SceneData& settings) {
        if (!settings.contains("background") || !settings["background"].contains("lit")) return;
        const SceneData &light = settings["background"]["lit"], &render = settings["render"];
        const auto [view, is_new] = views_.try_emplace(render["view"].dump());
        if (is_new) view->second = parse_scene("render: {view: " + view->first + "}", "import").render.view;
        const vec3 shown =
            show_(view->second, vec3(light[0], light[1], light[2]) * std::exp2(render["exposure"].get<float>()));
        const glm::dvec3 rounded = glm::round(glm::dvec3(shown) * 1e5) / 1e5;
        const SceneData color{{"linear", {rounded.r, rounded.g, rounded.b}}};
        settings["background"] = {{"top", color}, {"bottom", color}};
    }

    void add_settings(Actor& settings, SceneData& scene) {
        for (Span& span : settings.spans) show_background(span.keys);
        for (const char* section : {"time", "camera", "environment", "background", "render"}) {
            std::vector<Span> spans;
            for (const Span& span : settings.spans) {
                if (!span.keys.contains(section)) continue;
                spans.push_back({span.first, span.last, span.keys[section]});
                round_geometry(spans.back().keys);
            }
            const std::vector<Guise> guises =
                guises_of(spans, reading::scene_form().field(section)->form(), recording_.frames);
            if (guises.size() > 1) {
                recording_.left_out.push_back(fmt::format(
                    "a change in the {} at frame {} that takes no keys; -f imports what comes before or after it",
                    section == std::string_view("render") ? "tone mapper or the glow" : section, guises[1].first));
            }
            if (!guises.empty()) scene[section] = std::ranges::max_element(guises, {}, &Guise::frames)->keys;
        }
        if (scene.contains("background") && scene["background"].contains("top") &&
            scene["background"]["top"].contains("linear"))
            scene["background"] = SceneData(scene["background"]["top"]);
    }

    SceneData objects_in(const std::string& parent) {
        SceneData objects = SceneData::array();
        for (Actor* actor : children_[parent]) {
            if (actor->kind == "group") {
                add_group(*actor, objects);
                continue;
            }
            for (Span& span : actor->spans) {
                if (!coats_.convert(span.keys, actor->node)) span.keys = nullptr;
            }
            std::erase_if(actor->spans, [](const Span& span) { return span.keys.is_null(); });
            for (const Guise& guise : guises_of(actor->spans, item_form("objects"), recording_.frames))
                objects.push_back(with_named_materials(entry(actor->name, guise)));
        }
        return objects;
    }

    // A group that does nothing gives way to its children, and one that holds only its own mesh becomes that object.
    void add_group(const Actor& actor, SceneData& objects) {
        SceneData group = entry(actor.name, guises_of(actor.spans, item_form("objects"), recording_.frames)[0]);
        drop_plain_placement(group);
        SceneData children = objects_in(actor.id);
        const bool is_own_mesh =
            children.size() == 1 && children_[actor.id].size() == 1 && children_[actor.id][0]->kind == "object";
        if (is_own_mesh) {
            group.update(children[0]);
        } else if (children.empty() || group.size() == 1) {
            objects.insert(objects.end(), children.begin(), children.end());
            return;
        } else {
            group["children"] = std::move(children);
        }
        objects.push_back(std::move(group));
    }

    SceneData with_named_materials(SceneData object) {
        const auto name = [&](SceneData& material) {
            const auto [known, is_new] = material_names_.try_emplace(material.dump());
            if (is_new) {
                known->second = names_of_materials_.take(material["name"]);
                material.erase("name");
                materials_.get_ref<SceneData::object_t&>().emplace_back(known->second, material);
            }
            material = known->second;
        };
        if (object.contains("material")) name(object["material"]);
        if (object.contains("materials")) std::ranges::for_each(object["materials"], name);
        return object;
    }

    // What is drawn has the first claim to its name.
    void name_objects(SceneData& objects) {
        for (SceneData& object : objects) {
            if (object.contains("children")) name_objects(object["children"]);
            object["name"] = names_of_objects_.take(object["name"]);
        }
    }

    Recording& recording_;
    const Show& show_;
    Coats coats_;
    std::map<std::string, std::vector<Actor*>> children_;
    std::map<std::string, ViewSpec> views_;
    SceneData materials_ = SceneData::object();
    std::map<std::string, std::string> material_names_;  // by their keys
    Names names_of_materials_{true}, names_of_objects_;
};

}  // namespace

SceneData scene_from(Recording& recording, int first_frame, const Show& show) {
    for (Actor& actor : recording.actors) {
        if (actor.kind == "settings")
            std::erase_if(actor.spans, [&](const Span& span) { return span.last < first_frame; });
    }
    return ShotWriter(recording, show).write();
}

SceneData preset_from(Recording& recording) {
    Actor& actor = recording.actors.at(0);
    if (!Coats(recording).convert(actor.spans.at(0).keys, actor.node)) return nullptr;
    SceneData material = guises_of(actor.spans, item_form("objects"), 1)[0].keys["material"];
    material.erase("name");
    return material;
}

}  // namespace hoarfrost::inline godot
