#include "post/oidn.h"

#include "core/error.h"

#ifdef HOARFROST_DENOISER

#include <deque>
#include <mutex>

#include <fmt/format.h>
#include <tbb/task_arena.h>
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

}  // namespace

std::optional<std::string> denoiser_name() { return "Open Image Denoise " OIDN_VERSION_STRING; }

Image filtered(const Image& noisy, const Film& film, const Crop& crop, float exposure, const Denoiser& denoiser) {
    // Never destroyed: the denoiser unloads its own modules before static destructors run.
    static auto& pool = *new EnginePool;
    Engine engine = pool.take();

    const ivec2 size = crop.high - crop.low;
    Image clean(size.x, size.y);
    oidn::FilterRef& filter = engine.filter;
    const auto attach = [&](const char* name, const Image& image, ivec2 corner) {
        filter.setImage(name, const_cast<vec4*>(&image.at(corner.x, corner.y)), oidn::Format::Float3, size.x, size.y, 0,
                        sizeof(vec4), sizeof(vec4) * image.width);
    };
    attach("color", noisy, crop.low);
    attach("albedo", film.albedo, crop.low);
    attach("normal", film.normal, crop.low);
    attach("output", clean, ivec2(0));
    filter.set("hdr", true);
    // Its automatic exposure would make distant pixels flicker.
    filter.set("inputScale", exposure);
    filter.set("maxMemoryMB", memory_limit_mb);
    filter.set("quality", denoiser.quick ? oidn::Quality::Fast : oidn::Quality::High);
    filter.setProgressMonitorFunction([](void* flag, double) { return !static_cast<std::atomic<bool>*>(flag)->load(); },
                                      const_cast<std::atomic<bool>*>(&denoiser.stop));
    filter.commit();
    filter.execute();
    const char* message = nullptr;
    if (engine.device.getError(message) != oidn::Error::None)
        throw IoError(fmt::format("the denoiser failed: {}", message));
    pool.give_back(engine);
    return clean;
}

}  // namespace hoarfrost::inline post

#else

namespace hoarfrost::inline post {

std::optional<std::string> denoiser_name() { return std::nullopt; }

Image filtered(const Image& /*noisy*/, const Film& /*film*/, const Crop& /*crop*/, float /*exposure*/,
               const Denoiser& /*denoiser*/) {
    throw InputError("this build has no denoiser");
}

}  // namespace hoarfrost::inline post

#endif
