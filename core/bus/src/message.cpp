// Untyped messages: their storage, their recorded form, and Message's view of any event.
#include "core.hpp"

#include <cmath>
#include <limits>

namespace evscope {
namespace detail {

ParcelRef untyped_parcel(ParcelPool* pool, const Untyped& message) {
    std::size_t characters = message.text.size() + message.category.size();
    for (const Value& arg : message.args) {
        characters += arg.as_string().size();
    }
    Blank blank =
        ParcelPool::allocate(pool, nullptr, sizeof message + message.args.size_bytes() + characters, alignof(Untyped));
    auto* const args = reinterpret_cast<Value*>(static_cast<Untyped*>(blank.storage) + 1);
    char* free_text = reinterpret_cast<char*>(args + message.args.size());
    const auto keep = [&](std::string_view text) {
        return std::string_view{std::exchange(free_text, free_text + text.copy(free_text, text.size())), text.size()};
    };
    Value* place = args;
    for (const Value& arg : message.args) {
        ::new (place++) Value{arg.kind() == Value::Kind::text ? Value{keep(arg.as_string())} : arg};
    }
    blank.parcel->untyped = true;
    blank.parcel->payload =
        ::new (blank.storage) Untyped{keep(message.text), keep(message.category), {args, message.args.size()}};
    return std::move(blank.parcel);
}

void encode_untyped(const void* payload, ByteBuffer& out) {
    const auto& message = *static_cast<const Untyped*>(payload);
    const auto put = [&]<class T>(const T& value) {
        out.put(kind_of<T, 0>());
        encode(value, out);
    };
    write_text(out, message.text);
    for (const Value& arg : message.args.first(write_length(out, message.args.size(), max_recorded_items))) {
        switch (arg.kind()) {
        case Value::Kind::boolean:
            put(arg.as_bool());
            break;
        case Value::Kind::integer:
            put(arg.as_int());
            break;
        case Value::Kind::unsigned_integer:
            put(arg.as_uint());
            break;
        case Value::Kind::floating:
            put(arg.as_double());
            break;
        case Value::Kind::text:
            put(arg.as_string());
            break;
        }
    }
}

ParcelRef decode_untyped(ParcelPool& pool, std::string_view category, FieldReader in) {
    const std::string_view text = in.text();
    std::vector<Value> args;
    for (std::size_t left = in.length(); left > 0 && in.ok; --left) {
        switch (in.number<FieldKind>()) {
        case FieldKind::boolean:
            args.emplace_back(in.number<std::uint8_t>() != 0);
            break;
        case FieldKind::signed_integer:
            args.emplace_back(in.number<std::int64_t>());
            break;
        case FieldKind::unsigned_integer:
            args.emplace_back(in.number<std::uint64_t>());
            break;
        case FieldKind::floating:
            args.emplace_back(in.number<double>());
            break;
        case FieldKind::text:
            args.emplace_back(in.text());
            break;
        default:
            in.ok = false;
        }
    }
    return in.ok && in.rest.empty() ? untyped_parcel(&pool, {text, category, args}) : ParcelRef{};
}

} // namespace detail

namespace {

const detail::Untyped* untyped_in(const detail::ParcelHead* parcel) noexcept {
    return parcel != nullptr && parcel->untyped ? static_cast<const detail::Untyped*>(parcel->payload) : nullptr;
}

} // namespace

std::int64_t Value::as_int() const noexcept {
    if (kind_ != Kind::floating) {
        return static_cast<std::int64_t>(bits_);
    }
    constexpr double past_the_top = 0x1p63;
    const double value = as_double();
    if (value >= past_the_top) {
        return std::numeric_limits<std::int64_t>::max();
    }
    return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::max(value, -past_the_top));
}

double Value::as_double() const noexcept {
    if (kind_ == Kind::floating) {
        return std::bit_cast<double>(bits_);
    }
    return kind_ == Kind::integer ? static_cast<double>(static_cast<std::int64_t>(bits_)) : static_cast<double>(bits_);
}

Message::Message(const Message& other) noexcept {
    *this = other;
}

Message& Message::operator=(const Message& other) noexcept {
    if (this != &other) {
        detail::ParcelHead* const parcel = other.parcel_.head();
        const bool of_a_bus = parcel != nullptr && parcel->channel != nullptr;
        parcel_ = parcel != nullptr ? other.parcel_.share() : detail::ParcelRef{};
        core_ = detail::CoreRef{of_a_bus ? &detail::channel_of(*parcel->channel).core : nullptr};
    }
    return *this;
}

std::string_view Message::text() const noexcept {
    if (const detail::Untyped* const message = untyped_in(parcel_.head())) {
        return message->text;
    }
    const auto* const view = payload<std::string_view>();
    return view != nullptr ? *view : std::string_view{};
}

std::string_view Message::category() const noexcept {
    if (const detail::Untyped* const message = untyped_in(parcel_.head())) {
        return message->category;
    }
    return parcel_.head() != nullptr ? detail::channel_of(*parcel_->channel).name : std::string_view{};
}

std::span<const Value> Message::args() const noexcept {
    const detail::Untyped* const message = untyped_in(parcel_.head());
    return message != nullptr ? message->args : std::span<const Value>{};
}

} // namespace evscope
