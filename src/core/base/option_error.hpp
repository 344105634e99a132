#pragma once

#include <clproof/error.hpp>

#include <string>
#include <utility>

namespace clproof {

/// A mistake in one option of a library call. `what()` names the option as C++ and Python do, such
/// as "seed". The command words the same message with its flag.
class OptionError : public InputError {
 public:
  OptionError(std::string text_before, std::string option_name, std::string text_after)
      : InputError(text_before + option_name + text_after),
        before(std::move(text_before)),
        option(std::move(option_name)),
        after(std::move(text_after)) {}

  std::string before;
  std::string option;
  std::string after;
};

}  // namespace clproof
