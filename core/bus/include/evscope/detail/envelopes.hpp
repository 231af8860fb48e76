// How posts travel from other threads to the bus's.
#pragma once

#include <evscope/detail/engine.hpp>

namespace evscope::detail {

/// Followed by its owner's name, and then by `count` contents. Plain payloads that one thread posts in a row from one
/// place share an envelope, since each cache line must cross from its core to the bus's.
struct Envelope {
    enum class Kind : std::uint8_t { payload, parcel, keyed, timer, cancel, unsubscribe, mailbox };

    ChannelHead* channel;
    std::source_location site;
    OwnerId owner;
    ThreadToken thread;
    std::uint16_t contents_size; ///< Padded.
    std::uint16_t name_size;
    std::uint8_t count;
    Kind kind;
    bool accepted; ///< It has its place in the queue already, so it can't be refused on arrival.
    bool refused;  ///< Its sender was told `full`.

    [[nodiscard]] std::size_t offset_of(std::size_t index) const noexcept {
        return sizeof(Envelope) + padded(name_size) + index * contents_size;
    }
    [[nodiscard]] std::size_t size() const noexcept { return offset_of(count); }
    [[nodiscard]] std::byte* contents(std::size_t index = 0) noexcept {
        return reinterpret_cast<std::byte*>(this) + offset_of(index);
    }
    [[nodiscard]] Origin origin() const noexcept {
        return {{owner, {reinterpret_cast<const char*>(this + 1), name_size}}, site};
    }
};

/// Envelopes end to end.
class Envelopes {
public:
    /// Returns the envelope with its one contents yet to be filled.
    EVSCOPE_ALWAYS_INLINE Envelope& add(Envelope::Kind kind, ChannelHead* channel, std::size_t contents_size,
                                        const Origin& origin, bool accepted) {
        const std::string_view name = origin.owner.name.substr(0, max_recorded_text);
        std::byte* const place = buffer_.extend(sizeof(Envelope) + padded(name.size()) + padded(contents_size));
        if (!name.empty()) {
            std::memcpy(place + sizeof(Envelope), name.data(), name.size());
        }
        open_ = kind == Envelope::Kind::payload && name.empty() ? static_cast<std::size_t>(place - data()) : none;
        return *::new (place) Envelope{channel,
                                       origin.site,
                                       origin.owner.id,
                                       this_thread(),
                                       static_cast<std::uint16_t>(padded(contents_size)),
                                       static_cast<std::uint16_t>(name.size()),
                                       1,
                                       kind,
                                       accepted,
                                       false};
    }

    /// Returns the place for a plain payload.
    EVSCOPE_ALWAYS_INLINE std::byte* add_payload(ChannelHead* channel, std::size_t size, const Origin& origin,
                                                 bool accepted) {
        if (open_ != none && origin.owner.name.empty()) {
            if (const Envelope& last = at(open_); last.channel == channel &&
                                                  std::memcmp(&last.site, &origin.site, sizeof origin.site) == 0 &&
                                                  last.owner == origin.owner.id && last.thread == this_thread() &&
                                                  last.accepted == accepted && last.count != UINT8_MAX) {
                std::byte* const place = buffer_.extend(padded(size));
                ++at(open_).count;
                return place;
            }
        }
        return add(Envelope::Kind::payload, channel, size, origin, accepted).contents();
    }

    void append(const Envelopes& more) {
        buffer_.append(more.buffer_.bytes());
        open_ = none;
    }

    /// Appends a copy of the envelope with only one of its contents.
    Envelope& append_one(Envelope& from, std::size_t index) {
        Envelope& copy = add(from.kind, from.channel, from.contents_size, from.origin(), from.accepted);
        copy.thread = from.thread;
        std::memcpy(copy.contents(), from.contents(index), from.contents_size);
        open_ = none;
        return copy;
    }

    [[nodiscard]] EVSCOPE_ALWAYS_INLINE Envelope& at(std::size_t offset) const noexcept {
        return *reinterpret_cast<Envelope*>(data() + offset);
    }
    /// In bytes.
    [[nodiscard]] std::size_t size() const noexcept { return buffer_.size(); }

    template <class Visit> void for_each(Visit visit) const {
        for (std::size_t offset = 0; offset < size(); offset += at(offset).size()) {
            visit(at(offset));
        }
    }

    void clear() noexcept {
        buffer_.clear();
        open_ = none;
    }
    void swap(Envelopes& other) noexcept {
        buffer_.swap(other.buffer_);
        std::swap(open_, other.open_);
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    [[nodiscard]] EVSCOPE_ALWAYS_INLINE std::byte* data() const noexcept { return buffer_.bytes().data(); }

    ByteBuffer buffer_;
    std::size_t open_ = none; ///< Where the last envelope starts, if more payloads may join it.
};

} // namespace evscope::detail
