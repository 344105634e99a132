#include "store.hpp"

#include "core/base/environment.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <fstream>
#include <thread>

namespace clproof::recorder {
namespace {

// It is opened for each use, because a program may close every descriptor that it does not know.
class OpenFile {
 public:
  OpenFile(const std::string& path, int flags)
      : descriptor(::open(path.c_str(), flags | O_CLOEXEC)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor); }

  const int descriptor;
};

}  // namespace

Hash hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

nlohmann::json read_cbor(const std::string& path) {
  return nlohmann::json::from_cbor(std::ifstream(path), true, false);
}

void write_cbor(const std::string& path, const nlohmann::json& value) {
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(value);
  std::string unfinished = path + ".XXXXXX";
  const int file = mkostemp(unfinished.data(), O_CLOEXEC);
  if (file < 0) return;
  const bool is_whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  close(file);
  if (!is_whole || rename(unfinished.c_str(), path.c_str()) != 0) unlink(unfinished.c_str());
}

Store& store() {
  static auto* const one = new Store();
  return *one;
}

bool Store::open() {
  static const bool is_open = [] {
    Store& own = store();
    own.folder_ = environment(folder_variable) + '/';
    const nlohmann::json settings = read_cbor(own.folder_ + settings_file);
    if (settings.is_discarded()) return false;
    settings.get_to(own.settings);
    const OpenFile file(own.folder_ + counts_file, O_RDWR);
    // The mapping keeps this lock, by which `diagnose` knows that the process is still there.
    flock(file.descriptor, LOCK_SH);
    void* mapped =
        mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, 0);
    own.counts = static_cast<Counts*>(mapped);
    return mapped != MAP_FAILED;
  }();
  return is_open;
}

void Store::log(const char* key, const nlohmann::json& record) {
  std::string entry(sizeof(std::uint64_t), '\0');
  nlohmann::json::to_cbor({{key, record}}, entry);
  const std::uint64_t length = entry.size() - sizeof length;
  std::memcpy(entry.data(), &length, sizeof length);
  counts->log_bytes += entry.size();
  // One call, so that other processes' entries do not come between.
  const OpenFile file(folder_ + log_file, O_WRONLY | O_APPEND);
  [[maybe_unused]] const ssize_t written = write(file.descriptor, entry.data(), entry.size());
}

bool Store::add_chunks(std::string_view bytes, std::uint64_t limit, Chunks& chunks) {
  static const std::array<char, chunk_bytes> zeros{};
  const auto known = chunks_.lock();
  std::optional<OpenFile> file;
  for (std::size_t start = 0; start < bytes.size(); start += chunk_bytes) {
    const std::string_view chunk = bytes.substr(start, chunk_bytes);
    if (std::memcmp(chunk.data(), zeros.data(), chunk.size()) == 0) {
      chunks.push_back(0);
      continue;
    }
    const Hash hash = hash_of(chunk);
    if (!known->contains(hash)) {
      if (bytes_used() + chunk.size() > limit) return false;
      if (!file) file.emplace(folder_ + data_file, O_WRONLY);
      const std::uint64_t offset = counts->data_bytes.fetch_add(chunk.size());
      if (pwrite(file->descriptor, chunk.data(), chunk.size(), static_cast<off_t>(offset)) !=
          std::ssize(chunk))
        return false;
      known->emplace(hash, offset + 1);
    }
    chunks.push_back(known->at(hash));
  }
  return true;
}

void Store::wait_for_file(const std::string& name) const {
  using namespace std::chrono_literals;
  for (auto waited = 0ms; waited < 5s && access((folder_ + name).c_str(), F_OK) != 0; waited += 1ms)
    std::this_thread::sleep_for(1ms);
}

}  // namespace clproof::recorder
