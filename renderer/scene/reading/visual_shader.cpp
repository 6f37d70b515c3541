#include "scene/reading/visual_shader.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "core/text.h"
#include "scene/limits.h"
#include "scene/reading/values.h"
#include "scene/reading/visual_values.h"
#include "visual_nodes.yaml.h"

namespace hoarfrost::inline scene::reading {
namespace {

using Words = std::vector<std::string>;
using Ports = std::vector<TypedCode>;

Words words_in(const YAML::Node& entry) {
    return !entry ? Words() : entry.IsScalar() ? Words{entry.Scalar()} : entry.as<Words>();
}

Words split_at(char separator, std::string_view text) {
    return text | std::views::split(separator) | std::ranges::to<Words>();
}

int whole_in(const std::string& text) {
    return static_cast<int>(std::clamp(to_number(text).value_or(text == "true" ? 1 : 0), -1e9, 1e9));
}

std::string text_of(const Node& node, std::string_view key, const std::string& otherwise = "") {
    const Node* found = node.find(key);
    return found != nullptr ? found->text : otherwise;
}

// `property` may have its default after its name.
std::string chosen(const Words& options, const Node& node, std::string_view property) {
    const auto [name, otherwise] = typed_code(property);
    const auto index = static_cast<size_t>(whole_in(text_of(node, name, otherwise)));
    if (index >= options.size()) throw Diagnostic{node.place, fmt::format("this node's '{}' is not known", name)};
    return options[index];
}

struct GraphNode {
    GodotResource resource;
    std::string kind, name;  // the second is for its variables
    std::string stage_and_id;
    std::map<int, std::pair<int, int>> links;  // by input: the node and its output
    std::string inputs, outputs;               // of an expression
    Ports results;
    bool is_open = false;

    const Node& saved() const { return resource.node(); }
};

// Writes a statement for each node that an output needs.
class VisualShaderWriter {
public:
    explicit VisualShaderWriter(const GodotResource& shader)
        : shader_(shader), table_(YAML::Load(visual_nodes_yaml)), textures_(Node::Kind::map, shader.node().place) {
        for (const Node& item : shader.node().items()) read(item);
        for (auto& [stage, nodes] : stages_) {
            for (auto& [id, node] : nodes) declare(node);
        }
    }

    const Node& textures() const { return textures_; }

    std::string code() {
        const std::string vertex = body_of("vertex"), fragment = body_of("fragment");
        const bool has_light = std::ranges::any_of(links_["light"], [](const auto& link) { return link[2] == 0; });
        return fmt::format(
            "shader_type {};\nrender_mode {};\n{}{}\nvoid vertex() {{\n{}{}}}\nvoid fragment() {{\n{}}}\n{}",
            text_of(shader_.node(), "mode", "0") == "0" ? "spatial" : "canvas_item", fmt::join(modes_, ", "),
            declarations_, fmt::join(globals_, "\n"), fmt::join(vertex_starts_, ""), vertex, fragment,
            has_light ? "void light() { return; }\n" : "");
    }

private:
    const YAML::Node table(const char* section) const { return table_[section]; }

    void read(const Node& item) {
        const Words path = split_at('/', item.key);
        if (path.size() == 2 && path[0] == "flags" && item.text == "true") modes_.push_back(path[1]);
        if (path.size() == 2 && path[0] == "modes" && table("modes")[path[1]])
            modes_.push_back(path[1] + "_" + chosen(words_in(table("modes")[path[1]]), shader_.node(), item.key));
        if (item.key == "stencil_flags/read" && item.text == "true") declarations_ += "stencil_mode read;\n";
        if (path.size() == 2 && path[0] == "varyings") {
            const std::string& type = varyings_[path[1]] = port_type(item.text.substr(item.text.find(',') + 1));
            declarations_ += fmt::format("varying {} {};\n", type, path[1]);
        }
        if (path.size() < 3 || path[0] != "nodes") return;
        for (size_t i = 0; path[2] == "connections" && i + 3 < item.items().size(); i += 4) {
            const auto at = [&](size_t part) { return whole_in(item.items()[i + part].text); };
            links_[path[1]].push_back({at(0), at(1), at(2), at(3)});
        }
        if (path.size() != 4) return;
        std::map<int, GraphNode>& nodes = stages_[path[1]];
        const int id = whole_in(path[2]);
        if (path[3] == "node") {
            const GodotResource resource = shader_.follow(item);
            nodes.insert_or_assign(id, GraphNode{resource, replaced(resource.type(), "VisualShaderNode", ""),
                                                 fmt::format("node_{}", std::abs(id)),
                                                 fmt::format("{}_{}",
                                                             path[1] == "vertex"  ? "vtx"
                                                             : path[1] == "light" ? "lgt"
                                                                                  : "frg",
                                                             id)});
        }
        if (const auto node = nodes.find(id); node != nodes.end() && path[3].ends_with("put_ports"))
            (path[3] == "input_ports" ? node->second.inputs : node->second.outputs) = item.text;
    }

