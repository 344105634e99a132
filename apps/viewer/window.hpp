#pragma once

#include "layers.hpp"

#include <SDL.h>
#include <SDL_ttf.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace clproof::viewer {

using Lines = std::vector<std::string>;

/// The one window, drawn in software so that it leaves the GPU to the renderer.
class Window {
 public:
  /// Opens it at that size, or smaller if the screen needs that. Throws UnavailableError if there
  /// is no display.
  Window(std::uint32_t width, std::uint32_t height);

  std::pair<std::uint32_t, std::uint32_t> size() const;
  void hide() { SDL_HideWindow(window_.get()); }
  void present(Layers& layers, const View& view, const Lines& top, const Lines& bottom,
               const std::string& title);

 private:
  void write(SDL_Surface* surface, const Lines& lines, int top) const;

  std::shared_ptr<TTF_Font> font_;
  std::shared_ptr<SDL_Window> window_;
  std::shared_ptr<SDL_Surface> canvas_;
  std::string title_;
};

}  // namespace clproof::viewer
