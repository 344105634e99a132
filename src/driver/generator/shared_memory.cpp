#include "driver/generator/shared_memory.hpp"

#include "driver/generator/type.hpp"

namespace clproof::driver::generator {

void SharedMemory::extend(std::size_t bytes, std::uint32_t value) {
  const auto word = std::as_bytes(std::span(&value, 1));
  while (bytes_.size() < bytes) bytes_.insert(bytes_.end(), word.begin(), word.end());
  history_.resize(bytes_.size(), {.is_initialised = true});
}

std::span<std::byte> SharedMemory::access(std::size_t offset, std::size_t size,
                                          const Access& access) {
  if (offset + size > bytes_.size()) throw Undefined("an access is out of bounds");
  for (History& history : std::span(history_).subspan(offset, size)) record(history, access);
  return std::span(bytes_).subspan(offset, size);
}

void SharedMemory::record(History& history, const Access& access) const {
  history.is_initialised |= access.kind == writing;
  if (!history.is_initialised) throw Undefined("local memory is read before it is written");
  bool is_recorded = false;
  for (auto& [earlier, epoch] : history.records) {
    const bool other_group = earlier.group != access.group;
    const bool other_item = epoch == epoch_ && earlier.item != access.item;
    const bool alike = earlier.kind == access.kind;
    if ((other_group || other_item) && (!alike || access.kind == writing))
      throw Undefined("two work-items race");
    if (!alike) continue;
    earlier = {access.kind, other_group ? several : access.group,
               other_item ? several : access.item};
    epoch = epoch_;
    is_recorded = true;
  }
  if (!is_recorded) history.records.push_back({access, epoch_});
}

}  // namespace clproof::driver::generator
