#include "kernels/sanitizer/findings.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::kernels::sanitizer {
namespace {

using FindingKind = Finding::Kind;

std::size_t site_number(const clp_example& example) {
  return example.where % (1U << clp_site_bits);
}

class FindingWriter {
 public:
  FindingWriter(const Evidence& evidence, const Instrumented& kernel, const Range& range)
      : evidence_(evidence), kernel_(kernel), range_(range) {}

  // A fault may be only the effect of another, so causes come first.
  std::vector<Finding> write() {
    each_fault(clp_divergence, &FindingWriter::add_divergence);
    for (std::size_t watch = 0; watch < evidence_.watched().size(); ++watch)
      add_watched_races(watch);
    each_fault(clp_race, &FindingWriter::add_lone_race);
    each_fault(clp_same_value_race, &FindingWriter::add_lone_race);
    each_fault(clp_undefined_use, &FindingWriter::add_undefined_use);
    each_fault(clp_out_of_bounds, &FindingWriter::add_out_of_bounds);
    each_fault(clp_misaligned, &FindingWriter::add_misaligned);
    each_fault(clp_zero_division, &FindingWriter::add_arithmetic);
    each_fault(clp_overflow, &FindingWriter::add_arithmetic);
    std::ranges::stable_sort(findings_, {}, [](const Finding& each) {
      return std::tuple(each.is_note, each.step.stack[0].file, each.step.stack[0].line);
    });
    return std::move(findings_);
  }

 private:
  void each_fault(unsigned kind, void (FindingWriter::*add)(const clp_example&, unsigned)) {
    for (std::size_t site = 0; site < kernel_.sites.size(); ++site) {
      if (const clp_example* example = evidence_.fault(site, kind)) (this->*add)(*example, kind);
    }
  }

  const Site& site_of(const clp_example& example) const {
    return kernel_.sites.at(site_number(example));
  }
  bool does(const clp_example& example, unsigned how) const {
    return (site_of(example).how & how) != 0;
  }

  std::string line_of(const clp_example& example) const {
    return fmt::format("{}:{}", site_of(example).line.file, site_of(example).line.line);
  }

  // Whether nothing has yet been said of that cause.
  bool is_new(std::string_view what, const std::string& where, unsigned object = 0) {
    return causes_.insert(fmt::format("{} {} {}", what, where, object)).second;
  }
  bool is_known(std::string_view what, const std::string& where, unsigned object = 0) const {
    return causes_.contains(fmt::format("{} {} {}", what, where, object));
  }

  std::size_t group_size() const {
    const unsigned* size = evidence_.summary().local_size;
    return std::size_t{size[0]} * size[1] * size[2];
  }

  std::vector<std::size_t> global_id_of(std::size_t item) const {
    std::size_t group = item / group_size();
    std::size_t member = item % group_size();
    std::vector<std::size_t> id;
    for (std::size_t axis = 0; axis < range_.global.size(); ++axis) {
      const std::size_t size = evidence_.summary().local_size[axis];
      const std::size_t groups = (range_.global[axis] + size - 1) / size;
      id.push_back((range_.offset.empty() ? 0 : range_.offset[axis]) + group % groups * size +
                   member % size);
      group /= groups;
      member /= size;
    }
    return id;
  }

  std::vector<const Site*> stack_of(const clp_example& example) const {
    std::vector<const Site*> stack{&site_of(example)};
    const std::size_t calls = kernel_.stack_radix();
    for (std::size_t rest = example.where >> clp_site_bits; rest != 0; rest /= calls)
      stack.push_back(&kernel_.sites.at(kernel_.calls.at(rest % calls)));
    return stack;
  }

  WorkItemStep step_of(const clp_example& example) const {
    WorkItemStep step{site_of(example).action, global_id_of(example.item)};
    for (const Site* site : stack_of(example)) step.stack.push_back(site->line);
    return step;
  }

