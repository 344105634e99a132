#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace clproof {

/// One end of a socket that carries lines. It does not own the descriptor.
class LineSocket {
 public:
  explicit LineSocket(int descriptor) : descriptor_(descriptor) {}

  /// A failure is left for `receive` to find.
  void send(const std::string& line) const;

  /// Nothing once the other end has gone, or if no line comes within `patience`, which may be 0.
  std::optional<std::string> receive(std::chrono::duration<double> patience,
                                     const std::stop_token& stop = {});
  bool closed() const { return closed_; }

 private:
  int descriptor_;
  std::string received_;
  bool closed_ = false;
};

/// In a Child's own process, its end of the socket. Elsewhere it throws InputError.
LineSocket socket_to_parent();

/// A process with a socket to this one. It dies with this object, this thread or this process.
class Child {
 public:
  explicit Child(const std::vector<std::string>& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  LineSocket& socket() { return socket_; }

  /// Kills it if it still runs, and says how it ended.
  std::string end();

 private:
  int descriptor_ = -1;
  pid_t id_ = -1;
  LineSocket socket_{-1};
};

}  // namespace clproof
