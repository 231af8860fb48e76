// Details of one event: its payload, why it was late, its handlers, and its causes and effects.
#include "actions.hpp"
#include "panels/details.hpp"
#include "widgets/text.hpp"

#include <evscope/causes.hpp>
#include <evscope/why_late.hpp>

#include <set>

namespace evscope::ui {
namespace {

constexpr std::size_t most_ancestors_listed = 12;
constexpr std::size_t most_tree_rows = 200;
constexpr std::size_t most_children_listed = 12;
constexpr std::uint32_t levels_open_at_first = 2;

class EventPage final : public DetailsPage {
public:
    EventPage(Session& session, EventId id) : session_{session}, model_{session.model}, id_{id} {}

    [[nodiscard]] Heading heading() const override {
        const std::optional<EventInfo> event = model_.event(id_);
        const std::string number = '#' + std::to_string(raw(id_));
        return event ? Heading{"event", format_category(model_, event->category) + ' ' + number,
                               category_color(event->category)}
                     : Heading{"event", number};
    }

    bool draw(PropertyGrid& grid) override {
        const std::optional<EventInfo> event = model_.event(id_);
        if (!event) {
            return false;
        }
        if (grid.section("Event")) {
            draw_summary(grid, *event);
        }
        if (!is_immediate(event->method) && (event->wait.count > 0 || event->waiting()) &&
            grid.section("Why was it late?")) {
            draw_lateness(grid);
        }
        if (grid.section("Payload")) {
            draw_payload(grid, *event);
        }
        if (event->delivered() && grid.section("Handlers")) {
            draw_calls(grid);
        }
        if (grid.section("Causes and effects")) {
            draw_causes(grid);
        }
        if (grid.section("Origin")) {
            draw_origin(grid, *event);
        }
        return true;
    }

private:
    void draw_summary(PropertyGrid& grid, const EventInfo& event) {
        if (model_.stopped_at() == id_) {
            grid.note("A breakpoint holds the queue before this event's handlers.", color::warning);
        }
        link_row(session_, grid, "Category", event.category);
        grid.row("Outcome", format_outcome(event), color_of(event));
        link_row(session_, grid, "Merged into", event.survivor);
        link_row(session_, grid, "Posted in", event.posted);
        grid.row("Wait", format_quantity(event.wait.count, "frame"), event.wait.count > 0 ? color::warning : 0);
        if (const std::optional<std::uint64_t> place = model_.queue_position(id_)) {
            grid.row("Place in queue", format_count(*place + 1));
        } else if (event.delivered() && event.wait.count > 0) {
            link_row(session_, grid, "Handled in", event.ended());
        }
    }

    void draw_origin(PropertyGrid& grid, const EventInfo& event) {
        site_rows(session_, grid, "Posted at", event.site);
        link_row(session_, grid, "Owner", event.owner);
        link_row(session_, grid, "Caused by", event.cause);
        grid.row("Method", to_string(event.method));
        if (event.method == Method::post_latest || event.method == Method::post_merged) {
            grid.row("Key", std::to_string(event.key));
        } else if (event.method == Method::post_after) {
            grid.row("Timer set", format_quantity(event.key, "frame") + " before");
        }
        grid.row("Priority", to_string(event.priority));
        grid.row("Thread", event.thread == ThreadId::bus ? "the bus's" : "worker " + std::to_string(raw(event.thread)));
    }

    void draw_payload(PropertyGrid& grid, const EventInfo& event) {
        if (!payload_ || payload_->type() != *event.schema) {
            const std::optional<FieldValue> value = decode_payload(*event.schema, event.payload);
            if (!value) {
                grid.note("Its payload was not recorded in full.", color::dim());
                return;
            }
            payload_.emplace(event.category, event.untyped, *event.schema, *value);
        }
        payload_->draw(session_, grid, "Post again", cannot_repost(session_, event));
    }

    void draw_lateness(PropertyGrid& grid) {
        const auto& lateness = answer(session_, grid, lateness_, id_);
        if (!lateness) {
            return;
        }
        grid.note(lateness->sentence, color::warning);
        list_rows(grid, lateness->blame, [&](const Blame& blame) {
            const std::string who = format_category(model_, blame.category);
            grid.wide(who, [&] {
                Canvas canvas{"blame", {std::max(ImGui::GetContentRegionAvail().x - inset(), 1.0F), em(2.5F)}};
                Rect part = canvas.area();
                const float share =
                    static_cast<float>(blame.events) / static_cast<float>(std::max<std::uint64_t>(lateness->ahead, 1));
                canvas.fill(Rect{part}.cut_left(std::max(part.width() * share, 2.0F)),
                            faded(category_color(blame.category), 0.25F));
                part = part.shrunk(inset(), 1);
                Rect first = part.cut_top(part.height() / 2);
                const std::string count =
                    format_count(blame.events) + " (" + format_percent(blame.events, lateness->ahead) + ')';
                canvas.text(first.cut_right(text_width(count) + inset()), count, color::text(), Align::right);
                canvas.text(first, who, canvas.hovered() ? color::link : color::text());
                canvas.text(part, format_site(model_, blame.site) + ", " + format_duration(blame.time), color::dim());
                if (canvas.clicked()) {
                    session_.select(blame.category);
                }
            });
        });
        if (!lateness->frames.empty() && grid.link("Evidence", format_frames(lateness->frames))) {
            session_.show_frames(lateness->frames);
        }
    }

