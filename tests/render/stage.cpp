#include "render/stage.h"

#include <map>

#include <OpenImageIO/imageio.h>

#include "render/frame_renderer.h"
#include "scene/load.h"

namespace hoarfrost::testing {

std::vector<Picture> Stage::render_frames(const std::string& yaml, const FrameList& frames,
                                          const std::vector<std::string>& settings) const {
    Overrides overrides;
    if (plain) {
        overrides.settings = {"render.size=32",           "render.samples=64", "render.denoise=false",
                              "render.noise_threshold=0", "render.clamp=0",    "render.filter=box"};
    }
    overrides.settings.append_range(settings);
    const Scene scene = parse_scene(yaml, folder / "scene.yaml", overrides);
    AssetLibrary assets;
    FrameRenderer renderer(scene, assets, passes);
    const std::atomic<bool> stop = false;
    std::map<int, Picture> by_frame;
    std::atomic<double> traced = 0;
    for (const FrameRenderer::BlockWork& block : renderer.plan(frames, stop, traced)) {
        for (size_t i = 0; i < block.frames.size(); ++i) by_frame[block.frames[i]] = block.post_processes[i].finish();
    }
    std::vector<Picture> pictures;
    for (const int frame : frames) pictures.push_back(by_frame.at(frame));
    return pictures;
}

void Stage::write_image(const std::string& name, const Image& image) const {
    OIIO::ImageSpec spec(image.width, image.height, 4,
                         name.ends_with(".exr") ? OIIO::TypeDesc::FLOAT : OIIO::TypeDesc::UINT8);
    spec.attribute("oiio:UnassociatedAlpha", 1);
    const auto out = OIIO::ImageOutput::create(name);
    ASSERT_TRUE(out->open(folder / name, spec) && out->write_image(OIIO::TypeDesc::FLOAT, image.pixels.data()) &&
                out->close());
}

Image read_exr(const Path& file) {
    const auto in = OIIO::ImageInput::open(file);
    Image image(in->spec().width, in->spec().height);
    in->read_image(0, 0, 0, 4, OIIO::TypeDesc::FLOAT, image.pixels.data());
    return image;
}

vec4 mean(const Image& image, ivec2 low, ivec2 high) {
    glm::dvec4 sum(0);
    for (int y = low.y; y < high.y; ++y) {
        for (int x = low.x; x < high.x; ++x) sum += image.at(x, y);
    }
    return sum / static_cast<double>((high.x - low.x) * (high.y - low.y));
}

float mean_difference(const Image& a, const Image& b) {
    Image difference = a;
    for (size_t i = 0; i < a.pixels.size(); ++i) difference.pixels[i] = glm::abs(a.pixels[i] - b.pixels[i]);
    return glm::dot(mean(difference), vec4(0.25f));
}

float largest_difference(const Image& a, const Image& b) {
    float largest = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) {
        const vec4 difference = glm::abs(a.pixels[i] - b.pixels[i]);
        if (std::isnan(glm::dot(difference, vec4(1)))) return infinity;
        largest = std::max({largest, max_component(vec3(difference)), difference.w});
    }
    return largest;
}

Image shrunk(const Image& image, int factor) {
    Image small(image.width / factor, image.height / factor);
    for (int y = 0; y < small.height; ++y) {
        for (int x = 0; x < small.width; ++x)
            small.at(x, y) = mean(image, ivec2(x, y) * factor, ivec2(x + 1, y + 1) * factor);
    }
    return small;
}

Image pass_of(const Picture& picture, Pass pass) {
    const PassImage& source = picture.passes.at(pass);
    const int channels = static_cast<int>(source.channels.size());
    Image image(picture.scene.width, picture.scene.height);
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        for (int channel = 0; channel < std::min(channels, 4); ++channel)
            image.pixels[i][channel] = source.values[i * channels + channel];
    }
    return image;
}

}  // namespace hoarfrost::testing
