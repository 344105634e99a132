#pragma once

#include "kernels/capture/records.hpp"

#include <mutex>
#include <span>
#include <string_view>

namespace clproof::recorder {

using namespace kernels::capture;

/// A value that one thread has at a time. Call no driver while it is held, because a driver's
/// callback may need it.
template <class T>
class Shared {
 public:
  class Held {
   public:
    explicit Held(Shared& shared) : lock_(shared.mutex_), value_(shared.value_) {}
    T* operator->() const { return &value_; }
    T& operator*() const { return value_; }

   private:
    std::scoped_lock<std::mutex> lock_;
    T& value_;
  };

  Held lock() { return Held(*this); }

 private:
  std::mutex mutex_;
  T value_{};
};

/// The process's one value of a type. It is never destroyed, because programs call OpenCL as they
/// exit.
template <class T>
Shared<T>& lasting() {
  static auto* const shared = new Shared<T>();
  return *shared;
}

using Hash = std::pair<std::uint64_t, std::uint64_t>;
Hash hash_of(std::string_view bytes);

/// The files that all the program's processes record into.
class Store {
 public:
  /// Whether this process is being diagnosed, and has the files.
  static bool open();

  void log(const char* key, const nlohmann::json& record);
  /// Adds some bytes' chunks to a list, and stores those that are new. It gives false if that would
  /// pass the `limit` on disk.
  bool add_chunks(std::string_view bytes, std::uint64_t limit, Chunks& chunks);
  std::uint64_t bytes_used() const { return counts->log_bytes + counts->data_bytes; }
  void wait_for_file(const std::string& name) const;

  Settings settings;
  Counts* counts = nullptr;

 private:
  std::string folder_;
  Shared<std::map<Hash, std::uint64_t>> chunks_;
};

Store& store();

/// A file's value, which is discarded if the file is missing or damaged.
nlohmann::json read_cbor(const std::string& path);
/// The file is private, and appears whole or not at all.
void write_cbor(const std::string& path, const nlohmann::json& value);

}  // namespace clproof::recorder
