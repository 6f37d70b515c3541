#include "post/denoiser.h"

#include <algorithm>

#include <tbb/task_arena.h>

#include "core/color.h"
#include "core/error.h"

namespace hoarfrost::inline post {
namespace {

// The network halves the picture four times. A crop on this grid gives it the same pixels as the whole would.
constexpr int network_grid = 16;

struct Crop {
    ivec2 low, high;
};

std::optional<Crop> surfaces_in(const Film& film) {
    const ivec2 size(film.color.width, film.color.height);
    Crop crop{size, ivec2(0)};
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            if (film.normal.at(x, y).w > 0)
                crop = {glm::min(crop.low, ivec2(x, y)), glm::max(crop.high, ivec2(x, y) + 1)};
        }
    }
    if (crop.high.x == 0) return std::nullopt;
    constexpr int margin = 4;
    return Crop{glm::max(crop.low - margin, 0) / network_grid * network_grid,
                glm::min((crop.high + margin + network_grid - 1) / network_grid * network_grid, size)};
}

}  // namespace

int denoiser_count() { return std::clamp(tbb::this_task_arena::max_concurrency() / 8, 1, 8); }

double denoised_share(const Film& film) {
    const std::optional<Crop> crop = surfaces_in(film);
    const ivec2 size = crop ? crop->high - crop->low : ivec2(0);
    return static_cast<double>(size.x) * size.y / static_cast<double>(film.color.pixels.size());
}

}  // namespace hoarfrost::inline post

#ifdef HOARFROST_DENOISER

#include <fmt/format.h>

#include <deque>
#include <mutex>

#include <OpenImageDenoise/oidn.hpp>

namespace hoarfrost::inline post {
namespace {

// Cuts the peak memory of a 1080p frame to a third, with the same result.
constexpr int memory_limit_mb = 300;

// A device runs one filter at a time, so each frame in flight borrows its own.
struct Engine {
    oidn::DeviceRef device;
    oidn::FilterRef filter;
};

Engine new_engine() {
    Engine engine{oidn::newDevice(oidn::DeviceType::CPU)};
    if (!engine.device) throw IoError("the denoiser cannot start on this machine; set render.denoise to false");
    engine.device.set("setAffinity", false);
    // It takes its thread count from the arena that it starts in. TBB counts a worker that calls it among the helpers
    // that it wakes, so one more is asked for.
    tbb::task_arena(tbb::this_task_arena::max_concurrency() + 1).execute([&] { engine.device.commit(); });
    engine.filter = engine.device.newFilter("RT");
    return engine;
}

// Engines take turns, so that the memory in use depends on the job and not on timing.
class EnginePool {
public:
    Engine take() {
        const std::lock_guard lock(mutex_);
        if (idle_.empty() || made_ < denoiser_count()) {
            ++made_;
            return new_engine();
        }
        Engine engine = idle_.front();
        idle_.pop_front();
        return engine;
    }

    void give_back(const Engine& engine) {
        const std::lock_guard lock(mutex_);
        idle_.push_back(engine);
    }

private:
    std::mutex mutex_;
    std::deque<Engine> idle_;
    int made_ = 0;
};

// The crop of `noisy`, cleaned with the film's guides.
Image filtered(Image& noisy, Film& film, const Crop& crop, float exposure, bool quick, const std::atomic<bool>& stop) {
    // Never destroyed: the denoiser unloads its own modules before static destructors run.
    static auto& pool = *new EnginePool;
    Engine engine = pool.take();

    const ivec2 size = crop.high - crop.low;
    Image clean(size.x, size.y);
    oidn::FilterRef& filter = engine.filter;
    const auto attach = [&](const char* name, Image& image, ivec2 corner) {
        filter.setImage(name, &image.at(corner.x, corner.y), oidn::Format::Float3, size.x, size.y, 0, sizeof(vec4),
                        sizeof(vec4) * image.width);
    };
    attach("color", noisy, crop.low);
    attach("albedo", film.albedo, crop.low);
    attach("normal", film.normal, crop.low);
    attach("output", clean, ivec2(0));
    filter.set("hdr", true);
    // Its automatic exposure would make distant pixels flicker.
    filter.set("inputScale", exposure);
    filter.set("maxMemoryMB", memory_limit_mb);
    filter.set("quality", quick ? oidn::Quality::Fast : oidn::Quality::High);
    filter.setProgressMonitorFunction([](void* flag, double) { return !static_cast<std::atomic<bool>*>(flag)->load(); },
                                      const_cast<std::atomic<bool>*>(&stop));
    filter.commit();
    filter.execute();
    const char* message = nullptr;
    if (engine.device.getError(message) != oidn::Error::None)
        throw IoError(fmt::format("the denoiser failed: {}", message));
    pool.give_back(engine);
    return clean;
}

// Cleans the share of the page that shows through surfaces. What is opaque all round stays exactly so.
void denoise_alpha(Film& film, const Crop& crop, const std::atomic<bool>& stop) {
    constexpr float opaque = 1e-4f;
    Image through(film.color.width, film.color.height);
    for (size_t i = 0; i < through.pixels.size(); ++i) {
        through.pixels[i] = vec4(std::max(film.normal.pixels[i].w - film.color.pixels[i].w, 0.0f));
    }
    if (std::ranges::none_of(through.pixels, [](const vec4& share) { return share.x > opaque; })) return;
    const Image clean = filtered(through, film, crop, 1, true, stop);
    for (int y = crop.low.y; y < crop.high.y; ++y) {
        for (int x = crop.low.x; x < crop.high.x; ++x) {
            const auto shows = [&](int i, int j) {
                return through.at(std::clamp(i, 0, through.width - 1), std::clamp(j, 0, through.height - 1)).x > opaque;
            };
            if (!shows(x, y) && !((shows(x - 1, y) && shows(x + 1, y)) || (shows(x, y - 1) && shows(x, y + 1))))
                continue;
            const float covered = film.normal.at(x, y).w, before = film.color.at(x, y).w;
            const float alpha =
                covered - std::clamp(luminance(clean.at(x - crop.low.x, y - crop.low.y)), 0.0f, covered);
            film.color.at(x, y).w = alpha;
            if (!film.catcher_shade.empty() && before < 1) film.catcher_shade.at(x, y) *= (1 - alpha) / (1 - before);
        }
    }
}

}  // namespace

std::optional<std::string> denoiser_name() { return "Open Image Denoise " OIDN_VERSION_STRING; }

void denoise(Film& film, bool quick, const std::atomic<bool>& stop) {
    const std::optional<Crop> crop = surfaces_in(film);
    if (!crop) return;
    const Image clean = filtered(film.color, film, *crop, film.exposure, quick, stop);
    for (int y = 0; y < clean.height; ++y) {
        for (int x = 0; x < clean.width; ++x) {
            vec4& pixel = film.color.at(crop->low.x + x, crop->low.y + y);
            if (film.normal.at(crop->low.x + x, crop->low.y + y).w > 0) pixel = vec4(vec3(clean.at(x, y)), pixel.w);
        }
    }
    if (film.has_noisy_alpha) denoise_alpha(film, *crop, stop);
}

}  // namespace hoarfrost::inline post

#else

namespace hoarfrost::inline post {

std::optional<std::string> denoiser_name() { return std::nullopt; }

void denoise(Film& /*film*/, bool /*quick*/, const std::atomic<bool>& /*stop*/) {
    throw InputError("this build has no denoiser");
}

}  // namespace hoarfrost::inline post

#endif
