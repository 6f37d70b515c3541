// bin/hoarfrost in the archive. Linked statically, it needs nothing from the host, and it starts the real program
// with the archive's own loader and libraries. Other programs, such as ffmpeg, still get the host's.

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <vector>

int main(int count, char** words) {
    const std::filesystem::path launcher =
        std::filesystem::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
    const std::filesystem::path folder = launcher.parent_path().parent_path() / "lib";
    const std::filesystem::path loader = folder / "ld.so", program = folder / "hoarfrost";

    // $ORIGIN is the program's folder, whose name may hold the ':' that would split a list.
    std::vector<const char*> command{loader.c_str(), "--library-path", "$ORIGIN", program.c_str()};
    command.insert(command.end(), words + 1, words + count + 1);
    setenv("HOARFROST_LAUNCHER", launcher.c_str(), 1);
    execv(loader.c_str(), const_cast<char* const*>(command.data()));
    std::perror(loader.c_str());
    return 1;
}
