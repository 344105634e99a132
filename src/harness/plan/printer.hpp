#pragma once

#include "core/runtime/features.hpp"
#include "core/runtime/signature.hpp"
#include "harness/plan/plan.hpp"

#include <map>
#include <string>

namespace clproof {

/// Each file's contents, by its name in the reproducer's folder.
using ReproducerFiles = std::map<std::string, std::string>;

inline constexpr const char* c_program_name = "reproduce.c";
inline constexpr const char* kernel_file_name = "kernel.toml";

/// A C99 program that needs only OpenCL, and does what the executor does with a plan on a device.
/// It prints `heading` first, and exits 0 only if every output is right. Large arrays, headers and
/// a copy of the kernel are files beside its source.
ReproducerFiles c_program(const TestPlan& plan, const DescribedDevice& device,
                          const std::string& heading);

/// A plan of one launch, as a kernel file whose source is in kernel.cl.
struct KernelFile {
  struct Tolerance {
    double absolute = 0;
    double relative = 0;
  };

  /// For a plan whose arguments are all buffers, under the kernel's own names.
  static KernelFile of_buffers(const TestPlan& plan);
  /// The type of the numbers that a buffer's own argument points to, if that is known.
  std::optional<ScalarType> declared_type(const PlanBuffer& buffer) const;

  TestPlan plan;
  /// Optional: a comment for the first line.
  std::string heading;
  /// Only the names, and the types of numbers, matter.
  Signature signature;
  /// By their indices: buffers that are outputs even if they expect nothing, and any tolerances.
  std::map<std::size_t, Tolerance> outputs;
  /// By their indices: the key `padding` of buffers that have one.
  std::map<std::size_t, std::vector<std::uint8_t>> paddings;
  std::string name = kernel_file_name;
};

/// Adds that file, and the data files that it names.
void add_kernel_file(const KernelFile& file, ReproducerFiles& files);

/// Writes them all or, on a full disk, none.
void write_files(const std::filesystem::path& folder, const ReproducerFiles& files);

/// Adds copies of a plan's headers to `files`, and gives a plan that includes those when it is
/// built in their folder. If copies could not stand in for the headers, it changes nothing.
TestPlan with_header_copies(const TestPlan& plan, ReproducerFiles& files);

}  // namespace clproof
