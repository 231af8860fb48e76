// The rows of a model's log that match a filter, kept up to date while the game runs.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

namespace evscope {

/// Call `update` once a frame, then list `size()` rows. It takes two bits for each event of the history.
class EventSearch final : public Job {
public:
    /// Only events posted in `range` are looked at.
    explicit EventSearch(Filter filter = {}, FrameRange range = {});

    /// Forgets rows that left the history, and for about `budget` tests new ones, and those that were still queued
    /// when last tested. Returns whether it has caught up. With an empty filter it costs nothing.
    bool update(const Model& model, Duration budget);

    [[nodiscard]] const Filter& filter() const noexcept { return filter_; }
    /// The matches found so far.
    [[nodiscard]] std::uint64_t size() const noexcept;
    /// In log order. `index` must be below `size()`. The row is in the model as it was at the last update or step.
    [[nodiscard]] Row operator[](std::uint64_t index) const noexcept;
    /// How many matches come before `row`: its index, if it is one.
    [[nodiscard]] std::uint64_t rank(Row row) const noexcept;

private:
    static constexpr std::uint64_t word_bits = 64;
    static constexpr std::uint64_t block_words = slice / word_bits;

    /// One slice of rows.
    struct Block {
        std::array<std::uint64_t, block_words> matched{};
        std::array<std::uint64_t, block_words> unsettled{}; ///< Still queued when tested, so it may yet change.
        std::uint64_t before = 0;                           ///< Matches in earlier blocks, forgotten ones included.
        std::uint64_t matches = 0;
        bool any_unsettled = false;
    };

    bool advance(const Model& model) override;
    void forget_before(Row row);
    void test(const Model& model, Block& block, std::uint64_t row);
    void scan_new(const Model& model);
    void retest_next(const Model& model);
    [[nodiscard]] std::uint64_t matches_before(std::uint64_t row) const noexcept;

    Filter filter_;
    FrameRange range_;
    RowRange rows_;
    std::deque<Block> blocks_;
    std::uint64_t first_block_ = 0;
    std::uint64_t scanned_ = 0;      ///< The first row not yet tested.
    std::uint64_t retest_block_ = 0; ///< Where the sweep over unsettled rows has got to.
    std::uint64_t swept_revision_ = 0;
    bool sweeping_ = false;
    bool volatile_ = false; ///< The filter tests something that changes while an event waits.
};

/// Costs in proportion to the number of names: keep it until `Model::names_revision` changes.
[[nodiscard]] FilterVocabulary filter_vocabulary(const Model& model);

/// The payload fields that `filter` names and no category has: likely misspellings, since they match nothing.
[[nodiscard]] std::vector<std::string> unknown_fields(const Model& model, const Filter& filter);

} // namespace evscope
