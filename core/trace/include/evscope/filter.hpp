// The one filter language of the event log, breakpoints and the command line: `combat.* wait>3 amount>=50`.
#pragma once

#include <evscope/records.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace evscope {

/// What a filter can ask about one event. The views need last only for the call.
struct EventFacts {
    std::string_view category{};
    std::string_view owner_name{};
    std::string_view file{};
    OwnerId owner = OwnerId::none;
    std::uint32_t line = 0;
    EventId id{};
    FrameId frame{}; ///< Of posting.
    Frames wait{};
    std::uint64_t depth = 0; ///< Of the queue.
    Method method = Method::post;
    Priority priority = Priority::normal;
    Outcome outcome = Outcome::queued;
    Duration time{}; ///< Of all its handlers.
    const FieldType* schema = nullptr;
    std::span<const std::byte> payload{};
    EventId cause{};
    ThreadId thread{};
    bool lost = false; ///< It ended in a gap, so its outcome is `unknown`.
};

struct FilterError {
    std::size_t position = 0; ///< A byte offset into the filter's text.
    std::string message;
};

/// A property of an event that a filter can test. `field` is any part of the payload.
enum class Fact : std::uint8_t {
    category,
    owner,
    site,
    id,
    cause,
    frame,
    wait,
    depth,
    method,
    priority,
    outcome,
    time,
    thread,
    field
};

/// Immutable, cheap to copy, and safe to share between threads.
class Filter {
public:
    static constexpr std::size_t max_length = 4096;
    static constexpr std::size_t max_terms = 128;
    static constexpr std::size_t max_nesting = 16;

    /// Matches every event.
    Filter() = default;

    /// Never fails: a text that is wrong, or past a limit, gives a filter that has an `error` and matches nothing.
    [[nodiscard]] static Filter parse(std::string_view text);

    [[nodiscard]] const std::optional<FilterError>& error() const noexcept { return error_; }
    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    /// Whether it has no term and no error, and so matches every event.
    [[nodiscard]] bool empty() const noexcept { return !program_ && !error_; }
    /// Whether any term tests `fact`. The others need not be filled in.
    [[nodiscard]] bool uses(Fact fact) const noexcept { return (facts_ >> raw(fact) & 1U) != 0; }
    /// The payload fields that it names, as written, so that a caller can warn of one that no category has.
    [[nodiscard]] std::vector<std::string> fields() const;

    /// Allocates nothing.
    [[nodiscard]] bool matches(const EventFacts& event) const noexcept;

    struct Program;

private:
    std::string text_;
    std::optional<FilterError> error_;
    std::shared_ptr<const Program> program_;
    std::uint32_t facts_ = 0;
};

/// The names of one run, for completion. `filter_vocabulary` in evscope/search.hpp takes them from a model.
struct FilterVocabulary {
    std::vector<std::string> categories;
    std::vector<std::string> fields; ///< Dotted paths.
    std::vector<std::string> owners;
    std::vector<std::string> files;
};

/// Any of `candidates` can replace the bytes from `begin` up to `end`.
struct FilterCompletion {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::string> candidates; ///< Sorted, and quoted where they need it.
};

/// What could finish the word that ends at `cursor`.
[[nodiscard]] FilterCompletion complete_filter(std::string_view text, std::size_t cursor,
                                               const FilterVocabulary& vocabulary, std::size_t max_candidates = 50);

/// A term that matches exactly the category `name`, whatever characters it has.
[[nodiscard]] std::string category_term(std::string_view name);

/// Reads `250us`, `1.5ms`, `2 s` or `800ns`. Only 0 may go without a unit.
[[nodiscard]] std::optional<Duration> parse_duration(std::string_view text) noexcept;

} // namespace evscope
