#include "post/passes.h"

#include "post/cryptomatte.h"

namespace hoarfrost::inline post {
namespace {

// The channels are the components of pick(pixel) from `first` on.
template <class Pixel, class Pick>
PassImage copy_pass(const Grid<Pixel>& plane, std::vector<std::string> channels, int first, bool is_data, Pick pick) {
    PassImage pass{.channels = std::move(channels), .is_data = is_data};
    const int count = static_cast<int>(pass.channels.size());
    pass.values.reserve(plane.pixels.size() * count);
    for (const Pixel& pixel : plane.pixels) {
        const vec4 values = pick(pixel);
        for (int channel = first; channel < first + count; ++channel) pass.values.push_back(values[channel]);
    }
    return pass;
}

}  // namespace

FilmPlanes::FilmPlanes(const std::set<Pass>& passes, bool denoised, bool has_catcher, bool has_unlit,
                       bool filters_highlights)
    : direct(denoised || has_catcher),
      emission(filters_highlights || passes.contains(Pass::emission)),
      guides(denoised || passes.contains(Pass::albedo) || passes.contains(Pass::normal)),
      catcher(has_catcher),
      unlit(has_unlit),
      central(passes.contains(Pass::depth) || passes.contains(Pass::motion)),
      mattes(passes.contains(Pass::crypto_object) || passes.contains(Pass::crypto_material)) {
    for (const Pass pass : passes) {
        if (layer_pass_index(pass) >= 0) layer_passes.push_back(layer_pass_index(pass));
    }
}

size_t FilmPlanes::bytes_per_pixel() const {
    const size_t images =
        1 + (direct ? 1 : 0) + (emission ? 1 : 0) + (guides ? 2 : 0) + (catcher ? 2 : 0) + (unlit ? 1 : 0);
    return images * sizeof(vec4) + layer_passes.size() * sizeof(float) + (central ? sizeof(CentralHit) : 0) +
           (mattes ? sizeof(Mattes) : 0);
}

Film FilmPlanes::blank(ivec2 size) const {
    const auto image = [&](bool needed) { return needed ? Image(size.x, size.y) : Image(); };
    Film film{image(true),   image(direct),  image(emission), image(guides),
              image(guides), image(catcher), image(catcher),  image(unlit)};
    for (const int index : layer_passes) {
        film.layer_passes.resize(index + 1);
        film.layer_passes[index] = {size.x, size.y};
    }
    if (central) film.central = {size.x, size.y, {}};
    if (mattes) film.mattes = {size.x, size.y, {}};
    return film;
}

int channel_count(Pass pass) { return static_cast<int>(extract_pass({}, pass, {}).channels.size()); }

PassImage extract_pass(const Film& film, Pass pass, const std::vector<MatteName>& matte_names) {
    const std::identity whole;
    if (const int index = layer_pass_index(pass); index >= 0) {
        return {.channels = {choices(pass)[static_cast<size_t>(pass)] + ".A"},
                .values = film.layer_passes.empty() ? std::vector<float>() : film.layer_passes[index].pixels,
                .is_data = true};
    }
    switch (pass) {
        case Pass::emission:
            return copy_pass(film.emission, {"emission.R", "emission.G", "emission.B"}, 0, false, whole);
        case Pass::albedo:
            return copy_pass(film.albedo, {"albedo.R", "albedo.G", "albedo.B"}, 0, false, whole);
        case Pass::normal:
            return copy_pass(film.normal, {"normal.X", "normal.Y", "normal.Z"}, 0, true, whole);
        case Pass::depth:
            return copy_pass(film.central, {"Z"}, 0, true, [](const CentralHit& hit) { return vec4(hit.depth); });
        case Pass::motion:
            return copy_pass(film.central, {"motion.X", "motion.Y", "motion_back.X", "motion_back.Y"}, 0, true,
                             [](const CentralHit& hit) { return hit.motion; });
        default:
            break;
    }
    const bool objects = pass == Pass::crypto_object;
    std::vector<std::string> names;
    names.reserve(matte_names.size());
    for (const MatteName& name : matte_names) names.push_back(objects ? name.object : name.material);
    return cryptomatte(film.mattes, objects ? "CryptoObject" : "CryptoMaterial", names);
}

}  // namespace hoarfrost::inline post
