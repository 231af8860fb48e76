// What the link's tests share.
#pragma once

#include <evscope/capture.hpp>
#include <evscope/model.hpp>
#include <evscope/probe.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <functional>
#include <ostream>

namespace link_test {

using Stream = std::vector<evscope::BatchPtr>;

/// An empty folder with a name outside ASCII. While it lives, games are listed in it and nowhere else.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::filesystem::path operator/(std::string_view name) const { return folder_ / evscope::path_from_utf8(name); }
    [[nodiscard]] std::size_t entries() const;

private:
    std::filesystem::path folder_;
};

std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Asks until the answer is yes, for far longer than any machine should need.
bool eventually(const std::function<bool()>& condition);

template <class Source> Stream take_all(Source& source) {
    Stream stream;
    while (evscope::BatchPtr batch = source.take()) {
        stream.push_back(std::move(batch));
    }
    return stream;
}

/// `frames` frames of a World, as a probe sees them.
Stream play(int frames, unsigned seed = 1);
evscope::Model model_of(const Stream& stream, const evscope::ModelOptions& options = {});
/// The model of a capture that must be whole.
evscope::Model model_of(const std::filesystem::path& file);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace link_test
