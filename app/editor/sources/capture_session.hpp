// A capture file. One larger than the memory limit has counts for all of it, and events for the frames in view.
#pragma once

#include "sources/session.hpp"

namespace evscope::editor {

class CaptureSession final : public Session {
public:
    /// Throws std::runtime_error if the file is no capture that can be read. The loading is left to `advance`.
    CaptureSession(const SessionOptions& options, std::filesystem::path file);

    [[nodiscard]] std::string name() const override { return file_.filename().string(); }
    [[nodiscard]] std::string_view status() const override { return loading_ ? "loading" : "capture"; }
    [[nodiscard]] Notice standing_notice() const override;
    [[nodiscard]] bool busy(bool in_front) const override;
    [[nodiscard]] std::optional<Progress> progress() const override;
    /// Keeps what has been loaded.
    void cancel() override;

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    /// What the user is looking at.
    struct Gaze {
        FrameId first;
        FrameId last;
        std::optional<FrameId> selected;
        friend bool operator==(const Gaze&, const Gaze&) = default;
    };

    void receive(Clock::time_point deadline, bool in_front) override;
    Saving begin_save(const std::filesystem::path& file) override { return {file_, file}; }
    [[nodiscard]] bool lacks_detail() const;
    void follow_view();
    /// Reads the file again, keeping events from `first` on, as many as fit. The old ones stay until that is done.
    void load_detail(FrameId first);

    std::filesystem::path file_;
    std::optional<Loading> loading_;
    std::optional<Model> replacement_; ///< What `loading_` fills, after the first time.
    std::string damage_;
    bool cancelled_ = false;
    std::optional<Gaze> gaze_;
    FrameRange wanted_;
    std::optional<Clock::time_point> view_settles_;
};

} // namespace evscope::editor
