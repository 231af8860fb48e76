// The parts of the Details panel: a page for each kind of selection, and the rows that they share.
#pragma once

#include "task.hpp"
#include "toolbar.hpp"
#include "widgets/property_grid.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>
#include <evscope/why_not.hpp>

namespace evscope::ui {

/// Made when something is selected, and dropped when something else is.
class DetailsPage {
public:
    struct Heading {
        std::string_view kind;
        std::string name;
        ImU32 swatch = 0;
    };

    virtual ~DetailsPage() = default;
    [[nodiscard]] virtual Heading heading() const = 0;
    /// Returns false if the model no longer knows the thing.
    virtual bool draw(PropertyGrid& grid) = 0;
};

std::unique_ptr<DetailsPage> make_page(Session& session, std::monostate bus);
std::unique_ptr<DetailsPage> make_page(Session& session, FrameId id);
std::unique_ptr<DetailsPage> make_page(Session& session, EventId id);
std::unique_ptr<DetailsPage> make_page(Session& session, CategoryId id);
std::unique_ptr<DetailsPage> make_page(Session& session, SubscriberId id);
std::unique_ptr<DetailsPage> make_page(Session& session, MailboxId id);
std::unique_ptr<DetailsPage> make_page(Session& session, OwnerId id);
std::unique_ptr<DetailsPage> make_page(Session& session, SiteId id);

/// A row whose value selects `target`. It is left out if there is no such thing.
void link_row(Session& session, PropertyGrid& grid, std::string_view name, const Selection& target);
/// The link, then Copy and Open.
void site_rows(Session& session, PropertyGrid& grid, std::string_view name, SiteId id);
void count_rows(PropertyGrid& grid, const Counts& counts);
/// Says so if `waits` lacks events that `counts` has.
void wait_percentile_row(PropertyGrid& grid, const Histogram& waits, const Counts& counts);
void rate_row(const Model& model, PropertyGrid& grid, const Rate& rate);
void mute_row(Session& session, PropertyGrid& grid, bool muted, const Command& flip);

/// Calls `add` for the first few of `items`, and says how many are left.
template <class Items, class Add> void list_rows(PropertyGrid& grid, const Items& items, const Add& add) {
    constexpr std::size_t most_rows = 24;
    std::size_t listed = 0;
    for (const auto& item : items) {
        if (listed++ == most_rows) {
            grid.note("and " + format_count(std::size(items) - most_rows) + " more", color::dim());
            return;
        }
        add(item);
    }
}

/// Starts or advances `task`, and shows its progress if it is slow. Returns its latest result.
template <class JobType, class... Arguments>
const auto& answer(Session& session, PropertyGrid& grid, Task<JobType>& task, const Arguments&... arguments) {
    constexpr std::uint64_t frames_between_answers = 30;
    if (task.wanted(session, frames_between_answers)) {
        task.start(arguments...);
    }
    task.step(session);
    if (task.has_progress()) {
        grid.wide({}, [&] { task.draw_progress("Searching"); });
    }
    return task.result();
}

/// "Why didn't it fire?" for a category or a subscriber.
class FiringSection {
public:
    void draw(Session& session, PropertyGrid& grid, FireQuery query);

private:
    Task<WhyNot> task_;
    std::size_t range_ = 0;
};

/// A payload's fields, which can be edited and posted if the source allows it.
class PayloadEditor {
public:
    PayloadEditor(CategoryId category, bool untyped, FieldType type, const FieldValue& value)
        : category_{category}, untyped_{untyped}, type_{std::move(type)}, original_{value}, value_{value} {}

    [[nodiscard]] const FieldType& type() const { return type_; }
    /// With a reason in `unavailable`, the fields are only shown.
    void draw(Session& session, PropertyGrid& grid, const char* action, std::string_view unavailable);

private:
    void draw_field(Session& session, PropertyGrid& grid, const std::string& path, const FieldType& type,
                    FieldValue& value, bool editable);
    void edit(const std::string& name, const FieldType& type, FieldValue& value);
    void accept(const std::string& name, const FieldType& type, FieldValue& value, std::string_view text);

    CategoryId category_;
    bool untyped_;
    FieldType type_;
    FieldValue original_;
    FieldValue value_;
    ValueFields fields_;
    std::string error_;
};

} // namespace evscope::ui
