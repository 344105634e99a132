#include "broken_suite.hpp"
#include "harness/check/worker.hpp"
#include "harness/workers/server.hpp"

int main() {  // NOLINT(bugprone-exception-escape): ending abruptly is this program's job
  clproof::Server server;
  serve_checks(server, clproof::broken_suites);
  server.serve();
}
