#pragma once

#include "core/runtime/calls.hpp"
#include "driver/suites/api/script.hpp"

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

#define CLPROOF_FLAGS(both) .flags = (both), .flag_names = #both
inline constexpr auto placements = std::to_array<Placement>({
    {.name = "plain"},
    {.name = "copy-host-ptr", CLPROOF_FLAGS(CL_MEM_COPY_HOST_PTR)},
    {.name = "alloc-host-ptr", CLPROOF_FLAGS(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)},
    {.name = "use-host-ptr", CLPROOF_FLAGS(CL_MEM_USE_HOST_PTR)},
    {.name = "use-host-ptr-unaligned", CLPROOF_FLAGS(CL_MEM_USE_HOST_PTR), .misalignment = 4},
    {.name = "sub-buffer", .is_sub_buffer = true},
    {.name = "sub-buffer-of-host-ptr", CLPROOF_FLAGS(CL_MEM_USE_HOST_PTR), .is_sub_buffer = true},
    {.name = "past-2-GiB", .boundary = 1ULL << 31U},
    {.name = "past-4-GiB", .boundary = 1ULL << 32U},
});
#undef CLPROOF_FLAGS

template <class List>
List joined(std::initializer_list<List> parts) {
  List all;
  for (const List& part : parts) append(all, part);
  return all;
}

/// Some bytes of a buffer that commands are tried on, and the host's model of them.
class Target {
 public:
  Target(Script& script, const Placement& placement, std::size_t size)
      : model(script.random_bytes(size)),
        script_(script),
        wrapped_((placement.flags & CL_MEM_USE_HOST_PTR) != 0),
        misalignment_(placement.misalignment) {
    if (placement.boundary > 0) {
      make_huge(placement);
      return;
    }
    if (placement.is_sub_buffer) {
      before_ = script.random_bytes(
          device_value<cl_uint>(script.tested.handle(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
      after_ = script.random_bytes(64);
    }
    const Bytes all = joined({before_, model, after_});
    const Term host = script.memory("host", joined({Bytes(misalignment_), all})) + misalignment_;
    buffer = whole_ =
        script.make(placement.is_sub_buffer ? "parent" : "target", "clCreateBuffer",
                    {context(), named(placement.flags, std::string(placement.flag_names)),
                     all.size(), placement.flags == 0 ? nullptr : host});
    if (placement.flags == 0)
      script.enqueue("clEnqueueWriteBuffer", {whole_, NAMED(CL_TRUE), 0, all.size(), host});
    // The buffer must have a copy by now.
    if (!wrapped_) script.call("copy_bytes", {host, values(script.random_bytes(16)), 16});
    if (placement.is_sub_buffer) {
      buffer = script.make(
          "target", "clCreateSubBuffer",
          {whole_, 0, NAMED(CL_BUFFER_CREATE_TYPE_REGION), sizes({before_.size(), size})});
    }
  }

  /// Reads back the bytes, and those around them, which must match the model.
  void verify() {
    if (base > 0) {
      script_.expect_in(whole_, model, base);
      script_.expect_in(whole_, before_);
      return;
    }
    const Bytes all = joined({before_, model, after_});
    script_.expect_in(whole_, all);
    if (!wrapped_) return;
    // While it is mapped, the memory that it wraps must be up to date.
    const Term mapped =
        script_.enqueue("clEnqueueMapBuffer",
                        {whole_, NAMED(CL_TRUE), NAMED(CL_MAP_READ), 0, all.size()}, {}, "whole");
    const Term host = CallArgument{Term::Kind::host_memory, misalignment_, {"host"}};
    script_.call("copy_bytes", {script_.output("wrapped", {all}), host, all.size()});
    script_.enqueue("clEnqueueUnmapMemObject", {whole_, mapped});
  }

  Term buffer = nullptr;
  /// The offset in the buffer of the model's first byte.
  std::uint64_t base = 0;
  Bytes model;

 private:
  // Only two ends of it are touched, so on a CPU it takes little real memory. An offset that is
  // cut to 32 bits, or to 31, lands in the first.
  void make_huge(const Placement& placement) {
    const std::size_t size = model.size();
    // A small target's offsets are past the boundary, and a large one's commands run across it.
    constexpr std::size_t small = 4096;
    base = size < small ? placement.boundary + 128 : placement.boundary - size / 4;
    before_ = script_.random_bytes(size);
    buffer = whole_ =
        script_.make("target", "clCreateBuffer", {context(), 0, base + size, nullptr});
    script_.enqueue("clEnqueueWriteBuffer",
                    {buffer, NAMED(CL_TRUE), 0, size, script_.memory("low", before_)});
    // Memory may be found only at its first use. Later, the same errors mean that a command
    // went wrong.
    for (ApiCall& call : script_.plan.calls) call.may_lack_memory = true;
    script_.enqueue("clEnqueueWriteBuffer",
                    {buffer, NAMED(CL_TRUE), base, size, script_.memory("high", model)});
  }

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
