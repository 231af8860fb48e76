// Calling an event's subscribers. Each slot has a target: the one plain handler itself, a loop over several plain
// handlers or mailboxes, or `deliver`, which can do everything.
#include "core.hpp"

#include <exception>

namespace evscope::detail {
namespace {

/// Runs `action`, and keeps what it throws unless something was thrown before.
template <class Action>
EVSCOPE_ALWAYS_INLINE void keep_first_exception([[maybe_unused]] std::exception_ptr& first, Action action) {
#if EVSCOPE_EXCEPTIONS
    try {
        action();
    } catch (...) {
        first = first ? first : std::current_exception();
    }
#else
    action();
#endif
}

/// Each handler is fetched as its turn comes, since an earlier one may blank it or move the array.
template <bool Counted> EVSCOPE_ALWAYS_INLINE void call_nth(Channel& channel, std::size_t index, const void* payload) {
    if constexpr (Counted) {
        ++channel.links[index].calls;
    }
    const Target handler = channel.handlers[index];
    handler.call(handler.context, payload);
}

template <bool Counted>
EVSCOPE_COLD void call_rest_after_throw(Channel& channel, std::size_t from, std::size_t count, const void* payload) {
    std::exception_ptr ignored;
    for (std::size_t index = from; index < count; ++index) {
        keep_first_exception(ignored, [&] { call_nth<Counted>(channel, index, payload); });
    }
}

/// Categories use different copies of this loop, and the first handlers each have a call instruction of their own,
/// so that the processor predicts each call's target from where it stands. See "Fan-out" in docs/performance.md.
template <std::size_t Copy, bool Counted> void fan_out(void* context, const void* payload) {
    EVSCOPE_KEEP_DISTINCT(Copy);
    Channel& channel = *static_cast<Channel*>(context);
    if constexpr (Counted) {
        channel.core.count_dispatches(channel, 1);
    }
    const std::size_t count = channel.handlers.size();
    std::size_t index = 0;
    const auto call_all = [&]<std::size_t... Unrolled>(std::index_sequence<Unrolled...>) {
        if (((Unrolled < count && (call_nth<Counted>(channel, index = Unrolled, payload), true)) && ...)) {
            while (++index < count) {
                call_nth<Counted>(channel, index, payload);
            }
        }
    };
    constexpr std::make_index_sequence<8> unrolled;
#if EVSCOPE_EXCEPTIONS
    try {
        call_all(unrolled);
    } catch (...) {
        call_rest_after_throw<Counted>(channel, index + 1, count, payload);
        throw;
    }
#else
    call_all(unrolled);
#endif
}

template <bool Counted>
constexpr auto fan_out_copies = []<std::size_t... Copies>(std::index_sequence<Copies...>) {
    return std::array{&fan_out<Copies, Counted>...};
}(std::make_index_sequence<32>{});

/// The fan-out of a category that only mailboxes hear, and whose payload is plain bytes or text.
void mail_to_all(void* context, const void* payload) {
    Channel& channel = *static_cast<Channel*>(context);
    const ParcelRef parcel = copy_to_parcel(channel, payload);
    std::exception_ptr thrown;
    for (std::size_t index = 0, count = channel.handlers.size(); index < count; ++index) {
        if (const Target& mailbox = channel.handlers[index]; mailbox.call == nullptr) [[likely]] {
            keep_first_exception(thrown, [&] { static_cast<MailboxState*>(mailbox.context)->put(parcel); });
        }
    }
    if (thrown) [[unlikely]] {
        std::rethrow_exception(thrown);
    }
}

void count_unheard(void* core, const void* /*payload*/) {
    ++static_cast<Core*>(core)->unheard;
}

void pass_dead_record(void* context, const void* /*contents*/) {
    Core& core = *static_cast<Core*>(context);
    core.running->passed(Record{core.run.current});
    ++core.skipped;
}

void deliver_current_record(void* context, const void* /*contents*/) {
    Core& core = *static_cast<Core*>(context);
    Event event = core.take(Record{core.run.current});
    Channel& channel = event.channel;
    if (core.counting()) {
        const Ticket unkept;
        core.deliver<true>(event, &unkept, core.current_wait(), true);
        return;
    }
    if (channel.fussy != 0 || channel.subscribers == 0 || event.untyped()) {
        core.deliver<false>(event, nullptr, {}, true);
        return;
    }
    ++channel.deliveries;
    const OnExit finish{[&] { --channel.deliveries; }};
    channel.send_target.call(channel.send_target.context, event.payload);
}

/// Whether an earlier subscription of the same mailbox covers this category too.
EVSCOPE_NOINLINE bool already_has(const Channel& channel, std::size_t index, const MailboxState* mailbox) noexcept {
    return std::any_of(
        channel.links.begin(), channel.links.begin() + static_cast<std::ptrdiff_t>(index),
        [&](const Link& link) { return link.subscriber != nullptr && link.subscriber->mailbox() == mailbox; });
}

EVSCOPE_NOINLINE void call_fussy_handler(Core& core, Subscriber& subscriber, const Event& event) {
    if (subscriber.once) {
        core.remove(subscriber);
    }
    if (subscriber.kind == Subscriber::Kind::typed) {
        subscriber.target.call(subscriber.target.context, event.payload);
    } else {
        const Message message{event.parcel.share()};
        subscriber.target.call(subscriber.target.context, &message);
    }
}

template <bool Observed>
EVSCOPE_ALWAYS_INLINE Outcome call_subscribers(Core& core, const Event& event, std::exception_ptr& thrown) {
    Channel& channel = event.channel;
    const bool untyped = event.untyped();
    Outcome outcome = Outcome::unheard;
    const std::size_t count = channel.handlers.size();
    for (std::size_t index = 0; index < count; ++index) {
        Subscriber* const subscriber = channel.links[index].subscriber;
        if (subscriber == nullptr || (untyped && subscriber->kind == Subscriber::Kind::typed)) {
            continue;
        }
        MailboxState* const mailbox = subscriber->mailbox();
        if (mailbox != nullptr && mailbox->wildcards != 0 && already_has(channel, index, mailbox)) {
            continue;
        }
        if (Observed && (channel.muted || channel.links[index].muted)) [[unlikely]] {
            outcome = outcome == Outcome::unheard ? Outcome::muted : outcome;
            continue;
        }
        outcome = Outcome::handled;
        keep_first_exception(thrown, [&] {
            if (mailbox != nullptr) {
                mailbox->put(event.parcel);
            } else if (subscriber->plain()) {
                subscriber->target.call(subscriber->target.context, event.payload);
            } else {
                call_fussy_handler(core, *subscriber, event);
            }
        });
        if constexpr (Observed) {
            core.hooks->called(channel.links[index].listener);
        }
    }
    return thrown ? Outcome::threw : outcome;
}

} // namespace

struct Deliverers {
    decltype(fan_out_copies<false>) fan_outs = fan_out_copies<false>;
    decltype(fan_out_copies<false>) counted_fan_outs = fan_out_copies<(EVSCOPE_INSTRUMENT != 0)>;
    decltype(Target::call) mail = &mail_to_all;
    decltype(Target::call) unheard = &count_unheard;
    Streak* counted = &counted_streak;
};

void Core::init_targets() {
    static constexpr Deliverers of_this_module;
    deliverers = &of_this_module;
    targets = {{&pass_dead_record, this}, {&pass_dead_record, this}, {&deliver_current_record, this}};
    streaks.resize(targets.size());
}

void Core::retarget(Channel& channel) {
    const std::size_t copy = raw(channel.id) % deliverers->fan_outs.size();
    Target target{deliverers->fan_outs[copy], &channel};
    Streak* streak = nullptr;
    if (channel.fussy != 0) {
        const bool mail_only = channel.mailboxes == channel.subscribers && channel.typed() &&
                               channel.payload_type().storage != Storage::parcel;
        target.call = mail_only ? deliverers->mail : nullptr;
    } else if (channel.subscribers == 1 && channel.links.size() <= 2) {
        const Subscriber& only = *channel.only_link().subscriber;
        target = only.target;
        streak = only.streak;
    }
    channel.send_target = target;

    if (counting() && channel.fussy == 0 && channel.subscribers != 0) {
        target = {deliverers->counted_fan_outs[copy], &channel};
        streak = streak != nullptr ? deliverers->counted : nullptr;
    } else if (counting() || target.call == nullptr) {
        target = targets[parcel_slot];
    } else if (channel.subscribers == 0) {
        target = {deliverers->unheard, this};
    }
    targets[channel.slot] = target;
    streaks[channel.slot] = streak;
    interrupt();
}

template <bool Observed> void Core::deliver(Event& event, const Ticket* ticket, Frames wait, bool queued) {
    Channel& channel = event.channel;
    if (channel.keepers != 0) {
        event.ensure_parcel();
        event.parcel->event = Observed ? ticket->id : EventId::none;
    }
    std::exception_ptr thrown;
    ++channel.deliveries;
    if constexpr (Observed) {
        hooks->delivery_began(*ticket, channel.id, wait);
    }
    const Outcome outcome = call_subscribers<Observed>(*this, event, thrown);
    if constexpr (Observed) {
        hooks->delivery_ended(outcome);
    }
    --channel.deliveries;
    if (outcome == Outcome::unheard) {
        unheard += queued ? 1 : 0;
    } else if (outcome == Outcome::threw) {
        std::rethrow_exception(thrown);
    }
}

template void Core::deliver<false>(Event& event, const Ticket* ticket, Frames wait, bool queued);
template void Core::deliver<true>(Event& event, const Ticket* ticket, Frames wait, bool queued);

void Core::send(Event&& event, const Posting& posting) {
    ++nested_sends;
    const OnExit finish{[&] {
        if (event.parcel.head() != nullptr && event.parcel->borrowed && event.parcel->references > 1) {
            event.parcel->payload = nullptr;
            report(ErrorKind::payload_lost, event.channel.name,
                   "a message of category " + in_quotes(event.channel.name) +
                       " is kept without its payload, which can't be copied. Use send(std::move(payload))");
        }
        event.parcel = {};
        --nested_sends;
        if (untidy) {
            tidy(*this);
        }
    }};
    if (observed()) {
        Ticket ticket;
        hooks->posted(ticket, event.view(event.channel.priority), posting);
        deliver<true>(event, &ticket, {}, false);
    } else {
        deliver<false>(event, nullptr, {}, false);
    }
}

bool may_send(ChannelHead& head) {
    Channel& channel = channel_of(head);
    Core& core = channel.core;
    if (!core.check_thread("send")) {
        return false;
    }
    if (core.nested_sends + (core.sending != nullptr ? 1 : 0) < max_send_depth) {
        return true;
    }
    core.report(ErrorKind::send_too_deep, channel.name,
                "a send to " + in_quotes(channel.name) + " was refused inside " + std::to_string(max_send_depth) +
                    " others. Handlers are probably sending in a circle; use post to break it");
    return false;
}

bool keeps_payloads(const ChannelHead& channel) noexcept {
    return static_cast<const Channel&>(channel).keepers != 0;
}

void send_payload(ChannelHead& head, const void* payload, const Origin& origin) {
    Channel& channel = channel_of(head);
    channel.core.send({channel, payload}, {origin, Method::send});
}

void send_parcel(ParcelRef parcel, const Origin& origin) {
    Core& core = channel_of(*parcel->channel).core;
    core.send(Event{std::move(parcel)}, {origin, Method::send});
}

} // namespace evscope::detail
