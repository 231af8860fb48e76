// A gate for a game's own CI: whether a run kept to stated budgets.
#pragma once

#include <evscope/problems.hpp>

namespace evscope {

/// Only the budgets that are set are checked. Each is the most that is allowed.
struct Budgets {
    std::optional<Frames> wait;         ///< Events that still wait count with their wait so far.
    std::optional<std::uint64_t> depth; ///< After a drain.
    std::optional<std::uint64_t> drops;
    std::optional<Duration> drain_time;
    std::optional<std::uint64_t> problems; ///< Those not silenced.
    /// The percent of events that must keep to `wait`, and of drains that must keep to `drain_time`.
    double percentile = 100;
    ProblemOptions problem_options;
};

enum class CheckStatus : std::uint8_t {
    passed,
    unknown, ///< Nothing known breaks the budget, but the records do not cover the whole run.
    failed
};

struct BudgetCheck {
    std::string_view name; ///< `wait`, `depth`, `drops`, `drain-time` or `problems`.
    CheckStatus status = CheckStatus::passed;
    std::uint64_t limit = 0; ///< A count; for `drain-time`, nanoseconds.
    std::uint64_t actual = 0;
    std::optional<FrameId> frame;       ///< The worst, if known.
    std::optional<CategoryId> category; ///< The worst, if known.
    std::string sentence;
};

struct CheckReport {
    CheckStatus status = CheckStatus::passed; ///< The worst of `checks`.
    std::vector<BudgetCheck> checks;
    ProblemReport problems; ///< Filled if that budget is set.
    std::string sentence;
};

/// Blocks; with a budget for problems it reads every event.
[[nodiscard]] CheckReport check(const Model& model, const Budgets& budgets);

[[nodiscard]] std::string_view to_string(CheckStatus status) noexcept;

} // namespace evscope
