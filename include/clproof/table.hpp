#pragma once

#include <clproof/api.hpp>

#include <string>
#include <vector>

namespace clproof {

/// Text in aligned columns under a header.
class CLPROOF_API Table {
 public:
  explicit Table(std::vector<std::string> header);

  /// Throws InputError unless there is a cell for each column.
  void add_row(std::vector<std::string> cells);
  std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace clproof
