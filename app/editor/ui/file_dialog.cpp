#include "ui/file_dialog.hpp"

#include "ui/icons.hpp"
#include "ui/widgets.hpp"

#include <evscope/format.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace evscope::editor {
namespace {

namespace fs = std::filesystem;
namespace colour = app::colour;
using app::px;

class FileChooser {
public:
    explicit FileChooser(FileRequest request) : request_{std::move(request)} {
        std::error_code error;
        go_to(fs::is_directory(request_.folder, error) ? request_.folder : fs::current_path(error));
        set_name(request_.suggested_name);
    }

    bool operator()(bool enter) {
        draw_folder_line();
        bool accepted = draw_entries() || enter;

        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted("Name");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        if (std::exchange(wants_focus_, false)) {
            ImGui::SetKeyboardFocusHere();
        }
        ImGui::InputTextWithHint("##name", "A name, or a whole path", name_.data(), name_.size(),
                                 ImGuiInputTextFlags_AutoSelectAll);
        const bool replacing = !to_replace_.empty() && to_replace_ == typed_path();
        ImGui::PushTextWrapPos();
        text_in(replacing ? colour::warning : colour::bad,
                replacing ? to_replace_.filename().string() + " exists. Replace it?" : error_);
        ImGui::PopTextWrapPos();

        align_dialog_buttons(2);
        accepted = dialog_button(replacing ? "Replace" : saving() ? "Save" : "Open", true) || accepted;
        const bool cancelled = dialog_button("Cancel");
        return cancelled || (accepted && accept());
    }

private:
    struct Entry {
        bool is_file = false;
        std::string name;
        std::uintmax_t bytes = 0;
        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    [[nodiscard]] bool saving() const { return !request_.suggested_name.empty(); }

    void set_name(const std::string& name) { name_[name.copy(name_.data(), name_.size() - 1)] = '\0'; }

    void go_to(const fs::path& folder) {
        std::error_code error;
        std::vector<Entry> entries;
        for (fs::directory_iterator item{folder, error}; !error && item != fs::directory_iterator{};
             item.increment(error)) {
            std::error_code unreadable;
            const std::string name = item->path().filename().string();
            const bool is_file = !item->is_directory(unreadable);
            if (!name.starts_with('.') && (!is_file || name.ends_with(request_.extension))) {
                const std::uintmax_t bytes = is_file ? item->file_size(unreadable) : 0;
                entries.push_back({is_file, name, unreadable ? 0 : bytes});
            }
        }
        error_ = error ? "Cannot list " + folder.string() + ": " + error.message() : "";
        if (!error) {
            std::ranges::sort(entries);
            entries_ = std::move(entries);
            folder_ = fs::weakly_canonical(folder, error);
        }
    }

    [[nodiscard]] fs::path typed_path() const {
        const std::string name = name_.data();
        const char* home = std::getenv("HOME");
        fs::path path = name.starts_with("~/") && home != nullptr ? fs::path{home} / name.substr(2) : folder_ / name;
        if (std::error_code error; !path.has_extension() && !fs::exists(path, error)) {
            path += request_.extension;
        }
        return path;
    }

    bool accept() {
        const fs::path path = typed_path();
        std::error_code error;
        wants_focus_ = true;
        if (fs::is_directory(path, error)) {
            go_to(path);
            set_name(request_.suggested_name);
            return false;
        }
        if (saving() && fs::exists(path, error) && std::exchange(to_replace_, path) != path) {
            return false;
        }
        try {
            request_.use(path);
            return true;
        } catch (const std::runtime_error& failure) {
            error_ = failure.what();
            to_replace_.clear();
            return false;
        }
    }

    void draw_folder_line() {
        if (flat_button("up", {.icon = icon::up, .fill = colour::outline})) {
            go_to(folder_.parent_path());
        }
        tooltip("The folder above");
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        text_in(colour::text, fit_text(folder_.string(), ImGui::GetContentRegionAvail().x));
    }

    /// Returns whether a file was double-clicked.
    bool draw_entries() {
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::recessed);
        ImGui::BeginChild("entries", {0, std::min(px(260), ImGui::GetIO().DisplaySize.y * 0.45F)}, true);
        ImGui::PopStyleColor();
        std::optional<Entry> clicked;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(entries_.size()));
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                ImGui::PushID(index);
                clicked = draw_entry(entries_[index]) ? entries_[index] : clicked;
                ImGui::PopID();
            }
        }
        if (entries_.empty()) {
            text_in(colour::dim, "No folders or " + request_.extension + " files here.");
        }
        ImGui::EndChild();

        const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        if (clicked && clicked->is_file) {
            set_name(clicked->name);
        } else if (clicked && twice) {
            go_to(folder_ / clicked->name);
        }
        return clicked && clicked->is_file && twice;
    }

    bool draw_entry(const Entry& entry) {
        const ImVec2 start = ImGui::GetCursorScreenPos();
        const float width = ImGui::GetContentRegionAvail().x;
        const bool clicked =
            ImGui::Selectable("##entry", entry.name == name_.data(),
                              ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups);
        const std::string size = entry.is_file ? format_bytes(entry.bytes) : "";
        ImDrawList& canvas = *ImGui::GetWindowDrawList();
        canvas.AddText(start, entry.is_file ? colour::text : app::rgb(0xB68F55),
                       entry.is_file ? icon::file : icon::folder);
        canvas.AddText({start.x + px(22), start.y}, colour::text, fit_text(entry.name, width - px(110)).c_str());
        canvas.AddText({start.x + width - ImGui::CalcTextSize(size.c_str()).x, start.y}, colour::dim, size.c_str());
        return clicked;
    }

    FileRequest request_;
    fs::path folder_;
    std::vector<Entry> entries_;
    std::array<char, 4096> name_{};
    fs::path to_replace_;
    std::string error_;
    bool wants_focus_ = true;
};

} // namespace

Dialog file_dialog(FileRequest request) {
    std::string title = request.title;
    return {std::move(title), 620, FileChooser{std::move(request)}};
}

} // namespace evscope::editor
