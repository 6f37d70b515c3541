#include <cstdlib>
#include <string>

#include <fmt/format.h>

#include "core/error.h"
#include "kernel/kernel.h"

namespace hoarfrost {

namespace avx512 {
extern const Kernel kernel;
}
namespace avx2 {
extern const Kernel kernel;
}
namespace baseline {
extern const Kernel kernel;
}

std::vector<const Kernel*> usable_kernels() {
    std::vector<const Kernel*> kernels;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
        if (__builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512bw") &&
            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
            kernels.push_back(&avx512::kernel);
        }
        kernels.push_back(&avx2::kernel);
    }
#endif
    kernels.push_back(&baseline::kernel);
    return kernels;
}

const Kernel& chosen_kernel() {
    const char* wanted = std::getenv("HOARFROST_ISA");
    std::string names;
    for (const Kernel* kernel : usable_kernels()) {
        if (wanted == nullptr || *wanted == '\0' || std::string(wanted) == kernel->name) return *kernel;
        names += fmt::format(" {}", kernel->name);
    }
    throw InputError(fmt::format("HOARFROST_ISA is '{}', but this processor runs only:{}", wanted, names));
}

}  // namespace hoarfrost
