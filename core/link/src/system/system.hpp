// All that differs between operating systems, but for sockets. Failures are thrown as std::system_error.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace evscope::sys {

/// An open file that no child process inherits.
class File {
public:
    enum class Access : std::uint8_t { read, replace, create_new };

    File(const std::filesystem::path& path, Access access);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    /// Returns 0 only at the end.
    std::size_t read(std::span<char> bytes);
    void write(std::string_view bytes);
    /// Waits until the disk has all that was written.
    void sync();

private:
    std::intptr_t handle_;
};

/// A file that only this user can read, and that `read_held_file` yields only while this object and its process live.
class HeldFile {
public:
    HeldFile(std::filesystem::path path, std::string_view content);
    HeldFile(const HeldFile&) = delete;
    HeldFile& operator=(const HeldFile&) = delete;
    ~HeldFile();

private:
    std::filesystem::path path_;
    std::intptr_t handle_;
};

/// The start of a HeldFile. One that a dead process left behind is removed.
std::optional<std::string> read_held_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Where this user's games may be listed, the best place first.
std::vector<std::filesystem::path> listing_folders();
/// Makes the folder if needed, and throws if other users could tamper with it.
void ensure_private_folder(const std::filesystem::path& folder);

std::uint64_t process_id();
std::string program_name();
/// From the system's generator of secrets; at most 256 bytes.
void fill_random(std::span<unsigned char> bytes);

/// `count` random bytes, as twice as many hexadecimal digits.
inline std::string random_hex(std::size_t count) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::vector<unsigned char> bytes(count);
    fill_random(bytes);
    std::string text;
    for (const unsigned char byte : bytes) {
        text += {digits[byte / digits.size()], digits[byte % digits.size()]};
    }
    return text;
}

/// A thread that takes none of the process's signals, so that the game's handlers run where they did before.
std::thread start_thread(std::function<void()> work);

} // namespace evscope::sys
