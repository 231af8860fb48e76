#include "sections.hpp"

#include <utility>

namespace evscope::wire {
namespace {

/// Sections of tables are numbered from 1.
constexpr std::size_t schema_section = 0;
constexpr std::size_t max_schema_entries = 255;
constexpr std::size_t max_name_bytes = 255;
constexpr std::size_t max_section_rows = 65'536;
constexpr std::size_t max_section_bytes = std::size_t{16} << 20U;

/// Each column is one pass over the rows, which should stay in the first-level cache meanwhile.
constexpr std::size_t integer_section_rows = 512;
/// So that three texts of the greatest length in every row still fit a section.
constexpr std::size_t text_section_rows = 16;

std::size_t section_rows(const Table& table) {
    const auto has = [&](ColumnType type) { return std::ranges::count(table.columns, type, &Column::type) > 0; };
    return has(ColumnType::text) ? text_section_rows : has(ColumnType::raw) ? max_section_rows : integer_section_rows;
}

template <class Named> const Named* find_named(const std::vector<Named>& list, std::string_view name) {
    const auto found = std::ranges::find(list, name, &Named::name);
    return found == list.end() ? nullptr : &*found;
}

/// Whether `bytes` starts with a section's two numbers, or with enough to tell that it never will.
bool has_section_header(std::string_view bytes) {
    bytes = bytes.substr(0, 2 * max_varint_bytes);
    const auto ends_number = [](char byte) { return static_cast<std::uint8_t>(byte) < varint_more; };
    return bytes.size() == 2 * max_varint_bytes || std::ranges::count_if(bytes, ends_number) >= 2;
}

void check_payloads(const Batch& batch) {
    std::uint64_t size = 0;
    for (const BacklogRecord& waiting : batch.backlog) {
        size += waiting.post.payload_size;
    }
    for (const PostRecord& post : batch.posts) {
        size += post.payload_size;
    }
    if (size != batch.payloads.size()) {
        throw FormatError{"a batch's payloads do not match its posts"};
    }
}

} // namespace

SectionWriter::SectionWriter(Sender sender, Buffer& out) : tables_{tables(sender)}, out_{out} {
    body_.varint(tables_.size());
    for (const Table& table : tables_) {
        body_.text(table.name);
        body_.varint(table.columns.size());
        for (const Column& column : table.columns) {
            body_.text(column.name);
            body_.varint(raw(column.type()));
        }
    }
    close_section(schema_section);
}

void SectionWriter::write(const Batch& batch, const std::function<void()>& on_section) {
    for (std::size_t table = 0; table < tables_.size(); ++table) {
        const ConstRows rows = tables_[table].in_batch ? tables_[table].in_batch(batch) : ConstRows{};
        for (std::size_t done = 0; done < rows.count;) {
            const std::size_t count = std::min(section_rows(tables_[table]), rows.count - done);
            write_section(table, {rows[done], rows.stride, count}, rows.count - done - count);
            done += count;
            on_section();
        }
    }
}

void SectionWriter::write(const Message& message) {
    for (std::size_t table = 0; table < tables_.size(); ++table) {
        const ConstRows rows = tables_[table].in_message ? tables_[table].in_message(message) : ConstRows{};
        if (rows.count > 0) {
            write_section(table, rows, 0);
        }
    }
}

void SectionWriter::write_section(std::size_t table, ConstRows rows, std::size_t following) {
    body_.varint(rows.count);
    body_.varint(following);
    for (const Column& column : tables_[table].columns) {
        write_column(body_, column, rows);
    }
    close_section(table + 1);
}

void SectionWriter::close_section(std::size_t number) {
    out_.varint(number);
    out_.text(body_.view());
    body_.clear();
}

SectionReader::SectionReader(Sender sender, std::size_t max_message_bytes)
    : tables_{tables(sender)}, max_section_bytes_{std::min(max_section_bytes, max_message_bytes)},
      memory_{max_message_bytes}, input_{max_message_bytes} {}

std::optional<Message> SectionReader::read(Buffer& in) {
    while (has_section_header(in.view())) {
        Reader reader{in.view()};
        const std::uint64_t number = reader.varint();
        const std::size_t size = reader.count(max_section_bytes_, "the length of a section");
        if (size > reader.left()) {
            break;
        }
        const bool complete = read_section(number, Reader{reader.bytes(size)});
        input_.spend(in.size() - reader.left());
        in.consume(in.size() - reader.left());
        if (complete) {
            if (const auto* batch = std::get_if<Batch>(&message_)) {
                check_payloads(*batch);
            }
            last_cost_ = std::max(memory_.spent(), input_.spent());
            memory_.renew();
            input_.renew();
            return std::exchange(message_, Batch{});
        }
    }
    return std::nullopt;
}

void SectionReader::read_schema(Reader in) {
    schema_.emplace(in.count(max_schema_entries, "the number of tables"));
    for (StoredTable& table : *schema_) {
        table.known = find_named(tables_, in.text(max_name_bytes));
        for (std::size_t left = in.count(max_schema_entries, "the number of columns"); left > 0; --left) {
            const std::string_view name = in.text(max_name_bytes);
            const std::uint64_t type = in.varint();
            if (table.known == nullptr) {
                continue;
            }
            const Column* const known = find_named(table.known->columns, name);
            const bool readable =
                known == nullptr
                    ? type <= raw(ColumnType::raw)
                    : type == raw(known->type()) && std::ranges::count(table.columns, known, &StoredColumn::known) == 0;
            if (!readable) {
                throw FormatError{"a column of '" + std::string{table.known->name} +
                                  "' is repeated or has the wrong type"};
            }
            table.columns.push_back({static_cast<ColumnType>(type), known});
        }
    }
}

bool SectionReader::read_section(std::uint64_t number, Reader in) {
    if ((number == schema_section) == schema_.has_value()) {
        throw FormatError{"the schema must come first, and once"};
    }
    if (number == schema_section) {
        read_schema(in);
        return false;
    }
    if (number > schema_->size()) {
        throw FormatError{"a section belongs to no table of the schema"};
    }
    const StoredTable& table = (*schema_)[number - 1];
    if (table.known == nullptr || (skips_events_ && table.known->per_event)) {
        return false;
    }
    const std::size_t count = in.count(max_section_rows, "the number of rows");
    const std::size_t following = in.count(SIZE_MAX - max_section_rows, "the number of rows to follow");
    if (count == 0) {
        throw FormatError{"a section has no rows"};
    }
    const Rows rows = table.known->add(message_, count, following, memory_);
    for (const StoredColumn& column : table.columns) {
        if (column.known != nullptr) {
            read_column(in, *column.known, rows, memory_);
        } else {
            skip_column(in, column.type, count);
        }
    }
    if (in.left() != 0) {
        throw FormatError{"a section is longer than its rows"};
    }
    return table.known->completes;
}

} // namespace evscope::wire
