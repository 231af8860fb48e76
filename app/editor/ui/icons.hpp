// The Font Awesome 4 glyphs that the editor uses, in UTF-8.
#pragma once

namespace evscope::editor::icon {

inline constexpr const char* advisor = "\uf0eb";
inline constexpr const char* back = "\uf060";
inline constexpr const char* capture = "\uf1c0";
inline constexpr const char* categories = "\uf02c";
inline constexpr const char* check = "\uf00c";
inline constexpr const char* chevron = "\uf107";
inline constexpr const char* close = "\uf00d";
inline constexpr const char* code = "\uf121";
inline constexpr const char* compare = "\uf24d";
inline constexpr const char* copy = "\uf0c5";
inline constexpr const char* details = "\uf05a";
inline constexpr const char* error = "\uf057";
inline constexpr const char* event_log = "\uf0ca";
inline constexpr const char* eye = "\uf06e";
inline constexpr const char* file = "\uf016";
inline constexpr const char* flow = "\uf1e0";
inline constexpr const char* focus = "\uf05b";
inline constexpr const char* folder = "\uf07b";
inline constexpr const char* forward = "\uf061";
inline constexpr const char* frames = "\uf080";
inline constexpr const char* freeze = "\uf2dc";
inline constexpr const char* game = "\uf11b";
inline constexpr const char* keyboard = "\uf11c";
inline constexpr const char* mailboxes = "\uf0e0";
inline constexpr const char* maximise = "\uf065";
inline constexpr const char* open = "\uf07c";
inline constexpr const char* outliner = "\uf0e8";
inline constexpr const char* output_log = "\uf120";
inline constexpr const char* pause = "\uf04c";
inline constexpr const char* play = "\uf04b";
inline constexpr const char* problems = "\uf071";
inline constexpr const char* queue = "\uf0ae";
inline constexpr const char* quit = "\uf011";
inline constexpr const char* record = "\uf111";
inline constexpr const char* redo = "\uf01e";
inline constexpr const char* restart = "\uf021";
inline constexpr const char* restore = "\uf066";
inline constexpr const char* save = "\uf0c7";
inline constexpr const char* scenario = "\uf008";
inline constexpr const char* step_event = "\uf101";
inline constexpr const char* step_frame = "\uf051";
inline constexpr const char* stop = "\uf04d";
inline constexpr const char* subscribers = "\uf09e";
inline constexpr const char* timeline = "\uf017";
inline constexpr const char* tuning = "\uf1de";
inline constexpr const char* undo = "\uf0e2";
inline constexpr const char* up = "\uf062";
inline constexpr const char* viewport = "\uf1b2";

} // namespace evscope::editor::icon