    std::string port_type(const std::string& number) const {
        const Words types = words_in(table("port_types"));
        return types[std::min<size_t>(whole_in(number), types.size() - 1)];
    }

    std::string sampler_hints(const Node& node, Words hints) const {
        for (const auto& entry : table("sampler_hints"))
            hints.push_back(chosen(words_in(entry.second), node, entry.first.Scalar()));
        std::erase(hints, "");
        return hints.empty() ? "" : fmt::format(" : {}", fmt::join(hints, ", "));
    }

    // The type of a constant or a parameter, and the value that it has unless it saves another.
    std::optional<TypedCode> plain_value(const GraphNode& node, std::string_view suffix, const char* property) const {
        const YAML::Node entry = node.kind.ends_with(suffix) ? table("values")[replaced(node.kind, suffix, "")]
                                                             : YAML::Node(YAML::NodeType::Undefined);
        if (!entry) return {};
        const auto [type, otherwise] = typed_code(entry.Scalar());
        const Node* saved = node.saved().find(property);
        return TypedCode{type, saved != nullptr              ? converted_to(type, literal_of(*saved))
                               : node.kind == "Vec4Constant" ? "vec4(0, 0, 0, 1)"
                                                             : fmt::format("{}({})", type, otherwise)};
    }

    void declare_parameter(const GraphNode& node, const TypedCode& value, std::string rest) {
        const Node& saved = node.saved();
        const std::string name = text_of(saved, "parameter_name"),
                          qualifier = chosen({"", "global ", "instance "}, saved, "qualifier");
        if (node.kind == "ColorParameter") rest = " : source_color";
        if (const int hint = whole_in(text_of(saved, "hint")); hint == 1 || hint == 2)
            rest = fmt::format(" : hint_range({}, {})", text_of(saved, "min", "0"),
                               text_of(saved, "max", value.type == "int" ? "100" : "1"));
        if (text_of(saved, "default_value_enabled") == "true") rest += " = " + value.code;
        declarations_ += fmt::format("{}uniform {} {}{};\n", qualifier, value.type, name, rest);
        parameters_[name] = value.type;
    }

    void declare(const GraphNode& node) {
        const Node& saved = node.saved();
        if (node.kind == "GlobalExpression") globals_.insert(text_of(saved, "expression"));
        if (const std::optional<TypedCode> value = plain_value(node, "Parameter", "default_value"))
            declare_parameter(node, *value, "");
        if (const YAML::Node type = table("samplers")[node.kind])
            declare_parameter(node, {type.Scalar()}, sampler_hints(saved, {}));
        const YAML::Node kind = table("nodes")[node.kind];
        if (!kind || !kind["sampler"]) return;
        const Words sampler = split_at(' ', kind["sampler"].Scalar());
        const std::string name = sampler[0] + "_" + node.stage_and_id;
        declarations_ += fmt::format("uniform {} {}{};\n", sampler[1], name,
                                     sampler_hints(saved, {sampler.begin() + 2, sampler.end()}));
        for (const char* property : {"texture", "cube_map", "texture_array"}) {
            if (const Node* texture = saved.find(property)) textures_.add(name, node.resource.resolved(*texture));
        }
    }

    // A vector's output may be expanded, which gives each of its components a port after its own.
    TypedCode output_of(std::pair<int, int> link) {
        const auto found = stages_[stage_].find(link.first);
        if (found == stages_[stage_].end())
            throw Diagnostic{shader_.node().place,
                             fmt::format("the graph links to a node {} that it lacks", link.first)};
        GraphNode& node = found->second;
        if (node.results.empty()) write(node);
        const Node* expanded = node.saved().find("expanded_output_ports");
        Ports ports;
        for (size_t i = 0; i < node.results.size(); ++i) {
            const TypedCode& whole = ports.emplace_back(node.results[i]);
            const bool expands = expanded != nullptr && whole.components() > 1 &&
                                 std::ranges::contains(expanded->items(), std::to_string(i), &Node::text);
            for (int part = 0; expands && part < node.results[i].components(); ++part)
                ports.push_back({"float", node.results[i].code + "." + "xyzw"[part]});
        }
        if (static_cast<size_t>(link.second) >= ports.size())
            throw Diagnostic{node.saved().place, fmt::format("this node has no output {}", link.second)};
        return ports[link.second];
    }

