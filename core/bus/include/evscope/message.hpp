// An event as a mailbox or a wildcard sees it: without its C++ type.
#pragma once

#include <evscope/detail/engine.hpp>

namespace evscope {

/// One argument of an untyped message. Numbers convert to each other; text reads as 0, and a number as empty text.
class Value {
public:
    enum class Kind : std::uint8_t { boolean, integer, unsigned_integer, floating, text };

    template <class T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T>
    Value(T value) noexcept {
        if constexpr (std::is_enum_v<T>) {
            *this = Value{raw(value)};
        } else if constexpr (std::is_floating_point_v<T>) {
            kind_ = Kind::floating;
            bits_ = std::bit_cast<std::uint64_t>(static_cast<double>(value));
        } else {
            kind_ = std::is_same_v<T, bool> ? Kind::boolean
                    : std::is_signed_v<T>   ? Kind::integer
                                            : Kind::unsigned_integer;
            bits_ = static_cast<std::uint64_t>(value);
        }
    }
    /// Views `text`; a message keeps a copy.
    Value(std::string_view text) noexcept : text_{text} {}
    Value(const std::string& text) noexcept : text_{text} {}
    Value(const char* text) noexcept : text_{text != nullptr ? text : ""} {}

    [[nodiscard]] Kind kind() const noexcept { return kind_; }
    [[nodiscard]] bool as_bool() const noexcept { return as_double() != 0; }
    /// A floating value is truncated and clamped, and NaN gives 0.
    [[nodiscard]] std::int64_t as_int() const noexcept;
    [[nodiscard]] std::uint64_t as_uint() const noexcept { return static_cast<std::uint64_t>(as_int()); }
    [[nodiscard]] double as_double() const noexcept;
    /// Valid as long as the message.
    [[nodiscard]] std::string_view as_string() const noexcept { return text_; }

private:
    std::string_view text_;
    std::uint64_t bits_ = 0;
    Kind kind_ = Kind::text;
};

/// A message's text, which also notes where the call was made.
struct MessageText {
    std::string_view text;
    std::source_location site;

    template <class T>
        requires std::is_convertible_v<const T&, std::string_view>
    MessageText(const T& from, std::source_location where = std::source_location::current()) noexcept
        : text{Value{from}.as_string()}, site{where} {}
};

namespace detail {

/// The payload of an untyped message.
struct Untyped {
    std::string_view text;
    std::string_view category;
    std::span<const Value> args;
};

/// Calls `use` with a view of the message.
template <class Use, class... Args>
auto with_untyped(Use use, std::string_view text, std::string_view category, const Args&... args) {
    static_assert((std::is_constructible_v<Value, const Args&> && ...),
                  "evscope: a message's argument is a number, bool, enum or text; send a struct on a typed category");
    const std::initializer_list<Value> values{Value{args}...};
    return use(Untyped{text, category.empty() ? "default" : category, {values.begin(), values.size()}});
}

} // namespace detail

/// A copy shares the contents and keeps them alive, past its mailbox and its bus. Keep it on the bus's thread.
class Message {
public:
    Message() = default;
    explicit Message(detail::ParcelRef parcel) noexcept : parcel_{std::move(parcel)} {}
    Message(const Message& other) noexcept;
    Message& operator=(const Message& other) noexcept;
    ~Message() = default;

    /// The text of an untyped message or of a `Category<std::string_view>`; otherwise empty.
    [[nodiscard]] std::string_view text() const noexcept;
    [[nodiscard]] std::string_view category() const noexcept;
    [[nodiscard]] std::span<const Value> args() const noexcept;

    /// The payload of a typed category, or null if it is not a `T`.
    template <class T> [[nodiscard]] const T* payload() const noexcept {
        const detail::ParcelHead* const parcel = parcel_.head();
        if (parcel == nullptr || parcel->untyped) {
            return nullptr;
        }
        const detail::PayloadType* const type = parcel->channel->type.load(std::memory_order_relaxed);
        const bool same = type == &detail::payload_type<T> || detail::same_type(*type, detail::payload_type<T>);
        return same ? static_cast<const T*>(parcel->payload) : nullptr;
    }

private:
    friend class Mail;
    detail::CoreRef core_; ///< Held only by copies; the original's mailbox or delivery keeps the core.
    detail::ParcelRef parcel_;
};

} // namespace evscope
