#include <numeric>
#include <set>

#include "assets/geometry.h"
#include "assets/gltf/draco.h"
#include "assets/gltf/parts.h"
#include "assets/postprocess.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets::gltf {
namespace {

enum Mode { triangles_mode = 4, strip_mode, fan_mode };

int mode_of(const Json& primitive) { return integer(member(primitive, "mode"), triangles_mode); }

int position_accessor(const Json& primitive) {
    const Json& attributes = member(primitive, "attributes");
    if (!attributes.is_object()) refuse("not valid glTF: a primitive has no attributes");
    return integer(member(attributes, "POSITION"));
}

VertexArray<uvec3> assemble(const std::vector<uint32_t>& indices, int mode) {
    const bool separate = mode == triangles_mode;
    VertexArray<uvec3> triangles(separate ? indices.size() / 3 : std::max<size_t>(indices.size(), 2) - 2);
    for (size_t i = 0; i < triangles.size(); ++i) {
        if (separate) {
            triangles[i] = {indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]};
        } else if (mode == strip_mode) {
            triangles[i] = {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]};
        } else {
            triangles[i] = {indices[i + 1], indices[i + 2], indices[0]};
        }
    }
    return triangles;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, const Json& source)
        : document_(document), source_(source), attributes_(member(source, "attributes")) {
        const Json& draco = extension(source, "KHR_draco_mesh_compression");
        if (draco.is_object()) draco_ = decode_draco(document, source, draco);
        count_ = open(attributes_, "POSITION").count;
    }

    // With `shared` vertices, only those that this primitive's triangles use are read.
    void read(const UvSources& uv_sources, bool shared, Primitive& primitive) {
        read_triangles(primitive);
        if (primitive.triangles.empty()) return;
        if (shared) choose_rows(corner_indices(primitive));
        const auto uv_name = [&](int set) {
            return fmt::format("TEXCOORD_{}", uv_sources[set] < 0 ? set : uv_sources[set]);
        };
        read_into(primitive.vertices.positions, attributes_, "POSITION");
        read_into(primitive.vertices.normals, attributes_, "NORMAL");
        read_into(primitive.vertices.tangents, attributes_, "TANGENT");
        read_into(primitive.colors, attributes_, "COLOR_0", 3);
        for (int set = 0; set < 2; ++set) read_into(primitive.uvs[set], attributes_, uv_name(set));
        read_influences(primitive);
        for (const Json& target : list(source_, "targets")) {
            MorphTarget& morph = primitive.morphs.emplace_back();
            read_into(morph.positions, target, "POSITION");
            read_into(morph.normals, target, "NORMAL");
            read_into(morph.tangents, target, "TANGENT");
            for (int set = 0; set < 2; ++set) read_into(morph.uvs[set], target, uv_name(set));
            read_into(morph.colors, target, "COLOR_0", 3);
            if (morph.colors.empty() || open(target, "COLOR_0").components == 4) continue;
            for (vec4& offset : morph.colors) offset.a = 0;
        }
        clean_primitive(primitive);
        if (primitive.vertices.positions.size() > 2 * primitive.triangles.size()) weld(primitive);
    }

