#include <algorithm>

#include "assets/checks.h"
#include "assets/fbx/parts.h"
#include "assets/geometry.h"
#include "assets/polygon.h"
#include "assets/skin_weights.h"

namespace hoarfrost::inline assets::fbx {
namespace {

struct Corner {
    uint32_t index, point, polygon;
};

// Values that a mesh keeps for each corner, point or polygon, or just once.
template <class Vector>
class Layer {
public:
    Layer(const Record& record, const std::string& name, const std::string& index_name)
        : values_(record[name].array<float>()) {
        const std::string_view mapping = record["MappingInformationType"].text();
        key_ = mapping == "AllSame"            ? nullptr
               : mapping == "ByPolygon"        ? &Corner::polygon
               : mapping.starts_with("ByVert") ? &Corner::point
                                               : &Corner::index;
        if (record["ReferenceInformationType"].text() != "Direct") indices_ = record[index_name].array<int32_t>();
    }

    bool empty() const { return values_.empty(); }

    // Zero where there is none, which exporters mark with an index of -1.
    Vector at(const Corner& corner) const {
        size_t index = key_ == nullptr ? 0 : corner.*key_;
        if (!indices_.empty()) index = index < indices_.size() ? static_cast<uint32_t>(indices_[index]) : UINT32_MAX;
        Vector value(0);
        if (index >= values_.size() / Vector::length()) return value;
        for (int i = 0; i < Vector::length(); ++i) value[i] = values_[index * Vector::length() + i];
        return value;
    }

private:
    std::vector<float> values_;
    std::vector<int32_t> indices_;
    uint32_t Corner::* key_;
};

std::vector<vec3> triples(const Record& record) {
    const std::vector<float> numbers = record.array<float>();
    std::vector<vec3> result(numbers.size() / 3);
    for (size_t i = 0; i < result.size(); ++i) result[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    return result;
}

// One primitive for each material, whose vertices remember the points that they came from.
class MeshReader {
public:
    MeshReader(const Object& geometry, Materials& materials, const std::vector<const Object*>& slots, Mesh& mesh)
        : geometry_(geometry), points_(triples(geometry["Vertices"])), primitives_(mesh.primitives) {
        const std::vector<std::vector<Corner>> corners = read_polygons(materials, slots);
        read_attributes(corners, materials.list);
        sources_.resize(primitives_.size());
        for (size_t i = 0; i < primitives_.size(); ++i) {
            for (const Corner& corner : corners[i]) sources_[i].push_back(corner.point);
            weld(primitives_[i], &sources_[i]);
            materials.list.fit(primitives_[i]);
        }
    }

    // A cluster's `Transform` leads from the mesh's node to its bone, as they were bound.
    Skin read_skin(const Places& places, int holder, const mat4& geometric) {
        Skin skin;
        InfluenceSets sets(1, std::vector<Influence>(points_.size()));
        const std::vector<const Object*> deformers = geometry_.inputs_of("Deformer", "Skin");
        if (deformers.empty()) return skin;
        for (const Object* cluster : deformers[0]->inputs_of("Deformer", "Cluster")) {
            const std::vector<const Object*> bones = cluster->inputs_of("Model");
            const std::vector<float> bind = (*cluster)["Transform"].array<float>(),
                                     weights = (*cluster)["Weights"].array<float>();
            const std::vector<int32_t> points = (*cluster)["Indexes"].array<int32_t>();
            if (points.empty() || bones.empty() || !places.nodes.contains(bones[0])) continue;
            mat4 to_bone(1);
            for (int i = 0; i < 16 && bind.size() == 16; ++i)
                to_bone[i / 4][i % 4] = i % 4 == 3 ? to_bone[i / 4][3] : bind[i];
            const uint16_t joint = add_joint(skin, places.nodes.at(bones[0]), to_bone * geometric);
            for (size_t i = 0; i < std::min(points.size(), weights.size()); ++i) {
                if (weights[i] > 0 && static_cast<size_t>(points[i]) < points_.size())
                    add_weight(sets, points[i], joint, weights[i]);
            }
        }
        if (skin.joints.empty()) return skin;
        hold_loose_vertices(sets, add_joint(skin, holder, mat4(1)));
        for (size_t i = 0; i < primitives_.size(); ++i) {
            for (const auto& set : sets) primitives_[i].influences.push_back(by_vertex(set, i));
        }
        return skin;
    }

    std::vector<BlendChannel> read_blend_shapes() {
        std::vector<BlendChannel> channels;
        size_t targets = 0;
        for (const Object* deformer : geometry_.inputs_of("Deformer", "BlendShape")) {
            for (const Object* channel : deformer->inputs_of("Deformer", "BlendShapeChannel")) {
                const std::vector<const Object*> shapes = channel->inputs_of("Geometry", "Shape");
                if (shapes.empty()) continue;
                std::vector<double> percentages = (*channel)["FullWeights"].array<double>();
                // Blender's list is a weight for each point instead.
                if (percentages.size() != shapes.size()) {
                    percentages.resize(shapes.size());
                    for (size_t i = 0; i < shapes.size(); ++i)
                        percentages[i] = 100.0 * static_cast<double>(i + 1) / static_cast<double>(shapes.size());
                }
                channels.push_back({channel, 0, targets, percentages});
                for (const Object* shape : shapes) add_target(*shape, ++targets);
            }
        }
        return channels;
    }

private:
    // A polygon's last index is stored inverted.
    std::vector<std::vector<Corner>> read_polygons(Materials& materials, const std::vector<const Object*>& slots) {
        const std::vector<int32_t> indices = geometry_["PolygonVertexIndex"].array<int32_t>();
        const std::vector<int32_t> slot_of = geometry_["LayerElementMaterial"]["Materials"].array<int32_t>();
        const bool all_same = geometry_["LayerElementMaterial"]["MappingInformationType"].text() == "AllSame";
        std::map<const Object*, size_t> places;
        std::vector<std::vector<Corner>> corners;
        std::vector<Corner> polygon;
        std::vector<vec3> outline;
        std::vector<uvec3> triangles;
        for (uint32_t index = 0, number = 0; index < indices.size(); ++index) {
            const int32_t point = indices[index] < 0 ? ~indices[index] : indices[index];
            outline.push_back(item(points_, point, "vertex"));
            polygon.push_back({index, static_cast<uint32_t>(point), number});
            if (indices[index] >= 0 && index + 1 < indices.size()) continue;
            triangulate(outline, triangles);
            const size_t entry = all_same ? 0 : number,
                         slot = entry < slot_of.size() ? static_cast<uint32_t>(slot_of[entry]) : 0;
            const Object* material = slots.empty() ? nullptr : slots[slot < slots.size() ? slot : 0];
            if (!triangles.empty()) {
                const auto [place, is_new] = places.emplace(material, primitives_.size());
                if (is_new)
                    primitives_.push_back({.material = materials.index_of(material, geometry_)}),
                        corners.emplace_back();
                std::vector<Corner>& own = corners[place->second];
                for (const uvec3 triangle : triangles) {
                    primitives_[place->second].triangles.push_back(triangle + static_cast<uint32_t>(own.size()));
                    primitives_[place->second].inner_edges.push_back(inner_edges(triangle, outline.size()));
                }
                own.append_range(polygon);
            }
            polygon.clear();
            outline.clear();
            ++number;
        }
        return corners;
    }

    void read_attributes(const std::vector<std::vector<Corner>>& corners, const PhongMaterials& materials) {
        const Layer<vec3> normals(geometry_["LayerElementNormal"], "Normals", "NormalsIndex");
        const Layer<vec3> tangents(geometry_["LayerElementTangent"], "Tangents", "TangentsIndex");
        const Layer<vec3> binormals(geometry_["LayerElementBinormal"], "Binormals", "BinormalsIndex");
        const Layer<vec4> colors(geometry_["LayerElementColor"], "Colors", "ColorIndex");
        std::vector<Layer<vec2>> uv_sets;
        for (const Record& record : geometry_.record->children) {
            if (record.name == "LayerElementUV") uv_sets.emplace_back(record, "UV", "UVIndex");
        }
        for (size_t i = 0; i < primitives_.size(); ++i) {
            Primitive& primitive = primitives_[i];
            const auto fill = [&](auto& array, bool present, const auto& value_at) {
                array.resize(present ? corners[i].size() : 0);
                for (size_t corner = 0; corner < array.size(); ++corner) array[corner] = value_at(corners[i][corner]);
            };
            fill(primitive.vertices.positions, true, [&](const Corner& at) { return points_[at.point]; });
            fill(primitive.vertices.normals, !normals.empty(), [&](const Corner& at) { return normals.at(at); });
            fill(primitive.vertices.tangents, !normals.empty() && !tangents.empty() && !binormals.empty(),
                 [&](const Corner& at) {
                     return vec4(tangents.at(at),
                                 glm::dot(glm::cross(normals.at(at), tangents.at(at)), binormals.at(at)) < 0 ? -1 : 1);
                 });
            fill(primitive.colors, !colors.empty(), [&](const Corner& at) { return colors.at(at); });
            for (int set = 0; set < 2; ++set) {
                const int wanted = materials.uv_sources(primitive.material)[set];
                const int source = wanted < 0 ? set : wanted < std::ssize(uv_sets) ? wanted : 0;
                fill(primitive.uvs[set], source < std::ssize(uv_sets) && !uv_sets[source].empty(),
                     [&](const Corner& at) { return uv_sets[source].at(at) * vec2(1, -1) + vec2(0, 1); });
            }
        }
    }

    template <class Value>
    std::vector<Value> by_vertex(const std::vector<Value>& by_point, size_t primitive) const {
        std::vector<Value> values(sources_[primitive].size());
        for (size_t i = 0; i < values.size(); ++i) values[i] = by_point[sources_[primitive][i]];
        return values;
    }

    void add_target(const Object& shape, size_t targets) {
        if (targets * points_.size() > max_elements)
            refuse("its blend shapes move over {} points in all", max_elements);
        const std::vector<int32_t> moved = shape["Indexes"].array<int32_t>();
        for (Primitive& primitive : primitives_) primitive.morphs.emplace_back();
        for (const auto& [name, array] :
             {std::pair("Vertices", &MorphTarget::positions), std::pair("Normals", &MorphTarget::normals)}) {
            const std::vector<vec3> listed = triples(shape[name]);
            if (std::ranges::none_of(listed, has_direction)) continue;
            std::vector<vec3> offsets(points_.size(), vec3(0));
            for (size_t i = 0; i < std::min(moved.size(), listed.size()); ++i) {
                if (static_cast<size_t>(moved[i]) < offsets.size()) offsets[moved[i]] += listed[i];
            }
            for (size_t i = 0; i < primitives_.size(); ++i) primitives_[i].morphs.back().*array = by_vertex(offsets, i);
        }
    }

    const Object& geometry_;
    std::vector<vec3> points_;
    std::vector<Primitive>& primitives_;
    std::vector<std::vector<uint32_t>> sources_;
};

}  // namespace

// Straight lines join the targets and the bare mesh, and carry on beyond the outermost.
std::vector<float> BlendChannel::weights(double percent) const {
    const size_t bare = percentages.size();
    std::map<double, size_t> stops{{0, bare}};
    for (size_t i = 0; i < bare; ++i) {
        if (std::isfinite(percentages[i])) stops.emplace(percentages[i], i);
    }
    std::vector<float> result(bare + 1);
    auto upper = stops.upper_bound(percent);
    if (upper == stops.begin()) ++upper;
    if (upper == stops.end()) --upper;
    if (upper != stops.begin()) {
        const auto lower = std::prev(upper);
        result[upper->second] = static_cast<float>((percent - lower->first) / (upper->first - lower->first));
        result[lower->second] = 1 - result[upper->second];
    }
    result.pop_back();
    return result;
}

void read_meshes(Materials& materials, Places& places, Model& model) {
    struct Shared {
        int mesh;
        std::vector<BlendChannel> blend_channels;
    };
    std::map<std::pair<const Object*, std::vector<const Object*>>, Shared> unskinned;
    for (int index = 0; index < std::ssize(places.sources); ++index) {
        const Object& source = *places.sources[index];
        const std::vector<const Object*> geometries = source.inputs_of("Geometry", "Mesh"),
                                         slots = source.inputs_of("Material");
        for (const Object* geometry : geometries) {
            const Node holder = mesh_holder(source, index);
            const mat4& geometric = holder.matrix;
            const bool needs_holder = geometric != mat4(1) || geometries.size() > 1;
            const int node = needs_holder ? static_cast<int>(model.nodes.size()) : index;
            if (needs_holder) model.nodes.push_back(holder);

            const auto known = unskinned.find({geometry, slots});
            Shared shared = known != unskinned.end() ? known->second : Shared{static_cast<int>(model.meshes.size())};
            if (known == unskinned.end()) {
                naming_errors(fmt::format("mesh '{}'", source.name), [&] {
                    MeshReader reader(*geometry, materials, slots, model.meshes.emplace_back());
                    shared.blend_channels = reader.read_blend_shapes();
                    Skin skin = reader.read_skin(places, node, geometric);
                    if (skin.joints.empty()) return void(unskinned.emplace(std::pair(geometry, slots), shared));
                    model.nodes[node].skin = static_cast<int>(model.skins.size());
                    model.skins.push_back(std::move(skin));
                });
            }
            model.nodes[node].mesh = shared.mesh;
            for (BlendChannel& channel : shared.blend_channels) {
                channel.node = node;
                const double percent =
                    channel.source->number("DeformPercent", (*channel.source)["DeformPercent"].real());
                model.nodes[node].morph_weights.append_range(channel.weights(percent));
                places.blend_channels.push_back(channel);
            }
        }
    }
}

}  // namespace hoarfrost::inline assets::fbx
