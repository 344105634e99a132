#pragma once

#include <string_view>

namespace clproof {

/// Gives bytes to every reader of files. Gives how many took them; the rest threw InputError.
int read_as_every_format(std::string_view bytes);

}  // namespace clproof
