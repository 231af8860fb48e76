// Details of the things that a game names: categories, subscribers, mailboxes, owners and call sites.
#include "actions.hpp"
#include "panels/details.hpp"
#include "widgets/table.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

/// Those of a long list that concern one page, looked for again only now and then.
template <class Item> class Related {
public:
    template <class All, class Pick> const std::vector<Item>& among(const All& all, const Pick& pick) {
        if (refresh_.due(all.size())) {
            items_.clear();
            for (const auto& candidate : all) {
                if (const std::optional<Item> item = pick(candidate)) {
                    items_.push_back(*item);
                }
            }
        }
        return items_;
    }

private:
    Refresh refresh_;
    std::vector<Item> items_;
};

template <class Id> class NamePage : public DetailsPage {
public:
    NamePage(Session& session, Id id) : session_{session}, model_{session.model}, id_{id} {}

protected:
    /// The section of subscriptions whose `member` is this page's thing.
    void draw_subscriptions(PropertyGrid& grid, Id SubscriberRecord::* member) {
        const auto& ids = subscriptions_.among(model_.subscribers(), [&](const SubscriberInfo& subscriber) {
            const bool listed = subscriber.*member == id_ && (subscriber.active || model_.ended());
            return listed ? std::optional{std::pair{subscriber.category, subscriber.id}} : std::nullopt;
        });
        if (!ids.empty() && grid.section("Subscriptions")) {
            list_rows(grid, ids, [&](const auto& pair) {
                link_row(session_, grid, format_category(model_, pair.first), pair.second);
            });
        }
    }

    /// The section of flows whose `end` is this page's thing, as links to their `other` end.
    template <class Other>
    void draw_flows(PropertyGrid& grid, std::string_view title, Id FlowEdge::* end, Other FlowEdge::* other) {
        const auto& flows = flows_.among(model_.flows(), [&](const FlowEdge& flow) {
            return flow.*end == id_ ? std::optional{flow} : std::nullopt;
        });
        if (!flows.empty() && grid.section(title)) {
            list_rows(grid, flows, [&](const FlowEdge& flow) {
                link_row(session_, grid, format_quantity(flow.events, "event"), flow.*other);
            });
        }
    }

    void draw_event_actions(PropertyGrid& grid, const std::string& filter) {
        grid.wide("Show events Break", [&] {
            if (button("Show events", "Filter the Event log to them.")) {
                session_.show_in_log(filter);
            }
            same_line_if_room(button_width("Break"));
            if (button("Break", "Hold the queue before the next one's handlers.",
                       session_.debugger.lacks(&Capabilities::hold))) {
                break_on(session_, filter);
            }
        });
    }

    Session& session_;
    const Model& model_;
    Id id_;

private:
    Related<std::pair<CategoryId, SubscriberId>> subscriptions_;
    Related<FlowEdge> flows_;
};

class CategoryPage final : public NamePage<CategoryId> {
public:
    using NamePage::NamePage;

    [[nodiscard]] Heading heading() const override {
        return {"category", format_category(model_, id_), category_color(id_)};
    }

