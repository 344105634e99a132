#pragma once

#include "driver/suites/api/script.hpp"

#include <array>
#include <string_view>

namespace clproof::driver::api {

/// A kind of memory that a buffer may have.
struct Placement {
  std::string_view name;
  cl_mem_flags flags = 0;
  std::string_view flag_names = "0";
  /// How far wrapped host memory is from the start of a page.
  std::size_t misalignment = 0;
  bool is_sub_buffer = false;
  /// For a huge buffer: the offset that the bytes under test lie across, or just past.
  std::uint64_t boundary = 0;
};

std::span<const Placement> placements();

/// Some bytes of a buffer that commands are tried on, and the host's model of them.
class Target {
 public:
  Target(Script& script, const Placement& placement, std::size_t size, const Device& device);

  /// Reads back the bytes, and those around them, which must match the model.
  void verify();

  Term buffer = nullptr;
  /// The offset in the buffer of the model's first byte.
  std::uint64_t base = 0;
  Bytes model;

 private:
  void make_huge(const Placement& placement);

  Script& script_;
  /// The buffer, or a sub-buffer's parent, and what that holds before and after the model.
  Term whole_ = nullptr;
  Bytes before_;
  Bytes after_;
  /// Whether it uses the memory that the script calls "host".
  bool wrapped_;
  std::size_t misalignment_;
};

}  // namespace clproof::driver::api
