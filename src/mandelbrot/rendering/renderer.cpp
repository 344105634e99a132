#include <clproof/mandelbrot.hpp>

#include "mandelbrot/rendering/engine.hpp"

#include <mutex>

// The public face of RenderEngine: each call takes the lock, and resolves its scene.

namespace clproof {

struct Renderer::State {
  mandelbrot::RenderEngine engine;
  std::mutex mutex;
};

Renderer::Renderer(const std::vector<Device>& devices, const BuildOptions& options)
    : state_(new State{{devices, options}}) {}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

std::vector<Device> Renderer::devices() const { return state_->engine.devices(); }

std::vector<std::string> Renderer::workarounds() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.workarounds();
}

Scene Renderer::resolve(const Scene& scene, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.resolve(scene, control).as_scene();
}

bool Renderer::needs_higher_cap(const Scene& scene, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.needs_more_iterations(state_->engine.resolve(scene, control), control);
}

Program Renderer::prepare(const Scene& scene, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.prepare(state_->engine.resolve(scene, control), control);
}

RenderReport Renderer::render(const Scene& scene, const std::function<void(const Band&)>& deliver,
                              const RenderOutputs& outputs, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.render(state_->engine.resolve(scene, {control.stop}), deliver, outputs,
                               control);
}

Band Renderer::render(const Scene& scene, const RenderOutputs& outputs, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.render(state_->engine.resolve(scene, {control.stop}), outputs, control);
}

std::vector<std::uint8_t> Renderer::recolour(const Scene& scene, const Band& band) {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine.recolour(state_->engine.resolve(scene), band);
}

}  // namespace clproof
