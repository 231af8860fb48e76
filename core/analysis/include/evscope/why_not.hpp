// Why didn't it fire? A verdict, with its evidence, for a category or a subscriber over a range of frames.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

namespace evscope {

struct FireQuery {
    /// A category's name, which need not exist. Not used if `subscriber` is set.
    std::string category;
    SubscriberId subscriber = SubscriberId::none;
    FrameRange range;
};

enum class FireVerdict : std::uint8_t {
    unknown, ///< A gap, or the end of the history, hides the answer.
    fired,
    never_posted,
    similar_name, ///< Never posted, but a category with nearly this name was.
    still_queued,
    coalesced,
    dropped,
    cancelled,
    muted,
    no_subscriber,
    subscribed_late,
    left_early,
    untyped, ///< The messages had no payload of the type that the handler takes.
    unread,  ///< Delivered to a mailbox, where it waits.
};

struct FireFinding {
    FireVerdict verdict = FireVerdict::unknown;
    std::uint64_t events = 0;
    FrameRange frames{FrameId{}, FrameId{}};
    EventId example{};                  ///< `none` if no such event is in the history.
    std::optional<CategoryId> category; ///< For `similar_name`, the other one.
    SubscriberId subscriber{};          ///< The one concerned, if any.
    MailboxId mailbox{};
    std::string sentence;
};

struct FireReport {
    FireVerdict verdict = FireVerdict::unknown; ///< That of the first finding.
    std::optional<CategoryId> category;
    SubscriberId subscriber{};
    FrameRange frames{FrameId{}, FrameId{}}; ///< Those looked at.
    Counts counts;                           ///< The category's, over those frames.
    std::uint64_t fired = 0;                 ///< Events known to have been heard.
    /// Never empty. The reasons for not firing come first, that of most events leading; then `unknown` and `fired`.
    std::vector<FireFinding> findings;
    std::string sentence;
};

class WhyNot final : public Job {
public:
    explicit WhyNot(FireQuery query);
    WhyNot(WhyNot&&) noexcept;
    WhyNot& operator=(WhyNot&&) noexcept;
    ~WhyNot() override;

    /// Complete once `done()`.
    [[nodiscard]] const FireReport& result() const noexcept;

private:
    bool advance(const Model& model) override;
    class Inquiry;
    std::unique_ptr<Inquiry> inquiry_;
};

[[nodiscard]] FireReport why_not(const Model& model, const FireQuery& query);

/// The subscribers with this name or mailbox name, oldest first. A wildcard has one for each category.
[[nodiscard]] std::vector<SubscriberId> find_subscribers(const Model& model, std::string_view name);

/// A stable name, such as `never-posted`.
[[nodiscard]] std::string_view to_string(FireVerdict verdict) noexcept;

} // namespace evscope
