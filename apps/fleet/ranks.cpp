#include "ranks.hpp"

#include <mpi.h>

#include <array>

namespace clproof {
namespace {

void send_to(int rank, const nlohmann::json& message) {
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(message);
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

std::optional<nlohmann::json> receive_from(int rank) {
  int waiting = 0;
  MPI_Status status;
  MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &waiting, &status);
  if (waiting == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::vector<std::uint8_t> bytes(size);
  MPI_Recv(bytes.data(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return std::make_optional(nlohmann::json::from_cbor(bytes));
}

class RemoteWorker : public DeviceWorker {
 public:
  explicit RemoteWorker(int rank) : rank_(rank) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): if MPI fails, the job must end
  ~RemoteWorker() override {
    while (owes_reply_ && !receive_from(rank_)) doze();
    send_to(rank_, nullptr);
  }

  void send(const Request& request, double timeout) override {
    send_to(rank_, {{"request", request}, {"timeout", timeout}});
    owes_reply_ = true;
  }

  std::optional<Response> poll() override {
    const std::optional<nlohmann::json> reply = receive_from(rank_);
    if (!reply) return std::nullopt;
    owes_reply_ = false;
    return reply->get<Response>();
  }

 private:
  int rank_;
  bool owes_reply_ = false;
};

}  // namespace

Ranks::Ranks() {
  MPI_Init(nullptr, nullptr);
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &host);
  struct Plain {
    std::array<char, MPI_MAX_PROCESSOR_NAME> host;
    int place;
  } own{};
  MPI_Comm_rank(host, &own.place);
  MPI_Comm_free(&host);
  int length = 0;
  MPI_Get_processor_name(own.host.data(), &length);
  std::vector<Plain> all(leads() ? size : 0);
  MPI_Gather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);
  for (const Plain& each : all)
    locations_.push_back({each.host.data(), static_cast<std::size_t>(each.place)});
}

Ranks::~Ranks() { MPI_Finalize(); }

std::unique_ptr<DeviceWorker> Ranks::worker_of(int rank) {
  if (rank == 0) return std::make_unique<LocalWorker>();
  return std::make_unique<RemoteWorker>(rank);
}

void Ranks::follow() {
  LocalWorker worker;
  for (;; doze()) {
    const std::optional<nlohmann::json> message = receive_from(0);
    if (!message) continue;
    if (message->is_null()) return;
    try {
      worker.send(message->at("request"), message->at("timeout"));
      send_to(0, worker.wait());
    } catch (const std::exception&) {
      send_to(0, Response{Response::Kind::fault, fault_of(std::current_exception())});
    }
  }
}

}  // namespace clproof
