// An entt::dispatcher that can be observed. Include it only where EnTT is on the include path.
#pragma once

#include <evscope/foreign_bus.hpp>
#include <evscope/probe.hpp>

#include <entt/signal/dispatcher.hpp>

#include <optional>
#include <unordered_map>

namespace evscope {

/// Use it in place of `entt::dispatcher`; delivery is EnTT's own. Each event type is a category, named for the type
/// with `::` as `.`. EnTT does not say when each listener returns, so an event's listeners are timed together. Named
/// queues are not observed. Events enqueued through an `entt::dispatcher&` are seen at the next `update`, with no
/// call site, once their type has been used here.
class EnttDispatcher : public entt::dispatcher {
    [[nodiscard]] auto triggering() {
        return detail::OnExit{[this, before = std::exchange(triggering_, true)] { triggering_ = before; }};
    }

public:
    using Site = std::source_location;

    explicit EnttDispatcher(std::string_view name = "entt") : mirror_{{.name = name}} {}

    /// For `Overlay`, `Server` and `Recorder`.
    [[nodiscard]] Source source() { return mirror_; }

    template <class Event> [[nodiscard]] auto sink(entt::id_type queue = entt::type_hash<Event>::value()) {
        category_of<Event>();
        return entt::dispatcher::sink<Event>(queue);
    }

    template <class Event> void enqueue(Event&& event, Site site = Site::current()) {
        mirror_.posted(category_of<std::decay_t<Event>>(), event, {}, site);
        entt::dispatcher::enqueue(std::forward<Event>(event));
    }

    /// As EnTT's, which builds the event in place. It has no call site, and its fields are not recorded.
    template <class Event, class... Args>
        requires(sizeof...(Args) != 1 || !(std::is_same_v<Event, Args> && ...))
    void enqueue(Args&&... args) {
        mirror_.posted(category_of<Event>(), {}, {}, {});
        entt::dispatcher::enqueue<Event>(std::forward<Args>(args)...);
    }

    template <class Event> void trigger(entt::id_type queue, Event&& event = {}) {
        const auto scope = triggering();
        entt::dispatcher::trigger(queue, std::forward<Event>(event));
    }

    template <class Event> void trigger(Event&& event = {}, Site site = Site::current()) {
        using Plain = std::decay_t<Event>;
        ForeignBus::Delivery delivery = mirror_.send(category_of<Plain>(), event, {}, site);
        if (!has_listeners<Plain>()) {
            delivery.unheard();
        }
        const auto scope = triggering();
        entt::dispatcher::trigger(std::forward<Event>(event));
    }

    /// One call is one frame.
    void update() {
        observe([this] { entt::dispatcher::update(); });
    }

    template <class Event> void update(entt::id_type queue = entt::type_hash<Event>::value()) {
        observe([this, queue] { entt::dispatcher::update<Event>(queue); });
    }

private:
    struct Watched {
        CategoryId category{};
        bool has_listeners = false;
        void (EnttDispatcher::*mark)(bool on) = nullptr;
    };

    template <class Event> Watched& watched() {
        Watched& type = types_[entt::type_hash<Event>::value()];
        if (type.mark == nullptr) {
            std::string name{entt::type_name<Event>::value()};
            for (std::size_t at = name.find("::"); at != std::string::npos; at = name.find("::", at)) {
                name.replace(at, 2, ".");
            }
            type = {mirror_.category<Event>(name), false, &EnttDispatcher::mark<Event>};
            if (updating_) {
                mark<Event>(true);
            }
        }
        return type;
    }

    template <class Event> CategoryId category_of() { return watched<Event>().category; }

    template <class Event> bool has_listeners() {
        return updating_ ? watched<Event>().has_listeners : !entt::dispatcher::sink<Event>().empty();
    }

    /// EnTT calls the newest listener first, so one that is connected just for an update marks each event's start.
    template <class Event> void mark(bool on) {
        auto listeners = entt::dispatcher::sink<Event>();
        if (on) {
            Watched& type = watched<Event>();
            type.has_listeners = !listeners.empty();
            while (mirror_.waiting(type.category) > size<Event>()) {
                mirror_.dropped(type.category);
            }
            while (mirror_.waiting(type.category) < size<Event>()) {
                mirror_.posted(type.category, {}, {}, {});
            }
            listeners.template connect<&EnttDispatcher::event_begins<Event>>(*this);
        } else {
            listeners.template disconnect<&EnttDispatcher::event_begins<Event>>(*this);
        }
    }

    template <class Event> void event_begins() {
        if (!triggering_) {
            delivery_.reset();
            delivery_.emplace(mirror_.dispatch(category_of<Event>()));
            if (!has_listeners<Event>()) {
                delivery_->unheard();
            }
        }
    }

    void mark_all(bool on) {
        updating_ = on;
        for (const auto& [hash, type] : types_) {
            (this->*type.mark)(on);
        }
    }

    template <class Update> void observe(Update update) {
        if (EVSCOPE_INSTRUMENT == 0 || updating_ || triggering_) {
            update();
            return;
        }
        mark_all(true);
        const ForeignBus::Drain drain = mirror_.drain();
        const detail::OnExit finish{[this] {
            delivery_.reset();
            mark_all(false);
        }};
        update();
    }

    ForeignBus mirror_;
    std::unordered_map<entt::id_type, Watched> types_;
    std::optional<ForeignBus::Delivery> delivery_;
    bool updating_ = false;
    bool triggering_ = false;
};

} // namespace evscope
