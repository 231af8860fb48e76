// Files as the link writes them, and their names as text.
#pragma once

#include <evscope/link_result.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace evscope {

/// Unlike `path::string` and the constructor from a string, these keep every name on Windows.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(std::string_view text);

enum class WriteMode : std::uint8_t {
    /// The file appears, whole, at `finish`. Until then, and after any failure, an existing one stays as it was.
    save,
    /// The file is replaced at once and then grows, so that a crash keeps all that was written.
    record,
};

/// An unbuffered file that no child process inherits. After one failure, every later call fails alike.
class OutputFile {
public:
    static LinkResult<OutputFile> create(const std::filesystem::path& file, WriteMode mode = WriteMode::save);
    OutputFile(OutputFile&&) noexcept;
    OutputFile& operator=(OutputFile&&) noexcept;
    /// Without `finish`, a save is abandoned.
    ~OutputFile();

    LinkResult<> write(std::string_view bytes);
    LinkResult<> finish();
    [[nodiscard]] std::uint64_t bytes() const;

private:
    struct State;
    explicit OutputFile(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace evscope
