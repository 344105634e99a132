#include "driver/generator/shared_memory.hpp"

#include "driver/generator/undefined.hpp"

namespace clproof::driver::generator {

void SharedMemory::extend(std::size_t bytes, std::uint32_t value) {
  const auto word = std::as_bytes(std::span(&value, 1));
  while (bytes_.size() < bytes) bytes_.insert(bytes_.end(), word.begin(), word.end());
  history_.resize(bytes_.size(), {.is_set = true});
}

std::span<std::byte> SharedMemory::access(std::size_t offset, std::size_t size,
                                          const Access& access) {
  if (offset + size > bytes_.size()) throw Undefined("an access is out of bounds");
  for (History& history : std::span(history_).subspan(offset, size)) note(history, access);
  return std::span(bytes_).subspan(offset, size);
}

void SharedMemory::note(History& history, const Access& access) const {
  history.is_set |= access.name == writing;
  if (!history.is_set) throw Undefined("local memory is read before it is written");
  bool is_recorded = false;
  for (auto& [earlier, epoch] : history.records) {
    const bool other_group = earlier.group != access.group;
    const bool other_item = epoch == epoch_ && earlier.item != access.item;
    const bool alike = earlier.name == access.name;
    if ((other_group || other_item) && (!alike || access.name == writing))
      throw Undefined("two work-items race");
    if (!alike) continue;
    earlier = {access.name, other_group ? several : access.group,
               other_item ? several : access.item};
    epoch = epoch_;
    is_recorded = true;
  }
  if (!is_recorded) history.records.push_back({access, epoch_});
}

}  // namespace clproof::driver::generator
