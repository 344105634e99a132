#pragma once

#include "minibrot_finder.hpp"
#include "navigator.hpp"
#include "painter.hpp"
#include "pictures/picture_files.hpp"
#include "pointer.hpp"
#include "size_prompt.hpp"
#include "window.hpp"

#include <optional>
#include <string>

namespace clproof::viewer {

/// Joins the window, the user's input and the painter.
class Viewer {
 public:
  /// The flags and paths must outlive it.
  Viewer(RequestedScene start, const DeviceFlags& flags, const PicturePaths& paths);

  /// Runs until the user quits.
  Exit run();

  /// What is being shown, with the iteration limit and colour scale that the painter chose.
  Scene scene() const;
  const std::vector<Device>& devices() const { return painter_.devices(); }

 private:
  enum class Captions { help, status, none };

  void handle(const SDL_Event& event);
  void handle_character(char character);
  void handle_key(const SDL_Keysym& key);
  void adjust(char character);
  void save(PictureSize size);
  void apply_found_minibrot();
  /// The scene that was begun last, or the default before there is one.
  ResolvedScene shown() const { return resolved_ ? resolved_->second : ResolvedScene{}; }
  void show_message(const std::string& message);
  void apply_updates();
  void present();

  const DeviceFlags& flags_;
  const PicturePaths& paths_;
  Window window_;
  Navigator navigator_;
  Pointer pointer_;
  Layers layers_;
  Painter painter_;

  std::optional<MinibrotFinder> finder_;
  /// The time since a search ended.
  std::optional<Stopwatch> found_;
  std::optional<SizePrompt> prompt_;

  std::optional<std::pair<ViewRequest, ResolvedScene>> resolved_;
  std::string progress_;
  std::optional<double> frame_seconds_;
  bool busy_ = false;
  bool open_ = true;
  Captions captions_ = Captions::help;
  std::string message_;
  Stopwatch message_age_;
};

}  // namespace clproof::viewer
