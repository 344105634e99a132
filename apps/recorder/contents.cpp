// Reads buffers and images into the store.

#include "objects.hpp"

namespace clproof::recorder {
namespace {

/// Waiting for a read costs more than a small one does, so several are made at once.
class ContentReader {
 public:
  ContentReader(cl_command_queue queue, std::uint64_t limit) : queue_(queue), limit_(limit) {}

  void add_image(const MemoryObject& memory, const ImageShape& image, Chunks& chunks) {
    const std::array<std::size_t, 3> origin{};
    std::string pixels(memory.record.bytes, '\0');
    if (below->clEnqueueReadImage(queue_, memory.handle, CL_TRUE, origin.data(),
                                  image.region.data(), 0, 0, pixels.data(), 0, nullptr,
                                  nullptr) != CL_SUCCESS)
      omission = Omission::unreadable;
    keep(pixels, chunks);
  }

  void add_buffer(const MemoryObject& memory, Chunks& chunks) {
    for (std::size_t start = 0; start < memory.record.bytes && !omission; start += room().size()) {
      const std::size_t size = std::min(room().size(), memory.record.bytes - start);
      if (used_ + size > room().size()) finish();
      cl_event event = nullptr;
      if (below->clEnqueueReadBuffer(queue_, memory.handle, CL_FALSE, start, size,
                                     &room().at(used_), 0, nullptr, &event) != CL_SUCCESS) {
        omission = Omission::unreadable;
        return;
      }
      events_.push_back(event);
      pieces_.emplace_back(std::string_view(&room().at(used_), size), &chunks);
      used_ += size;
    }
  }

  void finish() {
    if (events_.empty()) return;
    if (below->clWaitForEvents(static_cast<cl_uint>(events_.size()), events_.data()) != CL_SUCCESS)
      omission = Omission::unreadable;
    for (cl_event event : std::exchange(events_, {})) below->clReleaseEvent(event);
    for (const auto& [bytes, chunks] : std::exchange(pieces_, {})) keep(bytes, *chunks);
    used_ = 0;
  }

  std::optional<Omission> omission;

 private:
  // It stays in the cache while it is hashed. Only the one capture at a time uses it.
  static std::array<char, 32 * chunk_bytes>& room() {
    static auto* const one = new std::array<char, 32 * chunk_bytes>;
    return *one;
  }

  void keep(std::string_view bytes, Chunks& chunks) {
    if (!omission && !store().add_chunks(bytes, limit_, chunks)) omission = Omission::disk;
  }

  cl_command_queue queue_;
  std::uint64_t limit_;
  std::size_t used_ = 0;
  std::vector<cl_event> events_;
  std::vector<std::pair<std::string_view, Chunks*>> pieces_;
};

}  // namespace

std::optional<Omission> store_contents(cl_command_queue queue, std::span<const MemoryObject> memory,
                                       std::uint64_t limit, std::vector<Chunks>& contents) {
  const auto place_of = [](const MemoryObject& each) {
    return std::pair(each.record.origin, each.record.bytes);
  };
  ContentReader reader(queue, limit);
  contents.resize(memory.size());
  std::map<std::size_t, std::uint64_t> new_versions;
  for (std::size_t index = 0; index < memory.size() && !reader.omission; ++index) {
    const MemoryObject& each = memory[index];
    if (is_large_input(each)) {
      const std::uint64_t version = each.allocation->version;
      const auto stored = each.allocation->stored.find(place_of(each));
      if (stored != each.allocation->stored.end() && stored->second.first == version) {
        contents[index] = stored->second.second;
        continue;
      }
      new_versions[index] = version;
    }
    const std::optional<ImageShape>& image = each.record.image;
    image ? reader.add_image(each, *image, contents[index])
          : reader.add_buffer(each, contents[index]);
  }
  reader.finish();
  if (reader.omission) return reader.omission;
  for (const auto& [index, version] : new_versions)
    memory[index].allocation->stored[place_of(memory[index])] = {version, contents[index]};
  return std::nullopt;
}

}  // namespace clproof::recorder
