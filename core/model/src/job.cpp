#include <evscope/job.hpp>

#include <algorithm>

namespace evscope {

bool Job::step(const Model& model, Duration budget) {
    const auto start = std::chrono::steady_clock::now();
    while (!done_) {
        done_ = advance(model);
        if (std::chrono::steady_clock::now() - start >= budget) {
            break;
        }
    }
    return done_;
}

void Job::finish(const Model& model) {
    while (!done_) {
        done_ = advance(model);
    }
}

void Job::set_progress(std::uint64_t part, std::uint64_t whole) noexcept {
    progress_ = whole == 0 ? 0.F : std::min(static_cast<float>(part) / static_cast<float>(whole), 1.F);
}

} // namespace evscope
