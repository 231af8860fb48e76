#include "run_tuning.hpp"

#include <set>

namespace evscope {

Tuning tuning_of(const Model& model, const Tuning& also) {
    std::set<std::pair<Setting, CategoryId>> changed;
    for (const TuningChange& change : model.changes()) {
        changed.emplace(change.setting == Setting::overflow ? Setting::limit : change.setting, change.category);
    }
    Tuning tuning{model.settings().max_per_frame, model.settings().time_budget};
    for (const CategoryInfo& category : model.categories()) {
        const auto entry = also.categories.find(category.name);
        const CategoryTuning mentioned = entry != also.categories.end() ? entry->second : CategoryTuning{};
        if (mentioned.priority || category.priority != Priority::normal ||
            changed.contains({Setting::priority, category.id})) {
            tuning.categories[category.name].priority = category.priority;
        }
        if (mentioned.limit || category.limit != 0 || changed.contains({Setting::limit, category.id})) {
            tuning.categories[category.name].limit = category.limit;
            tuning.categories[category.name].overflow = category.overflow;
        }
    }
    return tuning;
}

TuningCommands commands_for(const Tuning& tuning, const Model& model) {
    TuningCommands result;
    if (tuning.max_per_frame && tuning.max_per_frame != model.settings().max_per_frame) {
        result.commands.emplace_back(command::SetMaxPerFrame{*tuning.max_per_frame});
    }
    if (tuning.time_budget && tuning.time_budget != model.settings().time_budget) {
        result.commands.emplace_back(command::SetTimeBudget{*tuning.time_budget});
    }
    for (const auto& [name, wanted] : tuning.categories) {
        const CategoryInfo* category = model.find_category(name);
        if (category == nullptr) {
            result.unknown_categories.push_back(name);
            continue;
        }
        if (wanted.priority && wanted.priority != category->priority) {
            result.commands.emplace_back(command::SetPriority{category->id, *wanted.priority});
        }
        if (wanted.limit && (wanted.limit != category->limit || wanted.overflow != category->overflow)) {
            result.commands.emplace_back(command::SetLimit{category->id, *wanted.limit, wanted.overflow});
        }
    }
    return result;
}

} // namespace evscope
