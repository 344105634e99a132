#include <clproof/version.hpp>

namespace clproof {

std::string_view version() { return CLPROOF_VERSION; }

}  // namespace clproof
