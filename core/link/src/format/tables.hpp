// The kinds of record that a stream can hold. tables.cpp lists each one's fields once, for both directions.
#pragma once

#include "columns.hpp"

#include <evscope/batch.hpp>
#include <evscope/commands.hpp>

#include <functional>

namespace evscope::wire {

/// Closes a stream from a game. Without it, the stream was cut short.
struct End {
    std::string refusal; ///< Empty for an ordinary end.
    friend bool operator==(const End&, const End&) = default;
};

/// What a stream is made of.
using Message = std::variant<Batch, End, Command>;

enum class Sender : std::uint8_t { game, debugger };

struct Table {
    std::string_view name;
    std::vector<Column> columns;
    /// Its one row completes a message. Rows of the other tables belong to the batch that is completed next.
    bool completes = false;
    /// It has rows for single events, which a reader that wants only counts can skip.
    bool per_event = false;
    /// The rows that a batch holds; null for a table that is no part of one.
    std::function<ConstRows(const Batch&)> in_batch;
    /// The row that an End or a Command holds; null for a part of a batch.
    std::function<ConstRows(const Message&)> in_message;
    /// Adds `count` rows to the message, with room for `following` more, and returns them.
    std::function<Rows(Message&, std::size_t count, std::size_t following, Allowance&)> add;
};

/// In the order in which they are written.
const std::vector<Table>& tables(Sender sender);

} // namespace evscope::wire
