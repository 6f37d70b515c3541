// A file server that has a bad moment: opening a file fails with EIO if its path holds $FAIL_OPEN, and asking after
// one fails with ESTALE if its path holds $FAIL_STAT.

#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace {

bool fails(const char* variable, const char* path, int cause) {
    const char* part = std::getenv(variable);
    if (part == nullptr || std::strstr(path, part) == nullptr) return false;
    errno = cause;
    return true;
}

template <class Function>
Function* next(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// Under other names, so as not to clash with the C library's declarations.
void* failing_fopen(const char* path, const char* mode) asm("fopen");
int failing_stat(const char* path, void* status) asm("stat");
int failing_xstat(int version, const char* path, void* status) asm("__xstat");

void* failing_fopen(const char* path, const char* mode) {
    return fails("FAIL_OPEN", path, EIO) ? nullptr : next<decltype(failing_fopen)>("fopen")(path, mode);
}

int failing_stat(const char* path, void* status) {
    return fails("FAIL_STAT", path, ESTALE) ? -1 : next<decltype(failing_stat)>("stat")(path, status);
}

// A C++ library that was built for an older C library calls this instead.
int failing_xstat(int /*version*/, const char* path, void* status) { return failing_stat(path, status); }