    bool draw(PropertyGrid& grid) override {
        const CategoryInfo* category = model_.category(id_);
        if (category == nullptr) {
            return false;
        }
        if (grid.section("Category")) {
            grid.row("Name", category->name);
            grid.row("Payload type", category->type_name.empty() ? "none declared" : category->type_name);
            rate_row(model_, grid, category->rate);
            draw_event_actions(grid, category_term(category->name));
        }
        if (grid.section("Tuning")) {
            draw_tuning(grid, *category);
        }
        firing_.draw(session_, grid, {.category = category->name});
        if (grid.section("Counts")) {
            count_rows(grid, category->totals);
            wait_percentile_row(grid, category->waits, category->totals);
        }
        if (!category->subscribers.empty() && grid.section("Subscribers, in call order")) {
            std::uint64_t turn = 0;
            list_rows(grid, category->subscribers,
                      [&](SubscriberId id) { link_row(session_, grid, format_count(++turn), id); });
        }
        draw_flows(grid, "Posted from", &FlowEdge::category, &FlowEdge::site);
        if (grid.section("Post an event")) {
            draw_poster(grid, *category);
        }
        return true;
    }

private:
    void draw_tuning(PropertyGrid& grid, const CategoryInfo& category) {
        Debugger& debugger = session_.debugger;
        const auto tuning_row = [&](std::string_view name, const std::function<void()>& draw_control) {
            grid.control(name, [&] {
                const Unavailable guard{debugger.lacks(&Capabilities::category_tuning)};
                draw_control();
            });
        };
        tuning_row("Priority", [&] {
            constexpr std::array names{to_string(Priority::high), to_string(Priority::normal),
                                       to_string(Priority::low)};
            if (const auto picked = choice("##priority", names, raw(category.priority))) {
                debugger.submit(command::SetPriority{id_, static_cast<Priority>(*picked)});
            }
        });
        tuning_row("Limit", [&] {
            const std::string shown = category.limit == 0 ? "off" : format_count(category.limit);
            if (const auto typed = fields_.draw("##limit", shown, ImGui::CalcItemWidth())) {
                session_.complain(set_limit(session_, id_, *typed, category.overflow));
            }
        });
        tuning_row("At the limit", [&] {
            constexpr std::array<std::string_view, 2> names{"refuse", "drop oldest"};
            if (const auto picked = choice("##overflow", names, raw(category.overflow))) {
                debugger.submit(command::SetLimit{id_, category.limit, static_cast<Overflow>(*picked)});
            }
        });
        mute_row(session_, grid, category.muted, command::MuteCategory{id_, !category.muted});
    }

    void draw_poster(PropertyGrid& grid, const CategoryInfo& category) {
        const bool untyped = category.type_name.empty();
        const FieldType& type = untyped ? message_schema() : category.schema;
        if (!payload_ || payload_->type() != type) {
            payload_.emplace(id_, untyped, type, default_value(type));
        }
        payload_->draw(session_, grid, "Post", cannot_post(session_, category));
    }

    FiringSection firing_;
    ValueFields fields_;
    std::optional<PayloadEditor> payload_;
};

class SubscriberPage final : public NamePage<SubscriberId> {
public:
    using NamePage::NamePage;

    [[nodiscard]] Heading heading() const override { return {"subscriber", format_subscriber(model_, id_)}; }

    bool draw(PropertyGrid& grid) override {
        const SubscriberInfo* subscriber = model_.subscriber(id_);
        if (subscriber == nullptr) {
            return false;
        }
        if (grid.section("Subscriber")) {
            draw_identity(grid, *subscriber);
        }
        firing_.draw(session_, grid, {.subscriber = id_});
        if (grid.section("Calls")) {
            grid.row("Calls", format_count(subscriber->calls));
            rate_row(model_, grid, subscriber->rate);
            grid.row("Mean time", format_duration(subscriber->mean()));
            grid.row("p99 time", format_duration(subscriber->p99()));
            grid.row("Worst time", format_duration(subscriber->worst()));
            link_row(session_, grid, "Slowest call", subscriber->worst_event);
        }
        return true;
    }

private:
    void draw_identity(PropertyGrid& grid, const SubscriberInfo& subscriber) {
        link_row(session_, grid, "Category", subscriber.category);
        if (!subscriber.pattern.empty()) {
            grid.row("Pattern", subscriber.pattern);
        }
        link_row(session_, grid, "Mailbox", subscriber.mailbox);
        link_row(session_, grid, "Owner", subscriber.owner);
        site_rows(session_, grid, "Subscribed at", subscriber.site);
        link_row(session_, grid, "Joined in", subscriber.joined);
        if (subscriber.once) {
            grid.row("One-shot", "leaves before its first call");
        }
        if (subscriber.left) {
            link_row(session_, grid, "Left in", *subscriber.left);
        } else {
            mute_row(session_, grid, subscriber.muted, command::MuteSubscriber{id_, !subscriber.muted});
        }
    }