  // Such as "t[7][1].count", or "byte 6 of x" for an offset that is at no element or member.
  std::string element_of(const clp_example& example) const {
    const Object& object = kernel_.objects.at(example.object);
    const auto offset = static_cast<std::int64_t>(example.values[0]);
    const auto size = static_cast<std::int64_t>(object.element_bytes);
    const auto member = std::ranges::find(object.members, static_cast<std::size_t>(offset % size),
                                          &std::pair<std::size_t, std::string>::first);
    const bool names_member = member != object.members.end() && is_identifier(member->second) &&
                              !does(example, clp_is_of_struct);
    if (offset % size != 0 && !names_member)
      return fmt::format("byte {} of {}", offset, object.name);
    std::string path = names_member ? '.' + member->second : "";
    std::int64_t index = offset / size;
    if (index == 0 && example.values[1] == object.element_bytes && object.line != 0)
      return object.name + path;
    for (std::size_t row = object.row_lengths.size(); row-- > 0;) {
      const auto length = static_cast<std::int64_t>(object.row_lengths[row]);
      path.insert(0, fmt::format("[{}]", index % length));
      index /= length;
    }
    return fmt::format("{}[{}]{}", object.name, index, path);
  }

  // Such as "a global buffer of 16 elements (64 bytes)".
  std::string description_of(const clp_example& example) const {
    constexpr std::array spaces{"private", "global", "local", "constant"};
    const Object& object = kernel_.objects.at(example.object);
    const std::size_t count = example.values[1] / object.element_bytes;
    const std::string bytes = count_of(example.values[1], "byte");
    if (object.line != 0 && count == 1)
      return fmt::format("a {} variable of {}, declared on line {}", spaces.at(object.space), bytes,
                         object.line);
    return fmt::format("a {} {} of {} ({}){}", spaces.at(object.space),
                       object.line == 0 ? "buffer" : "array", count_of(count, "element"), bytes,
                       object.line == 0 ? "" : fmt::format(", declared on line {}", object.line));
  }

  void add_divergence(const clp_example& example, unsigned /*kind*/) {
    if (!is_new("divergence", line_of(example))) return;
    const std::string& name = site_of(example).action;
    findings_.push_back(
        {FindingKind::divergent_barrier, false,
         example.values[0] != 0
             ? fmt::format("work-items of one work-group give {} different arguments", name)
             : fmt::format("only some work-items of a work-group reach this {}", name),
         step_of(example)});
  }

  bool conflict(const clp_example& a, const clp_example& b, const clp_moment& moment) const {
    if ((!does(a, clp_writes) && !does(b, clp_writes)) ||
        (does(a, clp_is_atomic) && does(b, clp_is_atomic)))
      return false;
    if (a.item / group_size() == b.item / group_size() && a.sub_group == b.sub_group &&
        a.sub_epoch != b.sub_epoch)
      return false;
    return a.item != b.item || (moment.group != 0 && does(a, clp_is_copy) != does(b, clp_is_copy));
  }

  // In a loop, the code before the last barrier runs after the code that follows it.
  auto order_of(const clp_example& example) const {
    std::vector<std::size_t> positions;
    for (const Site* site : stack_of(example)) positions.insert(positions.begin(), site->position);
    const Site& barrier = kernel_.sites.at(example.last_barrier);
    const auto has_wrapped = [&](const Site* site) {
      return !does(example, clp_is_copy) && site->line.function == barrier.line.function &&
             site->position < barrier.position;
    };
    return std::tuple(std::ranges::any_of(stack_of(example), has_wrapped), positions, example.item);
  }

  // Where work-groups conflict, an example from two of them says more than one from the same.
  std::vector<std::pair<const clp_example*, const clp_example*>> pairs_at(std::size_t watch) const {
    std::vector<const clp_example*> accesses;
    for (const bool highest : {false, true}) {
      for (std::size_t site = 0; site < kernel_.sites.size(); ++site) {
        if (const clp_example* access = evidence_.access(watch, site, highest))
          accesses.push_back(access);
      }
    }
    const clp_moment& moment = evidence_.watched()[watch];
    std::vector<std::pair<const clp_example*, const clp_example*>> pairs;
    for (const clp_example* a : accesses) {
      for (const clp_example* b : accesses) {
        const bool may_be_ordered = moment.group == 0 && kernel_.orders_global_memory &&
                                    a->item / group_size() == b->item / group_size();
        if (order_of(*b) < order_of(*a) && conflict(*a, *b, moment) && !may_be_ordered)
          pairs.emplace_back(a, b);
      }
    }
    // Writes alone may all be of one value, so a pair with a read is the surer cause.
    std::ranges::stable_partition(pairs, [&](const auto& pair) {
      return does(*pair.first, clp_reads) || does(*pair.second, clp_reads);
    });
    return pairs;
  }

