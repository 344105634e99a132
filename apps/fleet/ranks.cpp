#include "ranks.hpp"

#include "common/console.hpp"
#include "core/base/environment.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "exchange.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <thread>

namespace clproof::fleet {
namespace {

// The leader sends this, and a follower sends it back.
const char* const ping_message = "ping";

Fault fault_of_lost_rank(const Exchange& exchange) {
  return {Fault::Kind::timeout,
          fmt::format("the rank itself gave no answer in {:g} s, so it is stopped or cut off",
                      exchange.timeout())};
}

class RemoteWorker : public DeviceWorker {
 public:
  RemoteWorker(Exchange& exchange, int rank) : exchange_(exchange), rank_(rank) {}

  void send(const Request& request, double timeout) override {
    exchange_.send(rank_, {{"request", request}, {"timeout", timeout}});
  }

  std::optional<Response> poll() override {
    if (const auto reply = exchange_.receive(rank_)) return reply->get<Response>();
    if (!exchange_.has_lost(rank_)) return std::nullopt;
    return Response{Response::Kind::fault, fault_of_lost_rank(exchange_)};
  }

 private:
  Exchange& exchange_;
  int rank_;
};

std::vector<Ranks::Location> gather_locations(int rank) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &host);
  struct RawLocation {
    std::array<char, MPI_MAX_PROCESSOR_NAME> host;
    int local_rank;
  } own{};
  MPI_Comm_rank(host, &own.local_rank);
  MPI_Comm_free(&host);
  int length = 0;
  MPI_Get_processor_name(own.host.data(), &length);
  std::vector<RawLocation> all(rank == 0 ? size : 0);
  MPI_Gather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);
  std::vector<Ranks::Location> locations;
  locations.reserve(all.size());
  for (const RawLocation& each : all)
    locations.push_back({each.host.data(), static_cast<std::size_t>(each.local_rank)});
  return locations;
}

}  // namespace

Ranks::Ranks(const std::stop_token& stop) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED)
    throw std::runtime_error("this MPI library lacks MPI_THREAD_SERIALIZED");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  locations_ = gather_locations(rank_);
  std::vector<int> peers{0};
  if (rank_ == 0) {
    peers.resize(locations_.size() - 1);
    std::iota(peers.begin(), peers.end(), 1);
  }
  exchange_ = std::make_unique<Exchange>(peers, stop);
  for (const int peer : peers)
    remote_workers_.push_back(std::make_unique<RemoteWorker>(*exchange_, peer));
}

Ranks::~Ranks() = default;

Exit Ranks::run(const std::function<Exit(Ranks&)>& lead, const std::stop_token& stop) {
  Ranks ranks(stop);
  Exit code = Exit::done;
  if (ranks.rank_ == 0) {
    code = lead(ranks);
  } else {
    ranks.follow(stop);
  }
  ranks.end(code);
  return code;
}

DeviceWorker& Ranks::worker_of(int rank) {
  return rank == 0 ? worker_ : *remote_workers_.at(rank - 1);
}

void Ranks::set_timeout(double seconds) { exchange_->set_timeout(seconds); }

std::vector<std::optional<Fault>> Ranks::ping() {
  std::vector<std::optional<Fault>> faults(locations_.size());
  for (int rank = 1; rank < std::ssize(faults); ++rank) exchange_->send(rank, ping_message);
  for (int rank = 1; rank < std::ssize(faults); ++rank) {
    poll_until(
        [&] { return exchange_->has_lost(rank) || exchange_->receive(rank) == ping_message; });
    if (exchange_->has_lost(rank)) faults[rank] = fault_of_lost_rank(*exchange_);
  }
  return faults;
}

void Ranks::follow(const std::stop_token& stop) {
  // The leader decides when to end, because a launcher kills all ranks once one has gone.
  const std::stop_callback tell_leader(stop, [this] { exchange_->interrupt_peers(); });
  bool working = false;
  poll_until([&] {
    if (const std::optional<nlohmann::json> message = exchange_->receive(0)) {
      working = *message != ping_message;
      if (working) worker_.send(message->at("request"), message->at("timeout"));
      if (!working) exchange_->send(0, ping_message);
    }
    if (const std::optional<Response> response = working ? worker_.poll() : std::nullopt) {
      working = response->kind == Response::Kind::event;
      exchange_->send(0, *response);
    }
    return exchange_->is_closing(0) || exchange_->has_lost(0);
  });
  if (!exchange_->has_lost(0)) return;
  // Rank 1 says so and aborts the job. The others wait, in case it is lost too.
  if (rank_ > 1) std::this_thread::sleep_for(std::chrono::seconds(5));
  warn("rank 0: " + fault_of_lost_rank(*exchange_).detail);
}

void Ranks::end(Exit code) {
  // After Ctrl-C, mpirun kills this process while it waits in MPI_Finalize.
  std::error_code ignored;
  std::filesystem::remove_all(environment(temporary_root_variable), ignored);
  if (!exchange_->has_lost_any()) exchange_->close();
  exchange_->abandon();
  if (exchange_->has_lost_any())
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(code == Exit::done ? Exit::device_wrong : code));
  MPI_Finalize();
}

}  // namespace clproof::fleet
