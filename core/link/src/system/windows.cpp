#include "system.hpp"

#include <evscope/files.hpp>

#include <algorithm>
#include <system_error>

#include <windows.h>

#include <bcrypt.h>
#include <sddl.h>

namespace evscope::sys {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t max_transfer = std::size_t{1} << 30U;
/// The longest path, and the longest value of a variable.
constexpr DWORD max_wide_text = 32'768;

using Handle = std::unique_ptr<void, decltype(&::CloseHandle)>;
using LocalMemory = std::unique_ptr<void, decltype(&::LocalFree)>;

void check(bool succeeded) {
    if (!succeeded) {
        throw std::system_error{static_cast<int>(::GetLastError()), std::system_category()};
    }
}

HANDLE native(std::intptr_t handle) {
    return reinterpret_cast<HANDLE>(handle);
}

/// Null on failure. Without `bInheritHandle`, no child inherits it.
Handle open(const std::filesystem::path& path, DWORD access, DWORD share, DWORD creation,
            DWORD flags = FILE_ATTRIBUTE_NORMAL, SECURITY_ATTRIBUTES* security = nullptr) {
    const HANDLE file = ::CreateFileW(path.c_str(), access, share, security, creation, flags, nullptr);
    return {file == INVALID_HANDLE_VALUE ? nullptr : file, &::CloseHandle};
}

void write_all(HANDLE file, std::string_view bytes) {
    while (!bytes.empty()) {
        DWORD written = 0;
        check(::WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), max_transfer)), &written,
                          nullptr));
        bytes.remove_prefix(written);
    }
}

/// A security descriptor that admits this user alone, and inherits nothing from the folder.
LocalMemory only_this_user() {
    HANDLE token = nullptr;
    check(::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token));
    const Handle closes_token{token, &::CloseHandle};
    struct {
        TOKEN_USER user;
        BYTE sid[SECURITY_MAX_SID_SIZE];
    } found{};
    DWORD size = 0;
    check(::GetTokenInformation(token, TokenUser, &found, sizeof found, &size));
    wchar_t* sid = nullptr;
    check(::ConvertSidToStringSidW(found.user.User.Sid, &sid));
    const LocalMemory frees_sid{sid, &::LocalFree};
    const std::wstring rule = L"D:P(A;;FA;;;" + std::wstring{sid} + L")";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    check(::ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1, &descriptor, nullptr));
    return {descriptor, &::LocalFree};
}

std::filesystem::path variable(const wchar_t* name) {
    std::wstring value(max_wide_text, L'\0');
    value.resize(::GetEnvironmentVariableW(name, value.data(), max_wide_text));
    return value;
}

} // namespace

File::File(const std::filesystem::path& path, Access access) {
    Handle file = access == Access::read
                      ? open(path, GENERIC_READ, share_all, OPEN_EXISTING)
                      : open(path, GENERIC_WRITE, share_all, access == Access::replace ? CREATE_ALWAYS : CREATE_NEW);
    check(file != nullptr);
    handle_ = reinterpret_cast<std::intptr_t>(file.release());
}

File::~File() {
    ::CloseHandle(native(handle_));
}

std::size_t File::read(std::span<char> bytes) {
    DWORD count = 0;
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), max_transfer));
    check(::ReadFile(native(handle_), bytes.data(), wanted, &count, nullptr) || ::GetLastError() == ERROR_BROKEN_PIPE);
    return count;
}

void File::write(std::string_view bytes) {
    write_all(native(handle_), bytes);
}

void File::sync() {
    check(::FlushFileBuffers(native(handle_)));
}

HeldFile::HeldFile(std::filesystem::path path, std::string_view content) : path_{std::move(path)} {
    const LocalMemory descriptor = only_this_user();
    SECURITY_ATTRIBUTES security{sizeof security, descriptor.get(), FALSE};
    Handle file = open(path_, GENERIC_WRITE, share_all, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE, &security);
    check(file != nullptr);
    write_all(file.get(), content);
    handle_ = reinterpret_cast<std::intptr_t>(file.release());
}

HeldFile::~HeldFile() {
    ::CloseHandle(native(handle_));
}

std::optional<std::string> read_held_file(const std::filesystem::path& path, std::size_t max_bytes) {
    // This succeeds only if no one has the file open for writing: it outlived its game, in a power cut.
    if (open(path, GENERIC_READ, FILE_SHARE_READ, OPEN_EXISTING)) {
        ::DeleteFileW(path.c_str());
        return std::nullopt;
    }
    const Handle file = open(path, GENERIC_READ, share_all, OPEN_EXISTING);
    std::string content(max_bytes, '\0');
    DWORD count = 0;
    if (!file || !::ReadFile(file.get(), content.data(), static_cast<DWORD>(max_bytes), &count, nullptr)) {
        return std::nullopt;
    }
    content.resize(count);
    return content;
}

std::vector<std::filesystem::path> listing_folders() {
    if (std::filesystem::path chosen = variable(L"EVSCOPE_GAMES_DIR"); !chosen.empty()) {
        return {std::move(chosen)};
    }
    const std::filesystem::path data = variable(L"LOCALAPPDATA");
    return {(data.empty() ? variable(L"TEMP") : data) / "evscope" / "games"};
}

// The user's profile keeps others out, and each file has an access list of its own besides.
void ensure_private_folder(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
}

std::uint64_t process_id() {
    return ::GetCurrentProcessId();
}

std::string program_name() {
    std::wstring path(max_wide_text, L'\0');
    path.resize(::GetModuleFileNameW(nullptr, path.data(), max_wide_text));
    return to_utf8(std::filesystem::path{path}.stem());
}

void fill_random(std::span<unsigned char> bytes) {
    if (::BCryptGenRandom(nullptr, bytes.data(), static_cast<ULONG>(bytes.size()), BCRYPT_USE_SYSTEM_PREFERRED_RNG) <
        0) {
        throw std::system_error{std::make_error_code(std::errc::io_error), "the system gave no random numbers"};
    }
}

std::thread start_thread(std::function<void()> work) {
    return std::thread{std::move(work)};
}

} // namespace evscope::sys
