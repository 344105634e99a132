#include "kernels/sanitizer/rewriting/program_facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace clproof::kernels::sanitizer {
namespace {

std::string constant(const std::string& name, std::size_t value) {
  return fmt::format("#define {} {}\n", name, value);
}

}  // namespace

std::size_t DisjointSets::add() { return parents_.emplace_back(parents_.size()); }

std::size_t DisjointSets::root_of(std::size_t member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

std::string ProgramFacts::how_of(std::size_t site) { return fmt::format("CLP_HOW{}", site); }

std::string ProgramFacts::grain_of(std::size_t aliases) {
  return fmt::format("CLP_GRAIN{}", aliases);
}

std::string ProgramFacts::first_cell_of(std::size_t id) { return fmt::format("CLP_CELL{}", id); }

std::string ProgramFacts::alignment_of(std::size_t id) { return fmt::format("CLP_ALIGN{}", id); }

std::string ProgramFacts::may_be_lost(std::size_t aliases) {
  return fmt::format("CLP_LOST{}", aliases);
}

std::size_t ProgramFacts::new_aliases(std::size_t max_grain) {
  max_grains_.push_back(max_grain);
  return aliases.add();
}

unsigned ProgramFacts::how_for(const Access& access) {
  const Summary& summary = summary_of(access.aliases);
  unsigned how = access.how;
  if (aliases.root_of(access.aliases) == aliases.root_of(lost)) how |= clp_may_be_lost;
  if (!summary.is_written) return how;
  if ((how & clp_is_atomic) != 0 || std::cmp_less(&access - accesses.data(), released_))
    how |= clp_may_be_released;
  // Barriers do not order other work-groups, and a copy goes on across them.
  const bool is_ordered = access.space == clp_local && !has_tangled_flow && !summary.is_copied &&
                          !summary.written_intervals.contains(intervals.root_of(access.interval));
  return how | clp_is_mutable | (is_ordered ? 0 : clp_may_race);
}

std::string ProgramFacts::lay_out_variables(Instrumented& kernel) {
  std::string text;
  for (const Variable& variable : variables) {
    const Summary& summary = summary_of(variable.aliases);
    // A cast to a wider type works only by luck, which our own variables must not change.
    const std::size_t alignment = std::max(summary.alignment, variable.alignment);
    text += constant(alignment_of(variable.id), alignment);
    std::size_t& cells = variable.space == clp_local ? kernel.local_cells : kernel.global_cells;
    text += constant(first_cell_of(variable.id), cells);
    if (summary.is_written && (variable.space == clp_local || variable.space == clp_global))
      cells += (variable.bytes + summary.grain - 1) / summary.grain;
    if (variable.space == clp_local) kernel.local_bytes += variable.bytes + alignment;
  }
  return text;
}

// The usual loop around a compare-and-swap first reads the cell plainly. The swap checks that
// guess.
void ProgramFacts::make_guesses_atomic(Instrumented& kernel) {
  for (const std::size_t index : swaps) {
    const Access& swap = accesses.at(index);
    const Site& later = kernel.sites.at(swap.site);
    for (Access& access : accesses) {
      Site& site = kernel.sites.at(access.site);
      if ((access.how & clp_writes) == 0 && access.space != clp_private &&
          aliases.root_of(access.aliases) == aliases.root_of(swap.aliases) &&
          site.line.function == later.line.function && site.position <= later.position)
        site.how = access.how |= clp_is_atomic;
    }
  }
}

bool ProgramFacts::cooperates(const Instrumented& kernel) const {
  const auto is_local = [](const auto& each) { return each.space == clp_local; };
  return synchronises || kernel.local_cells > 0 || std::ranges::any_of(accesses, is_local) ||
         std::ranges::any_of(kernel.arguments, is_local);
}

std::string ProgramFacts::macros_for(Instrumented& kernel) {
  std::map<unsigned, std::size_t> largest;
  std::size_t alignment = 1;
  for (const Access& access : accesses) {
    largest[access.space] = std::max(largest[access.space], access.shape.bytes);
    alignment = std::max({alignment, access.alignment,
                          std::min(std::bit_floor(access.shape.bytes), std::size_t{128})});
  }
  const auto sink_bytes = [&](std::size_t bytes) { return (bytes / alignment + 1) * alignment; };
  kernel.sink_bytes =
      sink_bytes(std::max({largest[clp_global], largest[clp_constant], largest[clp_generic]}));
  constexpr std::size_t ballot_bytes = 32;
  kernel.local_bytes += 2 * sink_bytes(largest[clp_local]) + alignment + ballot_bytes;

  const std::size_t calls = kernel.stack_radix();
  std::size_t stack_limit = 1;
  while (stack_limit * calls <= (std::size_t{1} << (64 - clp_site_bits)) / calls)
    stack_limit *= calls;

  const auto is_generic = [](const Access& each) { return each.space == clp_generic; };
  const std::map<std::string, std::size_t> macros{
      {"CLP_REPORTS", kernel.reports},
      {"CLP_SITES", kernel.sites.size()},
      {"CLP_CALLS", calls},
      {"CLP_STACK_LIMIT", stack_limit},
      {"CLP_KNOWN", kernel.objects.size()},
      {"CLP_SINK_BYTES", kernel.sink_bytes},
      {"CLP_LOCAL_SINK_BYTES", sink_bytes(largest[clp_local])},
      {"CLP_PRIVATE_SINK_BYTES", sink_bytes(largest[clp_private])},
      {"CLP_SINK_ALIGNMENT", alignment},
      {"CLP_HAS_GENERIC", std::ranges::any_of(accesses, is_generic)},
      {"CLP_USES_SUB_GROUPS", kernel.uses_sub_groups},
      {"CLP_HAS_COPIES", has_copies},
      {"CLP_HAS_SUB_GROUP_BARRIERS", kernel.has_sub_group_barriers},
      {"CLP_COOPERATES", cooperates(kernel)},
      {"CLP_ACQUIRES", acquires}};
  std::string text;
  for (const auto& [name, value] : macros) text += constant(name, value);
  return text;
}

std::string ProgramFacts::conclude(Instrumented& kernel,
                                   const std::vector<std::size_t>& argument_aliases) {
  for (std::size_t member = 0; member < max_grains_.size(); ++member)
    summary_of(member).grain = std::min(summary_of(member).grain, max_grains_[member]);
  for (const Access& access : accesses) {
    Summary& summary = summary_of(access.aliases);
    summary.alignment = std::max(summary.alignment, access.alignment);
    summary.is_read |= (access.how & clp_reads) != 0;

    summary.is_copied |= (access.how & clp_is_copy) != 0;
    if ((access.how & clp_writes) == 0) continue;
    // If every write fills whole cells, a read of part of one races only when it truly does.
    summary.grain = std::min(summary.grain, access.shape.unit);
    summary.is_written = true;
    summary.written_intervals.insert(intervals.root_of(access.interval));
  }
  for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
    const Summary& summary = summary_of(argument_aliases.at(index));
    kernel.arguments[index].grain = summary.is_written ? summary.grain : 0;
    kernel.arguments[index].may_be_read = summary.is_read;
  }
  acquires |= has_fences && reads_atomics;
  kernel.orders_global_memory |= acquires;
  make_guesses_atomic(kernel);
  std::string text = lay_out_variables(kernel);
  for (std::size_t member = 0; member < max_grains_.size(); ++member) {
    text += constant(grain_of(member), summary_of(member).grain);
    text += constant(may_be_lost(member), aliases.root_of(member) == aliases.root_of(lost) ? 1 : 0);
  }
  for (const Access& access : accesses) text += constant(how_of(access.site), how_for(access));
  return text + macros_for(kernel);
}

}  // namespace clproof::kernels::sanitizer
