#include "exchange.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <utility>

namespace clproof::fleet {

bool Exchange::Transfer::is_done() {
  int done = 0;
  if (request) MPI_Test(&*request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

Exchange::Exchange(std::stop_token interrupted) : interrupted_(std::move(interrupted)) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED)
    throw std::runtime_error("this MPI library lacks MPI_THREAD_SERIALIZED");
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);

  Location own{};
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &own.local_rank);
  MPI_Comm_free(&host);
  int length = 0;
  MPI_Get_processor_name(own.host.data(), &length);
  locations_.resize(rank_ == 0 ? size : 0);
  MPI_Gather(&own, sizeof own, MPI_BYTE, locations_.data(), sizeof own, MPI_BYTE, 0,
             MPI_COMM_WORLD);

  if (rank_ != 0) peers_.try_emplace(0);
  for (int rank = 1; rank < std::ssize(locations_); ++rank) peers_.try_emplace(rank);
  thread_ = std::jthread([this](const std::stop_token& abandoned) { run(abandoned); });
}

void Exchange::send(int rank, const nlohmann::json& message) {
  Transfer transfer{Tag::message, cbor_of(message)};
  const std::scoped_lock lock(mutex_);
  peers_.at(rank).outgoing.push_back(std::move(transfer));
}

std::optional<nlohmann::json> Exchange::receive(int rank) {
  std::unique_lock lock(mutex_);
  auto& messages = peers_.at(rank).messages;
  if (messages.empty()) return std::nullopt;
  const std::string bytes = std::move(messages.front());
  messages.pop_front();
  lock.unlock();
  return std::make_optional(parse_cbor(bytes));
}

void Exchange::set_timeout(double seconds) {
  const std::scoped_lock lock(mutex_);
  timeout_ = seconds;
  for (auto& [rank, peer] : peers_) peer.outgoing.push_back({Tag::timeout, cbor_of(seconds)});
}

double Exchange::timeout() const {
  const std::scoped_lock lock(mutex_);
  return timeout_;
}

bool Exchange::has_lost(int rank) const {
  const std::scoped_lock lock(mutex_);
  return peers_.at(rank).lost;
}

bool Exchange::has_lost_any() const {
  const std::scoped_lock lock(mutex_);
  return std::any_of(peers_.begin(), peers_.end(),
                     [](const auto& each) { return each.second.lost; });
}

void Exchange::interrupt_peers() {
  const std::scoped_lock lock(mutex_);
  if (closing_) return;
  for (auto& [rank, peer] : peers_) peer.outgoing.push_back({Tag::interrupt});
}

bool Exchange::is_closing(int rank) const {
  const std::scoped_lock lock(mutex_);
  return peers_.at(rank).is_closing;
}

void Exchange::end(int abort_code) {
  if (has_lost_any()) {
    thread_.request_stop();
  } else {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    for (auto& [rank, peer] : peers_) peer.outgoing.push_back({Tag::close});
  }
  thread_.join();
  if (has_lost_any()) MPI_Abort(MPI_COMM_WORLD, abort_code);
  MPI_Finalize();
}

void Exchange::run(const std::stop_token& abandoned) {
  for (Stopwatch since_heartbeat; !abandoned.stop_requested();) {
    std::unique_lock lock(mutex_);
    const bool is_heartbeat_due =
        !closing_ && since_heartbeat.seconds() > std::min(timeout_ / 8, 1.0);
    if (is_heartbeat_due) since_heartbeat.reset();
    start_receives();
    bool busy = false;
    bool closed = closing_;
    for (auto& [rank, peer] : peers_) {
      if (peer.lost) continue;
      if (is_heartbeat_due && peer.outgoing.empty()) peer.outgoing.push_back({Tag::heartbeat});
      advance(rank, peer);
      const bool idle = peer.outgoing.empty() && peer.incoming.empty();
      busy |= !idle;
      closed &= idle && peer.is_closing;
    }
    if (closed) return;
    lock.unlock();
    // A long message moves only while MPI is being called.
    std::this_thread::sleep_for(std::chrono::microseconds(busy ? 50 : 1000));
  }
}

void Exchange::start_receives() {
  while (true) {
    int waiting = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &message, &status);
    if (waiting == 0) return;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Peer& peer = peers_.at(status.MPI_SOURCE);
    peer.silence.reset();
    peer.incoming.push_back({static_cast<Tag>(status.MPI_TAG), std::string(size, '\0')});
    Transfer& transfer = peer.incoming.back();
    MPI_Imrecv(transfer.bytes.data(), size, MPI_BYTE, &message, &transfer.request.emplace());
  }
}

void Exchange::advance(int rank, Peer& peer) {
  for (Transfer& transfer : peer.outgoing) {
    if (transfer.request) continue;
    MPI_Isend(transfer.bytes.data(), static_cast<int>(transfer.bytes.size()), MPI_BYTE, rank,
              static_cast<int>(transfer.tag), MPI_COMM_WORLD, &transfer.request.emplace());
  }
  while (!peer.outgoing.empty() && peer.outgoing.front().is_done()) peer.outgoing.pop_front();
  for (; !peer.incoming.empty() && peer.incoming.front().is_done(); peer.incoming.pop_front()) {
    handle(peer, peer.incoming.front());
    peer.silence.reset();
  }
  // A peer that is closing sends no more heartbeats.
  if (peer.is_closing && peer.outgoing.empty()) peer.silence.reset();
  peer.lost = peer.silence.seconds() > timeout_;
}

void Exchange::handle(Peer& peer, Transfer& transfer) {
  switch (transfer.tag) {
    case Tag::message:
      peer.messages.push_back(std::move(transfer.bytes));
      break;
    case Tag::timeout:
      timeout_ = parse_cbor(transfer.bytes);
      break;
    case Tag::interrupt:
      // A late second signal would end the process before it has reported.
      if (!interrupted_.stop_requested()) kill(getpid(), SIGTERM);
      break;
    case Tag::close:
      peer.is_closing = true;
      break;
    case Tag::heartbeat:
      break;
  }
}

}  // namespace clproof::fleet
