// Writes generated kernels as kernel files, for scripts/test-sanitizer:
//
//   FOLDER/clean/FAMILY-NUMBER           generated/FAMILY/NUMBER, which has no undefined behaviour
//   FOLDER/mutants/REMOVED/FAMILY-NUMBER That kernel without a barrier, bound or initialisation
//
// A mutant expects its original's results. It may be harmless, as when its fault is never reached.

#include "core/base/output_file.hpp"
#include "core/base/patterns.hpp"
#include "driver/generator/passes.hpp"
#include "harness/plan/printer.hpp"

#include <algorithm>
#include <iostream>
#include <set>

namespace clproof::driver::generator {
namespace {

using Removals = std::vector<std::function<void()>>;

Removals barriers_in(Node& root) {
  Removals found;
  for_each_node(root, [&](Node& node) {
    if (node.kind == Kind::barrier) found.emplace_back([&node] { node = block({}); });
  });
  return found;
}

// The generator bounds an index by taking it modulo the array's length.
Removals bounds_in(Node& root) {
  Removals found;
  for_each_node(root, [&](Node& node) {
    if (node.kind == Kind::index && node[1].kind == Kind::operation && node[1].name == "%")
      found.emplace_back([&node] { node[1] = Node(node[1][0]); });
  });
  return found;
}

// Pointers, ids and loop counters keep their values, or a mutant could crash or hang Oclgrind.
Removals initialisations_in(Node& root) {
  Removals found;
  std::set<std::string> local_arrays;
  for_each_node(root, [&](Node& node) {
    if (node.kind == Kind::declare && static_cast<Space>(node.number) == Space::in_local)
      local_arrays.insert(node.name);
    if (node.kind == Kind::declare && (node.name[0] == 'v' || node.name[0] == 'u'))
      found.emplace_back([&node] { node.children.clear(); });
    if (node.kind == Kind::assign && node.name.empty() && node[0].kind == Kind::index &&
        local_arrays.contains(node[0][0].name))
      found.emplace_back([&node] { node = block({}); });
  });
  return found;
}

struct Mutation {
  const char* removed;
  Removals (*removals_in)(Node&);
};
constexpr auto mutations = std::to_array<Mutation>(
    {{"barrier", barriers_in}, {"bound", bounds_in}, {"initialisation", initialisations_in}});

void write_kernel(const std::filesystem::path& folder, const TestPlan& plan,
                  const KernelTree& tree) {
  ReproducerFiles files{{"kernel.cl", source_of(tree)}};
  add_kernel_file(KernelFile::of_buffers(plan), files);
  write_files(folder, files);
}

// `check` refuses such a kernel file, because it could not fail.
bool changes_nothing(const TestPlan& plan) {
  return std::ranges::all_of(plan.buffers, [](const PlanBuffer& buffer) {
    return buffer.expected.values.empty() ||
           std::ranges::equal(buffer.expected.values.bytes(), buffer.initial.bytes());
  });
}

void write_study(const std::filesystem::path& folder, std::size_t clean, std::size_t mutants,
                 std::uint64_t seed, const std::vector<Family>& chosen) {
  std::array<std::size_t, mutations.size()> left{};
  for (std::size_t at = 0; at < mutants; ++at) ++left.at(at % left.size());
  for (std::size_t at = 0; at < clean || mutants > 0; ++at) {
    const Family& family = chosen.at(at % chosen.size());
    const std::size_t number = 1 + at / chosen.size();
    const std::string name = std::string(family.name) + '-' + std::to_string(number);
    const KernelTree original = generate(family, seed, number);
    TestPlan plan = plan_of(original);
    if (family.mix.sub_groups > 0) plan.options += " -cl-std=CL3.0";
    if (changes_nothing(plan)) {
      ++clean;
      continue;
    }
    if (at < clean) write_kernel(folder / "clean" / name, plan, original);
    for (std::size_t kind = 0; kind < mutations.size(); ++kind) {
      const auto& [removed, removals_in] = mutations.at(kind);
      KernelTree mutant = original;
      const Removals removals = removals_in(mutant.root);
      if (left.at(kind) == 0 || removals.empty()) continue;
      Random(seed, name + removed).pick(removals)();
      write_kernel(folder / "mutants" / removed / name, plan, mutant);
      --left.at(kind);
      --mutants;
    }
  }
}

}  // namespace
}  // namespace clproof::driver::generator

int main(int count, char** words) try {
  using namespace clproof::driver::generator;
  if (count < 5)
    throw std::invalid_argument("usage: write_study FOLDER CLEAN MUTANTS SEED [FAMILY...]");
  std::vector<Family> chosen;
  for (const char* name : std::span(words, count).subspan(5))
    chosen.push_back(clproof::item_named(families, name));
  // Oclgrind has neither halves nor sub-groups, and misreads tables of pointers.
  for (const Family& family : families) {
    if (count == 5 && family.mix.other_float != clproof::ScalarType::half &&
        family.mix.sub_groups + family.mix.pointer_tables == 0)
      chosen.push_back(family);
  }
  write_study(words[1], std::stoul(words[2]), std::stoul(words[3]), std::stoull(words[4]), chosen);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
