// Mailboxes: how far behind each reader is, and what one of them has not read.
#include "event_list.hpp"
#include "panels/named_list.hpp"
#include "panels/panels.hpp"
#include "widgets/text.hpp"

#include <set>

namespace evscope::ui {
namespace {

enum class Field { name, unread, oldest, last_read, delivered, read, dropped };

constexpr EventColumn content_columns[] = {EventColumn::category, EventColumn::payload, EventColumn::frame,
                                           EventColumn::site};

std::vector<Column> columns() {
    return {{"Mailbox", 8, Align::left, "", 1},
            {"Unread", 4.5F},
            {"Oldest unread", 7, Align::right, "How long it has waited"},
            {"Last read", 9.5F},
            {"Delivered"},
            {"Read"},
            {"Dropped"}};
}

std::vector<Column> unsorted(std::vector<Column> list) {
    for (Column& column : list) {
        column.sortable = false;
    }
    return list;
}

class Mailboxes final : public PanelView {
public:
    explicit Mailboxes(Session& session)
        : session_{session}, model_{session.model},
          list_{session, columns(), [this](MailboxId id, std::size_t column) { return cell(id, Field(column)); }} {}

    void draw() override {
        if (model_.mailboxes().empty()) {
            empty_state("No mailboxes yet.", "They appear when the game calls bus.subscribe(mailbox, \"category\").");
            return;
        }
        list_.update(search_with_owner(session_, search_), model_.mailboxes().size(), [this] { return collect(); });
        if (list_.ids().empty()) {
            empty_state("No mailbox matches.", "Clear the search, or click a blue chip to lift it.");
            return;
        }
        if (const auto* id = session_.selected<MailboxId>()) {
            opened_ = *id;
        }
        const MailboxInfo* opened = model_.mailbox(opened_ != MailboxId::none ? opened_ : fullest());
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const bool side_by_side = room.x > em(56);
        list_.draw(side_by_side ? ImVec2{room.x * 0.55F, 0} : ImVec2{0, room.y / 2});
        if (side_by_side) {
            ImGui::SameLine();
        }
        if (begin_child("contents", {}) && opened != nullptr) {
            draw_contents(*opened);
        }
        ImGui::EndChild();
    }

private:
    [[nodiscard]] std::vector<MailboxId> collect() const {
        std::set<MailboxId> owned;
        if (session_.owner_scope != OwnerId::none) {
            for (const SubscriberInfo& subscriber : model_.subscribers()) {
                if (subscriber.owner == session_.owner_scope) {
                    owned.insert(subscriber.mailbox);
                }
            }
        }
        std::vector<MailboxId> ids;
        for (const MailboxInfo& mailbox : model_.mailboxes()) {
            if ((mailbox.alive || model_.ended()) && contains_ignoring_case(mailbox.name, search_) &&
                (session_.owner_scope == OwnerId::none || owned.contains(mailbox.id))) {
                ids.push_back(mailbox.id);
            }
        }
        return ids;
    }

    /// The one to show until the user picks another. It changes only for one with more unread.
    MailboxId fullest() {
        const auto unread = [this](MailboxId id) {
            return model_.mailbox(id) != nullptr ? model_.mailbox(id)->unread() : 0;
        };
        if (refresh_.due(list_.ids().size())) {
            const MailboxId most = std::ranges::max(list_.ids(), {}, unread);
            const bool listed = std::ranges::find(list_.ids(), fullest_) != list_.ids().end();
            fullest_ = !listed || unread(most) > unread(fullest_) ? most : fullest_;
        }
        return fullest_;
    }

    [[nodiscard]] Cell age_cell(const std::optional<FrameId>& since, const char* suffix, const char* otherwise) const {
        if (!since) {
            return {otherwise, -1.0, color::dim()};
        }
        const std::uint64_t age = raw(model_.now()) - std::min(raw(*since), raw(model_.now()));
        return {format_quantity(age, "frame") + suffix, static_cast<double>(age)};
    }

    [[nodiscard]] Cell cell(MailboxId id, Field field) const {
        const MailboxInfo* mailbox = model_.mailbox(id);
        if (mailbox == nullptr) {
            return {};
        }
        switch (field) {
        case Field::name:
            return {format_mailbox(model_, id)};
        case Field::unread:
            return count_cell(mailbox->unread(), color::warning);
        case Field::oldest:
            return age_cell(mailbox->unread() > 0 ? mailbox->unread_since : std::nullopt, "", "-");
        case Field::last_read:
            return age_cell(mailbox->last_read, " ago", "never");
        case Field::delivered:
            return count_cell(mailbox->delivered);
        case Field::read:
            return count_cell(mailbox->read);
        case Field::dropped:
            return count_cell(mailbox->dropped, color::error);
        }
        return {};
    }

    void draw_contents(const MailboxInfo& mailbox) {
        const std::string name = format_mailbox(model_, mailbox.id);
        if (mailbox.unread() == 0) {
            empty_state(name + " has nothing unread.", "Select another mailbox to see what waits in it.");
            return;
        }
        const std::uint64_t untraced =
            mailbox.unread() - std::min<std::uint64_t>(mailbox.unread(), mailbox.contents.size());
        paragraph("Unread in " + name + (untraced > 0 ? "; " + format_count(untraced) + " more were not traced" : ""),
                  color::dim());
        contents_.draw(event_rows(session_, mailbox.contents.size(), content_columns,
                                  [&](std::size_t row) { return model_.event(mailbox.contents[row]); }));
    }

    Session& session_;
    const Model& model_;
    NamedList<MailboxId> list_;
    Table contents_{unsorted(describe(content_columns))};
    std::string search_;
    MailboxId opened_ = MailboxId::none;
    MailboxId fullest_ = MailboxId::none;
    Refresh refresh_;
};

} // namespace

std::unique_ptr<PanelView> make_mailboxes(Session& session) {
    return std::make_unique<Mailboxes>(session);
}

} // namespace evscope::ui
