#include "ranks.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <array>

namespace clproof {
namespace {

void send_to(int rank, const Json& message) {
  const std::vector<std::uint8_t> bytes = Json::to_cbor(message);
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

std::optional<Json> receive_from(int rank) {
  int waiting = 0;
  MPI_Status status;
  MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &waiting, &status);
  if (waiting == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::vector<std::uint8_t> bytes(size);
  MPI_Recv(bytes.data(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return Json::from_cbor(bytes);
}

class RemoteStation : public Station {
 public:
  explicit RemoteStation(int rank) : rank_(rank) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): if MPI fails, the job must end
  ~RemoteStation() override {
    while (owes_reply_ && !receive_from(rank_)) doze();
    send_to(rank_, nullptr);
  }

  void send(const Json& request) override {
    send_to(rank_, request);
    owes_reply_ = true;
  }

  std::optional<Json> poll() override {
    std::optional<Json> reply = receive_from(rank_);
    if (reply) owes_reply_ = false;
    return reply;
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
  MPI_Comm_rank(host, &place_);
  MPI_Comm_free(&host);

  using Name = std::array<char, MPI_MAX_PROCESSOR_NAME>;
  Name own{};
  int length = 0;
  MPI_Get_processor_name(own.data(), &length);
  std::vector<Name> names(leads() ? size : 0);
  MPI_Gather(own.data(), sizeof own, MPI_CHAR, names.data(), sizeof own, MPI_CHAR, 0,
             MPI_COMM_WORLD);
  for (const Name& name : names) hosts_.emplace_back(name.data());
}

Ranks::~Ranks() { MPI_Finalize(); }

std::unique_ptr<Station> Ranks::station_of(int rank) {
  return std::make_unique<RemoteStation>(rank);
}

void Ranks::follow(const std::function<Json(const Json&)>& answer) {
  for (;; doze()) {
    const std::optional<Json> request = receive_from(0);
    if (request && request->is_null()) return;
    if (request) send_to(0, answer(*request));
  }
}

bool Member::accept(const Json& reply) {
  if (reply.contains("fault")) json.update(reply);
  return is_sound();
}

std::string Member::label() const {
  std::string text =
      fmt::format("{}, rank {}", json["host"].get<std::string>(), json["rank"].get<int>());
  if (json.contains("device")) {
    text += fmt::format(", device {} ({})", json["device"]["index"].get<int>(),
                        json["device"]["name"].get<std::string>());
  }
  return printable(text);
}

void ask_all(std::vector<Member>& members, const Json& request) {
  for (Member& member : members) {
    if (member.is_sound()) member.station->send(request);
  }
  for (Member& member : members) {
    if (member.is_sound()) member.json.update(member.station->wait());
  }
}

}  // namespace clproof
