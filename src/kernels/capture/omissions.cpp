#include "kernels/capture/capture.hpp"

namespace clproof::kernels::capture {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>,
                     static_cast<std::size_t>(Omission::count)>
    omissions{{
        {"not-chosen", "not chosen by --kernel or --launches"},
        {"time", "beyond the limit on time; --launches takes any"},
        {"disk", "beyond the limit on disk; --max-disk raises it"},
        {"svm", "with shared virtual memory"},
        {"spir-v", "from SPIR-V"},
        {"binary", "from a binary with no source; empty the program's cache, if it has one"},
        {"extension", "built or launched through an extension"},
        {"callback", "made in an event's callback"},
        {"waiting", "that may have waited for a user event"},
        {"concurrent", "whose memory another thread wrote meanwhile"},
        {"unreadable", "whose memory could not be read"},
        {"refused", "that the driver refused to run"},
        {"unfinished", "still running when the program ended"},
        {"after-failure", "after the kernel's first failure"},
        {"obstacle", "that could be neither sanitized nor compared"},
        {"interrupted", "not reached before the interruption"},
    }};

}  // namespace

std::string_view name_of(Omission omission) {
  return omissions.at(static_cast<std::size_t>(omission)).first;
}

std::string_view reason_for(Omission omission) {
  return omissions.at(static_cast<std::size_t>(omission)).second;
}

}  // namespace clproof::kernels::capture
