// Posting in batches from a worker thread.
#pragma once

#include <evscope/category.hpp>
#include <evscope/detail/envelopes.hpp>

namespace evscope {

class Bus;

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
        if (category.core_.head() != core_.head() || !category) [[unlikely]] {
            category.post(std::move(event), owner, site);
            return;
        }
        if constexpr (detail::storage_of<Payload>() == detail::Storage::bytes) {
            ::new (batch_.add_payload(category.channel_, sizeof event, {owner, site}, true)) Payload(std::move(event));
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
    detail::Envelopes batch_; ///< Marked as accepted, which nearly all will be.
    std::size_t count_ = 0;
    std::size_t batch_size_;
};

} // namespace evscope
