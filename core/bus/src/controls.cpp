// What an observer can ask of the bus, and do to it.
#include "core.hpp"
#include "spin_lock.hpp"

namespace evscope::detail {
namespace {

Channel* channel_with_id(const Core& core, CategoryId id) noexcept {
    return raw(id) < core.channels.size() ? core.channels[raw(id)].get() : nullptr;
}

/// Null if the bytes are not a whole value of the channel's type.
ParcelRef decode_typed(Channel& channel, FieldReader in) {
    if (!channel.typed() || channel.payload_type().decode == nullptr) {
        return {};
    }
    const PayloadType& type = channel.payload_type();
    ParcelRef parcel;
    if (type.storage == Storage::text) {
        parcel = text_parcel(channel, in.text());
    } else {
        Blank blank = blank_parcel(channel, type.size, type.alignment);
        type.decode(blank.storage, in);
        parcel = std::move(blank.parcel);
        parcel->payload = blank.storage;
    }
    return in.ok && in.rest.empty() ? std::move(parcel) : ParcelRef{};
}

} // namespace

std::shared_ptr<Hooks> Core::install(std::shared_ptr<Hooks> candidate) {
    const SpinLock lock{inbox.locked};
    if (!hooked) {
        hooks = std::move(candidate);
        hooked = true;
    }
    return hooks;
}

void Core::set_level(std::optional<Level> next) {
    if (level == next) {
        return;
    }
    report_tallies();
    level = next;
    if (traced()) {
        rebuild_lanes(true);
    }
    for (Lane& each : lanes) {
        each.skip_new();
    }
    for (const auto& channel : channels) {
        retarget(*channel);
    }
    const SpinLock lock{inbox.locked};
    update_gates();
}

void Core::announce_settings() {
    if (observed()) {
        hooks->settings_changed({max_per_frame, time_budget, capacity, held});
    }
}

void Core::report_names() {
    announce_settings();
    for (const auto& channel : channels) {
        announce(*channel);
        for (const Link& link : channel->links) {
            if (link.subscriber != nullptr) {
                announce(*channel, link, true);
            }
        }
    }
    for (MailboxState* const mailbox : mailboxes) {
        report_mailbox(*mailbox, true, true);
    }
}

void Core::report_changes() {
    report_tallies();
    for (MailboxState* const mailbox : mailboxes) {
        report_mailbox(*mailbox, true, false);
    }
}

void Core::report_backlog() {
    const KeysByRecord keys = waiting_keys();
    for (std::size_t index = 0; index < priority_count; ++index) {
        lanes[index].for_each([&](Record record, FrameId posted) {
            const auto key = keys.find(record.at);
            const bool keyed = key != keys.end();
            Ticket unkept;
            Ticket& ticket = traced() ? record.ticket() : unkept;
            if (keyed && ticket.id == EventId::none) {
                ticket.method = Method::post_latest;
            }
            hooks->waiting(ticket, peek(record).view(static_cast<Priority>(index)), keyed ? key->second->key : 0,
                           posted);
        });
    }
}

void Core::set_max_per_frame(std::size_t events) {
    if (check_count("max_per_frame", events) && max_per_frame.exchange(events) != events) {
        announce_settings();
    }
}

void Core::set_time_budget(Duration budget) {
    if (budget < Duration::zero()) {
        report(ErrorKind::bad_argument, {}, "a negative time budget was ignored; 0 turns the budget off");
    } else if (time_budget.exchange(budget) != budget) {
        announce_settings();
    }
}

void Core::set_held(bool now_held) {
    if (held.exchange(now_held) != now_held) {
        announce_settings();
    }
}

bool Core::set_priority(CategoryId category, Priority priority) {
    Channel* const channel = channel_with_id(*this, category);
    if (channel != nullptr) {
        channel->priority_tuned = true;
        change_priority(*channel, priority);
    }
    return channel != nullptr;
}

bool Core::set_limit(CategoryId category, std::size_t events, Overflow overflow) {
    Channel* const channel = channel_with_id(*this, category);
    if (channel != nullptr) {
        channel->limit_tuned = true;
        change_limit(*channel, events, overflow);
    }
    return channel != nullptr;
}

bool Core::mute(CategoryId category, bool muted) {
    Channel* const channel = channel_with_id(*this, category);
    if (channel != nullptr) {
        channel->muted = muted;
        announce(*channel);
    }
    return channel != nullptr;
}

bool Core::mute(SubscriberId subscriber, bool muted) {
    for (const auto& channel : channels) {
        const auto link =
            std::ranges::lower_bound(channel->links, subscriber, {}, [](const Link& each) { return each.listener.id; });
        if (link != channel->links.end() && link->listener.id == subscriber && link->subscriber != nullptr) {
            link->muted = muted;
            announce(*channel, *link, true);
            return true;
        }
    }
    return false;
}

bool Core::post(CategoryId category, std::span<const std::byte> payload, bool untyped) {
    Channel* const channel = channel_with_id(*this, category);
    if (channel == nullptr) {
        return false;
    }
    ParcelRef parcel = untyped ? decode_untyped(parcels, channel->name, {payload}) : decode_typed(*channel, {payload});
    if (parcel.head() == nullptr) {
        return false;
    }
    parcel->channel = channel;
    collect_inbox();
    accept(Event{std::move(parcel)}, {{{}, Method::debugger}});
    return true;
}

} // namespace evscope::detail
