// Every compiler extension that the project uses, with its spelling for each compiler.
#pragma once

#include <cstdint>

#ifndef EVSCOPE_INSTRUMENT
#define EVSCOPE_INSTRUMENT 1
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define EVSCOPE_ALWAYS_INLINE __forceinline
#define EVSCOPE_NOINLINE __declspec(noinline)
#define EVSCOPE_COLD __declspec(noinline)
#define EVSCOPE_SIGNATURE __FUNCSIG__
#define EVSCOPE_LIKELY(condition) (condition)
#define EVSCOPE_KEEP_DISTINCT(number) static_cast<void>(number)
#else
#define EVSCOPE_ALWAYS_INLINE __attribute__((always_inline)) inline
#define EVSCOPE_NOINLINE __attribute__((noinline))
#define EVSCOPE_COLD __attribute__((noinline, cold))
#define EVSCOPE_SIGNATURE __PRETTY_FUNCTION__
/// For a condition inside an expression, where [[likely]] can't stand.
#define EVSCOPE_LIKELY(condition) (__builtin_expect(static_cast<long>(condition), 1) != 0)
/// Stops the compiler from folding a template's identical instances into one, or a loop into a library call.
#define EVSCOPE_KEEP_DISTINCT(number) asm volatile("" ::"r"(number))
#endif

/// Gives each executable and shared library its own copy of a variable, which is already so on Windows.
#ifdef _WIN32
#define EVSCOPE_PER_MODULE
#else
#define EVSCOPE_PER_MODULE __attribute__((visibility("hidden")))
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define EVSCOPE_EXCEPTIONS 1
#else
#define EVSCOPE_EXCEPTIONS 0
#endif

namespace evscope::detail {

/// Differs between running threads and is the same in every module, unlike the address of a thread_local.
enum class ThreadToken : std::uintptr_t { none };

ThreadToken this_thread_portably() noexcept;

EVSCOPE_ALWAYS_INLINE ThreadToken this_thread() noexcept {
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
    return ThreadToken{reinterpret_cast<std::uintptr_t>(__builtin_thread_pointer())};
#elif defined(_MSC_VER) && defined(_M_X64)
    return ThreadToken{__readgsqword(0x30)};
#else
    return this_thread_portably();
#endif
}

/// Asks for the cache line `ahead` bytes past `from`, in order to write to it. It need not be valid memory.
EVSCOPE_ALWAYS_INLINE void prefetch_for_writing(const void* from, std::uintptr_t ahead) noexcept {
    [[maybe_unused]] const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(from) + ahead;
#if defined(_MSC_VER) && defined(_M_X64)
    _m_prefetchw(reinterpret_cast<const void*>(address));
#elif defined(__x86_64__)
    asm volatile("prefetchw (%0)" ::"r"(address));
#endif
}

#if defined(__x86_64__) || defined(_M_X64)
inline constexpr bool has_cycle_counter = true;
#else
inline constexpr bool has_cycle_counter = false;
#endif

/// The processor's cycle counter, which ticks at a steady rate; 0 without `has_cycle_counter`.
EVSCOPE_ALWAYS_INLINE std::uint64_t cycle_counter() noexcept {
#if defined(_MSC_VER) && defined(_M_X64)
    return __rdtsc();
#elif defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

} // namespace evscope::detail
