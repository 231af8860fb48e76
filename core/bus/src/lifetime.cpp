// A bus's beginning and end, and the end of the modules whose code it holds.
#include "core.hpp"
#include "spin_lock.hpp"

namespace evscope::detail {

struct Module::User {
    User* next;
    CoreRef core;
};

namespace {

void forget_user(Module& module, const Core& core) {
    std::unique_ptr<Module::User> found;
    const SpinLock lock{module.locked};
    for (Module::User** link = &module.users; *link != nullptr; link = &(*link)->next) {
        if ((*link)->core.get() == &core) {
            found.reset(std::exchange(*link, (*link)->next));
            return;
        }
    }
}

/// Removes the subscribers that `doomed` picks. By index, since a handler's destructor may subscribe.
template <class Doomed> void remove_subscribers(Core& core, Doomed doomed) {
    for (std::size_t index = 0; index < core.subscribers.size(); ++index) {
        if (Subscriber& subscriber = core.subscribers[index]; subscriber.serial != 0 && doomed(subscriber)) {
            core.remove(subscriber);
        }
    }
}

/// Cancels the timers of a channel, or with null all of them.
void cancel_timers(Core& core, const Channel* channel) {
    std::vector<TimerState*> doomed;
    for (const TimerHeap* const heap : {&core.frame_timers, &core.clock_timers}) {
        heap->for_each([&](TimerState& timer) {
            const ParcelHead* const parcel = timer.parcel.head();
            if (parcel != nullptr && (channel == nullptr || parcel->channel == channel)) {
                doomed.push_back(timer.share());
            }
        });
    }
    for (TimerState* const timer : doomed) {
        timer->leave_pending(TimerState::Phase::cancelled);
        core.discard_cancelled(*timer);
        timer->release();
    }
}

/// Destroys a channel's payloads while their destructor is still in memory. Mail stays, without its payload.
void destroy_payloads(Core& core, Channel& channel) {
    std::size_t lost = core.remove_queued(&channel);
    cancel_timers(core, &channel);
    std::vector<ParcelRef> mail;
    for (const MailboxState* const mailbox : core.mailboxes) {
        for (std::uint64_t position = mailbox->head; position != mailbox->tail; ++position) {
            if (ParcelHead* const parcel = mailbox->slots[position & mailbox->mask];
                parcel->channel == &channel && !parcel->untyped) {
                ++parcel->references;
                mail.emplace_back(parcel);
            }
        }
    }
    for (const ParcelRef& parcel : mail) {
        parcel->destroy_payload();
    }
    lost += mail.size();
    if (lost != 0) {
        core.report(ErrorKind::payload_lost, channel.name,
                    "category " + in_quotes(channel.name) + " lost " + std::to_string(lost) +
                        " waiting payload(s), as the only module that can destroy them is unloading. Drain first");
    }
}

void withdraw_type(Core& core, Channel& channel, const Module& module) {
    if (std::erase_if(channel.providers,
                      [&](const Channel::Provider& provider) { return provider.module == &module; }) == 0) {
        return;
    }
    if (!channel.providers.empty()) {
        channel.type = channel.providers.front().type;
        return;
    }
    const PayloadType& type = channel.payload_type();
    if (type.destroy != nullptr) {
        destroy_payloads(core, channel);
    }
    channel.orphan_name = type.name;
    channel.orphan = {channel.orphan_name, type.size, type.alignment, type.storage};
    channel.type = &channel.orphan;
    core.announce(channel);
}

} // namespace

ThreadToken this_thread_portably() noexcept {
    static_assert(sizeof(std::thread::id) <= sizeof(ThreadToken));
    const std::thread::id id = std::this_thread::get_id();
    ThreadToken token{};
    std::memcpy(&token, &id, sizeof id);
    return token;
}

CoreRef::CoreRef(CoreHead* core) noexcept : core_{core} {
    if (core != nullptr) {
        get()->references.fetch_add(1, std::memory_order_relaxed);
    }
}

EVSCOPE_NOINLINE void CoreRef::release(CoreHead* head) noexcept {
    if (auto& core = static_cast<Core&>(*head); core.references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        delete &core;
    }
}

Core::Core(const BusOptions& options, Module& home_module)
    : max_per_frame{BusOptions{}.max_per_frame}, capacity{BusOptions{}.capacity}, home{&home_module},
      name{options.name}, on_error{options.on_error ? options.on_error : &print_error},
      timer_clock{options.timer_clock ? options.timer_clock : &steady_now},
      budget_clock{options.budget_clock ? options.budget_clock : &steady_now} {
    thread = this_thread();
    init_targets();
    update_gates();
    set_max_per_frame(options.max_per_frame);
    set_time_budget(options.time_budget);
    if (check_count("capacity", options.capacity, 1)) {
        capacity = options.capacity;
    }
}

CoreRef EVSCOPE_OPEN_BUS(const BusOptions& options, Module& home) {
    return CoreRef{new Core{options, home}};
}

void Core::update_gates() noexcept {
    const auto open_unless = [&](std::atomic<ThreadToken>& gate, bool shut) {
        gate.store(shut || inbox.closed ? ThreadToken::none : thread.load(), std::memory_order_relaxed);
    };
    const bool others_first = inbox.pending.load(std::memory_order_relaxed);
    open_unless(post_gate, traced() || others_first);
    open_unless(trace_gate, !traced() || others_first);
    open_unless(coalesce_gate, observed() || others_first);
    open_unless(send_gate, observed());
}

void Core::close() {
    thread = this_thread();
    {
        const SpinLock lock{inbox.locked};
        inbox.closed = true;
        update_gates();
    }
    collect_inbox();
    if (!delivering()) {
        stop_observing();
    }
    closed = true;
    interrupt();
    // Mailboxes go first: from now on one may die, as in a handler's destructor, without telling the bus.
    remove_subscribers(*this, [](const Subscriber& subscriber) { return subscriber.mailbox() != nullptr; });
    mailboxes.clear();
    remove_subscribers(*this, [](const Subscriber&) { return true; });
    until_torn_down = CoreRef{this};
    tidy(*this);
}

void Core::stop_observing() {
    if (hooked.exchange(false)) {
        hooks->closing();
        level.reset();
        hooks.reset();
    }
}

void Core::tear_down() {
    stop_observing();
    remove_queued(nullptr);
    cancel_timers(*this, nullptr);
    frame_timers.release_spent();
    clock_timers.release_spent();
    for (Module* const module : std::exchange(modules, {})) {
        forget_user(*module, *this);
    }
    for (Lane& each : lanes) {
        each.release();
    }
    shrink();
}

void tidy(CoreHead& head) noexcept {
    auto& core = static_cast<Core&>(head);
    const CoreRef keep{&core};
    core.tidy_subscribers();
    if (core.until_torn_down.head() != nullptr && !core.delivering()) {
        core.until_torn_down = {};
        core.untidy = false;
        core.tear_down();
    }
}

void Core::shrink() {
    collect_inbox();
    if (!draining && depth() == 0) {
        for (Lane& each : lanes) {
            each.release();
            each.head_frame = frame_id;
        }
    }
    for (Lane& each : lanes) {
        each.shrink();
    }
    parcels.shrink();
    for (const auto& channel : channels) {
        channel->keys.shrink();
    }
    for (MailboxState* const mailbox : mailboxes) {
        mailbox->resize(std::bit_ceil(mailbox->tail - mailbox->head));
    }
    frame_timers.shrink();
    clock_timers.shrink();
    Envelopes{}.swap(inbox.taken);
    inbox.taken_done = 0;
    Envelopes unused;
    const SpinLock lock{inbox.locked};
    if (inbox.envelopes.size() == 0) {
        inbox.envelopes.swap(unused);
    }
}

void Core::note_module(Module& module) {
    if (&module != home && std::ranges::find(modules, &module) == modules.end()) {
        modules.push_back(&module);
        auto* const user = new Module::User{nullptr, CoreRef{this}};
        const SpinLock lock{module.locked};
        user->next = std::exchange(module.users, user);
    }
}

void Core::unload(Module& module) {
    collect_inbox();
    std::erase(modules, &module);
    remove_subscribers(*this, [&](const Subscriber& subscriber) { return subscriber.module == &module; });
    // Handlers that left during the delivery under way must be destroyed while their code is still here.
    for (Subscriber* const subscriber : std::vector{departed}) {
        if (subscriber->module == &module && subscriber->destroy != nullptr) {
            std::exchange(subscriber->destroy, nullptr)(subscriber->target.context);
        }
    }
    for (std::size_t index = 0; index < channels.size(); ++index) {
        withdraw_type(*this, *channels[index], module);
    }
    // Timers and mailboxes don't know their module, so any of their call sites may be in this one.
    for (const TimerHeap* const heap : {&frame_timers, &clock_timers}) {
        heap->for_each([](TimerState& timer) { timer.origin.site = {}; });
    }
    for (Subscriber& subscriber : subscribers) {
        subscriber.site = subscriber.module != nullptr ? subscriber.site : std::source_location{};
    }
    if (hooked) {
        hooks->module_unloading();
    }
}

Module::~Module() {
    while (true) {
        std::unique_ptr<User> user;
        {
            const SpinLock lock{locked};
            if (users == nullptr) {
                return;
            }
            user.reset(std::exchange(users, users->next));
        }
        if (Core& core = *user->core.get(); core.check_thread("the unloading of a module that used the bus")) {
            core.unload(*this);
        }
    }
}

} // namespace evscope::detail
