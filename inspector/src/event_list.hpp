// Lists of events: their columns, the filter box above them, and the scan that picks and orders them.
#pragma once

#include "session.hpp"
#include "widgets/controls.hpp"
#include "widgets/table.hpp"

#include <evscope/job.hpp>

namespace evscope::ui {

enum class EventColumn : std::uint8_t {
    id,
    frame,
    category,
    outcome,
    wait,
    time,
    payload,
    owner,
    site,
    method,
    priority
};

Column describe(EventColumn column);
std::vector<Column> describe(std::span<const EventColumn> columns);
Cell event_cell(const Model& model, const std::optional<EventInfo>& event, EventColumn column);

/// Rows that select their events. `event_at` gives nothing for one that has left the history.
Rows event_rows(Session& session, std::size_t count, std::span<const EventColumn> columns,
                std::function<std::optional<EventInfo>(std::size_t row)> event_at);

using EventKey = std::function<double(const Model&, const EventInfo&)>;
/// Lowest first. Names sort by the alphabet.
EventKey sort_key(const Model& model, EventColumn column, bool descending);

/// The matching events with the lowest keys. However many match, it keeps `capacity`.
class EventScan final : public Job {
public:
    static constexpr std::size_t capacity = 100'000;

    struct Query {
        RowRange rows;
        bool older_too = false; ///< Also those that are older than the log.
        std::function<bool(const Model&, const EventInfo&)> keep;
        EventKey key;
    };
    struct Found {
        std::vector<EventId> events;
        std::uint64_t matches = 0;
        std::map<CategoryId, std::uint64_t> by_category; ///< Only with `older_too`, when it is whole.
    };

    explicit EventScan(Query query) : query_{std::move(query)}, next_{query_.rows.begin} {}
    [[nodiscard]] const Found& result() const { return found_; }

private:
    bool advance(const Model& model) override;
    void consider(const Model& model, const EventInfo& event);
    bool unload();

    Query query_;
    Row next_;
    EventId last_older_{};
    std::vector<std::pair<double, EventId>> heap_;
    Found found_;
};

/// All that waited when `frame` ended, by priority and then in posting order.
EventScan::Query queue_after(const Model& model, const FrameInfo& frame);

/// Completes the filter language. `offset` bytes come before the filter on its line.
class FilterCompleter {
public:
    Suggestions complete(const Model& model, std::string_view typed, std::size_t offset = 0);

private:
    FilterVocabulary vocabulary_;
    std::optional<std::uint64_t> names_revision_;
};

/// While the text has an error, the last good filter stays in force.
class FilterBox {
public:
    /// Returns whether `filter` changed, by typing or because the owner that narrows the panels did.
    bool draw(Session& session, float width);
    /// A line that says what is wrong, if anything is.
    void draw_mistake() const;
    void set(const Model& model, std::string text);

    /// Narrowed to the session's owner.
    [[nodiscard]] const Filter& filter() const { return scoped_; }
    [[nodiscard]] const std::string& text() const { return input_.text; }
    [[nodiscard]] bool valid() const { return !error_; }

private:
    void parse(const Model& model);

    CompletingInput input_;
    FilterCompleter completer_;
    std::string good_text_;
    Filter scoped_;
    std::optional<FilterError> error_;
    std::string warning_;
};

} // namespace evscope::ui
