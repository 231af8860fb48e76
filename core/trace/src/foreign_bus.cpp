#include <evscope/foreign_bus.hpp>

#include <evscope/hooks.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace evscope {

struct ForeignBus::State final : Controls {
    struct Waiting {
        Ticket ticket;
        FrameId posted;
        std::uint64_t order;
    };

    struct Mirror {
        CategoryRecord record;
        const detail::PayloadType* type;
        std::deque<Waiting> queue;
        bool has_reported_subscribers = false;
        SubscriberId stand_in = SubscriberId::none;
    };

    struct Member {
        SubscriberRecord record;
        Listener listener;
        std::string owner_name;
        std::source_location site;
    };

    explicit State(const ForeignBusOptions& options)
        : name{options.name}, cap{options.max_per_frame}, budget{options.time_budget} {}

    const std::string name;
    std::size_t* const cap;
    Duration* const budget;
    std::atomic<detail::ThreadToken> thread{detail::this_thread()};
    std::mutex hooks_mutex;
    std::shared_ptr<Hooks> installed;
    std::atomic<Hooks*> hooks{nullptr};
    Hooks* observer = nullptr; ///< The hooks, while it is observed.

    std::optional<Level> level;
    std::deque<Mirror> categories;
    std::map<std::string, CategoryId, std::less<>> ids;
    std::map<SubscriberId, Member> members;
    std::uint64_t last_subscriber = 0;
    std::uint64_t posts = 0;
    std::size_t depth = 0;
    FrameId frame_id{};
    SettingsRecord settings;
    std::size_t dispatched = 0;
    std::size_t deliveries = 0;
    bool draining = false;

    /// Null for an id that this bus did not give out, as with EVSCOPE_INSTRUMENT off.
    Mirror* find(CategoryId id) noexcept { return raw(id) < categories.size() ? &categories[raw(id)] : nullptr; }

    static EventView view(const Mirror& category, Typed payload) noexcept {
        const bool described = detail::same_type(*category.type, payload.type);
        return {.category = category.record.id,
                .payload = {payload.payload, described ? payload.type.encode : nullptr}};
    }

    Waiting pop(Mirror& category) {
        const Waiting oldest = category.queue.front();
        category.queue.pop_front();
        --depth;
        return oldest;
    }

    void announce(const Member& member) const {
        if (observer != nullptr) {
            observer->subscriber_changed(member.record, {{member.record.owner, member.owner_name}, member.site});
        }
    }

    SubscriberId add_member(CategoryId category, std::string_view label, const detail::Origin& origin) {
        const SubscriberId id{++last_subscriber};
        announce(members[id] = {{.id = id, .category = category, .name = std::string{label}, .owner = origin.owner.id},
                                {id},
                                std::string{origin.owner.name},
                                origin.site});
        return id;
    }

    void read_settings(bool even_if_unchanged) {
        const SettingsRecord now{cap != nullptr ? std::min(*cap, max_event_count) : max_event_count,
                                 budget != nullptr ? *budget : Duration{}, max_event_count};
        if ((std::exchange(settings, now) != now || even_if_unchanged) && observer != nullptr) {
            observer->settings_changed(settings);
        }
    }

    void end_drain() {
        draining = false;
        frame_id = FrameId{raw(frame_id) + 1};
        if (observer == nullptr) {
            return;
        }
        DrainRecord record{.budget = settings.time_budget,
                           .cap = settings.max_per_frame,
                           .dispatched = dispatched,
                           .remaining = depth};
        if (depth != 0) {
            const bool timed_out = dispatched < settings.max_per_frame && settings.time_budget > Duration::zero();
            record.stopped = timed_out ? StopReason::budget : StopReason::cap;
            for (const Mirror& category : categories) {
                if (!category.queue.empty()) {
                    record.oldest_wait =
                        std::max(record.oldest_wait, Frames{raw(frame_id) - raw(category.queue.front().posted)});
                }
            }
        }
        observer->drain_ended(record);
    }

