#include "sources/capture_tasks.hpp"

#include <unistd.h>

namespace evscope::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds time_between_flushes{250};

fs::path scratch_file(const fs::path& folder) {
    fs::create_directories(folder);
    for (int number = 1;; ++number) {
        fs::path file = folder / ("recording-" + std::to_string(getpid()) + '-' + std::to_string(number) + ".evs");
        if (!fs::exists(file)) {
            return file;
        }
    }
}

} // namespace

bool Loading::advance(Model& model, Clock::time_point deadline) {
    while (const BatchPtr batch = reader_.take()) {
        model.apply(*batch);
        if (Clock::now() >= deadline) {
            return false;
        }
    }
    return true;
}

void RecentBatches::add(BatchPtr batch) {
    bytes += batch->bytes();
    batches.push_back(std::move(batch));
    while (bytes > limit && batches.size() > 1) {
        forget_oldest();
    }
}

void RecentBatches::forget_oldest() {
    before.add(*batches.front());
    bytes -= batches.front()->bytes();
    batches.pop_front();
}

Recording::Recording(RecentBatches past, const fs::path& folder)
    : file_{scratch_file(folder)}, writer_{value_or_throw(CaptureWriter::create(file_, WriteMode::record))},
      past_{std::move(past)} {}

Recording::~Recording() {
    writer_.reset();
    std::error_code already_gone;
    fs::remove(file_, already_gone);
}

void Recording::add(BatchPtr batch) {
    if (running()) {
        frames_ += batch->folded.count + (batch->drain ? 1 : 0);
        waiting_.push_back(std::move(batch));
    }
}

void Recording::check(const LinkResult<>& result) {
    if (!result) {
        writer_.reset();
        waiting_.clear();
        throw std::runtime_error{"Recording stopped: " + result.error()};
    }
}

void Recording::advance(Clock::time_point deadline) {
    if (!running()) {
        return;
    }
    // The file opens with the names and the backlog that the past leaves behind.
    while (!past_.batches.empty()) {
        past_.forget_oldest();
        if (Clock::now() >= deadline) {
            return;
        }
    }
    if (!opened_) {
        opened_ = true;
        if (const Batch opening = past_.before.opening(); opening.source) {
            check(writer_->write(opening));
        }
        past_ = {};
    }
    for (; !waiting_.empty(); waiting_.pop_front()) {
        check(writer_->write(*waiting_.front()));
    }
    if (Clock::now() - flushed_ >= time_between_flushes) {
        flushed_ = Clock::now();
        check(writer_->flush());
    }
}

void Recording::stop() {
    advance(Clock::time_point::max());
    if (running()) {
        check(writer_->finish());
        writer_.reset();
    }
}

Saving::Saving(RecentBatches recent, const fs::path& file)
    : file_{file}, batches_{std::move(recent.batches)}, writer_{value_or_throw(CaptureWriter::create(file))} {
    if (Batch opening = recent.before.opening(); opening.source) {
        batches_.push_front(std::make_shared<const Batch>(std::move(opening)));
    }
    total_ = batches_.size();
}

Saving::Saving(const fs::path& original, const fs::path& file)
    : file_{file}, original_{value_or_throw(CaptureReader::open(original))},
      writer_{value_or_throw(CaptureWriter::create(file))} {}

BatchPtr Saving::take() {
    if (batches_.empty()) {
        return original_ ? original_->take() : nullptr;
    }
    BatchPtr batch = std::move(batches_.front());
    batches_.pop_front();
    return batch;
}

bool Saving::advance(Clock::time_point deadline) {
    while (const BatchPtr batch = take()) {
        value_or_throw(writer_.write(*batch));
        if (Clock::now() >= deadline) {
            return false;
        }
    }
    value_or_throw(writer_.finish());
    return true;
}

float Saving::progress() const {
    if (original_) {
        return static_cast<float>(original_->progress());
    }
    return 1 - static_cast<float>(batches_.size()) / static_cast<float>(std::max<std::size_t>(total_, 1));
}

} // namespace evscope::editor
