#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// In a Child's own process, its end of the socket.
inline constexpr int descriptor_of_parent = 3;

/// A process with a socket to this one. It dies with this object, this thread or this process, and
/// leaves Ctrl-C to this process. Unless told otherwise, its standard output goes to standard
/// error.
class Child {
 public:
  /// Files for its standard output and standard error.
  struct Outputs {
    std::string output = "/dev/null";
    std::string errors = "/dev/null";
  };

  /// The command is looked up in PATH. If `stack_bytes` is not 0, each of its threads has that
  /// much.
  explicit Child(const std::vector<std::string>& command,
                 const std::optional<Outputs>& outputs = {}, std::size_t stack_bytes = 0);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  int socket() const { return socket_; }

  /// Whether it has ended by itself. It does not wait.
  bool has_ended() const;

  struct Ending {
    /// From the status that waitpid gives.
    static Ending of(int status);
    /// Whether the process brought a signal on itself.
    bool is_crash() const;

    /// As a shell would give it: 127 if the command was not found, and over 128 for a signal.
    int code = 0;
    /// Such as "the process died of SIGSEGV".
    std::string text;
    /// Such as "SIGSEGV". It is empty if no signal ended it.
    std::string signal{};
  };
  /// Kills it if it still runs, and says how it ended. Call it only once.
  Ending end();

 private:
  Ending kill_and_wait();

  int socket_ = -1;
  pid_t id_ = -1;
  /// The folder that holds the child's TemporaryFolders, unless it shares this process's.
  std::filesystem::path temporary_root_;
};

/// The list that exec takes, which ends in a null. The words must outlive it.
std::vector<char*> pointers_to(const std::vector<std::string>& words);

}  // namespace clproof