private:
    Accessor open(const Json& attributes, const std::string& name) const {
        const bool packed = draco_ && &attributes == &attributes_ && draco_->attributes.contains(name);
        return packed ? draco_->attributes.at(name) : open_accessor(document_, integer(member(attributes, name)));
    }

    template <class Array>
    void read_into(Array& array, const Json& attributes, const std::string& name,
                   int fewest = floats_in<typename Array::value_type>) const {
        if (!attributes.contains(name)) return;
        naming_errors(name, [&] {
            const Accessor accessor = open(attributes, name);
            if (accessor.count != count_) refuse("there are {} elements for {} vertices", accessor.count, count_);
            array = read_array<Array>(document_, accessor, rows_, fewest);
        });
    }

    void read_triangles(Primitive& primitive) {
        std::vector<uint32_t> indices;
        if (draco_) {
            indices = std::move(draco_->indices);
        } else if (const int accessor = integer(member(source_, "indices")); accessor != -1) {
            indices = open_accessor(document_, accessor).indices(document_);
        } else {
            document_.charge(count_, sizeof(uint32_t));
            indices.resize(count_);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        for (const uint32_t index : indices) {
            if (index >= count_) refuse("vertex index {} is out of range (there are {})", index, count_);
        }
        const int mode = draco_ ? triangles_mode : mode_of(source_);
        document_.charge(indices.size(), mode == triangles_mode ? sizeof(uint32_t) : sizeof(uvec3));
        primitive.triangles = assemble(indices, mode);
    }

    void choose_rows(std::span<uint32_t> corners) {
        rows_.assign(corners.begin(), corners.end());
        std::ranges::sort(rows_);
        rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
        for_each_index(corners.size(), element_grain, [&](size_t i) {
            corners[i] = static_cast<uint32_t>(std::ranges::lower_bound(rows_, corners[i]) - rows_.begin());
        });
    }

    void read_influences(Primitive& primitive) const {
        for (int set = 0;; ++set) {
            std::vector<vec4> joints;
            std::vector<vec4> weights;
            read_into(joints, attributes_, fmt::format("JOINTS_{}", set));
            read_into(weights, attributes_, fmt::format("WEIGHTS_{}", set));
            if (joints.empty() || weights.empty()) return;
            auto& influences = primitive.influences.emplace_back(joints.size());
            for (size_t vertex = 0; vertex < joints.size(); ++vertex) {
                influences[vertex].weights = weights[vertex];
                for (int i = 0; i < 4; ++i) {
                    const float joint = joints[vertex][i];
                    influences[vertex].joints[i] = joint >= 0 && joint < 65535 ? static_cast<uint16_t>(joint) : 65535;
                }
            }
        }
    }

    const Document& document_;
    const Json& source_;
    const Json& attributes_;
    std::optional<DracoMesh> draco_;
    size_t count_ = 0;
    std::vector<uint32_t> rows_;
};

UvSources merged_uv_sources(const Primitive& primitive, const std::vector<UvSources>& by_material) {
    UvSources merged = primitive.material < 0 ? UvSources{-1, -1} : by_material[primitive.material];
    for (const int material : primitive.variant_materials) {
        for (int set = 0; set < 2 && material >= 0; ++set) {
            const int source = by_material[material][set];
            if (merged[set] < 0) merged[set] = source;
            if (source >= 0 && source != merged[set]) refuse("its variants use more than two UV sets");
        }
    }
    return merged;
}

bool is_surface(const Json& primitive) {
    if (mode_of(primitive) < 0 || mode_of(primitive) > fan_mode) {
        refuse("{} is not a glTF primitive mode", mode_of(primitive));
    }
    return mode_of(primitive) >= triangles_mode && position_accessor(primitive) != -1;
}

}  // namespace

std::vector<int> used_meshes(const Model& model) {
    std::set<int> used;
    for (const Node& node : model.nodes) {
        if (node.mesh >= 0) used.insert(node.mesh);
    }
    return {used.begin(), used.end()};
}

void read_meshes(const Document& document, const std::vector<UvSources>& uv_sources, Model& model) {
    struct Job {
        int mesh;
        const Json* source;
        Primitive result;
    };
    std::vector<Job> jobs;
    std::map<int, int> position_users;
    for (const int mesh : used_meshes(model)) {
        for (const Json& source : list(document.entry("meshes", mesh, "mesh"), "primitives")) {
            if (!is_surface(source)) continue;
            jobs.push_back({mesh, &source});
            ++position_users[position_accessor(source)];
        }
    }
    for_each_index(jobs.size(), 1, [&](size_t i) {
        const Json& source = *jobs[i].source;
        Primitive& primitive = jobs[i].result;
        naming_errors(fmt::format("mesh {}", jobs[i].mesh), [&] {
            primitive.material = integer(member(source, "material"));
            primitive.variant_materials = variant_materials(document, source, model.variants.size());
            PrimitiveReader(document, source)
                .read(merged_uv_sources(primitive, uv_sources), position_users.at(position_accessor(source)) > 1,
                      primitive);
        });
    });
    model.meshes.resize(list(document.root, "meshes").size());
    for (Job& job : jobs) {
        if (!job.result.triangles.empty()) model.meshes[job.mesh].primitives.push_back(std::move(job.result));
    }
}

}  // namespace hoarfrost::inline assets::gltf
