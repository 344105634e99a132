#include "harness/workers/fault.hpp"

#include <clproof/error.hpp>
#include <clproof/opencl.hpp>
#include "core/base/option_error.hpp"

#include <array>
#include <stdexcept>

namespace clproof {

std::string_view name_of(Fault::Kind kind) {
  constexpr std::array names{"crash", "timeout",     "fail",      "fail",
                             "fail",  "unavailable", "bad input", "internal"};
  return names.at(static_cast<std::size_t>(kind));
}

Fault fault_of(const std::exception_ptr& exception) {
  using Kind = Fault::Kind;
  try {
    std::rethrow_exception(exception);
  } catch (const OpenClError& error) {
    if (error.code() == CL_INVALID_BUILD_OPTIONS) {
      return {.kind = Kind::bad_input,
              .detail = "the compiler refuses its options",
              .code = error.code()};
    }
    const bool building = error.code() == CL_BUILD_PROGRAM_FAILURE;
    Fault fault{building ? Kind::build_error : Kind::api_error, error.what()};
    fault.call = error.call();
    fault.code = error.code();
    fault.build_log = error.build_log();
    return fault;
  } catch (const InputError& error) {
    return {Kind::bad_input, error.what()};
  } catch (const OutputError& error) {
    return {Kind::bad_input, error.what()};
  } catch (const UnavailableError& error) {
    return {Kind::unavailable, error.what()};
  } catch (const Error& error) {
    return {Kind::wrong_result, error.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::bad_input, "out of memory; ask for a smaller job"};
  } catch (const std::exception& error) {
    return {Kind::internal, error.what()};
  }
}

void require_device_fault(const Fault& fault) {
  if (fault.code == CL_INVALID_BUILD_OPTIONS)
    throw OptionError("the compiler refuses the options in ", "compiler_flags", "; check them");
  if (fault.kind == Fault::Kind::bad_input) throw InputError(fault.detail);
  if (fault.kind == Fault::Kind::internal) throw std::runtime_error(fault.detail);
}

}  // namespace clproof
