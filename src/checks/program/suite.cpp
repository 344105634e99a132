#include "checks/case.hpp"

#include <clproof/error.hpp>
#include "base/integers.hpp"
#include "base/temporary_folder.hpp"
#include "limits.cl.hpp"
#include "runtime/specialise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace clproof {
namespace {

using Requirement = Experiment::Requirement;

// Each maker takes the most work-items or bytes that the built kernel allows, where that matters.
struct KernelLimits {
  std::size_t group_size;
  std::uint64_t own_local_bytes;
};
using Maker = Experiment (*)(const DeviceInfo&, const KernelLimits&);

Experiment with_output(std::string kernel, Range range, std::size_t words) {
  Experiment experiment{std::string(limits_cl), std::move(kernel), false, std::move(range)};
  experiment.add_buffer<cl_uint>(words);
  return experiment;
}

Requirement word(std::size_t index, std::uint64_t value) { return {0, 4, index, value, value}; }

Experiment binary(const DeviceInfo& /*device*/, const KernelLimits& /*limits*/) {
  constexpr cl_uint seed = 2026;
  constexpr cl_uint items = 4;
  Experiment experiment = with_output("scramble", {{items}, {1}}, items);
  experiment.through_binary = true;
  experiment.add_value(seed);
  for (cl_uint item = 0; item < items; ++item) {
    cl_uint value = seed + item;
    for (cl_uint round = 0; round < 8; ++round) value = std::rotl(value * 2654435761U, 13) + round;
    experiment.requirements.push_back(word(item, value));
  }
  return experiment;
}

// OpenCL requires all of these to be correctly rounded, and none survives being done in floats.
Experiment fp64(const DeviceInfo& /*device*/, const KernelLimits& /*limits*/) {
  constexpr double a = 1 + 0x1p-40;
  constexpr double b = 3e200;
  Experiment experiment{
      preamble(true) + R"(kernel void fp64(global double* out, double a, double b) {
  out[0] = a + 0x1p-52;
  out[1] = a * b;
  out[2] = a / b;
  out[3] = sqrt(b);
  out[4] = fma(a, a, -1.0);
  out[5] = a * 0x1p-1030;
}
)",
      "fp64",
      false,
      {{1}, {1}}};
  const std::array results{a + 0x1p-52,          a * b,        a / b, std::sqrt(b),
                           std::fma(a, a, -1.0), a * 0x1p-1030};
  experiment.add_buffer<double>(results.size());
  experiment.add_value(a);
  experiment.add_value(b);
  for (const double result : results) {
    const auto bits = std::bit_cast<std::uint64_t>(result);
    experiment.requirements.push_back({0, 8, experiment.requirements.size(), bits, bits});
  }
  return experiment;
}

// The first two results are exact. The third loses its small term, whichever way the device rounds.
Experiment fp16(const DeviceInfo& /*device*/, const KernelLimits& /*limits*/) {
  Experiment experiment{preamble(false) + R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void fp16(global half* out, float a, float b) {
  const half x = (half)a, y = (half)b;
  out[0] = x + y;
  out[1] = x * y;
  out[2] = (half)(y * (half)4096) + x;
}
)",
                        "fp16",
                        false,
                        {{1}, {1}}};
  experiment.add_buffer<cl_ushort>(3);
  experiment.add_value(1.5F);
  experiment.add_value(2.25F);
  experiment.requirements = {
      {0, 2, 0, 0x4380, 0x4380}, {0, 2, 1, 0x42c0, 0x42c0}, {0, 2, 2, 0x7080, 0x7080}};
  return experiment;
}

template <std::size_t Axis>
Experiment work_group(const DeviceInfo& device, const KernelLimits& limits) {
  const std::size_t size = std::min(limits.group_size, device.max_work_item_sizes.at(Axis));
  Range range{{1, 1, 1}, {1, 1, 1}};
  range.global[Axis] = range.local[Axis] = size;
  range.global[0] *= 2;
  Experiment experiment = with_output("work_group", range, 2);
  experiment.arguments.push_back({Experiment::Argument::Kind::local, {}, sizeof(cl_uint)});
  experiment.requirements = {word(0, size * (size + 1) / 2), word(1, size * (size + 1) / 2)};
  return experiment;
}

