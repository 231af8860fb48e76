// Mailboxes, and their membership of buses.
#include "core.hpp"

namespace evscope {
namespace detail {
namespace {

void leave(Core& core, MailboxState& mailbox) {
    if (MailboxState::Membership* const membership = mailbox.membership(core)) {
        while (!membership->subscriptions.empty()) {
            core.remove(*membership->subscriptions.back());
        }
    }
}

Core* open_bus_of(const MailboxState& mailbox) noexcept {
    for (const MailboxState::Membership& membership : mailbox.memberships) {
        if (!membership.core.get()->closed.load(std::memory_order_relaxed)) {
            return membership.core.get();
        }
    }
    return nullptr;
}

MailboxState::Membership& join(Core& core, MailboxState& mailbox) {
    if (MailboxState::Membership* const known = mailbox.membership(core)) {
        return *known;
    }
    if (mailbox.head == mailbox.tail && mailbox.holders == 1) {
        // With no mail left in their pools, buses that are gone need not be kept.
        std::erase_if(mailbox.memberships, [](const auto& membership) { return membership.core.get()->closed.load(); });
    }
    mailbox.memberships.push_back({CoreRef{&core},
                                   core.mailboxes.size(),
                                   {},
                                   {MailboxId{++core.last_mailbox_id}, mailbox.name, mailbox.capacity}});
    core.mailboxes.push_back(&mailbox);
    core.report_mailbox(mailbox, true, true);
    return mailbox.memberships.back();
}

Subscriber* subscription_to(const MailboxState::Membership& membership, std::string_view pattern) noexcept {
    const auto found = std::ranges::find(membership.subscriptions, or_default(pattern), &Subscriber::pattern);
    return found != membership.subscriptions.end() ? *found : nullptr;
}

} // namespace

MailboxState::MailboxState(std::string_view mailbox_name, const MailboxOptions& options)
    : capacity{options.capacity}, overflow{options.overflow}, name{mailbox_name}, owner{options.owner.id},
      owner_name{options.owner.name} {}

MailboxState::~MailboxState() {
    for (Membership& each : memberships) {
        if (Core& core = *each.core.get(); !core.closed) {
            leave(core, *this);
            core.report_mailbox(*this, false, true);
            core.mailboxes[each.index] = core.mailboxes.back();
            core.mailboxes[each.index]->membership(core)->index = each.index;
            core.mailboxes.pop_back();
        }
    }
    while (head != tail) {
        const ParcelRef unread{slots[head++ & mask]};
    }
}

void MailboxState::resize(std::size_t size) {
    std::vector<ParcelHead*> resized(size);
    for (std::uint64_t position = head; position != tail; ++position) {
        resized[position & (size - 1)] = slots[position & mask];
    }
    ring.swap(resized);
    slots = ring.data();
    mask = size - 1;
    room = std::min(size, capacity);
}

bool MailboxState::put_when_full(const ParcelRef& parcel) {
    constexpr std::size_t first_size = 8;
    if (tail - head < capacity) {
        resize(std::max(2 * ring.size(), first_size));
        put(parcel);
        return true;
    }
    const bool evicts = overflow == Overflow::drop_oldest && capacity != 0;
    const ParcelRef oldest{evicts ? slots[head++ & mask] : nullptr};
    ++(evicts ? evicted : refused);
    if (evicts) {
        put(parcel);
    }
    if (throttle.admit(1)) {
        const std::string what = "mailbox " + in_quotes(name) + " has dropped " + std::to_string(evicted + refused) +
                                 " message(s), as it is at its capacity of " + std::to_string(capacity) +
                                 ". Read it, unsubscribe it, or raise MailboxOptions::capacity";
        if (Core* const core = open_bus_of(*this)) {
            core->report(ErrorKind::full, {}, what);
        } else {
            print_error({ErrorKind::full, what});
        }
    }
    return evicts;
}

MailboxState::Membership* MailboxState::membership(const Core& core) noexcept {
    const auto found = std::ranges::find(memberships, &core, [](const Membership& each) { return each.core.get(); });
    return found != memberships.end() ? &*found : nullptr;
}

bool MailboxState::check_thread(std::string_view call) {
    Core* const core = open_bus_of(*this);
    return core == nullptr || core->check_thread(call);
}

void MailboxState::release() noexcept {
    if (--holders == 0) {
        delete this;
    }
}

void Core::report_mailbox(MailboxState& mailbox, bool alive, bool even_if_unchanged) {
    if (!observed()) {
        return;
    }
    MailboxRecord& record = mailbox.membership(*this)->reported;
    const std::uint64_t delivered = mailbox.tail + mailbox.refused;
    const std::uint64_t read = mailbox.head - mailbox.evicted;
    if (even_if_unchanged || record.delivered != delivered || record.read != read || record.reads != mailbox.reads) {
        const auto* const oldest =
            mailbox.head != mailbox.tail ? static_cast<Parcel*>(mailbox.slots[mailbox.head & mailbox.mask]) : nullptr;
        const bool ours = oldest != nullptr && oldest->channel != nullptr && &channel_of(*oldest->channel).core == this;
        record.delivered = delivered;
        record.read = read;
        record.dropped = mailbox.refused + mailbox.evicted;
        record.reads = mailbox.reads;
        record.oldest_unread = ours ? oldest->event : EventId::none;
        record.alive = alive;
        hooks->mailbox_changed(record);
    }
}

} // namespace detail

Mail::Mail(detail::MailboxState* state) noexcept : ring_{state}, end_{state != nullptr ? state->tail : 0} {
    if (state != nullptr) {
        ++state->holders;
        ++state->reads;
    }
}

Mail::~Mail() {
    current_.parcel_ = {};
    if (ring_ != nullptr) {
        static_cast<detail::MailboxState*>(ring_)->release();
    }
}

Mailbox::Mailbox(std::string_view name, const MailboxOptions& options)
    : state_{new detail::MailboxState{name, options}} {}

Mailbox& Mailbox::operator=(Mailbox&& other) noexcept {
    Mailbox old{std::move(other)};
    std::swap(state_, old.state_);
    return *this;
}

Mailbox::~Mailbox() {
    if (state_ == nullptr) {
        return;
    }
    // Held here, since once it has the request, the bus's thread may free the state and its reference.
    const detail::CoreRef bus{detail::open_bus_of(*state_)};
    if (bus.head() != nullptr && !bus.get()->on_thread() &&
        bus.get()->request(detail::Envelope::Kind::mailbox, state_)) {
        bus.get()->report_wrong_thread("a subscribed Mailbox's destructor");
    } else {
        state_->release();
    }
}

PostResult Mailbox::put(const detail::Untyped& message) {
    const bool taken = state_ != nullptr && state_->check_thread("Mailbox::post") &&
                       state_->put(detail::untyped_parcel(nullptr, message));
    return taken ? PostResult::queued : PostResult::full;
}

Mail Mailbox::get() {
    return Mail{state_ != nullptr && state_->check_thread("Mailbox::get") ? state_ : nullptr};
}

std::string_view Mailbox::name() const noexcept {
    return state_ != nullptr ? state_->name : std::string_view{};
}

std::size_t Mailbox::size() const noexcept {
    return state_ != nullptr && state_->check_thread("Mailbox::size") ? state_->tail - state_->head : 0;
}

std::uint64_t Mailbox::dropped() const noexcept {
    return state_ != nullptr && state_->check_thread("Mailbox::dropped") ? state_->refused + state_->evicted : 0;
}

void Bus::subscribe(Mailbox& mailbox, std::string_view pattern, Site site) {
    detail::Core& core = *core_.get();
    detail::MailboxState* const state = mailbox.state_;
    if (state == nullptr || !core.check_thread("Bus::subscribe") || !state->check_thread("Bus::subscribe")) {
        return;
    }
    detail::MailboxState::Membership& membership = detail::join(core, *state);
    if (detail::subscription_to(membership, pattern) == nullptr) {
        detail::Subscriber& subscriber = core.new_subscriber(detail::Subscriber::Kind::mailbox, nullptr);
        subscriber.target = {nullptr, state};
        membership.subscriptions.push_back(&subscriber);
        core.enrol(subscriber, state->name, {{state->owner, state->owner_name}, site}).detach();
        core.seat_by_pattern(subscriber, pattern);
        state->wildcards += subscriber.wildcard ? 1 : 0;
    }
}

void Bus::unsubscribe(Mailbox& mailbox, std::string_view pattern) {
    detail::Core& core = *core_.get();
    if (mailbox.state_ == nullptr || !core.check_thread("Bus::unsubscribe")) {
        return;
    }
    if (const auto* const membership = mailbox.state_->membership(core)) {
        if (detail::Subscriber* const subscriber = detail::subscription_to(*membership, pattern)) {
            core.remove(*subscriber);
        }
    }
}

void Bus::unsubscribe(Mailbox& mailbox) {
    if (mailbox.state_ != nullptr && core_.get()->check_thread("Bus::unsubscribe")) {
        detail::leave(*core_.get(), *mailbox.state_);
    }
}

} // namespace evscope
