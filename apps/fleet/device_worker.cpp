#include "device_worker.hpp"

#include "common/process.hpp"

#include <thread>

namespace clproof {

LocalWorker::LocalWorker() : worker_(worker_command()) {}

void doze() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

}  // namespace clproof
