#include "harness/result.hpp"

#include "core/base/text.hpp"

#include <array>

namespace clproof {
namespace {

constexpr auto status_names =
    std::to_array<std::string_view>({"pass", "fail", "crash", "timeout", "skip", "error", "flaky",
                                     "internal", "advisory", "invalid"});

}  // namespace

std::string_view name_of(ResultStatus status) {
  return status_names.at(static_cast<std::size_t>(status));
}

std::optional<ResultStatus> status_named(std::string_view name) {
  return enum_named<ResultStatus>(status_names, name);
}

ResultStatus status_of(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::crash:
      return ResultStatus::crash;
    case Fault::Kind::timeout:
      return ResultStatus::timeout;
    case Fault::Kind::api_error:
    case Fault::Kind::unavailable:
      return ResultStatus::error;
    case Fault::Kind::build_error:
    case Fault::Kind::wrong_result:
      return ResultStatus::fail;
    case Fault::Kind::bad_input:
      return ResultStatus::invalid;
    default:
      return ResultStatus::internal;
  }
}

void Tally::add(ResultStatus status, bool is_expected) {
  if (is_failure(status)) ++(is_expected ? expected : failed);
  if (status == ResultStatus::pass) ++passed;
  if (status == ResultStatus::advisory) ++advisory;
  if (status == ResultStatus::skip) ++skipped;
  if (status == ResultStatus::internal) ++internal;
}

void Tally::add(const Fault& fault) {
  if (fault.kind == Fault::Kind::bad_input) {
    ++bad_input;
  } else if (fault.kind == Fault::Kind::unavailable) {
    ++unavailable;
  } else {
    add(status_of(fault));
  }
}

Tally& Tally::operator+=(const Tally& other) {
  for (const auto count :
       {&Tally::passed, &Tally::advisory, &Tally::failed, &Tally::expected, &Tally::skipped,
        &Tally::internal, &Tally::bad_input, &Tally::unavailable, &Tally::not_run})
    this->*count += other.*count;
  interrupted |= other.interrupted;
  return *this;
}

Conclusion Tally::conclusion() const {
  if (failed > 0) return Conclusion::failed;
  if (internal > 0) return Conclusion::incomplete;
  if (bad_input > 0) return Conclusion::bad_input;
  if (unavailable > 0) return Conclusion::unavailable;
  if (interrupted) return Conclusion::interrupted;
  if (passed + advisory + expected > 0) return Conclusion::passed;
  return skipped > 0 ? Conclusion::all_skipped : Conclusion::no_cases;
}

std::string_view why_unverified(Conclusion conclusion) {
  if (conclusion == Conclusion::all_skipped)
    return "The device lacks what every chosen case needs.";
  return conclusion == Conclusion::no_cases ? "This shard has no cases; use fewer shards." : "";
}

}  // namespace clproof
