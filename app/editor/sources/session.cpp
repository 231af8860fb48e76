#include "sources/session.hpp"

namespace evscope::editor {

bool Session::advance(Clock::time_point deadline, bool in_front) {
    const auto shown = [this] {
        return std::tuple{model_.identity(), model_.revision(), status(), progress().has_value()};
    };
    const auto before = shown();
    try {
        receive(deadline, in_front);
        advance_comparison(deadline);
        advance_save(deadline);
    } catch (const std::runtime_error& error) {
        notify(LogLevel::error, error.what());
    }
    return shown() != before || progress();
}

bool Session::busy(bool /*in_front*/) const {
    return progress().has_value();
}

void Session::notify(LogLevel level, const std::string& text) {
    inspector_.log(level, text);
    notices_.push_back({level, text});
}

std::optional<Progress> Session::progress() const {
    if (saving_) {
        return Progress{"Saving " + saving_->file().filename().string(), saving_->progress()};
    }
    if (comparison_ && comparison_->loading) {
        return Progress{"Loading " + comparison_->name, comparison_->loading->progress()};
    }
    return std::nullopt;
}

void Session::cancel() {
    if (saving_) {
        saving_.reset();
    } else if (comparison_ && comparison_->loading) {
        stop_comparing();
    }
}

void Session::save(const std::filesystem::path& file) {
    saving_.reset();
    saving_ = begin_save(file);
}

void Session::advance_save(Clock::time_point deadline) {
    if (!saving_) {
        return;
    }
    // Taken out, so that a failure abandons it.
    Saving saving = *std::exchange(saving_, std::nullopt);
    if (!saving.advance(deadline)) {
        saving_ = std::move(saving);
        return;
    }
    saved_ = saving.file();
    on_saved();
    notify(LogLevel::info, "Saved " + saved_->string());
}

void Session::compare_with(const std::filesystem::path& file) {
    // Frames shows only its drains, so its events are not read.
    auto next = std::make_unique<Comparison>(
        Comparison{Model{}, Loading{file, {.counts_only = true}}, file.filename().string()});
    stop_comparing();
    comparison_ = std::move(next);
}

void Session::stop_comparing() {
    inspector_.compare_with(nullptr);
    comparison_.reset();
}

void Session::advance_comparison(Clock::time_point deadline) {
    if (comparison_ && comparison_->loading && comparison_->loading->advance(comparison_->model, deadline)) {
        if (const std::string& damage = comparison_->loading->damage(); !damage.empty()) {
            notify(LogLevel::warning, damage);
        }
        comparison_->loading.reset();
        inspector_.compare_with(&comparison_->model, comparison_->name);
    }
}

void LiveSession::start_recording() {
    discard_recording();
    recording_ = std::make_unique<Recording>(recent_, scratch_folder_);
}

void LiveSession::stop_recording() {
    if (recording_) {
        recording_->stop();
    }
}

void LiveSession::discard_recording() {
    recording_.reset();
    saving_recording_ = false;
}

bool LiveSession::busy(bool in_front) const {
    return Session::busy(in_front) || (recording_ && recording_->behind());
}

void LiveSession::accept(BatchPtr batch) {
    model_.apply(*batch);
    if (recording_) {
        recording_->add(batch);
    }
    recent_.add(std::move(batch));
}

void LiveSession::receive(Clock::time_point deadline, bool in_front) {
    // While a recording catches up the source waits, so what is not yet written cannot pile up.
    if (!recording_ || !recording_->behind()) {
        pull(deadline, in_front);
    }
    if (recording_) {
        recording_->advance(deadline);
    }
}

Saving LiveSession::begin_save(const std::filesystem::path& file) {
    if (model_.revision() == 0) {
        throw std::runtime_error{"There is nothing to save: the game has sent nothing."};
    }
    stop_recording();
    saving_recording_ = recording_ != nullptr;
    return recording_ ? Saving{recording_->file(), file} : Saving{recent_, file};
}

void LiveSession::on_saved() {
    if (saving_recording_) {
        discard_recording();
    }
}

} // namespace evscope::editor
