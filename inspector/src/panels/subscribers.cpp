// Subscribers: handlers and mailboxes, category by category, in the order in which they are called.
#include "panels/named_list.hpp"
#include "panels/panels.hpp"
#include "widgets/controls.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

enum class Field { name, calls, mean, category, order, p99, worst, owner, site, kind };

std::vector<Column> columns() {
    return {{"Subscriber", 9, Align::left, "", 2},
            {"Calls", 4.6F},
            {"Mean", 4.6F, Align::right, "The time of one call"},
            {"Category", 8, Align::left, "", 2},
            {"Order", 3, Align::right, "Its turn among its category's subscribers"},
            {"p99", 5, Align::right, "99 calls in 100 take no longer"},
            {"Worst", 5},
            {"Owner", 6.5F, Align::left, "", 1},
            {"Subscribed at", 9, Align::left, "", 1},
            {"Kind", 5, Align::left}};
}

class Subscribers final : public PanelView {
public:
    explicit Subscribers(Session& session)
        : session_{session}, model_{session.model},
          list_{session, columns(), [this](SubscriberId id, std::size_t column) { return cell(id, Field(column)); }} {}

    void draw() override {
        if (model_.subscribers().empty()) {
            empty_state("No subscribers yet.", "They appear when the game calls subscribe(\"name\", handler).");
            return;
        }
        const std::optional<CategoryId> before = category_;
        follow_selection();
        const std::string scope = category_ ? format_category(model_, *category_) : "";
        const float reserved = category_ ? chip_width(scope) + ImGui::GetStyle().ItemSpacing.x : 0;
        const bool searched = search_with_owner(session_, search_, reserved);
        if (category_) {
            same_line_if_room(chip_width(scope));
            if (chip("category", scope)) {
                category_.reset();
            }
        }
        list_.update(searched || category_ != before, model_.subscribers().size(), [this] { return collect(); });
        if (list_.ids().empty()) {
            empty_state("No subscriber matches.", "Clear the search, or click a blue chip to lift it.");
            return;
        }
        list_.draw({}, [this](Canvas& canvas, Rect& part, std::size_t row, std::size_t column) {
            return Field(column) == Field::name && mute_switch(canvas, part, list_.ids()[row]);
        });
    }

private:
    /// Selecting a category narrows the list to it. Selecting one of its subscribers must not widen it again.
    void follow_selection() {
        if (std::exchange(followed_, session_.selection()) == session_.selection()) {
            return;
        }
        if (const auto* id = session_.selected<CategoryId>()) {
            category_ = *id;
        } else if (category_ != session_.selected_category()) {
            category_.reset();
        }
    }

    [[nodiscard]] bool wanted(const SubscriberInfo& subscriber) const {
        const auto matches = [&](Field field) {
            return contains_ignoring_case(cell(subscriber.id, field).text, search_);
        };
        return (session_.owner_scope == OwnerId::none || subscriber.owner == session_.owner_scope) &&
               (search_.empty() || matches(Field::name) || matches(Field::category) || matches(Field::owner) ||
                matches(Field::site));
    }

    [[nodiscard]] std::vector<SubscriberId> collect() const {
        std::vector<SubscriberId> ids;
        for (const CategoryInfo& category : model_.categories()) {
            if (category_ && category.id != *category_) {
                continue;
            }
            for (const SubscriberId id : category.subscribers) {
                const bool narrowed = !search_.empty() || session_.owner_scope != OwnerId::none;
                if (!narrowed || wanted(*model_.subscriber(id))) {
                    ids.push_back(id);
                }
            }
        }
        return ids;
    }

    [[nodiscard]] std::uint64_t turn_of(const SubscriberInfo& subscriber) const {
        const CategoryInfo* category = model_.category(subscriber.category);
        if (category == nullptr || !subscriber.active) {
            return 0;
        }
        return 1 + (std::ranges::lower_bound(category->subscribers, subscriber.id) - category->subscribers.begin());
    }

    [[nodiscard]] Cell cell(SubscriberId id, Field field) const {
        const SubscriberInfo* subscriber = model_.subscriber(id);
        if (subscriber == nullptr) {
            return {};
        }
        const ImU32 tint = category_color(subscriber->category);
        switch (field) {
        case Field::name:
            return {format_subscriber(model_, id), {}, subscriber->muted ? color::dim() : 0, tint};
        case Field::calls:
            return count_cell(subscriber->calls);
        case Field::mean:
            return time_cell(subscriber->mean());
        case Field::category:
            return {format_category(model_, subscriber->category)};
        case Field::order:
            return count_cell(turn_of(*subscriber));
        case Field::p99:
            return time_cell(subscriber->p99());
        case Field::worst:
            return time_cell(subscriber->worst());
        case Field::owner:
            return {format_owner(model_, subscriber->owner)};
        case Field::site:
            return dim_cell(format_site(model_, subscriber->site));
        case Field::kind:
            return dim_cell(subscriber->mailbox != MailboxId::none ? "mailbox" : subscriber->once ? "once" : "handler");
        }
        return {};
    }

    bool mute_switch(Canvas& canvas, Rect& part, SubscriberId id) {
        const SubscriberInfo* subscriber = model_.subscriber(id);
        const bool clicked =
            subscriber != nullptr && cell_switch(canvas, part, "M", subscriber->muted, "Mute: skip this subscriber",
                                                 session_.debugger.lacks(&Capabilities::mute));
        if (clicked) {
            session_.debugger.submit(command::MuteSubscriber{id, !subscriber->muted});
        }
        return clicked;
    }

    Session& session_;
    const Model& model_;
    NamedList<SubscriberId> list_;
    std::string search_;
    std::optional<CategoryId> category_;
    Selection followed_;
};

} // namespace

std::unique_ptr<PanelView> make_subscribers(Session& session) {
    return std::make_unique<Subscribers>(session);
}

} // namespace evscope::ui
