#include "system.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

namespace evscope::sys {
namespace {

constexpr mode_t anyone = 0666; // Before the umask.

[[noreturn]] void throw_errno(int code = errno) {
    throw std::system_error{code, std::generic_category()};
}

/// Calls again for as long as a signal interrupts.
template <class Call> auto checked(Call call) {
    for (;;) {
        if (const auto result = call(); result >= 0) {
            return result;
        }
        if (errno != EINTR) {
            throw_errno();
        }
    }
}

int descriptor(std::intptr_t handle) {
    return static_cast<int>(handle);
}

void write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        bytes.remove_prefix(checked([&] { return ::write(file, bytes.data(), bytes.size()); }));
    }
}

int open_flags(File::Access access) {
    if (access == File::Access::read) {
        return O_RDONLY;
    }
    return O_WRONLY | O_CREAT | (access == File::Access::replace ? O_TRUNC : O_EXCL);
}

std::string_view variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace

File::File(const std::filesystem::path& path, Access access)
    : handle_{checked([&] { return ::open(path.c_str(), open_flags(access) | O_CLOEXEC, anyone); })} {}

File::~File() {
    ::close(descriptor(handle_));
}

std::size_t File::read(std::span<char> bytes) {
    return checked([&] { return ::read(descriptor(handle_), bytes.data(), bytes.size()); });
}

void File::write(std::string_view bytes) {
    write_all(descriptor(handle_), bytes);
}

void File::sync() {
    checked([&] { return ::fsync(descriptor(handle_)); });
}

// The lock dies with the process, which a process id cannot tell: ids are reused, and differ between containers.
HeldFile::HeldFile(std::filesystem::path path, std::string_view content) : path_{std::move(path)} {
    const std::string draft = path_.native() + ".new";
    const int file =
        checked([&] { return ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR); });
    try {
        checked([&] { return ::flock(file, LOCK_EX | LOCK_NB); });
        write_all(file, content);
        checked([&] { return ::rename(draft.c_str(), path_.c_str()); });
    } catch (...) {
        ::unlink(draft.c_str());
        ::close(file);
        throw;
    }
    handle_ = file;
}

HeldFile::~HeldFile() {
    ::unlink(path_.c_str());
    ::close(descriptor(handle_));
}

std::optional<std::string> read_held_file(const std::filesystem::path& path, std::size_t max_bytes) {
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) {
        return std::nullopt;
    }
    std::optional<std::string> content;
    struct stat status{};
    if (::fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == ::geteuid()) {
        if (::flock(file, LOCK_SH | LOCK_NB) == 0) {
            ::unlink(path.c_str());
        } else {
            content.emplace(max_bytes, '\0');
            content->resize(std::max<ssize_t>(::read(file, content->data(), max_bytes), 0));
        }
    }
    ::close(file);
    return content;
}

std::vector<std::filesystem::path> listing_folders() {
    if (const std::string_view chosen = variable("EVSCOPE_GAMES_DIR"); !chosen.empty()) {
        return {chosen};
    }
    // A game and its debugger may be started with different environments, so the usual place counts even when unnamed.
    const std::string user = std::to_string(::geteuid());
    std::vector<std::filesystem::path> folders;
    for (const std::filesystem::path runtime : {std::string{variable("XDG_RUNTIME_DIR")}, "/run/user/" + user}) {
        if (::access(runtime.c_str(), W_OK) == 0) {
            folders.push_back(runtime / "evscope");
        }
    }
    folders.emplace_back("/tmp/evscope-" + user);
    return folders;
}

void ensure_private_folder(const std::filesystem::path& folder) {
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        throw_errno();
    }
    struct stat status{};
    checked([&] { return ::lstat(folder.c_str(), &status); });
    if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        throw std::system_error{EACCES, std::generic_category(), "it must be a folder that only this user can change"};
    }
}

std::uint64_t process_id() {
    return static_cast<std::uint64_t>(::getpid());
}

std::string program_name() {
#ifdef __linux__
    return program_invocation_short_name;
#else
    return ::getprogname();
#endif
}

void fill_random(std::span<unsigned char> bytes) {
    checked([&] { return ::getentropy(bytes.data(), bytes.size()); });
}

std::thread start_thread(std::function<void()> work) {
    // A new thread inherits its maker's mask; setting it from inside would leave a moment uncovered.
    struct Masked {
        sigset_t before{};
        Masked() {
            sigset_t blocked;
            sigfillset(&blocked);
            for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
                sigdelset(&blocked, fault);
            }
            ::pthread_sigmask(SIG_BLOCK, &blocked, &before);
        }
        ~Masked() { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    } const masked;
    return std::thread{std::move(work)};
}

} // namespace evscope::sys
