#include "core/runtime/no_current_headers.hpp"

#include "core/base/environment.hpp"
#include "core/base/output_file.hpp"
#include "core/runtime/includes.hpp"

namespace clproof {

NoCurrentHeaders::NoCurrentHeaders(std::string_view source) {
  const auto is_relative = [](const char* variable) {
    return !environment(variable).empty() && !environment(variable).starts_with('/');
  };
  // The driver would lose its cache folder.
  if (is_relative("POCL_CACHE_DIR") || is_relative("XDG_CACHE_HOME")) return;
  if (!may_include_headers(source)) return;
  // The folders above it are empty too, for names such as "../common.h".
  const std::filesystem::path deep = empty_.emplace().path() / "0/1/2/3/4/5/6/7";
  make_folder(deep);
  before_ = std::filesystem::current_path(ignored_);
  std::filesystem::current_path(deep);
}

NoCurrentHeaders::~NoCurrentHeaders() {
  if (empty_) std::filesystem::current_path(before_, ignored_);
}

}  // namespace clproof
