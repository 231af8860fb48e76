// The names of types and enumerators, read from the compiler's own function signatures so that no RTTI is needed.
#pragma once

#include <evscope/detail/compiler.hpp>

#include <string_view>

namespace evscope::detail {

template <class T> constexpr const char* type_signature() noexcept {
    return EVSCOPE_SIGNATURE;
}

template <auto Value> constexpr const char* value_signature() noexcept {
    return EVSCOPE_SIGNATURE;
}

/// The part of `signature` that stands where `known` does in `reference`.
constexpr std::string_view argument_of(std::string_view signature, std::string_view reference,
                                       std::string_view known) noexcept {
    const std::size_t before = reference.rfind(known);
    return signature.substr(before, signature.size() - (reference.size() - known.size()));
}

template <class T> constexpr std::string_view type_name() noexcept {
    return argument_of(type_signature<T>(), type_signature<double>(), "double");
}

/// The bare name in the `value_signature` of an enum's value, or empty if no enumerator has that value.
std::string_view enumerator_name(std::string_view signature) noexcept;

} // namespace evscope::detail
