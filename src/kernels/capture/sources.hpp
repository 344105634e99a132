#pragma once

#include "kernels/capture/capture.hpp"

namespace clproof::kernels::capture {

/// A build as one source, with copies of its headers in case the program removes or changes them.
class KeptSource {
 public:
  /// The headers must still be as the build found them. Their copies go in `folder`.
  KeptSource(const BuildRecord& build, const std::filesystem::path& folder);

  /// It uses the program's own headers if they have not changed, so that findings name those.
  const CapturedSource& source() const;

 private:
  CapturedSource original_;
  std::optional<CapturedSource> copy_;
  std::string headers_digest_;
};

/// The name by which the program knew a header, which may be a copy beside the capture's `data`.
std::string original_name(const std::string& header, const std::filesystem::path& data);

}  // namespace clproof::kernels::capture
