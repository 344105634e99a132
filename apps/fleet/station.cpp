#include "station.hpp"

#include "base/input_file.hpp"
#include "worker.hpp"

#include <fmt/core.h>

#include <thread>

namespace clproof {
namespace {

std::vector<std::string> worker_command(std::vector<std::string> words, int place,
                                        const TemporaryFolder& folder) {
  words.insert(words.begin(), {"/proc/self/exe", fleet_worker_name, std::to_string(place),
                               folder.path() / "reply"});
  return words;
}

}  // namespace

void doze() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

Json Station::wait() {
  for (;; doze()) {
    if (std::optional<Json> reply = poll()) return *reply;
  }
}

LocalStation::LocalStation(const std::vector<std::string>& words, int place, double timeout)
    : child_(worker_command(words, place, folder_)), timeout_(timeout) {}

void LocalStation::send(const Json& request) {
  child_.socket().send(request.dump() + '\n');
  silence_.reset();
}

std::optional<Json> LocalStation::poll() {
  while (const auto line = child_.socket().receive({})) {
    silence_.reset();
    if (*line == reply_is_ready)
      return Json::from_cbor(read_file(folder_.path() / "reply", largest_reply_mib));
  }
  if (child_.socket().closed()) return Json{{"fault", "crash"}, {"detail", child_.end()}};
  if (silence_.seconds() < timeout_) return std::nullopt;
  child_.end();
  return Json{
      {"fault", "timeout"},
      {"detail",
       fmt::format("no answer in {:g} s; if the work is that long, raise --timeout", timeout_)}};
}

}  // namespace clproof
