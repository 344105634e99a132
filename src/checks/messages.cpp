#include "checks/messages.hpp"

#include <nlohmann/json.hpp>

namespace clproof {
namespace {

using Json = nlohmann::json;

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string encode(const Order& order) {
  return line_of(
      {order.platform, order.device, order.flags, order.passes, order.cases, order.first});
}

Order decode_order(const std::string& line) {
  const Json json = Json::parse(line);
  return {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4), json.at(5)};
}

std::string encode(const Note& note) {
  const CaseResult& result = note.result;
  return line_of({note.kind, note.fraction, result.status, result.detail, result.clue.launch,
                  result.clue.element ? Json(*result.clue.element) : Json(), result.average_ns,
                  result.best_ns});
}

Note decode_note(const std::string& line) {
  try {
    const Json json = Json::parse(line);
    Note note{.kind = json.at(0)};
    note.fraction = json.at(1);
    note.result = {.status = json.at(2),
                   .detail = json.at(3),
                   .clue = {.launch = json.at(4)},
                   .average_ns = json.at(6),
                   .best_ns = json.at(7)};
    if (!json.at(5).is_null()) note.result.clue.element = json.at(5);
    return note;
  } catch (const Json::exception&) {
    return {Note::Kind::fault, {.detail = "the child process sent a garbled message"}};
  }
}

}  // namespace clproof
