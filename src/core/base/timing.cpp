#include <clproof/timing.hpp>

namespace clproof {

void Stopwatch::start() {
  if (!running_) started_ = Clock::now();
  running_ = true;
}

void Stopwatch::stop() {
  if (running_) accumulated_ += Clock::now() - started_;
  running_ = false;
}

double Stopwatch::seconds() const {
  const Clock::duration lap = running_ ? Clock::now() - started_ : Clock::duration{};
  return std::chrono::duration<double>(accumulated_ + lap).count();
}

}  // namespace clproof
