// Bus's own members: each checks the thread and hands over to the core.
#include "core.hpp"
#include "spin_lock.hpp"

namespace evscope {

Bus::~Bus() {
    core_.get()->close();
}

DrainStats Bus::drain() {
    return core_.get()->drain();
}

void Bus::publish_untyped(const detail::Untyped& message, Site site) {
    detail::Core& core = *core_.get();
    if (!core.check_thread("Bus::publish")) {
        return;
    }
    // A name that no one hears or watches leaves no category behind.
    const auto covers = [&](const detail::Subscriber* wildcard) {
        return matches_pattern(wildcard->pattern, message.category);
    };
    detail::Channel* channel = core.find_channel(message.category);
    if (channel == nullptr && (core.observed() || std::ranges::any_of(core.wildcards, covers))) {
        channel = core.channel_named(message.category);
    }
    if (channel != nullptr && detail::may_send(*channel)) {
        detail::ParcelRef parcel = detail::untyped_parcel(&core.parcels, message);
        parcel->channel = channel;
        core.send(detail::Event{std::move(parcel)}, {{{}, site}, Method::publish});
    }
}

PostResult Bus::post_untyped(const detail::Untyped& message, Site site) {
    detail::Core& core = *core_.get();
    if (!core.on_thread()) {
        return core.post_by_name_from_elsewhere(detail::untyped_parcel(nullptr, message), {{}, site});
    }
    detail::Channel* const channel = core.channel_named(message.category);
    if (channel == nullptr) {
        return PostResult::full;
    }
    detail::ParcelRef parcel = detail::untyped_parcel(&core.parcels, message);
    parcel->channel = channel;
    return detail::post_parcel(std::move(parcel), {{}, site});
}

void Bus::set_max_per_frame(Count events) {
    if (core_.get()->check_thread("Bus::set_max_per_frame")) {
        core_.get()->set_max_per_frame(events);
    }
}

void Bus::set_time_budget(Duration budget) {
    if (core_.get()->check_thread("Bus::set_time_budget")) {
        core_.get()->set_time_budget(budget);
    }
}

void Bus::set_priority(std::string_view category, Priority priority) {
    detail::Core& core = *core_.get();
    if (const detail::Channel* const channel =
            core.check_thread("Bus::set_priority") ? core.channel_named(category) : nullptr) {
        core.set_priority(channel->id, priority);
    }
}

void Bus::set_limit(std::string_view category, Count events, Overflow overflow) {
    detail::Core& core = *core_.get();
    if (const detail::Channel* const channel =
            core.check_thread("Bus::set_limit") ? core.channel_named(category) : nullptr) {
        core.set_limit(channel->id, events, overflow);
    }
}

std::string_view Bus::name() const noexcept {
    return core_.get()->name;
}

std::size_t Bus::max_per_frame() const noexcept {
    return core_.get()->max_per_frame;
}

Duration Bus::time_budget() const noexcept {
    return core_.get()->time_budget;
}

std::size_t Bus::capacity() const noexcept {
    return core_.get()->capacity;
}

std::size_t Bus::depth() const noexcept {
    detail::Core& core = *core_.get();
    if (core.on_thread()) {
        core.collect_inbox();
        return core.depth();
    }
    const detail::SpinLock lock{core.inbox.locked};
    return core.depth() + core.inbox.accepted + core.inbox.undecided;
}

bool Bus::held() const noexcept {
    return core_.get()->held;
}

void Bus::shrink() {
    if (core_.get()->check_thread("Bus::shrink")) {
        core_.get()->shrink();
    }
}

void Bus::move_to_this_thread() {
    detail::Core& core = *core_.get();
    const detail::SpinLock lock{core.inbox.locked};
    core.thread = detail::this_thread();
    core.update_gates();
}

Controls& Bus::controls() noexcept {
    return *core_.get();
}

} // namespace evscope
