#include <evscope/bus.hpp>
#include <evscope/tuning.hpp>

namespace evscope {

void apply_tuning(Bus& bus, const Tuning& tuning) {
    if (tuning.max_per_frame) {
        bus.set_max_per_frame(*tuning.max_per_frame);
    }
    if (tuning.time_budget) {
        bus.set_time_budget(*tuning.time_budget);
    }
    for (const auto& [name, category] : tuning.categories) {
        if (category.priority) {
            bus.set_priority(name, *category.priority);
        }
        if (category.limit) {
            bus.set_limit(name, *category.limit, category.overflow);
        }
    }
}

LinkResult<> apply_tuning(Bus& bus, const std::filesystem::path& file) {
    const LinkResult<Tuning> tuning = load_tuning(file);
    if (!tuning) {
        return LinkError{tuning.error()};
    }
    apply_tuning(bus, *tuning);
    return {};
}

} // namespace evscope