  bool is_harmful(const clp_moment& moment) const {
    for (std::size_t site = 0; site < kernel_.sites.size(); ++site) {
      const clp_example* race = evidence_.fault(site, clp_race);
      if (race != nullptr && race->moment == moment) return true;
    }
    return false;
  }

  std::string cause_of(const clp_example& a, const clp_example& b) const {
    if (a.item / group_size() != b.item / group_size())
      return "they are in different work-groups, which no barrier orders";
    if (does(a, clp_is_copy) || does(b, clp_is_copy))
      return "nothing orders them, such as wait_group_events or a barrier";
    return fmt::format("no barrier with CLK_{}_MEM_FENCE lies between them",
                       kernel_.objects.at(a.object).space == clp_local ? "LOCAL" : "GLOBAL");
  }

  // All the races of one line that writes one object have one cause.
  void add_watched_races(std::size_t watch) {
    const bool is_note = !is_harmful(evidence_.watched()[watch]);
    for (const auto& [later, earlier] : pairs_at(watch)) {
      const unsigned object = later->object;
      const auto is_blamed = [&](const clp_example* each) {
        return does(*each, clp_writes) && (is_known("race", line_of(*each), object) ||
                                           (is_note && is_known("note", line_of(*each), object)));
      };
      const bool is_repeat = is_blamed(later) || is_blamed(earlier);
      for (const clp_example* each : {later, earlier}) {
        is_new(is_note ? "in a note" : "in a race", line_of(*each), object);
        if (does(*each, clp_writes) && !is_repeat)
          is_new(is_note ? "note" : "race", line_of(*each), object);
      }
      is_new(is_note ? "noted object" : "raced object", "", object);
      if (is_repeat) continue;
      findings_.push_back(
          {FindingKind::race, is_note,
           fmt::format("two work-items {} {}, in {}; {}",
                       is_note ? "write the same value to" : "race for", element_of(*later),
                       description_of(*later), cause_of(*later, *earlier)),
           step_of(*later), step_of(*earlier)});
    }
  }

  // A race that did not come again when it was watched, or that there was no room to watch.
  void add_lone_race(const clp_example& example, unsigned kind) {
    const bool is_note = kind == clp_same_value_race;
    if (is_known("raced object", "", example.object) ||
        !is_new(is_note ? "noted object" : "raced object", "", example.object))
      return;
    is_new("in a race", line_of(example), example.object);
    findings_.push_back({FindingKind::race, is_note,
                         fmt::format("work-items {} {}, in {}; the other access was not seen again",
                                     is_note ? "write the same value to" : "race for",
                                     element_of(example), description_of(example)),
                         step_of(example)});
  }

  void add_undefined_use(const clp_example& use, unsigned /*kind*/) {
    is_new("undefined use", line_of(use));
    const std::size_t origin = use.values[0];
    const Site& site = kernel_.sites.at(origin);
    const clp_example* read = evidence_.fault(origin, clp_undefined_read);
    if (read == nullptr) {
      const Object& variable = kernel_.objects.at(site.variable);
      if (!is_new("undefined", site.line.function, static_cast<unsigned>(site.variable))) return;
      Finding& finding = findings_.emplace_back(Finding{
          FindingKind::uninitialized, false,
          fmt::format("this value comes from {}, which ended without a return", site.line.function),
          step_of(use)});
      if (site.variable == 0) return;
      finding.message = fmt::format(
          "this value comes from {}, a private variable declared on line {}, which had not been "
          "set",
          variable.name, variable.line);
      if (site.line.line != site_of(use).line.line)
        finding.other = {"read of " + variable.name, finding.step.work_item, {site.line}};
      return;
    }
    // Whether a racing read comes before the write is only chance.
    const bool races = evidence_.fault(origin, clp_race) != nullptr ||
                       is_known("in a race", line_of(*read), read->object);
    if (races || !is_new("undefined", "", read->object)) return;
    Finding& finding =
        findings_.emplace_back(Finding{FindingKind::uninitialized, false,
                                       fmt::format("{} is read before anything has set it, in {}",
                                                   element_of(*read), description_of(*read)),
                                       step_of(*read)});
    if (line_of(use) != line_of(*read)) finding.other = step_of(use);
    // A struct that is only partly set may be copied, so the fault is where the unset part is used.
    if (finding.other && does(*read, clp_is_of_struct)) std::swap(finding.step, *finding.other);
  }

