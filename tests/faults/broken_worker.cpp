#include "broken_suite.hpp"
#include "harness/catalogue.hpp"
#include "harness/workers/server.hpp"

int main() {  // NOLINT(bugprone-exception-escape): ending abruptly is this program's job
  clproof::Server server;
  const clproof::Catalogue catalogue{.suites = {clproof::broken_suites[0]}};
  serve(server, catalogue);
  server.serve();
}