    std::shared_ptr<Hooks> install(std::shared_ptr<Hooks> candidate) override {
        const std::lock_guard lock{hooks_mutex};
        if (installed == nullptr) {
            installed = std::move(candidate);
            hooks = installed.get();
        }
        return installed;
    }

    [[nodiscard]] bool available() const noexcept override {
        return detail::is_this_thread(thread) && !draining && deliveries == 0;
    }
    [[nodiscard]] Capabilities capabilities() const noexcept override {
        return {cap != nullptr, budget != nullptr, false, false, false, false};
    }
    [[nodiscard]] FrameId frame() const noexcept override { return frame_id; }

    void set_level(std::optional<Level> next) override {
        observer = next ? hooks.load() : nullptr;
        if (std::exchange(level, next) == next) {
            return;
        }
        for (Mirror& category : categories) {
            for (Waiting& event : category.queue) {
                event.ticket = {};
            }
        }
    }

    void report_names() override {
        read_settings(true);
        for (const Mirror& category : categories) {
            observer->category_changed(category.record);
        }
        for (const auto& [id, member] : members) {
            announce(member);
        }
    }

    void report_backlog() override {
        std::vector<std::pair<Waiting*, CategoryId>> all;
        for (Mirror& category : categories) {
            for (Waiting& event : category.queue) {
                all.emplace_back(&event, category.record.id);
            }
        }
        std::ranges::sort(all, {}, [](const auto& each) { return each.first->order; });
        for (const auto& [event, category] : all) {
            observer->waiting(event->ticket, {.category = category}, 0, event->posted);
        }
    }

    void set_max_per_frame(std::size_t events) override {
        *cap = events;
        read_settings(false);
    }

    void set_time_budget(Duration time) override {
        *budget = time;
        read_settings(false);
    }

    /// Each event is reported as it happens, and there are no mailboxes.
    void report_changes() override {}

    // The capabilities rule these out.
    void set_held(bool /*held*/) override {}
    bool set_priority(CategoryId /*category*/, Priority /*priority*/) override { return false; }
    bool set_limit(CategoryId /*category*/, std::size_t /*events*/, Overflow /*overflow*/) override { return false; }
    bool mute(CategoryId /*category*/, bool /*muted*/) override { return false; }
    bool mute(SubscriberId /*subscriber*/, bool /*muted*/) override { return false; }
    bool post(CategoryId /*category*/, std::span<const std::byte> /*payload*/, bool /*untyped*/) override {
        return false;
    }
};

ForeignBus::ForeignBus(const ForeignBusOptions& options) : state_{std::make_unique<State>(options)} {}

ForeignBus::~ForeignBus() {
    if (Hooks* const hooks = state_->hooks) {
        hooks->closing();
    }
}

CategoryId ForeignBus::declare(std::string_view name, const detail::PayloadType& type) {
    if (const auto known = state_->ids.find(name); known != state_->ids.end() || EVSCOPE_INSTRUMENT == 0) {
        return known != state_->ids.end() ? known->second : CategoryId{};
    }
    CategoryRecord record{static_cast<CategoryId>(state_->categories.size()), std::string{name},
                          std::string{type.name}};
    if (type.describe != nullptr) {
        type.describe(record.schema);
    }
    state_->ids.emplace(name, record.id);
    state_->categories.push_back({record, &type});
    if (state_->observer != nullptr) {
        state_->observer->category_changed(record);
    }
    return record.id;
}

SubscriberId ForeignBus::subscribed(CategoryId category, std::string_view name, Owner owner, Site site) {
    State::Mirror* const mirror = state_->find(category);
    if (mirror == nullptr) {
        return SubscriberId::none;
    }
    mirror->has_reported_subscribers = true;
    unsubscribed(std::exchange(mirror->stand_in, SubscriberId::none));
    return state_->add_member(category, name, {owner, site});
}

void ForeignBus::unsubscribed(SubscriberId subscriber) {
    if (const auto gone = state_->members.extract(subscriber)) {
        gone.mapped().record.active = false;
        state_->announce(gone.mapped());
    }
}

