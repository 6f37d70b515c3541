#include "post/ocio.h"

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/format.h>
#include <vector>

#include "core/color.h"
#include "core/error.h"
#include "platform/files.h"
#include "scene/names.h"

namespace hoarfrost::inline post {
namespace {

namespace ocio = OCIO_NAMESPACE;

// The config's own spelling of a name, or `otherwise` if none is asked for.
std::string chosen(const ViewSpec& spec, const char* what, const std::string& asked, const char* otherwise, int count,
                   const std::function<const char*(int)>& name_at) {
    if (asked.empty()) return otherwise;
    std::vector<std::string> names;
    for (int i = 0; i < count; ++i) {
        if (same_name(names.emplace_back(name_at(i)), asked)) return names.back();
    }
    throw InputError(
        fmt::format("{}: there is no {} '{}'; {}", display_path(*spec.ocio), what, asked, suggestion(asked, names)));
}

// Not the role scene_linear, which often has wider primaries.
std::string linear_rec709(const ocio::Config& config, const ViewSpec& spec) {
    if (!spec.input.empty()) return spec.input;
    for (const char* name : {"lin_rec709_scene", "lin_rec709", "Linear Rec.709", "Linear Rec.709 (sRGB)", "lin_srgb",
                             "Utility - Linear - sRGB", "scene-linear Rec.709-sRGB", "Linear"}) {
        if (config.getColorSpace(name)) return name;
    }
    throw InputError(fmt::format("{}: no colour space has a usual name for linear Rec.709; give its name as 'input'",
                                 display_path(*spec.ocio)));
}

}  // namespace

OcioView load_ocio_view(const ViewSpec& spec) try {
    const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(spec.ocio->string().c_str());
    const std::string display = chosen(spec, "display", spec.display, config->getDefaultDisplay(),
                                       config->getNumDisplays(), [&](int i) { return config->getDisplay(i); });
    const std::string view =
        chosen(spec, "view", spec.view, config->getDefaultView(display.c_str()), config->getNumViews(display.c_str()),
               [&](int i) { return config->getView(display.c_str(), i); });
    const ocio::ConstCPUProcessorRcPtr processor =
        config
            ->getProcessor(linear_rec709(*config, spec).c_str(), display.c_str(), view.c_str(),
                           ocio::TRANSFORM_DIR_FORWARD)
            ->getDefaultCPUProcessor();
    return {[processor](vec3 light) {
                vec4 shown(light, 1);
                processor->applyRGBA(&shown.x);
                return srgb_to_linear(vec3(shown));
            },
            processor->getCacheID()};
} catch (const ocio::Exception& error) {
    throw InputError(fmt::format("{}: {}", display_path(*spec.ocio), error.what()));
}

}  // namespace hoarfrost::inline post
