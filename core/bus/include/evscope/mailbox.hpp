// A queue of messages for an object that reads them when it suits it.
#pragma once

#include <evscope/category.hpp>
#include <evscope/message.hpp>

#include <iterator>

namespace evscope {

namespace detail {

struct MailboxState;

/// A ring of unread messages. Positions only rise.
struct MailRing {
    ParcelHead** slots = nullptr;
    std::uint64_t mask = 0;
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
};

} // namespace detail

/// The messages that were in a mailbox when `get` was called. Each leaves the mailbox when it is first looked at.
class Mail {
public:
    class Iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using reference = const Message&;
        using pointer = const Message*;
        using value_type = Message;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(Mail* mail) noexcept : mail_{mail} {}

        const Message& operator*() const noexcept { return mail_->current(); }
        const Message* operator->() const noexcept { return &mail_->current(); }
        Iterator& operator++() noexcept {
            mail_->current();
            mail_->current_.parcel_ = {};
            return *this;
        }
        void operator++(int) noexcept { ++*this; }
        bool operator==(const Iterator& other) const noexcept { return done() == other.done(); }

    private:
        [[nodiscard]] bool done() const noexcept {
            return mail_ == nullptr || (mail_->current_.parcel_.head() == nullptr && mail_->empty());
        }

        Mail* mail_ = nullptr;
    };

    Mail(const Mail&) = delete;
    Mail& operator=(const Mail&) = delete;
    ~Mail();

    Iterator begin() noexcept {
        current_.parcel_ = {};
        return Iterator{this};
    }
    static Iterator end() noexcept { return {}; }
    /// How many of these messages are still unread.
    [[nodiscard]] std::size_t size() const noexcept { return empty() ? 0 : end_ - ring_->head; }
    [[nodiscard]] bool empty() const noexcept { return end_ == 0 || ring_->head >= end_; }

private:
    friend class Mailbox;
    explicit Mail(detail::MailboxState* state) noexcept;

    const Message& current() noexcept {
        if (current_.parcel_.head() == nullptr && !empty()) {
            current_.parcel_ = detail::ParcelRef{ring_->slots[ring_->head++ & ring_->mask]};
        }
        return current_;
    }

    detail::MailRing* ring_ = nullptr;
    std::uint64_t end_ = 0;
    Message current_;
};

struct MailboxOptions {
    Count capacity = std::size_t{1} << 20U;
    Overflow overflow = Overflow::refuse;
    Owner owner;
};

/// Used by one thread at a time. Once it has joined a bus, that is the bus's thread, and a call from any other is a
/// reported error. Destroying it unsubscribes it.
class Mailbox {
public:
    Mailbox() : Mailbox{"mailbox"} {}
    explicit Mailbox(std::string_view name, const MailboxOptions& options = {});
    /// Takes over the messages and subscriptions. The mailbox moved from stays empty.
    Mailbox(Mailbox&& other) noexcept : state_{std::exchange(other.state_, nullptr)} {}
    Mailbox& operator=(Mailbox&& other) noexcept;
    ~Mailbox();

    /// Puts a message straight into this mailbox.
    template <class... Args> PostResult post(MessageText text, std::string_view category = {}, const Args&... args) {
        return detail::with_untyped([&](const detail::Untyped& message) { return put(message); }, text.text, category,
                                    args...);
    }

    [[nodiscard]] Mail get();
    [[nodiscard]] std::string_view name() const noexcept;
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    /// Messages refused or evicted so far.
    [[nodiscard]] std::uint64_t dropped() const noexcept;

private:
    friend class Bus;
    PostResult put(const detail::Untyped& message);

    detail::MailboxState* state_;
};

} // namespace evscope
