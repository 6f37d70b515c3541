// ospray_driver FOLDER SCRIPT: renders with OSPRay's path tracer and prints the seconds of each render.
// The script's commands come from blender_export.py and ospray.py. The files that they name are raw arrays in FOLDER.

#include <ospray/ospray.h>
#include <ospray/ospray_util.h>

#include <chrono>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

std::ifstream script;

template <class T>
T next() {
    T value{};
    script >> value;
    return value;
}

std::string next_path() {
    std::string path;
    script >> std::quoted(path);
    return path;
}

void set_next_vector(OSPObject object, const char* name) {
    const float vector[] = {next<float>(), next<float>(), next<float>()};
    ospSetParam(object, name, OSP_VEC3F, vector);
}

template <class Object>
Object committed(Object object) {
    ospCommit(object);
    return object;
}

class Driver {
public:
    void begin_material() {
        material_ = ospNewMaterial("principled");
        ospSetFloat(material_, "ior", 1.5f);
        ospSetFloat(material_, "specular", 1);
    }

    void set_color() { set_next_vector(material_, "baseColor"); }

    void set_float() {
        const auto name = next<std::string>();
        ospSetFloat(material_, name.c_str(), next<float>());
    }

    void set_texture() {
        const auto name = next<std::string>();
        const auto encoding = next<std::string>();
        const OSPTextureFormat color = encoding == "srgb" ? OSP_TEXTURE_SRGB : OSP_TEXTURE_RGB8;
        const OSPTexture texture =
            encoding == "grey" ? next_texture(OSP_TEXTURE_R8, OSP_UCHAR) : next_texture(color, OSP_VEC3UC);
        ospSetObject(material_, name.c_str(), texture);
    }

    void begin_mesh() {
        mesh_ = ospNewGeometry("mesh");
        ospSetObject(mesh_, "index", next_array(OSP_VEC3UI, 3));
    }

    void set_attribute() {
        const auto name = next<std::string>();
        const int width = next<int>();
        const OSPDataType types[] = {OSP_VEC2F, OSP_VEC3F, OSP_VEC4F};
        ospSetObject(mesh_, name.c_str(), next_array(types[width - 2], width));
    }

    void end_mesh() {
        models_.push_back(ospNewGeometricModel(committed(mesh_)));
        ospSetObject(models_.back(), "material", committed(material_));
        ospCommit(models_.back());
    }

    // Completes the scene.
    void set_sky() {
        const OSPLight sky = ospNewLight("hdri");
        ospSetObject(sky, "map", next_texture(OSP_TEXTURE_RGB32F, OSP_VEC3F));
        ospSetVec3f(sky, "up", 0, 1, 0);
        ospSetVec3f(sky, "direction", 0, 0, -1);
        const OSPGroup group = ospNewGroup();
        ospSetObject(group, "geometry", ospNewSharedData1D(models_.data(), OSP_GEOMETRIC_MODEL, models_.size()));
        world_ = ospNewWorld();
        ospSetObjectAsData(world_, "instance", OSP_INSTANCE, committed(ospNewInstance(committed(group))));
        ospSetObjectAsData(world_, "light", OSP_LIGHT, committed(sky));
        ospCommit(world_);
    }

    // OSPRay has no seed, but scrambles its samples by pixel, so spare rows below the picture serve as one.
    void render() {
        const auto start = std::chrono::steady_clock::now();
        const int width = next<int>(), height = next<int>(), spare_rows = next<int>();
        const OSPCamera camera = ospNewCamera("perspective");
        set_next_vector(camera, "position");
        set_next_vector(camera, "direction");
        ospSetVec3f(camera, "up", 0, 1, 0);
        ospSetFloat(camera, "fovy", next<float>());
        ospSetFloat(camera, "aspect", float(width) / height);
        ospSetVec2f(camera, "imageStart", 0, -float(spare_rows) / height);

        const OSPRenderer renderer = ospNewRenderer("pathtracer");
        ospSetInt(renderer, "pixelSamples", next<int>());
        ospSetInt(renderer, "maxPathLength", next<int>());
        ospSetInt(renderer, "roulettePathLength", 3);
        ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);

        const OSPFrameBuffer film = ospNewFrameBuffer(width, height + spare_rows, OSP_FB_RGBA32F, OSP_FB_COLOR);
        ospRenderFrameBlocking(committed(film), committed(renderer), committed(camera), world_);
        const auto* pixels = static_cast<const char*>(ospMapFrameBuffer(film, OSP_FB_COLOR));
        const size_t row = 4 * sizeof(float) * width;
        std::ofstream(next_path(), std::ios::binary).write(pixels + row * spare_rows, row * height);
        ospUnmapFrameBuffer(pixels, film);
        ospRelease(film);
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
    }

private:
    const std::vector<char>& next_file() {
        const std::string path = next_path();
        auto& bytes = files_.emplace_back(std::filesystem::file_size(path));
        bytes.reserve(bytes.size() + 16);  // Embree reads past the last vertex
        std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size());
        return bytes;
    }

    OSPData next_array(OSPDataType type, int width) {
        const auto& bytes = next_file();
        return committed(ospNewSharedData1D(bytes.data(), type, bytes.size() / (4 * width)));
    }

    OSPTexture next_texture(OSPTextureFormat format, OSPDataType type) {
        const int width = next<int>(), height = next<int>();
        const OSPTexture texture = ospNewTexture("texture2d");
        ospSetUInt(texture, "format", format);
        ospSetObject(texture, "data", committed(ospNewSharedData2D(next_file().data(), type, width, height)));
        return committed(texture);
    }

    std::deque<std::vector<char>> files_;
    std::vector<OSPGeometricModel> models_;
    OSPMaterial material_ = nullptr;
    OSPGeometry mesh_ = nullptr;
    OSPWorld world_ = nullptr;
};

void fail(void*, OSPError, const char* message) {
    std::cerr << "OSPRay: " << message << '\n';
    std::_Exit(1);
}

}  // namespace

int main(int argc, const char** argv) {
    if (argc != 3 || ospInit() != OSP_NO_ERROR) return 1;
    ospDeviceSetErrorCallback(ospGetCurrentDevice(), fail, nullptr);
    script.open(argv[2]);
    std::filesystem::current_path(argv[1]);
    const std::map<std::string, void (Driver::*)()> commands = {{"material", &Driver::begin_material},
                                                                {"color", &Driver::set_color},
                                                                {"float", &Driver::set_float},
                                                                {"texture", &Driver::set_texture},
                                                                {"mesh", &Driver::begin_mesh},
                                                                {"attribute", &Driver::set_attribute},
                                                                {"end", &Driver::end_mesh},
                                                                {"sky", &Driver::set_sky},
                                                                {"render", &Driver::render}};
    Driver driver;
    for (std::string command; script >> command;) std::invoke(commands.at(command), driver);
    ospShutdown();
}