    // `port` has the type, and what it is with nothing linked or saved.
    std::string input_of(const GraphNode& node, int number, const TypedCode& port) {
        if (const auto link = node.links.find(number); link != node.links.end())
            return converted_to(port.type, output_of(link->second));
        const Node* saved = node.saved().find("default_input_values");
        for (size_t i = 0; saved != nullptr && i + 1 < saved->items().size(); i += 2) {
            if (whole_in(saved->items()[i].text) == number)
                return converted_to(port.type, literal_of(saved->items()[i + 1]));
        }
        return port.is_sampler() ? "" : fmt::format("{}({})", port.type, port.code);
    }

    TypedCode named(const TypedCode& value, const std::string& name) {
        if (value.is_sampler()) return value;
        body_ += fmt::format("{} {} = {};\n", value.type, name, value.code);
        return {value.type, name};
    }

    // Its ports are written "NUMBER,TYPE,NAME;".
    void write_expression(GraphNode& node) {
        std::string inside, after;
        for (const std::string& port : split_at(';', node.inputs)) {
            const Words parts = split_at(',', port);
            if (parts.size() != 3) continue;
            const TypedCode value{port_type(parts[1]), input_of(node, whole_in(parts[0]), {port_type(parts[1]), "0"})};
            inside += value.is_sampler() ? fmt::format("#define {} {}\n", parts[2], value.code)
                                         : fmt::format("{} {} = {};\n", value.type, parts[2], value.code);
            if (value.is_sampler()) after += fmt::format("#undef {}\n", parts[2]);
        }
        for (const std::string& port : split_at(';', node.outputs)) {
            const Words parts = split_at(',', port);
            if (parts.size() != 3) continue;
            const std::string type = port_type(parts[1]);
            node.results.push_back(
                named({type, type + "(0)"}, fmt::format("{}_out{}", node.name, node.results.size())));
            inside += fmt::format("{0} {1} = {0}(0);\n", type, parts[2]);
            after += fmt::format("{} = {};\n", node.results.back().code, parts[2]);
        }
        body_ += fmt::format("{{\n{}{}\n{}}}\n", inside, text_of(node.saved(), "expression"), after);
    }

    void write_formula(GraphNode& node, const YAML::Node& kind) {
        const Node& saved = node.saved();
        const TypedCode types =
            kind["types"]
                ? typed_code(chosen(words_in(kind["types"]), saved, kind["typed_by"].as<std::string>("op_type")))
                : TypedCode();
        const auto type_for = [&](const std::string& type) {
            return type == "T" ? types.type : type == "S" ? types.code : type;
        };
        Words options = words_in(kind["code"]);
        for (const std::string family : {"float", "vec"}) {
            if (types.type.starts_with(family) && kind["for_" + family]) options = words_in(kind["for_" + family]);
        }
        Words formulas = words_in(kind["others"]);
        formulas.insert(formulas.begin(), options.size() == 1
                                              ? options[0]
                                              : chosen(options, saved, kind["by"].as<std::string>("operator")));
        if (kind["sampler"] && node.links.contains(1))
            formulas[0] = replaced(replaced(formulas[0], "texture(", "textureLod("), "@0)", "@0, @1)");

        std::map<std::string, std::string> marks{
            {"T(", types.type + "("},
            {"@s", kind["sampler"] ? typed_code(kind["sampler"].Scalar()).type + "_" + node.stage_and_id
                                   : text_of(saved, "parameter_name")},
            {"@f", whole_in(text_of(saved, kind["flag"].as<std::string>(""))) != 0 ? "true" : "false"}};
        const Words inputs = words_in(kind["in"]), outputs = words_in(kind["out"]);
        for (int i = 0; i < std::ssize(inputs); ++i) {
            const TypedCode port{type_for(typed_code(inputs[i]).type), typed_code(inputs[i]).code};
            const std::string value =
                named({port.type, input_of(node, i, port)}, fmt::format("{}_in{}", node.name, i)).code;
            const std::string mark = fmt::format("@{}", i);
            marks[mark] = value;
            // A sampler port with nothing linked to it.
            if (value.empty() && formulas[0].contains(mark)) formulas[0] = "vec4(0)";
        }
        for (size_t i = 0; i < outputs.size(); ++i) {
            for (const auto& [mark, text] : marks)
                formulas[i] =
                    mark == "T(" && !formulas[i].starts_with(mark) ? formulas[i] : replaced(formulas[i], mark, text);
            node.results.push_back(named({type_for(outputs[i]), formulas[i]}, fmt::format("{}_out{}", node.name, i)));
        }
        if (kind["global"]) globals_.insert(kind["global"].Scalar());
        if (kind["vertex"]) vertex_starts_.insert(kind["vertex"].Scalar());
    }

