#pragma once

#include "channel.hpp"

namespace evscope::detail {

struct MailboxState : MailRing {
    /// Kept until the mailbox dies, since its mail lies in that bus's pool.
    struct Membership {
        CoreRef core;
        std::size_t index = 0; ///< In the core's list of mailboxes.
        std::vector<Subscriber*> subscriptions;
        MailboxRecord reported;
    };

    MailboxState(std::string_view mailbox_name, const MailboxOptions& options);
    MailboxState(const MailboxState&) = delete;
    MailboxState& operator=(const MailboxState&) = delete;
    ~MailboxState();

    /// Whether the message was taken.
    EVSCOPE_ALWAYS_INLINE bool put(const ParcelRef& parcel) {
        if (tail - head >= room) [[unlikely]] {
            return put_when_full(parcel);
        }
        slots[tail++ & mask] = parcel.share().release();
        return true;
    }
    EVSCOPE_NOINLINE bool put_when_full(const ParcelRef& parcel);
    void resize(std::size_t size);

    [[nodiscard]] Membership* membership(const Core& core) noexcept;
    /// Whether this thread may use the mailbox; if not, that has been reported.
    bool check_thread(std::string_view call);
    /// Drops one holder: the Mailbox, or a Mail.
    void release() noexcept;

    std::uint64_t room = 0; ///< The smaller of the ring's size and the capacity.
    std::size_t wildcards = 0;
    std::uint64_t refused = 0;
    std::uint64_t evicted = 0;
    std::uint64_t reads = 0;
    std::size_t holders = 1;
    std::vector<Membership> memberships;
    std::vector<ParcelHead*> ring;
    const std::size_t capacity;
    const Overflow overflow;
    const std::string name;
    const OwnerId owner;
    const std::string owner_name;
    Throttle throttle;
};

} // namespace evscope::detail
