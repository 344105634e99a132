#include "harness/workers/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace clproof {

void Channel::send(const nlohmann::json& message) const {
  std::string bytes = cbor_of(message, length_field);
  const std::uint64_t length = bytes.size() - sizeof length;
  if (length > max_message) throw std::length_error("a message between processes passes 2 GiB");
  std::memcpy(bytes.data(), &length, sizeof length);
  for (std::size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = ::send(descriptor_, &bytes[sent], bytes.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    sent += std::max<ssize_t>(count, 0);
  }
}

std::optional<nlohmann::json> Channel::receive(std::chrono::milliseconds wait) {
  pollfd readable{descriptor_, POLLIN, 0};
  while (!closed_ && poll(&readable, 1, static_cast<int>(wait.count())) > 0) {
    const ssize_t count = read(descriptor_, &bytes_[received_], bytes_.size() - received_);
    closed_ = count <= 0;
    if (closed_ || (received_ += count) < bytes_.size()) continue;
    received_ = 0;
    has_length_ = !has_length_;
    if (has_length_) {
      std::uint64_t length = 0;
      std::memcpy(&length, bytes_.data(), sizeof length);
      closed_ = length == 0 || length > max_message;
      if (!closed_) bytes_.resize(length);
      continue;
    }
    try {
      return std::make_optional(parse_cbor(std::exchange(bytes_, length_field)));
    } catch (const nlohmann::json::exception&) {
      closed_ = true;
    }
  }
  return std::nullopt;
}

}  // namespace clproof