    FiringSection firing_;
};

class MailboxPage final : public NamePage<MailboxId> {
public:
    using NamePage::NamePage;

    [[nodiscard]] Heading heading() const override { return {"mailbox", format_mailbox(model_, id_)}; }

    bool draw(PropertyGrid& grid) override {
        const MailboxInfo* mailbox = model_.mailbox(id_);
        if (mailbox == nullptr) {
            return false;
        }
        if (grid.section(mailbox->alive ? "Mailbox" : "Mailbox, destroyed")) {
            grid.row("Unread", format_count(mailbox->unread()), mailbox->unread() > 0 ? color::warning : 0);
            link_row(session_, grid, "Oldest unread", mailbox->oldest_unread);
            if (mailbox->last_read) {
                link_row(session_, grid, "Last read in", *mailbox->last_read);
            } else {
                grid.row("Last read", "never", color::warning);
            }
            grid.row("Delivered", format_count(mailbox->delivered));
            grid.row("Read", format_count(mailbox->read));
            grid.row("Dropped", format_count(mailbox->dropped), mailbox->dropped > 0 ? color::error : 0);
            grid.row("Capacity", format_count(mailbox->capacity));
        }
        draw_subscriptions(grid, &SubscriberRecord::mailbox);
        return true;
    }
};

class OwnerPage final : public NamePage<OwnerId> {
public:
    using NamePage::NamePage;

    [[nodiscard]] Heading heading() const override { return {"owner", format_owner(model_, id_)}; }

    bool draw(PropertyGrid& grid) override {
        const OwnerInfo* owner = model_.owner(id_);
        if (owner == nullptr) {
            return false;
        }
        if (grid.section("Owner")) {
            grid.row("Id", std::to_string(raw(id_)));
            grid.row("Posts", format_count(owner->posts));
            rate_row(model_, grid, owner->rate);
            grid.row("Handler calls", format_count(owner->calls));
            link_row(session_, grid, "Last seen in", owner->last_seen);
            draw_event_actions(grid, owner_term(id_));
        }
        draw_subscriptions(grid, &SubscriberRecord::owner);
        return true;
    }
};

class SitePage final : public NamePage<SiteId> {
public:
    using NamePage::NamePage;

    [[nodiscard]] Heading heading() const override { return {"call site", format_site(model_, id_)}; }

    bool draw(PropertyGrid& grid) override {
        const SiteRecord* site = model_.site(id_);
        if (site == nullptr) {
            return false;
        }
        if (grid.section("Call site")) {
            site_rows(session_, grid, "Place", id_);
            grid.row("File", site->file);
            grid.row("Function", site->function);
            draw_event_actions(grid, site_term(model_, id_));
        }
        draw_flows(grid, "Posts to", &FlowEdge::site, &FlowEdge::category);
        draw_subscriptions(grid, &SubscriberRecord::site);
        return true;
    }
};

} // namespace

std::unique_ptr<DetailsPage> make_page(Session& session, CategoryId id) {
    return std::make_unique<CategoryPage>(session, id);
}

std::unique_ptr<DetailsPage> make_page(Session& session, SubscriberId id) {
    return std::make_unique<SubscriberPage>(session, id);
}

std::unique_ptr<DetailsPage> make_page(Session& session, MailboxId id) {
    return std::make_unique<MailboxPage>(session, id);
}

std::unique_ptr<DetailsPage> make_page(Session& session, OwnerId id) {
    return std::make_unique<OwnerPage>(session, id);
}

std::unique_ptr<DetailsPage> make_page(Session& session, SiteId id) {
    return std::make_unique<SitePage>(session, id);
}

} // namespace evscope::ui
