// Problems: faults that small rules find in a run, each with its evidence and a suggested fix.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

namespace evscope {

enum class Rule : std::uint8_t {
    backlog,
    drops,
    feedback,
    slow_handler,
    starved,
    unheard,
    unread_mailbox,
    subscription_leak,
    coalescible
};
inline constexpr std::size_t rule_count = 9;

enum class Severity : std::uint8_t { error, warning, hint };

struct Problem {
    Rule rule = Rule::backlog;
    Severity severity = Severity::warning;
    /// `rule:subject`, such as `drops:ai.footstep`. The same fault has the same key in every search; it is what
    /// `ProblemOptions::silenced` takes.
    std::string key;
    std::optional<CategoryId> category; ///< The one to blame.
    std::optional<CategoryId> related;  ///< The likely spelling; or the category that starves this one.
    SubscriberId subscriber{};
    MailboxId mailbox{};
    SiteId site{};
    EventId example{};
    FrameRange frames{FrameId{}, FrameId{}}; ///< Where the evidence is.
    std::uint64_t count = 0;                 ///< Of the events, calls or subscriptions concerned.
    std::string title;                       ///< A few words.
    std::string sentence;                    ///< The evidence.
    std::string fix;
};

struct ProblemOptions {
    /// Each is a rule's name, a problem's key, or a key with a pattern: `coalescible`, `unheard:debug.*`.
    std::vector<std::string> silenced;
    /// A call that takes longer is slow.
    Duration slow_call = std::chrono::milliseconds{1};
};

struct ProblemReport {
    static constexpr std::size_t max_per_rule = 20;

    std::vector<Problem> problems; ///< By severity, then by rule, then the worst first.
    std::vector<Problem> silenced;
    std::uint64_t omitted = 0; ///< Problems past `max_per_rule`.
    /// The rules that need every event, when some are missing: they may have overlooked a fault.
    std::vector<Rule> partial;
    std::string sentence; ///< `no problems`, `2 problems, 1 silenced`
};

/// Looks at the whole run, as far as the model remembers it.
class ProblemSearch final : public Job {
public:
    explicit ProblemSearch(ProblemOptions options = {});
    ProblemSearch(ProblemSearch&&) noexcept;
    ProblemSearch& operator=(ProblemSearch&&) noexcept;
    ~ProblemSearch() override;

    /// Complete once `done()`.
    [[nodiscard]] const ProblemReport& result() const noexcept;

private:
    bool advance(const Model& model) override;
    struct Scan;
    std::unique_ptr<Scan> scan_;
};

[[nodiscard]] ProblemReport find_problems(const Model& model, const ProblemOptions& options = {});

/// A stable name, such as `slow-handler`.
[[nodiscard]] std::string_view to_string(Rule rule) noexcept;
[[nodiscard]] std::string_view to_string(Severity severity) noexcept;
/// The rule that an entry of `ProblemOptions::silenced` names, or nothing: an entry to refuse.
[[nodiscard]] std::optional<Rule> parse_rule(std::string_view entry) noexcept;

} // namespace evscope
