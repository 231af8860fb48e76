// The parts of type description that need not be templates.
#include <evscope/detail/payload_type.hpp>

#include <algorithm>
#include <cctype>

namespace evscope {

const FieldType& message_schema() {
    static const FieldType schema{
        .kind = FieldKind::structure,
        .members = {{.name = "text", .kind = FieldKind::text},
                    {.name = "args", .kind = FieldKind::list, .members = {{.kind = FieldKind::any}}}}};
    return schema;
}

namespace detail {

void ByteBuffer::grow(std::size_t count) {
    constexpr std::size_t first_size = 256;
    const std::size_t capacity = std::max({size() + count, 2 * size(), first_size});
    ByteBuffer larger;
    larger.begin_ = new std::byte[capacity];
    larger.end_ = std::copy(begin_, end_, larger.begin_);
    larger.limit_ = larger.begin_ + capacity;
    swap(larger);
}

std::span<const std::byte> FieldReader::take(std::size_t count) noexcept {
    ok = ok && count <= rest.size();
    return ok ? std::exchange(rest, rest.subspan(count)).first(count) : std::span<const std::byte>{};
}

std::size_t FieldReader::length() noexcept {
    const auto stored = number<std::uint32_t>();
    const auto full = number<std::uint32_t>();
    // Items may take no bytes, so the bytes left don't bound a list; this does.
    ok = ok && stored == full && stored <= std::max(rest.size(), max_recorded_items);
    return ok ? stored : 0;
}

std::string_view FieldReader::text() noexcept {
    const std::span<const std::byte> bytes = take(length());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::size_t write_length(ByteBuffer& out, std::size_t full, std::size_t most) {
    const std::size_t stored = std::min(full, most);
    out.put(static_cast<std::uint32_t>(stored));
    out.put(static_cast<std::uint32_t>(std::min<std::size_t>(full, UINT32_MAX)));
    return stored;
}

void write_text(ByteBuffer& out, std::string_view text) {
    out.append(std::as_bytes(std::span{text.data(), write_length(out, text.size(), max_recorded_text)}));
}

FieldType& add_member(FieldType& type, std::string_view name) {
    return type.members.emplace_back(FieldType{.name = std::string{name}});
}

std::string_view enumerator_name(std::string_view signature) noexcept {
    const auto in_name = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
    };
    const std::string_view value = argument_of(signature, value_signature<true>(), "true");
    const auto start = std::find_if_not(value.rbegin(), value.rend(), in_name).base();
    // A value with no enumerator is spelt as a cast of a number.
    const bool named = start != value.end() && std::isdigit(static_cast<unsigned char>(*start)) == 0;
    return named ? std::string_view{start, value.end()} : std::string_view{};
}

void add_enumerators(FieldType& type, std::span<const char* const> signatures) {
    for (std::size_t value = 0; value < signatures.size(); ++value) {
        if (const std::string_view name = enumerator_name(signatures[value]); !name.empty()) {
            type.enumerators.push_back({static_cast<std::int64_t>(value), std::string{name}});
        }
    }
}

bool same_type(const PayloadType& a, const PayloadType& b) noexcept {
    if (&a == &b) {
        return true;
    }
    if (a.size != b.size || a.alignment != b.alignment || a.name != b.name) {
        return false;
    }
    constexpr std::string_view private_marks[] = {"{anonymous}", "(anonymous", "`anonymous",
                                                  ")::",         "<lambda",    "(lambda"};
    return std::ranges::none_of(private_marks, [&](auto mark) { return a.name.find(mark) != std::string_view::npos; });
}

} // namespace detail
} // namespace evscope