Experiment local_memory(const DeviceInfo& device, const KernelLimits& limits) {
  constexpr std::uint64_t alignment = 128;  // The kernel's own share is padded to the argument's.
  const std::uint64_t own = round_up(limits.own_local_bytes, alignment);
  const auto words = static_cast<cl_uint>((device.local_memory_bytes - own) / sizeof(cl_uint));
  Experiment experiment = with_output("local_memory", {{1}, {1}}, 1);
  experiment.arguments.push_back({Experiment::Argument::Kind::local, {}, words * sizeof(cl_uint)});
  experiment.add_value(words);
  experiment.requirements = {word(0, words)};
  return experiment;
}

Experiment constant_memory(const DeviceInfo& device, const KernelLimits& /*limits*/) {
  // Some devices advertise gigabytes.
  const std::size_t words =
      std::min<std::uint64_t>(device.max_constant_buffer_bytes, 64U << 20U) / 4;
  const std::array<cl_uint, 1> mark{0xc0ffee};
  Experiment experiment = with_output("constant_memory", {{1}, {1}}, 1);
  experiment.add_buffer<cl_uint>(words, mark, words - 1);
  experiment.add_value(static_cast<cl_uint>(words - 1));
  experiment.requirements = {word(0, mark[0])};
  return experiment;
}

struct ProgramCase {
  std::string_view name;
  Maker make;
  bool DeviceInfo::*needs = nullptr;
};

constexpr auto program_cases = std::to_array<ProgramCase>({
    {"program/binary/reload", binary},
    {"program/fp64/arithmetic", fp64, &DeviceInfo::fp64},
    {"program/fp16/arithmetic", fp16, &DeviceInfo::fp16},
    {"program/work_group/x", work_group<0>},
    {"program/work_group/y", work_group<1>},
    {"program/work_group/z", work_group<2>},
    {"program/memory/local", local_memory},
    {"program/memory/constant", constant_memory},
});

const ProgramCase& case_named(const std::string& name) {
  return *std::find_if(program_cases.begin(), program_cases.end(),
                       [&](const ProgramCase& test) { return test.name == name; });
}

Program reloaded(const Program& program, const std::string& source, BuildOptions options) {
  const TemporaryFolder folder;
  options.binary = folder.path() / "program.bin";
  program.save(options.binary);
  return {program.context(), source, options};
}

CaseResult run(const ProgramCase& test, const Bench& bench) {
  const DeviceInfo& device = bench.context.device().info();
  if (test.needs != nullptr && !(device.*test.needs)) {
    return {.status = CaseStatus::skip, .detail = "the device does not advertise it"};
  }
  const Experiment outline = test.make(device, {1, 0});
  const Program program(bench.context, outline.source, bench.build);
  const WorkGroupInfo kernel = Kernel(program, outline.kernel).work_group_info();
  // The clue carries both limits to the reproducer, which has no kernel to ask.
  const Clue clue{kernel.max_size << 32U | kernel.local_memory_bytes};
  bench.heartbeat(clue.launch, 0);
  const Experiment experiment = test.make(device, {kernel.max_size, kernel.local_memory_bytes});
  std::optional<std::string> wrong = run_experiment(experiment, program);
  if (!wrong && experiment.through_binary) {
    wrong = run_experiment(experiment, reloaded(program, experiment.source, bench.build));
  }
  if (!wrong) return {};
  return {.status = CaseStatus::fail, .detail = *wrong, .clue = clue};
}

class ProgramSuite : public Suite {
 public:
  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> infos;
    infos.reserve(program_cases.size());
    for (const ProgramCase& test : program_cases) {
      infos.push_back({.name = std::string(test.name), .batch = "program", .cost = 20});
    }
    return infos;
  }

  BuiltCases build(const std::vector<std::string>& /*names*/, const Bench& bench) override {
    return [&bench](const std::string& name) { return run(case_named(name), bench); };
  }

  Experiment reproduce(const std::string& name, const Clue& clue, const Device& device) override {
    const std::size_t group_size = std::max<std::size_t>(clue.launch >> 32U, 1);
    return case_named(name).make(device.info(), {group_size, clue.launch & 0xffffffffU});
  }
};

}  // namespace

std::unique_ptr<Suite> make_program_suite() { return std::make_unique<ProgramSuite>(); }

}  // namespace clproof
