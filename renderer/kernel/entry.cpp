// Compiled once for each instruction set.

#include "kernel/integrator/tile.h"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace hoarfrost::HOARFROST_ISA {
namespace {

// Denormal numbers slow Embree and the shading down. The mode ends with the tile, so that the thread's other work
// does not depend on whether it has traced before.
class FlushDenormals {
#ifdef __x86_64__
public:
    FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

void render_tile(const TileJob& job) {
    [[maybe_unused]] const FlushDenormals mode;
    thread_local Workspace workspace;
    thread_local TileState whole;
    if (job.progress == nullptr) whole.samples = 0, whole.until = job.sampling->max_samples;
    try {
        Tile(job, workspace, job.progress != nullptr ? *static_cast<TileState*>(job.progress) : whole).render();
    } catch (...) {
        // Its queues still hold the tile's paths.
        workspace = {};
        throw;
    }
}

TileProgress* new_progress() { return new TileState(); }

void delete_progress(TileProgress* progress) { delete static_cast<TileState*>(progress); }

}  // namespace

extern const Kernel kernel;
const Kernel kernel{HOARFROST_ISA_NAME, render_tile, new_progress, delete_progress};

}  // namespace hoarfrost::HOARFROST_ISA
