// Messages as uncompressed bytes: a schema that names every table and column, then sections of rows.
#pragma once

#include "tables.hpp"

namespace evscope::wire {

class SectionWriter {
public:
    /// Starts `out` with the schema.
    SectionWriter(Sender sender, Buffer& out);

    /// `on_section` runs after each section, so that a large batch is compressed while its bytes are in the cache.
    void write(const Batch& batch, const std::function<void()>& on_section);
    /// For an End or a Command.
    void write(const Message& message);

private:
    void write_section(std::size_t table, ConstRows rows, std::size_t following);
    void close_section(std::size_t number);

    const std::vector<Table>& tables_;
    Buffer& out_;
    Buffer body_;
};

class SectionReader {
public:
    SectionReader(Sender sender, std::size_t max_message_bytes);

    void skip_events() noexcept { skips_events_ = true; }

    /// Consumes whole sections from `in` until a message is complete, or more bytes are needed. Throws FormatError.
    std::optional<Message> read(Buffer& in);

    /// What the last message took in memory, with the bytes that were skipped before it.
    [[nodiscard]] std::size_t last_cost() const noexcept { return last_cost_; }

private:
    /// A column or table as the stream's schema has it, and ours of the same name, if any.
    struct StoredColumn {
        ColumnType type;
        const Column* known;
    };
    struct StoredTable {
        const Table* known = nullptr;
        std::vector<StoredColumn> columns;
    };

    void read_schema(Reader in);
    bool read_section(std::uint64_t number, Reader in);

    const std::vector<Table>& tables_;
    std::size_t max_section_bytes_;
    std::optional<std::vector<StoredTable>> schema_;
    Message message_;
    Allowance memory_;
    Allowance input_;
    std::size_t last_cost_ = 0;
    bool skips_events_ = false;
};

} // namespace evscope::wire
