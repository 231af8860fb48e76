// Turns call sites, owners and threads into ids, and records each one's name when it is first met.
#pragma once

#include <evscope/batch.hpp>
#include <evscope/hooks.hpp>

#include <bit>
#include <map>
#include <unordered_map>

namespace evscope::detail {

class Names {
public:
    EVSCOPE_ALWAYS_INLINE SiteId site(const std::source_location& location, Batch& batch) {
        const auto key = std::bit_cast<SiteKey>(location);
        CachedSite& cached = site_cache_[spread(key.front() + (key.size() > 1 ? key.back() : 0), site_cache_bits)];
        // The line tells a reloaded module's site from the one that had its address.
        if (cached.key != key || cached.line != location.line()) [[unlikely]] {
            cached = {key, location.line(), look_up(location, batch)};
        }
        return cached.id;
    }

    EVSCOPE_ALWAYS_INLINE void owner(const Owner& entity, Batch& batch) {
        if (entity.id != OwnerId::none) {
            note_owner(entity, batch);
        }
    }

    EVSCOPE_ALWAYS_INLINE ThreadId thread(ThreadToken token) {
        return token == ThreadToken::none ? ThreadId::bus : look_up(token);
    }

    /// Null for `none`.
    [[nodiscard]] const SiteRecord* find(SiteId id) const noexcept;
    [[nodiscard]] std::string_view name_of(OwnerId id) const noexcept;
    /// Makes the batch name every site and owner that is known.
    void list_all(Batch& batch) const;
    /// For when the memory that call sites were in may be reused.
    void forget_addresses() noexcept { site_cache_ = {}; }

private:
    /// A source_location is one pointer to constants, or with MSVC two pointers and two numbers.
    using SiteKey = std::array<std::uintptr_t, sizeof(std::source_location) / sizeof(std::uintptr_t)>;
    struct CachedSite {
        SiteKey key{};
        std::uint32_t line = 0;
        SiteId id{};
    };

    static constexpr unsigned site_cache_bits = 10;
    static constexpr unsigned owner_cache_bits = 14;

    static std::size_t spread(std::uint64_t value, unsigned bits) noexcept {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        return (value * golden_ratio) >> (64 - bits);
    }

    SiteId look_up(const std::source_location& location, Batch& batch);
    ThreadId look_up(ThreadToken token);
    void note_owner(const Owner& entity, Batch& batch);

    std::array<CachedSite, std::size_t{1} << site_cache_bits> site_cache_{};
    std::map<std::tuple<std::uint32_t, std::string, std::string>, SiteId, std::less<>> site_ids_;
    std::vector<SiteRecord> sites_;
    /// A cache, so that a game that never stops making entities does not make it grow.
    std::vector<OwnerRecord> owners_;
    std::unordered_map<ThreadToken, ThreadId> threads_;
};

} // namespace evscope::detail
