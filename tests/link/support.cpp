#include "support.hpp"

#include "world.hpp"

#include <cstdlib>
#include <fstream>
#include <thread>

namespace link_test {
namespace fs = std::filesystem;

Scratch::Scratch()
    : folder_{fs::temp_directory_path() /
              evscope::path_from_utf8("evscope-試験-" + std::to_string(std::random_device{}()))} {
    fs::create_directory(folder_);
#ifdef _WIN32
    _wputenv_s(L"EVSCOPE_GAMES_DIR", (folder_ / "games").c_str());
#else
    setenv("EVSCOPE_GAMES_DIR", (folder_ / "games").c_str(), 1);
#endif
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

std::size_t Scratch::entries() const {
    return std::distance(fs::directory_iterator{folder_}, fs::directory_iterator{});
}

std::string read_file(const fs::path& file) {
    std::ifstream in{file, std::ios::binary};
    return {std::istreambuf_iterator<char>{in}, {}};
}

void write_file(const fs::path& file, std::string_view bytes) {
    std::ofstream{file, std::ios::binary} << bytes;
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    return true;
}

Stream play(int frames, unsigned seed) {
    evscope::Bus bus{{.name = "game"}};
    World world{bus, seed};
    evscope::Probe probe{bus};
    world.play(frames);
    probe.close();
    return take_all(probe);
}

evscope::Model model_of(const Stream& stream, const evscope::ModelOptions& options) {
    evscope::Model model{options};
    for (const evscope::BatchPtr& batch : stream) {
        model.apply(*batch);
    }
    return model;
}

evscope::Model model_of(const fs::path& file) {
    auto reader = evscope::CaptureReader::open(file);
    REQUIRE(reader.error() == "");
    evscope::Model model = model_of(take_all(*reader));
    CHECK(reader->damage() == "");
    CHECK(model.ignored() == 0);
    return model;
}

} // namespace link_test
