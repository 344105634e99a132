#include "core/base/temporary_folder.hpp"

#include <clproof/error.hpp>
#include "core/base/environment.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <random>
#include <string>
#include <thread>

namespace clproof {
namespace {

// It tells a job's folders from those of other jobs, and its workers inherit it.
constexpr const char* job_variable = "CLPROOF_JOB";

std::string folder_prefix() { return "clproof-" + environment(job_variable); }

[[noreturn]] void clean_up_after(int socket) {
  // A batch system signals a whole process group, or every process of a job.
  setsid();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    static_cast<void>(std::signal(number, SIG_IGN));
  // Without a farewell the parent was killed, and its workers are still dying.
  if (char farewell = 0; read(socket, &farewell, 1) != 1)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::directory_iterator entry(fs::temp_directory_path(error), error);
       entry != fs::directory_iterator(); entry.increment(error)) {
    struct stat status {};
    if (entry->path().filename().string().starts_with(folder_prefix()) &&
        lstat(entry->path().c_str(), &status) == 0 && status.st_uid == geteuid())
      fs::remove_all(entry->path(), error);
  }
  _exit(0);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / (folder_prefix() + "XXXXXX");
  if (error || mkdtemp(name.data()) == nullptr) {
    throw OutputError("cannot make a temporary folder; set TMPDIR to one that you can write");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Janitor::Janitor() {
  std::random_device random;
  // No other thread reads the environment yet.
  setenv(job_variable, fmt::format("{:08x}{:08x}-", random(), random()).c_str(), 1);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 || (id_ = fork()) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a child process");
  close(ends[id_ == 0 ? 1 : 0]);
  if (id_ == 0) clean_up_after(ends[0]);
  socket_ = ends[1];
}

Janitor::~Janitor() {
  send(socket_, "", 1, MSG_NOSIGNAL);
  close(socket_);
  waitpid(id_, nullptr, 0);
}

}  // namespace clproof
