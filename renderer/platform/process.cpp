#include "platform/process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost::inline platform {
namespace {

constexpr int stop_check_ms = 50;

[[noreturn]] void fail(const std::string& program, int cause) {
    throw IoError(fmt::format("cannot run {}: {}", program, std::generic_category().message(cause)));
}

void close_once(int& descriptor) {
    if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

// One of a child's standard streams. Unlike a pipe, a socket can be written without the risk of SIGPIPE.
struct Stream {
    int ours = -1;
    int theirs = -1;

    explicit Stream(const std::string& program) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail(program, errno);
        ours = ends[0];
        theirs = ends[1];
    }
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() {
        close_once(ours);
        close_once(theirs);
    }

    void close_if_broken(ssize_t count) {
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) close_once(ours);
    }
    void receive(std::string& text) {
        std::array<char, 16384> buffer{};
        const ssize_t count = recv(ours, buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (count > 0) text.append(buffer.data(), static_cast<size_t>(count));
        close_if_broken(count);
    }
    void send_some(std::string_view& bytes) {
        const ssize_t count = send(ours, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
        close_if_broken(count);
    }
};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

// Killed on leaving the scope, unless it has ended.
class Child {
public:
    Child(std::vector<std::string> arguments, std::array<Stream, 3>& streams, Supervision supervision)
        : leads_group_(supervision.watch) {
        std::vector<char*> pointers = pointers_to(arguments);
        for (char** variable = environ; *variable != nullptr; ++variable) {
            const std::string_view name(*variable, std::strcspn(*variable, "=") + 1);
            if (std::ranges::none_of(supervision.variables,
                                     [&](const std::string& own) { return own.starts_with(name); }))
                supervision.variables.emplace_back(*variable);
        }
        std::vector<char*> variables = pointers_to(supervision.variables);

        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].theirs, i);
        // The caller may have blocked signals to wait for them; the child must not inherit that.
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        sigset_t none;
        sigemptyset(&none);
        posix_spawnattr_setsigmask(&attributes, &none);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (leads_group_ ? POSIX_SPAWN_SETPGROUP : 0));
        const int error = posix_spawnp(&id_, pointers[0], &actions, &attributes, pointers.data(), variables.data());
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0) fail(arguments[0], error);
        for (Stream& stream : streams) close_once(stream.theirs);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ == 0) return;
        kill(leads_group_ ? -id_ : id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }

    int wait(const std::function<void()>& check) {
        int status = 0;
        pid_t ended = 0;
        while ((ended = waitpid(id_, &status, WNOHANG)) == 0) {
            check();
            poll(nullptr, 0, 1);
        }
        id_ = 0;
        if (ended < 0) throw IoError("cannot tell how a program ended: " + std::generic_category().message(errno));
        return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }

private:
    pid_t id_ = 0;
    bool leads_group_;
};

ProcessResult run_child(const std::vector<std::string>& arguments, const std::atomic<bool>& stop, const Feed& feed,
                        const Supervision& supervision) {
    const std::string& program = arguments.at(0);
    std::array<Stream, 3> streams{Stream(program), Stream(program), Stream(program)};
    auto& [input, output, errors] = streams;
    Child child(arguments, streams, supervision);

    ProcessResult result;
    const auto check = [&] {
        throw_if_stopped(stop);
        if (supervision.watch) supervision.watch(result);
    };
    std::string_view unsent;
    while (input.ours >= 0 || output.ours >= 0 || errors.ours >= 0) {
        check();
        if (input.ours >= 0 && unsent.empty()) {
            unsent = feed();
            if (unsent.empty()) close_once(input.ours);
            continue;
        }
        std::array<pollfd, 3> waits{{{input.ours, POLLOUT, 0}, {output.ours, POLLIN, 0}, {errors.ours, POLLIN, 0}}};
        if (poll(waits.data(), waits.size(), stop_check_ms) <= 0) continue;
        if (waits[0].revents != 0) input.send_some(unsent);
        if (waits[1].revents != 0) output.receive(result.output);
        if (waits[2].revents != 0) errors.receive(result.errors);
    }
    result.status = child.wait(check);
    if (result.status != 0) throw_if_stopped(stop);  // Ctrl-C reaches the child too
    return result;
}

}  // namespace

std::vector<std::string> environment_names() {
    std::vector<std::string> names;
    for (char** variable = environ; *variable != nullptr; ++variable)
        names.emplace_back(*variable, std::strcspn(*variable, "="));
    return names;
}

std::optional<Path> find_program(const std::string& name) {
    const char* search_path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    std::istringstream folders(search_path != nullptr ? search_path : "/bin:/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        Path file = Path(folder) / name;
        if (access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file)) return file;
    }
    return std::nullopt;
}

ProcessResult run_process(const std::vector<std::string>& arguments, const std::atomic<bool>& stop,
                          std::string_view input) {
    return run_process(arguments, stop, Feed([&input] { return std::exchange(input, {}); }));
}

ProcessResult run_process(const std::vector<std::string>& arguments, const std::atomic<bool>& stop, const Feed& feed) {
    return run_child(arguments, stop, feed, {});
}

ProcessResult run_process(const std::vector<std::string>& arguments, const std::atomic<bool>& stop,
                          const Supervision& supervision) {
    return run_child(arguments, stop, [] { return std::string_view(); }, supervision);
}

}  // namespace hoarfrost::inline platform
