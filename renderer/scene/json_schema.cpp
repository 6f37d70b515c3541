#include <nlohmann/json.hpp>

#include "scene/material_tables.h"
#include "scene/reading/form.h"
#include "scene/schema.h"

namespace hoarfrost::inline scene {
namespace {

using Json = nlohmann::ordered_json;
using reading::Field;
using reading::Form;
using Kind = Form::Kind;

Json typed(const char* type) { return Json::object({{"type", type}}); }
Json reference(const std::string& name) { return Json::object({{"$ref", "#/definitions/" + name}}); }
Json any_of(const std::vector<Json>& options) { return Json::object({{"anyOf", options}}); }
Json one_of_words(const Choices& words) { return Json::object({{"enum", words}}); }

Json list_of(const Json& item, int least, int most) {
    return {{"type", "array"}, {"items", item}, {"minItems", least}, {"maxItems", most}};
}

Json one_or_list(const Json& item) { return any_of({{{"type", "array"}, {"items", item}}, item}); }

Json closed_map(const Json& properties, const std::vector<std::string>& required) {
    Json map{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
    if (!required.empty()) map["required"] = required;
    return map;
}

Json number(const Parameter& parameter, bool whole) {
    Json schema = typed(whole ? "integer" : "number");
    if (parameter.low > -max_magnitude) schema[parameter.open ? "exclusiveMinimum" : "minimum"] = parameter.low;
    if (parameter.high < max_magnitude) schema[parameter.open ? "exclusiveMaximum" : "maximum"] = parameter.high;
    return parameter.when_true.empty() ? schema : any_of({schema, typed("boolean")});
}

Json color() {
    const Json hex{{"type", "string"}, {"pattern", "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}};
    const Json linear = list_of(number(Parameter("", "").at_least(0), false), 3, 4);
    return any_of({hex, list_of(number(Parameter("", "").unit(), false), 3, 4),
                   closed_map(Json::object({{"linear", linear}}), {"linear"})});
}

Json keyable(const Json& value) {
    const Json key = closed_map({{"value", value}, {"ease", reference("ease")}}, {"value"});
    const Json keys{{"type", "object"}, {"minProperties", 1}, {"additionalProperties", any_of({value, key})}};
    return any_of(
        {value, closed_map({{"keys", keys}, {"ease", reference("ease")}, {"repeat", one_of_words(choices(Repeat{}))}},
                           {"keys"})});
}

class SchemaWriter {
public:
    Json write() {
        definitions_["ease"] = any_of({one_of_words(ease_choices()), list_of(typed("number"), 4, 4)});
        definitions_["color"] = color();
        definitions_["keyable_color"] = keyable(reference("color"));
        Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "hoarfrost scene"}};
        schema.update(section(reading::scene_form()));
        schema["definitions"] = definitions_;
        return schema;
    }

private:
    // Names a keyable value by what it holds, so that parameters with the same range share one definition.
    Json keyable_reference(const Form& form, const Parameter& parameter) {
        if (form.kind == Kind::color) return reference("keyable_color");
        const Json value = constant(form, parameter);
        const auto [found, is_new] =
            keyables_.try_emplace(value.dump(), "keyable_" + std::to_string(keyables_.size() + 1));
        if (is_new) definitions_[found->second] = keyable(value);
        return reference(found->second);
    }

    Json section(const Form& form) {
        Json properties = Json::object();
        std::vector<std::string> required;
        for (const Field& field : form.fields) {
            const Parameter& parameter = field.parameter;
            const Json value =
                field.form().animated ? keyable_reference(field.form(), parameter) : constant(field.form(), parameter);
            Json property = Json::object({{"description", parameter.doc}});
            if (parameter.unless_set.empty() && !field.initial.empty()) {
                const Json initial = Json::parse(field.initial, nullptr, false);
                property["default"] = initial.is_discarded() ? Json(field.initial) : initial;
            }
            property["anyOf"] = Json::array({value, typed("null")});
            if (field.form().takes_name) property["anyOf"].push_back(typed("string"));
            properties[std::string(parameter.name)] = property;
            if (parameter.is_required) required.emplace_back(parameter.name);
        }
        return closed_map(properties, required);
    }

    Json section_reference(const Form& form) {
        const std::string id(form.section.id);
        if (definitions_.contains(id)) return reference(id);
        definitions_[id] = nullptr;  // a section may contain itself
        std::vector<Json> options{section(form)};
        if (!form.section.short_key.empty()) options.push_back(typed("string"));
        if (form.section.takes_color) options.push_back(reference("keyable_color"));
        if (id == "blend") options.push_back(section_reference(form.field("color_texture")->form()));
        if (id == "animation") options.push_back(any_of({typed("boolean"), typed("integer")}));
        definitions_[id] = any_of(options);
        return reference(id);
    }

    Json vector(const Form& form, const Parameter& parameter) {
        const Json part = constant(form.element(), parameter);
        // Where one number may stand for three, two may stand for a plane's size.
        const bool uniform = parameter.takes_one_number;
        std::vector<Json> options{
            list_of(part, uniform && parameter.name == "size" ? 2 : form.components, form.components)};
        if (uniform) options.push_back(part);
        if (form.element().kind == Kind::whole_number)
            options.push_back({{"type", "string"}, {"pattern", "^[0-9]+x[0-9]+$"}});
        return uniform ? any_of(options) : options.front();
    }

    Json constant(const Form& form, const Parameter& parameter) {
        switch (form.kind) {
            case Kind::anything:
                return Json::object();
            case Kind::number:
                return number(parameter, parameter.is_whole);
            case Kind::whole_number:
                return number(parameter, true);
            case Kind::boolean:
                return typed("boolean");
            case Kind::file:
                return typed("string");
            case Kind::text:
            case Kind::byte_size:
                return any_of({typed("string"), typed("number")});
            case Kind::frames:
                return one_or_list(any_of({typed("string"), typed("integer")}));
            case Kind::choice:
                return one_of_words(form.choices);
            case Kind::color:
                return reference("color");
            case Kind::vector:
                return vector(form, parameter);
            case Kind::section:
                return section_reference(form);
            case Kind::list:
                return one_or_list(constant(form.element(), parameter));
            case Kind::by_name:
                return {{"type", "object"}, {"additionalProperties", constant(form.element(), parameter)}};
        }
        return {};
    }

    Json definitions_ = Json::object();
    std::map<std::string, std::string> keyables_;
};

}  // namespace

std::string json_schema() { return SchemaWriter().write().dump(1) + "\n"; }

}  // namespace hoarfrost::inline scene