    // For a node that only names a value.
    std::optional<TypedCode> leaf_of(const GraphNode& node) {
        const Node& saved = node.saved();
        if (node.kind == "Reroute" && node.links.contains(0)) return output_of(node.links.at(0));
        if (const std::string name = text_of(saved, "parameter_name");
            parameters_.contains(name) && !table("nodes")[node.kind])
            return TypedCode{parameters_[name], name};
        if (const std::string name = text_of(saved, "varying_name"); varyings_.contains(name))
            return TypedCode{varyings_[name], name};
        std::string input = text_of(saved, "input_name");
        for (const auto& entry : table("inputs")) {
            if (!std::ranges::contains(words_in(entry.second), input)) continue;
            std::ranges::transform(input, input.begin(),
                                   [](char c) { return c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c; });
            return TypedCode{entry.first.Scalar(), input};
        }
        const bool is_unset =
            input.empty() && (node.kind == "Input" || node.kind == "ParameterRef" || node.kind == "VaryingGetter");
        return is_unset ? TypedCode{"float", "0.0"} : plain_value(node, "Constant", "constant");
    }

    void write(GraphNode& node) {
        if (std::exchange(node.is_open, true) || ++depth_ > 4 * max_nesting)
            throw Diagnostic{
                node.saved().place,
                fmt::format("the graph runs in a circle here, or deeper than the limit of {} nodes", 4 * max_nesting)};
        if (const std::optional<TypedCode> leaf = leaf_of(node)) {
            node.results = {named(*leaf, node.name)};
        } else if (const YAML::Node kind = table("nodes")[node.kind]) {
            write_formula(node, kind);
        } else if (node.kind == "Expression") {
            write_expression(node);
        } else {
            throw Diagnostic{node.saved().place, "only Godot can write this node's code",
                             "convert the visual shader to a text shader there"};
        }
        --depth_;
    }

    std::string body_of(const std::string& stage) {
        stage_ = stage;
        std::map<int, std::pair<int, int>> outputs;
        for (const auto& [from, port, to, input] : links_[stage]) {
            const auto node = stages_[stage].find(to);
            if (to == 0 || node != stages_[stage].end()) (to == 0 ? outputs : node->second.links)[input] = {from, port};
        }
        // Nodes read the built-ins as they were, so these are all written last.
        std::string writes;
        const auto assign = [&](const TypedCode& target, std::pair<int, int> link) {
            writes += fmt::format("{} = {};\n", target.code, converted_to(target.type, output_of(link)));
        };
        const Words targets = words_in(table("outputs")[stage]);
        for (const auto& [port, link] : outputs) {
            if (static_cast<size_t>(port) >= targets.size())
                throw Diagnostic{shader_.node().place, fmt::format("the graph's output has no port {}", port)};
            assign(typed_code(targets[port]), link);
        }
        for (const auto& [id, node] : stages_[stage]) {
            const std::string name = text_of(node.saved(), "varying_name");
            if (node.kind == "VaryingSetter" && node.links.contains(0) && varyings_.contains(name))
                assign({varyings_[name], name}, node.links.at(0));
        }
        return std::exchange(body_, "") + writes;
    }

    const GodotResource& shader_;
    YAML::Node table_;
    Node textures_;
    std::map<std::string, std::map<int, GraphNode>> stages_;
    std::map<std::string, std::vector<std::array<int, 4>>> links_;
    std::map<std::string, std::string> parameters_, varyings_;  // their types
    Words modes_{"depth_draw_opaque"};
    std::set<std::string> globals_, vertex_starts_;
    std::string declarations_, stage_, body_;
    size_t depth_ = 0;
};

}  // namespace

Node read_visual_shader(Documents& documents, const GodotResource& shader) {
    VisualShaderWriter writer(shader);
    Node value = wrapped("saved", writer.textures());
    if (shader.node().find("code") != nullptr) return value;
    const Source& generated = documents.add_generated(*shader.node().place.source, writer.code());
    value.add("code", {Node::Kind::scalar, {&generated}, generated.text});
    return value;
}

}  // namespace hoarfrost::inline scene::reading
