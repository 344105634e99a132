#include "driver/suites/api/target.hpp"

#include "core/runtime/calls.hpp"

namespace clproof::driver::api {
namespace {

Bytes joined(const std::vector<Bytes>& parts) {
  Bytes all;
  for (const Bytes& part : parts) append(all, part);
  return all;
}

}  // namespace

std::span<const Placement> placements() {
#define CLPROOF_FLAGS(both) .flags = (both), .flag_names = #both
  static constexpr auto all = std::to_array<Placement>({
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
  return all;
}

Target::Target(Script& script, const Placement& placement, std::size_t size, const Device& device)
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
        device_value<cl_uint>(device.handle(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
    after_ = script.random_bytes(64);
  }
  const Bytes all = joined({before_, model, after_});
  const Term host = script.memory("host", joined({Bytes(misalignment_), all})) + misalignment_;
  buffer = whole_ =
      script.make(placement.is_sub_buffer ? "parent" : "target", "clCreateBuffer",
                  {context(), named(placement.flags, std::string(placement.flag_names)), all.size(),
                   placement.flags == 0 ? nullptr : host});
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

// Only two ends of it are touched, so on a CPU it takes little real memory. An offset that is cut
// to 32 bits, or to 31, lands in the first.
void Target::make_huge(const Placement& placement) {
  const std::size_t size = model.size();
  // A small target's offsets are past the boundary, and a large one's commands run across it.
  constexpr std::size_t small = 4096;
  base = size < small ? placement.boundary + 128 : placement.boundary - size / 4;
  before_ = script_.random_bytes(size);
  buffer = whole_ = script_.make("target", "clCreateBuffer", {context(), 0, base + size, nullptr});
  script_.enqueue("clEnqueueWriteBuffer",
                  {buffer, NAMED(CL_TRUE), 0, size, script_.memory("low", before_)});
  // Memory may be found only at its first use. Later, the same errors mean that a command went
  // wrong.
  for (ApiCall& call : script_.plan.calls) call.may_lack_memory = true;
  script_.enqueue("clEnqueueWriteBuffer",
                  {buffer, NAMED(CL_TRUE), base, size, script_.memory("high", model)});
}

void Target::verify() {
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

}  // namespace clproof::driver::api
