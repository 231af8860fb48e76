// EVSCOPE_FIELDS, and the three things derived from it: a payload's schema, its bytes, and a payload from bytes.
#pragma once

#include <evscope/detail/byte_buffer.hpp>
#include <evscope/detail/type_name.hpp>
#include <evscope/schema.hpp>

#include <bit>
#include <type_traits>

/// In the global namespace, so that argument-dependent lookup finds descriptions written there.
struct EvscopeFieldsTag {};

/// Lets the inspector show and edit up to 64 public fields of `Type`: numbers, bools, enums, strings, described
/// structs, and ranges of those. Write it in the type's namespace or the global one, the latter for a type that you
/// don't own, before the type's first use as a payload.
#define EVSCOPE_FIELDS(Type, ...)                                                                                      \
    [[maybe_unused]] constexpr auto evscope_fields(::EvscopeFieldsTag, ::std::type_identity<Type>) {                   \
        return []([[maybe_unused]] auto&& visit) { __VA_OPT__(EVSCOPE_SCAN_64(EVSCOPE_FIELD(Type, __VA_ARGS__))) };    \
    }                                                                                                                  \
    static_assert(true)

#define EVSCOPE_FIELD(Type, field, ...)                                                                                \
    visit(#field, [](Type& self) -> auto& { return self.field; });                                                     \
    __VA_OPT__(EVSCOPE_FIELD_AGAIN EVSCOPE_PARENTHESES(Type, __VA_ARGS__))
#define EVSCOPE_FIELD_AGAIN() EVSCOPE_FIELD
#define EVSCOPE_PARENTHESES ()
#define EVSCOPE_SCAN_64(...) EVSCOPE_SCAN_16(EVSCOPE_SCAN_16(EVSCOPE_SCAN_16(EVSCOPE_SCAN_16(__VA_ARGS__))))
#define EVSCOPE_SCAN_16(...) EVSCOPE_SCAN_4(EVSCOPE_SCAN_4(EVSCOPE_SCAN_4(EVSCOPE_SCAN_4(__VA_ARGS__))))
#define EVSCOPE_SCAN_4(...) EVSCOPE_SCAN_1(EVSCOPE_SCAN_1(EVSCOPE_SCAN_1(__VA_ARGS__)))
#define EVSCOPE_SCAN_1(...) __VA_ARGS__

namespace evscope::detail {

static_assert(std::endian::native == std::endian::little, "evscope records numbers as little-endian memory");

/// Reads a payload's bytes. After running short, `ok` stays false and reads give zeros.
struct FieldReader {
    std::span<const std::byte> rest;
    bool ok = true;

    std::span<const std::byte> take(std::size_t count) noexcept;
    /// The length of a text or list, which must be stored whole.
    std::size_t length() noexcept;
    std::string_view text() noexcept;

    template <class T> T number() noexcept {
        T value{};
        if (const auto bytes = take(sizeof value); ok) {
            std::memcpy(&value, bytes.data(), sizeof value);
        }
        return value;
    }
};

void write_text(ByteBuffer& out, std::string_view text);
/// Writes the stored and full lengths, and returns the stored one.
std::size_t write_length(ByteBuffer& out, std::size_t full, std::size_t most);

template <class T>
concept Described = requires { evscope_fields(EvscopeFieldsTag{}, std::type_identity<T>{}); };

template <class T, class Visit> void for_each_field(Visit&& visit) {
    evscope_fields(EvscopeFieldsTag{}, std::type_identity<T>{})(visit);
}

template <class T, class Get> using FieldOf = std::remove_reference_t<std::invoke_result_t<Get, T&>>;
template <class Range> using ItemOf = std::remove_cvref_t<decltype(*std::begin(std::declval<const Range&>()))>;

/// A pointer may dangle by the time it is recorded, so only text that the payload holds or views counts.
template <class T>
concept Text = !std::is_pointer_v<T> && !std::is_null_pointer_v<T> && std::is_convertible_v<const T&, std::string_view>;

template <class T, int Depth> constexpr FieldKind kind_of() noexcept {
    if constexpr (std::is_enum_v<T>) {
        return std::is_signed_v<std::underlying_type_t<T>> ? FieldKind::signed_integer : FieldKind::unsigned_integer;
    } else if constexpr (std::is_same_v<T, bool>) {
        return FieldKind::boolean;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
        return std::is_signed_v<T> ? FieldKind::signed_integer : FieldKind::unsigned_integer;
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return FieldKind::floating;
    } else if constexpr (Described<T> || std::is_empty_v<T>) {
        return Depth < max_field_depth ? FieldKind::structure : FieldKind::opaque;
    } else if constexpr (Text<T>) {
        return FieldKind::text;
    } else if constexpr (requires(const T& range) { std::begin(range), std::size(range); }) {
        return Depth < max_field_depth ? FieldKind::list : FieldKind::opaque;
    } else {
        return FieldKind::opaque;
    }
}

constexpr bool is_number(FieldKind kind) noexcept {
    return kind >= FieldKind::boolean && kind <= FieldKind::floating;
}

void add_enumerators(FieldType& type, std::span<const char* const> signatures);

/// An enum with a fixed underlying type gets the names of its values from 0 to 63.
template <class T> void describe_enumerators(FieldType& type) {
    if constexpr (requires { T{std::underlying_type_t<T>{}}; }) {
        constexpr int named_values = std::is_same_v<std::underlying_type_t<T>, bool> ? 2 : 64;
        [&]<int... Values>(std::integer_sequence<int, Values...>) {
            const char* const signatures[] = {value_signature<static_cast<T>(Values)>()...};
            add_enumerators(type, signatures);
        }(std::make_integer_sequence<int, named_values>{});
    }
}

FieldType& add_member(FieldType& type, std::string_view name);

template <class T, int Depth = 0> void describe(FieldType& type) {
    constexpr FieldKind kind = kind_of<T, Depth>();
    type.kind = kind;
    if constexpr (is_number(kind)) {
        type.width = sizeof(T);
        if constexpr (std::is_enum_v<T>) {
            describe_enumerators<T>(type);
        }
    } else if constexpr (kind == FieldKind::structure && Described<T>) {
        for_each_field<T>([&]<class Get>(std::string_view name, Get) {
            describe<std::remove_cv_t<FieldOf<T, Get>>, Depth + 1>(add_member(type, name));
        });
    } else if constexpr (kind == FieldKind::list) {
        describe<ItemOf<T>, Depth + 1>(add_member(type, {}));
    }
}

template <class T, int Depth = 0> void encode(const T& value, ByteBuffer& out) {
    constexpr FieldKind kind = kind_of<T, Depth>();
    if constexpr (is_number(kind)) {
        out.put(value);
    } else if constexpr (kind == FieldKind::text && std::is_array_v<T>) {
        const std::string_view whole{value, sizeof value};
        write_text(out, whole.substr(0, whole.find('\0')));
    } else if constexpr (kind == FieldKind::text) {
        write_text(out, value);
    } else if constexpr (kind == FieldKind::structure && Described<T>) {
        for_each_field<T>([&]<class Get>(std::string_view, Get get) {
            encode<std::remove_cv_t<FieldOf<T, Get>>, Depth + 1>(get(const_cast<T&>(value)), out);
        });
    } else if constexpr (kind == FieldKind::list) {
        auto item = std::begin(value);
        for (std::size_t left = write_length(out, std::size(value), max_recorded_items); left > 0; --left, ++item) {
            encode<ItemOf<T>, Depth + 1>(*item, out);
        }
    }
}

/// Fills `value`, or clears `in.ok` if the bytes are wrong or the type can't hold them, as a view can't.
template <class T, int Depth = 0> void decode(T& value, FieldReader& in) {
    constexpr FieldKind kind = kind_of<std::remove_cv_t<T>, Depth>();
    if constexpr (kind == FieldKind::opaque) {
        return;
    } else if constexpr (std::is_const_v<T>) {
        in.ok = false;
    } else if constexpr (kind == FieldKind::boolean) {
        value = in.number<std::uint8_t>() != 0;
    } else if constexpr (is_number(kind)) {
        value = in.number<T>();
    } else if constexpr (kind == FieldKind::structure) {
        if constexpr (Described<T>) {
            for_each_field<T>(
                [&]<class Get>(std::string_view, Get get) { decode<FieldOf<T, Get>, Depth + 1>(get(value), in); });
        }
    } else if constexpr (kind == FieldKind::text && std::is_array_v<T>) {
        const std::string_view text = in.text();
        in.ok = in.ok && text.size() < sizeof value;
        value[text.copy(value, sizeof value - 1)] = '\0';
    } else if constexpr (kind == FieldKind::text) {
        if constexpr (requires { value.assign(in.text()); }) {
            value.assign(in.text());
        } else {
            in.ok = false;
        }
    } else if constexpr (std::is_same_v<decltype(*std::begin(value)), ItemOf<T>&> &&
                         std::is_default_constructible_v<ItemOf<T>>) {
        const std::size_t count = in.length();
        if constexpr (requires { value.resize(count); }) {
            value.resize(count);
        }
        in.ok = in.ok && std::size(value) == count;
        for (auto& item : value) {
            decode<ItemOf<T>, Depth + 1>(item, in);
        }
    } else {
        in.ok = false;
    }
}

} // namespace evscope::detail
