#pragma once

#include "kernels/sanitizer/instrumented.hpp"
#include "kernels/sanitizer/rewriting/shape.hpp"

#include <set>

namespace clproof::kernels::sanitizer {

/// Numbered things that can be joined into sets.
class DisjointSets {
 public:
  std::size_t add();
  void join(std::size_t a, std::size_t b) { parents_[root_of(a)] = root_of(b); }
  /// One member, which stands for its whole set.
  std::size_t root_of(std::size_t member);

 private:
  std::vector<std::size_t> parents_;
};

/// What only the whole program shows: which objects are written, in what pieces, and between which
/// barriers. The rewritten code names each such fact by a constant, which is defined at the end.
class ProgramFacts {
 public:
  struct Access {
    std::size_t site = 0;
    unsigned how = 0;
    unsigned space = clp_private;
    std::size_t aliases = 0;
    std::size_t interval = 0;
    Shape shape;
    std::size_t alignment = 1;
  };

  struct Variable {
    std::size_t id = 0;
    unsigned space = clp_private;
    std::size_t aliases = 0;
    std::size_t bytes = 0;
    std::size_t alignment = 1;
  };

  // The names of the constants.
  static std::string how_of(std::size_t site);
  static std::string grain_of(std::size_t aliases);
  static std::string first_cell_of(std::size_t id);
  static std::string alignment_of(std::size_t id);
  /// Whether a pointer to one of these may lose its object.
  static std::string may_be_lost(std::size_t aliases);

  /// A new set of aliases, whose cells may be as large as `max_grain`.
  std::size_t new_aliases(std::size_t max_grain = SIZE_MAX);

  /// Notes that an atomic function may follow every access so far.
  void release() { released_ = accesses.size(); }
  /// Notes that the accesses from that one on may be repeated.
  void repeat_from(std::size_t first) {
    if (released_ > first) release();
  }

  /// Completes the kernel's description, and gives the definitions of all the constants.
  /// `argument_aliases` has an item for each of its pointer arguments.
  std::string conclude(Instrumented& kernel, const std::vector<std::size_t>& argument_aliases);

  /// Whether it has local memory, or calls a function that its whole work-group must.
  bool cooperates(const Instrumented& kernel) const;

  /// Pointers that may point to one object are in one set.
  DisjointSets aliases;
  /// Code that may run between the same two barriers that fence local memory is in one set.
  DisjointSets intervals;
  std::vector<Access> accesses;
  /// The indices of those that compare and swap.
  std::vector<std::size_t> swaps;
  std::vector<Variable> variables;
  /// The set of pointers that are stored in memory, or made from integers.
  std::size_t lost = 0;

  /// Whether some jump makes the intervals untrue.
  bool has_tangled_flow = false;
  bool synchronises = false;

  bool asks_about_groups = false;
  bool has_copies = false;
  bool has_fences = false;
  /// Whether it uses what an atomic function gives, and whether such a function has a memory order.
  bool reads_atomics = false;
  bool acquires = false;

 private:
  struct Summary {
    std::size_t grain = 128;
    std::size_t alignment = 1;
    bool is_written = false;
    bool is_read = false;
    bool is_copied = false;

    std::set<std::size_t> written_intervals;
  };

  Summary& summary_of(std::size_t member) { return summaries_[aliases.root_of(member)]; }
  unsigned how_for(const Access& access);
  std::string lay_out_variables(Instrumented& kernel);
  void make_guesses_atomic(Instrumented& kernel);
  std::string macros_for(Instrumented& kernel);

  std::vector<std::size_t> max_grains_;
  std::size_t released_ = 0;
  std::map<std::size_t, Summary> summaries_;
};

}  // namespace clproof::kernels::sanitizer
