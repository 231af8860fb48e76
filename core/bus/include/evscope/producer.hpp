// Posting in batches from a worker thread.
#pragma once

#include <evscope/category.hpp>

namespace evscope {

class Bus;

namespace detail {

/// A post on its way from another thread, followed by its contents and then by its owner's name.
struct Envelope {
    enum class Kind : std::uint8_t { payload, parcel, keyed, timer, cancel, unsubscribe, mailbox };

    ChannelHead* channel;
    std::source_location site;
    OwnerId owner;
    ThreadToken thread;
    std::uint16_t contents_size;
    std::uint16_t name_size;
    Kind kind;
    bool accepted; ///< It has its place in the queue already, so it can't be refused on arrival.
    bool refused;  ///< Its sender was told `full`.

    [[nodiscard]] std::size_t size() const noexcept {
        return sizeof(Envelope) + padded(contents_size) + padded(name_size);
    }
    [[nodiscard]] std::byte* contents() noexcept { return reinterpret_cast<std::byte*>(this + 1); }
};

/// Appends an envelope, and returns it with its contents yet to be filled.
EVSCOPE_ALWAYS_INLINE Envelope& add_envelope(ByteBuffer& out, Envelope::Kind kind, ChannelHead* channel,
                                             std::size_t contents_size, const Origin& origin) {
    const std::string_view name = origin.owner.name.substr(0, max_recorded_text);
    std::byte* const place = out.extend(sizeof(Envelope) + padded(contents_size) + padded(name.size()));
    if (!name.empty()) {
        std::memcpy(place + sizeof(Envelope) + padded(contents_size), name.data(), name.size());
    }
    return *::new (place) Envelope{channel,
                                   origin.site,
                                   origin.owner.id,
                                   this_thread(),
                                   static_cast<std::uint16_t>(contents_size),
                                   static_cast<std::uint16_t>(name.size()),
                                   kind,
                                   false,
                                   false};
}

} // namespace detail

/// Collects one thread's posts and hands them to the bus together. They keep their own order, and take their place
/// among other posts when flushed. Refusals are counted and reported as for `post`. It may outlive its bus.
class Producer {
public:
    /// Safe on any thread. It flushes by itself at every `batch_size` posts, and when destroyed.
    explicit Producer(const Bus& bus, Count batch_size = 256);
    Producer(Producer&& other) noexcept;
    Producer& operator=(Producer&&) = delete;
    ~Producer() { flush(); }

    /// A category of another bus is posted to directly.
    template <class T>
    EVSCOPE_ALWAYS_INLINE void post(const Category<T>& category, typename Category<T>::Payload event, Owner owner = {},
                                    std::source_location site = std::source_location::current()) {
        using Payload = typename Category<T>::Payload;
        using Kind = detail::Envelope::Kind;
        if (category.core_.head() != core_.head() || !category) [[unlikely]] {
            category.post(std::move(event), owner, site);
            return;
        }
        if constexpr (detail::storage_of<Payload>() == detail::Storage::bytes) {
            ::new (add_envelope(batch_, Kind::payload, category.channel_, sizeof event, {owner, site}).contents())
                Payload(std::move(event));
        } else {
            add_parcel(detail::make_parcel<Payload>(*category.channel_, std::move(event)), {owner, site});
        }
        if (++count_ >= batch_size_) [[unlikely]] {
            flush();
        }
    }

    /// Returns `full` if any event of this batch was refused.
    PostResult flush();

private:
    void add_parcel(detail::ParcelRef parcel, const detail::Origin& origin);

    detail::CoreRef core_;
    detail::ByteBuffer batch_;
    std::size_t count_ = 0;
    std::size_t batch_size_;
};

} // namespace evscope