  void add_out_of_bounds(const clp_example& example, unsigned /*kind*/) {
    const Site& site = site_of(example);
    const bool is_null = example.object == clp_null_id && site.subject.empty();
    if ((is_null && is_known("undefined use", line_of(example))) ||
        !is_new("bounds", line_of(example), example.object))
      return;
    const auto offset = static_cast<std::int64_t>(example.values[0]);
    std::string where;
    if (!site.subject.empty()) {
      const Object& object = kernel_.objects.at(example.object);
      where = fmt::format("at index {} of {}, which has {}", offset, site.subject,
                          count_of(example.values[1], "element"));
      if (object.line != 0)
        where += fmt::format("; {} is declared on line {}", object.name, object.line);
    } else if (example.values[1] == 0 && kernel_.objects.at(example.object).line != 0) {
      where = fmt::format("in {}, after its function has returned",
                          kernel_.objects.at(example.object).name);
    } else if (example.object >= clp_first_id) {
      where = fmt::format("at {}, {} of {}", element_of(example),
                          offset < 0                              ? "before the start"
                          : example.values[0] < example.values[1] ? "running past the end"
                                                                  : "past the end",
                          description_of(example));
    } else {
      where = is_null ? "through a null pointer" : "at an address that is in no buffer or variable";
    }
    findings_.push_back(
        {FindingKind::out_of_bounds, false, site.action + ' ' + where, step_of(example)});
  }

  void add_misaligned(const clp_example& example, unsigned /*kind*/) {
    if (!is_new("alignment", line_of(example), example.object)) return;
    const Site& site = site_of(example);
    std::string message = fmt::format("{} through a pointer that is not aligned to {} bytes",
                                      site.action, site.alignment);
    if (example.object >= clp_first_id) {
      message += fmt::format(": it points to byte {} of {}, {}",
                             static_cast<std::int64_t>(example.values[0]),
                             kernel_.objects.at(example.object).name, description_of(example));
    }
    findings_.push_back({FindingKind::misaligned, false, message, step_of(example)});
  }

  void add_arithmetic(const clp_example& example, unsigned kind) {
    const bool overflows = kind == clp_overflow;
    // Uninitialised values are made zeros.
    if ((!overflows && is_known("undefined use", line_of(example))) ||
        !is_new("arithmetic", line_of(example), kind))
      return;
    const Site& site = site_of(example);
    const std::string type = site.action.substr(site.action.rfind(' ') + 1);
    const auto text_of = [&](std::uint64_t value) {
      return type[0] == 'u' ? std::to_string(value)
                            : std::to_string(static_cast<std::int64_t>(value));
    };
    const std::string sum = fmt::format("{} {} {}", text_of(example.values[0]), site.subject,
                                        text_of(example.values[1]));
    findings_.push_back({overflows ? FindingKind::signed_overflow : FindingKind::division_by_zero,
                         overflows,
                         overflows ? fmt::format("{} does not fit in {}", sum, type)
                                   : sum + " is undefined for integers",
                         step_of(example)});
  }

  const Evidence& evidence_;
  const Instrumented& kernel_;
  const Range& range_;
  std::set<std::string> causes_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> findings_from(const Evidence& evidence, const Instrumented& kernel,
                                   const Range& range) {
  return FindingWriter(evidence, kernel, range).write();
}

}  // namespace clproof::kernels::sanitizer
