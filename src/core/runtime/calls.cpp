#include "core/runtime/calls.hpp"

#include "core/base/memory_limit.hpp"

namespace clproof {

void check(cl_int status, std::string_view call, std::string_view device) {
  if (status == CL_SUCCESS) return;
  if (status == CL_OUT_OF_HOST_MEMORY && address_space_limit())
    throw InputError(memory_limit_message);
  throw OpenClError(status, std::string(call), std::string(device));
}

}  // namespace clproof