    void draw_calls(PropertyGrid& grid) {
        const std::vector<CallInfo> calls = model_.calls(id_);
        if (calls.empty()) {
            grid.note("No handler was called.", color::dim());
        }
        list_rows(grid, calls,
                  [&](const CallInfo& call) { link_row(session_, grid, format_duration(call.time), call.subscriber); });
    }

    void draw_causes(PropertyGrid& grid) {
        const auto& tree = answer(session_, grid, causes_, id_);
        if (!tree) {
            return;
        }
        grid.note(tree->sentence);
        const std::span ancestors =
            std::span{tree->ancestors}.last(std::min(tree->ancestors.size(), most_ancestors_listed));
        if (ancestors.size() < tree->ancestors.size()) {
            grid.note(format_quantity(tree->ancestors.size() - ancestors.size(), "earlier cause"), color::dim());
        }
        for (const CauseNode& ancestor : ancestors) {
            draw_node(grid, ancestor, 0, false);
        }
        tree_rows_ = 0;
        if (!tree->nodes.empty()) {
            draw_branch(grid, *tree, tree->nodes.front(), ancestors.empty() ? 0 : 1);
        }
    }

    [[nodiscard]] bool is_open(const CauseNode& node) const {
        return (node.depth < levels_open_at_first) != flipped_.contains(node.event);
    }

    void draw_branch(PropertyGrid& grid, const CauseTree& tree, const CauseNode& node, std::uint32_t indent) {
        ++tree_rows_;
        draw_node(grid, node, indent, !node.children.empty());
        if (!is_open(node)) {
            return;
        }
        std::size_t listed = 0;
        for (; listed < std::min(node.children.size(), most_children_listed) && tree_rows_ < most_tree_rows; ++listed) {
            draw_branch(grid, tree, tree.nodes[node.children[listed]], indent + 1);
        }
        if (listed < node.children.size() &&
            grid.link("", "all " + format_count(node.children.size()) + " in the Event log")) {
            session_.show_in_log("cause=" + std::to_string(raw(node.event)));
        }
    }

    void draw_node(PropertyGrid& grid, const CauseNode& node, std::uint32_t indent, bool folds) {
        const std::string name = format_category(model_, node.category);
        grid.wide(name, [&] {
            Canvas canvas{"node", {std::max(ImGui::GetContentRegionAvail().x - inset(), 1.0F), em()}};
            Rect part = canvas.area();
            part.cut_left(std::min(em(0.6F) * static_cast<float>(indent), part.width() / 3));
            const Rect handle = part.cut_left(em());
            if (folds) {
                canvas.arrow(handle.center(), is_open(node) ? Direction::down : Direction::right, color::dim());
            }
            const std::string cost = format_duration(std::max(node.total_time, node.time));
            canvas.text(part.cut_right(text_width(cost) + inset()), cost, color::dim(), Align::right);
            paint_swatch(canvas, part, category_color(node.category));
            canvas.text(part, name, node.event == id_ ? color::white : color::link);
            if (canvas.hovered(part)) {
                tooltip(name + " #" + std::to_string(raw(node.event)) + ", from " + format_site(model_, node.site) +
                        "\nposted in frame " + format_count(raw(node.posted)) + ", waited " +
                        format_quantity(node.wait.count, "frame") + "\nits own handlers took " +
                        format_duration(node.time));
            }
            if (folds && canvas.pressed(handle) && flipped_.erase(node.event) == 0) {
                flipped_.insert(node.event);
            } else if (canvas.pressed(part)) {
                session_.select(node.event);
            }
        });
    }

    Session& session_;
    const Model& model_;
    EventId id_;
    std::optional<PayloadEditor> payload_;
    Task<WhyLate> lateness_;
    Task<CauseSearch> causes_;
    std::set<EventId> flipped_; ///< The nodes that the user folded or unfolded.
    std::size_t tree_rows_ = 0;
};

} // namespace

std::unique_ptr<DetailsPage> make_page(Session& session, EventId id) {
    return std::make_unique<EventPage>(session, id);
}

} // namespace evscope::ui