void ForeignBus::post(CategoryId category, Typed payload, const detail::Origin& origin) {
    if (State::Mirror* const mirror = state_->find(category)) {
        Ticket ticket;
        if (state_->observer != nullptr) {
            state_->observer->posted(ticket, State::view(*mirror, payload), {origin});
        }
        mirror->queue.push_back({ticket, state_->frame_id, state_->posts++});
        ++state_->depth;
    }
}

void ForeignBus::dropped(CategoryId category) {
    if (waiting(category) != 0) {
        const State::Waiting event = state_->pop(*state_->find(category));
        if (state_->observer != nullptr) {
            state_->observer->ended(event.ticket.id, category, Outcome::removed, EventId::none);
        }
    }
}

ForeignBus::Drain ForeignBus::drain() {
    state_->thread = detail::this_thread();
    if (!state_->available()) {
        return Drain{nullptr};
    }
    if (Hooks* const hooks = state_->hooks) {
        hooks->drain_starting();
    }
    state_->read_settings(false);
    state_->draining = true;
    state_->dispatched = 0;
    if (state_->observer != nullptr) {
        state_->observer->drain_began();
    }
    return Drain{state_.get()};
}

ForeignBus::Drain::~Drain() {
    if (state_ != nullptr) {
        state_->end_drain();
    }
}

ForeignBus::Delivery ForeignBus::dispatch(CategoryId category) {
    State::Mirror* const mirror = state_->find(category);
    if (mirror == nullptr) {
        return {nullptr, category};
    }
    if (mirror->queue.empty()) {
        posted(category, {}, {}, {});
    }
    const State::Waiting event = state_->pop(*mirror);
    ++state_->dispatched;
    ++state_->deliveries;
    if (state_->observer != nullptr) {
        state_->observer->delivery_began(event.ticket, category, {raw(state_->frame_id) - raw(event.posted)});
    }
    return {state_.get(), category};
}

ForeignBus::Delivery ForeignBus::send_now(CategoryId category, Typed payload, const detail::Origin& origin) {
    const State::Mirror* const mirror = state_->find(category);
    if (mirror == nullptr) {
        return {nullptr, category};
    }
    ++state_->deliveries;
    if (state_->observer != nullptr) {
        Ticket ticket;
        state_->observer->posted(ticket, State::view(*mirror, payload), {origin, Method::send});
        state_->observer->delivery_began(ticket, category, {});
    }
    return {state_.get(), category};
}

ForeignBus::Delivery::Delivery(Delivery&& other) noexcept
    : state_{std::exchange(other.state_, nullptr)}, category_{other.category_}, outcome_{other.outcome_} {}

void ForeignBus::Delivery::called(SubscriberId subscriber) {
    outcome_ = Outcome::handled;
    if (state_ != nullptr && state_->observer != nullptr) {
        // A handler may have unsubscribed itself.
        const auto member = state_->members.find(subscriber);
        Listener departed{subscriber};
        state_->observer->called(member != state_->members.end() ? member->second.listener : departed);
    }
}

ForeignBus::Delivery::~Delivery() {
    if (state_ == nullptr) {
        return;
    }
    if (State::Mirror& mirror = *state_->find(category_);
        outcome_ == Outcome::queued && !mirror.has_reported_subscribers) {
        if (mirror.stand_in == SubscriberId::none) {
            mirror.stand_in = state_->add_member(category_, "handlers", {});
        }
        called(mirror.stand_in);
    }
    if (state_->observer != nullptr) {
        state_->observer->delivery_ended(outcome_ == Outcome::handled ? Outcome::handled : Outcome::unheard);
    }
    --state_->deliveries;
}

std::size_t ForeignBus::waiting(CategoryId category) const noexcept {
    const State::Mirror* const mirror = state_->find(category);
    return mirror != nullptr ? mirror->queue.size() : 0;
}

std::string_view ForeignBus::name() const noexcept {
    return state_->name;
}

Controls& ForeignBus::controls() noexcept {
    return *state_;
}

} // namespace evscope
