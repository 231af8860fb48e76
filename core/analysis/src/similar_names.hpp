// Finds the name that another was probably meant to be.
#pragma once

#include <evscope/model.hpp>

#include <functional>

namespace evscope::analysis {

/// Among the other categories that `eligible` accepts, the one nearest to `name`, if it is near enough to be a slip:
/// a letter or two, case, a separator, or a missing prefix. Names that differ only in a number are not slips.
[[nodiscard]] const CategoryInfo* similar_category(const Model& model, std::string_view name,
                                                   const std::function<bool(const CategoryInfo&)>& eligible);

} // namespace evscope::analysis
