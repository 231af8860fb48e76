// How the link reports failure: as a value, so that a game built without exceptions can call it.
#pragma once

#include <string>
#include <utility>
#include <variant>

namespace evscope {

/// A sentence for the user, which names the file or address and the cause.
struct LinkError {
    std::string message;
};

/// A value, or why there is none. `LinkResult<>` has no value, and `{}` is its success.
template <class T = std::monostate> class [[nodiscard]] LinkResult {
public:
    LinkResult() = default;
    LinkResult(T value) : state_{std::move(value)} {}
    LinkResult(LinkError error) : state_{std::move(error)} {}

    explicit operator bool() const noexcept { return state_.index() == 0; }

    /// Only after success.
    T& operator*() { return std::get<T>(state_); }
    const T& operator*() const { return std::get<T>(state_); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }

    /// Empty after success.
    [[nodiscard]] std::string error() const { return *this ? std::string{} : std::get<LinkError>(state_).message; }

private:
    std::variant<T, LinkError> state_;
};

} // namespace evscope
