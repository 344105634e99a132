#pragma once

#include "books/fields.hpp"
#include "books/settings.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// What a publisher's download means but does not say.
struct VendorLayout {
  /// Normalised headers that together mark the download.
  std::string_view signature;
  std::optional<Unit> vol_unit;
  bool zero_vol_is_missing = false;
  /// Labels before a value in the title rows.
  std::string_view spot_label;
  std::string_view date_label;
};

/// The known layout with these headers, or one that assumes nothing.
VendorLayout layout_of(const std::vector<std::string>& header);

}  // namespace clproof
