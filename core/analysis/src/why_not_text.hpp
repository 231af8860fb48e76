// The sentence for each reason why something did not fire.
#pragma once

#include <evscope/why_not.hpp>

namespace evscope::analysis {

/// `name` is the category's as it is to be shown; it need not exist.
[[nodiscard]] std::string finding_text(const Model& model, const FireReport& report, const std::string& name,
                                       const FireFinding& it);

} // namespace evscope::analysis
