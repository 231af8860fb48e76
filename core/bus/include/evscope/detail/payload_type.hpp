// What the bus knows of a payload's C++ type once the type itself is erased.
#pragma once

#include <evscope/fields.hpp>

#include <new>

namespace evscope::detail {

/// The payload of a category that has none.
struct NoPayload {};

enum class Storage : std::uint8_t {
    bytes,  ///< Copied into the queue as it is.
    text,   ///< A std::string_view, followed in the queue by its characters.
    parcel, ///< Constructed in a pooled block that the queue points to.
};

inline constexpr std::size_t record_alignment = 8;
inline constexpr std::size_t max_inline_payload = 1024;

struct PayloadType {
    std::string_view name;
    std::size_t size = 0;
    std::size_t alignment = 0;
    Storage storage = Storage::bytes;
    void (*destroy)(void* payload) noexcept = nullptr;
    void (*describe)(FieldType& type) = nullptr;
    void (*encode)(const void* payload, ByteBuffer& out) = nullptr;
    /// Always constructs a payload in `storage`; the reader says whether it is the right one.
    void (*decode)(void* storage, FieldReader& in) = nullptr;
};

/// Types match by name and layout, since each module has its own PayloadType. Those that are private to a file or
/// function can share a name, and match only themselves.
bool same_type(const PayloadType& a, const PayloadType& b) noexcept;

template <class T> constexpr Storage storage_of() noexcept {
    if (std::is_same_v<T, std::string_view>) {
        return Storage::text;
    }
    const bool fits = sizeof(T) <= max_inline_payload && alignof(T) <= record_alignment;
    return std::is_trivially_copyable_v<T> && fits ? Storage::bytes : Storage::parcel;
}

template <class T> constexpr PayloadType make_payload_type() noexcept {
    PayloadType type{std::is_same_v<T, NoPayload> ? "void" : type_name<T>(), sizeof(T), alignof(T), storage_of<T>()};
    if constexpr (!std::is_trivially_destructible_v<T>) {
        type.destroy = [](void* payload) noexcept { static_cast<T*>(payload)->~T(); };
    }
#if EVSCOPE_INSTRUMENT
    if constexpr (kind_of<T, 0>() != FieldKind::opaque) {
        type.describe = &describe<T>;
        type.encode = [](const void* payload, ByteBuffer& out) { encode(*static_cast<const T*>(payload), out); };
        if constexpr (std::is_default_constructible_v<T>) {
            type.decode = [](void* storage, FieldReader& in) { decode(*::new (storage) T(), in); };
        }
    }
#endif
    return type;
}

template <class T> inline constexpr PayloadType payload_type = make_payload_type<T>();

} // namespace evscope::detail
