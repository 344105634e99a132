#include "window.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace clproof::viewer {
namespace {

constexpr int margin = 6;

template <class T>
std::shared_ptr<T> required(T* made, void (*release)(T*), std::string_view what) {
  if (made == nullptr) throw UnavailableError(fmt::format("cannot {}: {}", what, SDL_GetError()));
  return {made, release};
}

// SDL is never stopped, and the window is only hidden. Under X11, SDL wakes the window from a
// second connection, and if that message arrives after the window is destroyed, Xlib exits with an
// error.
void start_libraries() {
  SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // With no display, Wayland's library prints errors, and SDL starts a driver that shows nothing.
  const bool named = SDL_getenv("DISPLAY") != nullptr || SDL_getenv("WAYLAND_DISPLAY") != nullptr;
  if (SDL_getenv("WAYLAND_DISPLAY") == nullptr) SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11");
  const std::string_view driver =
      named && SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
  if (driver == "dummy" || driver == "offscreen") {
    throw UnavailableError(
        "there is no display to open a window on; 'clproof mandelbrot' draws to a file");
  }
  TTF_Init();
}

}  // namespace

Window::Window(std::uint32_t width, std::uint32_t height) {
  start_libraries();
  font_ = required(TTF_OpenFont(CLPROOF_FONT, 14), TTF_CloseFont, "read the font DejaVu Sans Mono");
  SDL_Rect screen{0, 0, 1024, 768};
  SDL_GetDisplayUsableBounds(0, &screen);
  const double fit = std::min({1.0, 1.0 * screen.w / width, 1.0 * screen.h / height});
  const auto fitted = [&](std::uint32_t side) {
    return std::max(static_cast<int>(std::lround(side * fit)), 1);
  };
  window_ = required(SDL_CreateWindow("clproof", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      fitted(width), fitted(height), SDL_WINDOW_RESIZABLE),
                     SDL_HideWindow, "open a window");
}

std::pair<std::uint32_t, std::uint32_t> Window::size() const {
  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_.get(), &width, &height);
  return {width, height};
}

void Window::write(SDL_Surface* surface, const Lines& lines, int top) const {
  std::size_t longest = 0;
  for (const std::string& line : lines) longest = std::max(longest, line.size());
  for (const std::string& line : lines) {
    const std::string padded = fmt::format(" {:<{}} ", line, longest);
    const auto text = required(
        TTF_RenderUTF8_Shaded(font_.get(), padded.c_str(), {240, 240, 240, 255}, {16, 16, 20, 255}),
        SDL_FreeSurface, "draw text");
    SDL_Rect place{margin, top, 0, 0};
    SDL_BlitSurface(text.get(), nullptr, surface, &place);
    top += TTF_FontHeight(font_.get());
  }
}

void Window::present(Layers& layers, const View& view, const Lines& top, const Lines& bottom,
                     const std::string& title) {
  SDL_Surface* surface = SDL_GetWindowSurface(window_.get());
  if (surface == nullptr) throw UnavailableError(fmt::format("cannot draw: {}", SDL_GetError()));
  if (!canvas_ || canvas_->w != surface->w || canvas_->h != surface->h) {
    canvas_ = required(
        SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_XRGB8888),
        SDL_FreeSurface, "draw");
  }
  layers.draw(view,
              {static_cast<std::uint32_t*>(canvas_->pixels), canvas_->pitch / sizeof(std::uint32_t),
               static_cast<std::size_t>(canvas_->w), static_cast<std::size_t>(canvas_->h)});
  write(canvas_.get(), top, margin);
  write(canvas_.get(), bottom,
        canvas_->h - margin - static_cast<int>(bottom.size()) * TTF_FontHeight(font_.get()));
  SDL_BlitSurface(canvas_.get(), nullptr, surface, nullptr);
  SDL_UpdateWindowSurface(window_.get());
  if (std::exchange(title_, title) != title) SDL_SetWindowTitle(window_.get(), title.c_str());
}

}  // namespace clproof::viewer
