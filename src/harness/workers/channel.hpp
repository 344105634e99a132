#pragma once

#include "core/formats/json.hpp"

#include <chrono>
#include <cstdint>

namespace clproof {

/// One end of a socket that carries messages, each a length and then CBOR. It does not own the
/// descriptor.
class Channel {
 public:
  /// What MPI can pass on in one message.
  static constexpr std::uint64_t max_message = INT32_MAX;

  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  /// A failure is left for `receive` to find.
  void send(const nlohmann::json& message) const;

  /// Nothing if no whole message comes in about `wait`, or once the channel is closed.
  std::optional<nlohmann::json> receive(std::chrono::milliseconds wait);
  /// Whether the other end has gone, or has sent something that is not a message.
  bool closed() const { return closed_; }

 private:
  /// Room for a message's length.
  static inline const std::string length_field = std::string(sizeof(std::uint64_t), '\0');

  int descriptor_;
  /// The message that is coming, or at first just its length.
  std::string bytes_ = length_field;
  std::size_t received_ = 0;
  bool has_length_ = false;
  bool closed_ = false;
};

}  // namespace clproof
