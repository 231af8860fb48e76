#include "words.hpp"

#include <evscope/diff.hpp>
#include <evscope/payload.hpp>

#include <algorithm>
#include <map>

namespace evscope {
namespace {

using namespace analysis;

/// One run's event, with its frame counted from that run's first.
struct Side {
    const Model& model;
    std::optional<EventInfo> event;

    Side(const Model& run, std::uint64_t index) : model{run} {
        if (index < run.rows().size()) {
            event = run.event_at(run.rows()[index]);
        }
    }

    [[nodiscard]] std::uint64_t frame() const { return raw(event->posted) - raw(model.first_frame()); }

    /// Whether nothing that could come before this event, or before the run's end, is missing.
    [[nodiscard]] bool complete_so_far() const {
        const FrameId end = event ? std::max(event->posted, model.first_frame()) : model.now();
        return model.has_detail({model.first_frame(), FrameId{raw(end) + 1}});
    }

    [[nodiscard]] std::string text() const {
        if (!event) {
            return "no more events";
        }
        const std::string payload = payload_text(*event->schema, event->payload);
        const std::string owner = format_owner(model, event->owner);
        return format_category(model, event->category) + (payload.empty() ? "" : " " + payload) +
               (owner.empty() ? "" : " by " + owner) + ", " + std::string{to_string(event->method)} + " in " +
               format_frames(FrameRange::only(event->posted)) + ", " + std::string{format_outcome(*event)} + " after " +
               frames_text(event->wait);
    }
};

std::string_view first_mismatch(const Side& a, const Side& b) {
    if (!a.event || !b.event) {
        return "missing";
    }
    const EventInfo& x = *a.event;
    const EventInfo& y = *b.event;
    if (a.model.category(x.category)->name != b.model.category(y.category)->name) {
        return "category";
    }
    // One that still waits has no end to compare yet, unless the other ended after a shorter wait.
    const bool unsettled = x.lost || y.lost || (x.waiting() && x.wait <= y.wait) || (y.waiting() && y.wait <= x.wait);
    const std::pair<std::string_view, bool> tests[] = {{"frame", a.frame() == b.frame()},
                                                       {"method", x.method == y.method},
                                                       {"owner", x.owner == y.owner},
                                                       {"payload", std::ranges::equal(x.payload, y.payload)},
                                                       {"outcome", unsettled || x.outcome == y.outcome},
                                                       {"wait", unsettled || x.wait == y.wait}};
    for (const auto& [what, same] : tests) {
        if (!same) {
            return what;
        }
    }
    return {};
}

/// How far apart two sets of counts are, handler time aside.
std::uint64_t distance(const Counts& a, const Counts& b) {
    std::uint64_t sum = 0;
    for (const auto field :
         {&Counts::posted, &Counts::dispatched, &Counts::coalesced, &Counts::dropped, &Counts::queued, &Counts::sent,
          &Counts::unheard, &Counts::muted, &Counts::cancelled, &Counts::wait_max}) {
        sum += std::max(a.*field, b.*field) - std::min(a.*field, b.*field);
    }
    return sum + (a.wait_total != b.wait_total ? 1 : 0);
}

std::vector<CategoryDiff> compare_categories(const Model& a, const Model& b) {
    std::map<std::string_view, CategoryDiff> by_name;
    for (const CategoryInfo& category : a.categories()) {
        by_name[category.name] = {.name = category.name, .id_a = category.id, .a = category.totals};
    }
    for (const CategoryInfo& category : b.categories()) {
        CategoryDiff& row = by_name[category.name];
        row.name = category.name;
        row.id_b = category.id;
        row.b = category.totals;
    }
    std::vector<CategoryDiff> rows;
    for (auto& [name, row] : by_name) {
        row.differs = distance(row.a, row.b) > 0;
        rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(rows, std::greater{}, [](const CategoryDiff& row) { return distance(row.a, row.b); });
    return rows;
}

} // namespace

bool RunComparison::advance(const Model& b) {
    // Rows are compared by their place in each log, which holds only while neither has lost its beginning.
    const FrameRange start_a = FrameRange::only(a_->first_frame());
    result_.known = a_->has_detail(start_a) && b.has_detail(FrameRange::only(b.first_frame()));
    const std::uint64_t total = std::max(a_->rows().size(), b.rows().size());
    const std::uint64_t end = std::min(total, result_.events_alike + slice);
    std::string_view what;
    while (result_.known && result_.events_alike < end &&
           (what = first_mismatch({*a_, result_.events_alike}, {b, result_.events_alike})).empty()) {
        ++result_.events_alike;
    }
    set_progress(result_.events_alike, total);
    if (result_.known && what.empty() && result_.events_alike < total) {
        return false;
    }
    const Side x{*a_, result_.events_alike};
    const Side y{b, result_.events_alike};
    result_.known = result_.known && x.complete_so_far() && y.complete_so_far();
    if (result_.known && !what.empty()) {
        result_.first = {what,
                         result_.events_alike,
                         x.event ? x.event->id : EventId::none,
                         y.event ? y.event->id : EventId::none,
                         x.text(),
                         y.text()};
    }
    conclude(b);
    return true;
}

void RunComparison::conclude(const Model& b) {
    result_.categories = compare_categories(*a_, b);
    result_.totals_a = a_->totals();
    result_.totals_b = b.totals();
    result_.frames_a = raw(a_->now()) - raw(a_->first_frame());
    result_.frames_b = raw(b.now()) - raw(b.first_frame());
    const auto differing =
        static_cast<std::uint64_t>(std::ranges::count(result_.categories, true, &CategoryDiff::differs));
    result_.same = result_.known && !result_.first && differing == 0;
    if (result_.same) {
        result_.sentence = "the runs are the same in all " + events_text(result_.events_alike);
        return;
    }
    result_.sentence = differing == 0 ? "the counts are the same"
                                      : "the counts differ in " + format_quantity(differing, "category", "categories") +
                                            ", most in " + printable(result_.categories.front().name);
    if (result_.first) {
        result_.sentence += "; after " + events_text(result_.events_alike) + " alike, A has " + result_.first->text_a +
                            ", and B has " + result_.first->text_b;
    } else if (!result_.known) {
        result_.sentence += "; the first differing event is unknown, since not all events are in the records";
    }
}

RunDiff diff(const Model& a, const Model& b) {
    return result_of(RunComparison{a}, b);
}

} // namespace evscope
