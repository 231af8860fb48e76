#include <evscope/files.hpp>

#include "failures.hpp"
#include "system.hpp"

namespace evscope {
namespace fs = std::filesystem;

std::string to_utf8(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

fs::path path_from_utf8(std::string_view text) {
    return std::u8string{text.begin(), text.end()};
}

struct OutputFile::State {
    fs::path target;
    fs::path draft; ///< Where a save is written until it is whole; empty when the target is written directly.
    std::string context;
    std::optional<sys::File> file;
    std::uint64_t bytes = 0;
    LinkResult<> status;

    void open(WriteMode mode) {
        std::error_code absent;
        const fs::file_status existing = fs::status(target, absent);
        // A pipe or a device cannot be replaced by a rename.
        if (mode == WriteMode::record || (fs::exists(existing) && !fs::is_regular_file(existing))) {
            file.emplace(target, sys::File::Access::replace);
            return;
        }
        if (fs::is_symlink(fs::symlink_status(target, absent)) && fs::exists(existing)) {
            target = fs::canonical(target);
        }
        constexpr std::size_t name_bytes = 6;
        const fs::path beside = target.parent_path() / (".evscope-" + sys::random_hex(name_bytes) + ".tmp");
        file.emplace(beside, sys::File::Access::create_new);
        draft = beside;
        if (fs::exists(existing)) {
            fs::permissions(draft, existing.permissions(), absent);
        }
    }

    void commit() {
        if (!draft.empty()) {
            file->sync();
            file.reset();
            std::error_code error;
            fs::rename(draft, target, error);
            if (error) {
                throw std::system_error{error};
            }
            draft.clear();
        }
        file.reset();
    }

    template <class Work> LinkResult<> step(Work work) {
        if (status) {
            status = file ? sys::attempt(context, work) : LinkError{context + ": it is already finished"};
        }
        return status;
    }

    ~State() {
        file.reset();
        if (!draft.empty()) {
            std::error_code ignored;
            fs::remove(draft, ignored);
        }
    }
};

LinkResult<OutputFile> OutputFile::create(const fs::path& file, WriteMode mode) {
    auto state = std::make_unique<State>();
    state->target = file;
    state->context = "cannot write " + to_utf8(file);
    if (const LinkResult<> opened = sys::attempt(state->context, [&] { state->open(mode); }); !opened) {
        return LinkError{opened.error()};
    }
    return OutputFile{std::move(state)};
}

OutputFile::OutputFile(std::unique_ptr<State> state) : state_{std::move(state)} {}
OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

LinkResult<> OutputFile::write(std::string_view bytes) {
    return state_->step([&] {
        state_->file->write(bytes);
        state_->bytes += bytes.size();
    });
}

LinkResult<> OutputFile::finish() {
    return state_->step([&] { state_->commit(); });
}

std::uint64_t OutputFile::bytes() const {
    return state_->bytes;
}

} // namespace evscope
