#include "checks/experiment.hpp"

#include <clproof/queue.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace clproof {
namespace {

template <class T>
std::uint64_t element(const std::vector<std::byte>& bytes, std::size_t index) {
  T value{};
  std::memcpy(&value, &bytes.at(index * sizeof value), sizeof value);
  return value;
}

}  // namespace

std::optional<std::string> run_experiment(const Experiment& experiment, const Program& program) {
  using Kind = Experiment::Argument::Kind;
  Queue queue(program.context());
  Kernel kernel(program, experiment.kernel);
  std::vector<Buffer<std::byte>> buffers(experiment.arguments.size());
  for (unsigned index = 0; index < experiment.arguments.size(); ++index) {
    const Experiment::Argument& argument = experiment.arguments[index];
    if (argument.kind == Kind::value)
      kernel.set_bytes(index, argument.bytes.size(), argument.bytes.data());
    if (argument.kind == Kind::local) kernel.set_argument(index, LocalMemory{argument.size});
    if (argument.kind != Kind::buffer) continue;
    std::vector<std::byte> contents(argument.size);
    std::copy(argument.bytes.begin(), argument.bytes.end(), contents.data() + argument.offset);
    buffers[index] = Buffer<std::byte>(program.context(), contents);
    kernel.set_argument(index, buffers[index]);
  }
  queue.launch(kernel, experiment.range).wait();

  for (const Experiment::Requirement& required : experiment.requirements) {
    const std::vector<std::byte> bytes = queue.read(buffers[required.argument]);
    std::uint64_t actual = 0;
    if (required.element_bytes == 2) actual = element<std::uint16_t>(bytes, required.index);
    if (required.element_bytes == 4) actual = element<std::uint32_t>(bytes, required.index);
    if (required.element_bytes == 8) actual = element<std::uint64_t>(bytes, required.index);
    if ((actual & required.mask) < required.low || (actual & required.mask) > required.high) {
      return fmt::format("kernel {}, element {}: expected {:#x}, actual {:#x}", experiment.kernel,
                         required.index, required.low, actual);
    }
  }
  return std::nullopt;
}

}  // namespace clproof
