// Joining and leaving, which may happen in the middle of a delivery.
#include "core.hpp"

namespace evscope {
namespace detail {
namespace {

void call_no_one(void* /*context*/, const void* /*payload*/) {}

bool is_wildcard(std::string_view pattern) noexcept {
    return pattern == "*" || pattern.ends_with(".*");
}

/// Whether one of the channel's handlers may be on the stack.
bool in_use(const Core& core, const Channel& channel) noexcept {
    return channel.deliveries != 0 || core.sending == &channel ||
           (core.run.current != nullptr && Record{core.run.current}.slot() == channel.slot);
}

bool in_use(const Core& core, Subscriber& subscriber) noexcept {
    return std::ranges::any_of(subscriber.seats.all(),
                               [&](const Subscriber::Seat& seat) { return in_use(core, *seat.channel); });
}

void close_up_blanks(Channel& channel) noexcept {
    if (channel.links.size() <= 2 * channel.subscribers) {
        return;
    }
    std::size_t kept = 0;
    for (std::size_t index = 0; index < channel.links.size(); ++index) {
        if (const Link link = channel.links[index]; link.subscriber != nullptr) {
            link.subscriber->seats.all()[link.seat].index = kept;
            channel.handlers[kept] = channel.handlers[index];
            channel.links[kept++] = link;
        }
    }
    channel.links.resize(kept);
    channel.handlers.resize(kept);
}

/// Destroys the handler, which is user code, and frees the node.
void dispose(Core& core, Subscriber& subscriber) {
    if (const auto destroy = std::exchange(subscriber.destroy, nullptr)) {
        destroy(subscriber.target.context);
    }
    if (const std::size_t alignment = std::exchange(subscriber.heap_alignment, 0)) {
        ::operator delete(subscriber.target.context, std::align_val_t{alignment});
    }
    subscriber.seats.clear();
    core.spare_subscribers.push_back(&subscriber);
}

void unseat(Core& core, const Subscriber& subscriber, Subscriber::Seat seat) {
    Channel& channel = *seat.channel;
    if (core.counting()) {
        core.report_calls(channel.links[seat.index]);
    }
    core.announce(channel, channel.links[seat.index], false);
    channel.links[seat.index].subscriber = nullptr;
    channel.handlers[seat.index].call = &call_no_one;
    --channel.subscribers;
    channel.fussy -= subscriber.plain() ? 0 : 1;
    channel.keepers -= subscriber.kind == Subscriber::Kind::typed ? 0 : 1;
    channel.mailboxes -= subscriber.mailbox_by_name() ? 1 : 0;
    if (!in_use(core, channel)) {
        close_up_blanks(channel);
    } else if (!std::exchange(channel.untidy, true)) {
        core.untidy_channels.push_back(&channel);
        core.untidy = true;
    }
    core.retarget(channel);
}

void forget_owner(Core& core, Subscriber& subscriber) {
    Subscriber* const previous = std::exchange(subscriber.previous_of_owner, nullptr);
    Subscriber* const next = std::exchange(subscriber.next_of_owner, nullptr);
    if (next != nullptr) {
        next->previous_of_owner = previous;
    }
    if (previous != nullptr) {
        previous->next_of_owner = next;
    } else if (next != nullptr) {
        core.subscribers_by_owner[subscriber.owner] = next;
    } else {
        core.subscribers_by_owner.erase(subscriber.owner);
    }
}

} // namespace

Subscriber& Core::new_subscriber(Subscriber::Kind kind, const HandlerSpec* handler) {
    if (spare_subscribers.empty()) {
        spare_subscribers.push_back(&subscribers.emplace_back());
    }
    Subscriber& subscriber = *spare_subscribers.back();
    spare_subscribers.pop_back();
    subscriber.kind = kind;
    subscriber.once = subscriber.wildcard = false;
    subscriber.module = nullptr;
    if (handler != nullptr) {
        subscriber.target = {handler->call, subscriber.storage};
        if (handler->size > sizeof subscriber.storage || handler->alignment > alignof(std::max_align_t)) {
            subscriber.target.context = ::operator new(handler->size, std::align_val_t{handler->alignment});
            subscriber.heap_alignment = static_cast<std::uint32_t>(handler->alignment);
        }
        const OnExit undo_if_it_threw{[&] {
            if (subscriber.destroy == nullptr) {
                dispose(*this, subscriber);
            }
        }};
        handler->construct(subscriber.target.context, handler->source);
        subscriber.destroy = handler->destroy;
        subscriber.streak = handler->streak;
        subscriber.module = handler->module;
        note_module(*handler->module);
    }
    return subscriber;
}

Subscription Core::enrol(Subscriber& subscriber, std::string_view label, const Origin& origin) {
    subscriber.serial.store(++last_serial, std::memory_order_relaxed);
    subscriber.name = label;
    subscriber.site = origin.site;
    subscriber.owner = origin.owner.id;
    if (subscriber.owner != OwnerId::none) {
        subscriber.owner_name = origin.owner.name;
        subscriber.next_of_owner = std::exchange(subscribers_by_owner[subscriber.owner], &subscriber);
        if (subscriber.next_of_owner != nullptr) {
            subscriber.next_of_owner->previous_of_owner = &subscriber;
        }
    }
    return {CoreRef{this}, &subscriber, last_serial};
}

void Core::seat(Subscriber& subscriber, Channel& channel) {
    channel.links.push_back(
        {&subscriber, {SubscriberId{++last_subscriber_id}}, static_cast<std::uint32_t>(subscriber.seats.all().size())});
    subscriber.seats.add({&channel, channel.handlers.size()});
    channel.handlers.push_back(subscriber.target);
    ++channel.subscribers;
    channel.fussy += subscriber.plain() ? 0 : 1;
    channel.keepers += subscriber.kind == Subscriber::Kind::typed ? 0 : 1;
    channel.mailboxes += subscriber.mailbox_by_name() ? 1 : 0;
    retarget(channel);
    announce(channel, channel.links.back(), true);
}

void Core::seat_by_pattern(Subscriber& subscriber, std::string_view pattern) {
    subscriber.pattern = or_default(pattern);
    subscriber.wildcard = is_wildcard(pattern);
    if (!subscriber.wildcard) {
        if (Channel* const channel = channel_named(pattern)) {
            seat(subscriber, *channel);
        }
        return;
    }
    wildcards.push_back(&subscriber);
    for (const auto& channel : channels) {
        if (matches_pattern(pattern, channel->name)) {
            seat(subscriber, *channel);
        }
    }
}

void Core::remove(Subscriber& subscriber) {
    subscriber.serial.store(0, std::memory_order_relaxed);
    for (const Subscriber::Seat& seat : subscriber.seats.all()) {
        unseat(*this, subscriber, seat);
    }
    if (subscriber.wildcard) {
        std::erase(wildcards, &subscriber);
    }
    if (subscriber.owner != OwnerId::none) {
        forget_owner(*this, subscriber);
    }
    if (MailboxState* const mailbox = subscriber.mailbox()) {
        std::erase(mailbox->membership(*this)->subscriptions, &subscriber);
        mailbox->wildcards -= subscriber.wildcard ? 1 : 0;
    }
    if (in_use(*this, subscriber)) {
        departed.push_back(&subscriber);
    } else {
        dispose(*this, subscriber);
    }
}

void Core::tidy_subscribers() {
    std::erase_if(untidy_channels, [&](Channel* channel) {
        channel->untidy = in_use(*this, *channel);
        if (!channel->untidy) {
            close_up_blanks(*channel);
            retarget(*channel);
        }
        return !channel->untidy;
    });
    // By index, since a handler's destructor may add to the list or tidy it.
    for (std::size_t index = 0; index < departed.size();) {
        if (Subscriber& subscriber = *departed[index]; in_use(*this, subscriber)) {
            ++index;
        } else {
            departed[index] = departed.back();
            departed.pop_back();
            dispose(*this, subscriber);
        }
    }
    untidy = !departed.empty() || !untidy_channels.empty() || until_torn_down.head() != nullptr;
}

void Core::announce(const Channel& channel, const Link& link, bool active) {
    if (!observed()) {
        return;
    }
    const Subscriber& subscriber = *link.subscriber;
    MailboxState* const mailbox = subscriber.mailbox();
    hooks->subscriber_changed(
        {.id = link.listener.id,
         .category = channel.id,
         .name = subscriber.name,
         .pattern = subscriber.wildcard ? subscriber.pattern : std::string{},
         .mailbox = mailbox != nullptr ? mailbox->membership(*this)->reported.id : MailboxId::none,
         .once = subscriber.once,
         .typed = subscriber.kind == Subscriber::Kind::typed,
         .muted = link.muted,
         .active = active},
        {{subscriber.owner, subscriber.owner_name}, subscriber.site});
}

Subscription subscribe(ChannelHead& head, std::string_view name, const HandlerSpec& handler,
                       const SubscribeOptions& options, std::source_location site) {
    Channel& channel = channel_of(head);
    Core& core = channel.core;
    if (!core.check_thread("Category::subscribe")) {
        return {};
    }
    Subscriber& subscriber = core.new_subscriber(Subscriber::Kind::typed, &handler);
    subscriber.once = options.once;
    Subscription subscription = core.enrol(subscriber, name, {options.owner, site});
    core.seat(subscriber, channel);
    return subscription;
}

} // namespace detail

Subscription Bus::subscribe_to_pattern(std::string_view pattern, std::string_view name,
                                       const detail::HandlerSpec& handler, const SubscribeOptions& options, Site site) {
    detail::Core& core = *core_.get();
    if (!core.check_thread("Bus::subscribe")) {
        return {};
    }
    detail::Subscriber& subscriber = core.new_subscriber(detail::Subscriber::Kind::message, &handler);
    subscriber.once = options.once;
    Subscription subscription = core.enrol(subscriber, name, {options.owner, site});
    core.seat_by_pattern(subscriber, pattern);
    return subscription;
}

std::size_t Bus::unsubscribe(OwnerId owner) {
    const detail::CoreRef keep = core_;
    detail::Core& core = *keep.get();
    std::size_t count = 0;
    if (core.check_thread("Bus::unsubscribe")) {
        for (; core.subscribers_by_owner.contains(owner); ++count) {
            core.remove(*core.subscribers_by_owner[owner]);
        }
    }
    return count;
}

Subscription& Subscription::operator=(Subscription&& other) noexcept {
    Subscription old{std::move(other)};
    std::swap(core_, old.core_);
    std::swap(subscriber_, old.subscriber_);
    std::swap(serial_, old.serial_);
    return *this;
}

void Subscription::reset() noexcept {
    const bool subscribed = active();
    // Held here, since the handler that is about to be destroyed may own this handle.
    const detail::CoreRef keep = std::move(core_);
    if (!subscribed) {
        return;
    }
    detail::Core& core = *keep.get();
    if (core.on_thread()) {
        core.remove(*subscriber_);
    } else if (core.request(detail::Envelope::Kind::unsubscribe, subscriber_, serial_)) {
        core.report_wrong_thread("Subscription::reset");
    }
}

bool Subscription::active() const noexcept {
    return core_.head() != nullptr && subscriber_->serial.load(std::memory_order_relaxed) == serial_;
}

} // namespace evscope
