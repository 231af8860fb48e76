// Outliner: the entities that own posts and subscriptions. Selecting one narrows the other panels to it.
#include "panels/named_list.hpp"
#include "panels/panels.hpp"
#include "widgets/controls.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

enum class Field { name, rate, posts, calls, subscriptions, id, last_seen };

std::vector<Column> columns() {
    return {{"Owner", 8, Align::left, "", 1},
            {"Rate", 4, Align::right, "Its posts and sends each second, lately"},
            {"Posts", 4.4F},
            {"Calls", 4.4F, Align::right, "Of its subscribers"},
            {"Subscriptions"},
            {"Id", 4},
            {"Last seen", 5, Align::right, "The frame"}};
}

class Outliner final : public PanelView {
public:
    explicit Outliner(Session& session)
        : session_{session}, model_{session.model},
          list_{session, columns(), [this](OwnerId id, std::size_t column) { return cell(id, Field(column)); }} {}

    void draw() override {
        if (model_.owners().empty()) {
            empty_state("No owners yet.", "Pass evscope::Owner{id, \"name\"} to post or subscribe to list an entity.");
            return;
        }
        list_.update(search_with_owner(session_, search_), model_.owners().size(), [this] {
            std::vector<OwnerId> ids;
            for (const OwnerInfo& owner : model_.owners()) {
                if (search_.empty() || contains_ignoring_case(format_owner(model_, owner.id), search_)) {
                    ids.push_back(owner.id);
                }
            }
            return ids;
        });
        if (list_.ids().empty()) {
            empty_state("No owner matches.", "Clear the search to see them all.");
        } else {
            list_.draw();
        }
    }

private:
    [[nodiscard]] Cell cell(OwnerId id, Field field) const {
        const OwnerInfo* owner = model_.owner(id);
        if (owner == nullptr) {
            return {};
        }
        switch (field) {
        case Field::name:
            return {format_owner(model_, id), {}, id == session_.selected_owner() ? color::link : 0};
        case Field::rate:
            return rate_cell(model_.per_second(owner->rate));
        case Field::posts:
            return count_cell(owner->posts);
        case Field::calls:
            return count_cell(owner->calls);
        case Field::subscriptions:
            return count_cell(owner->subscriptions);
        case Field::id:
            return id_cell(raw(id));
        case Field::last_seen:
            return id_cell(raw(owner->last_seen));
        }
        return {};
    }

    Session& session_;
    const Model& model_;
    NamedList<OwnerId> list_;
    std::string search_;
};

} // namespace

std::unique_ptr<PanelView> make_outliner(Session& session) {
    return std::make_unique<Outliner>(session);
}

} // namespace evscope::ui
