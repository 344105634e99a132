#include "harness/check/suite.hpp"

#include <clproof/error.hpp>
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "driver/catalogue.hpp"
#include "driver/numbers.hpp"
#include "driver/suites/language/functions.hpp"

#include <fmt/format.h>

#include <map>

// Each function that a device advertises must build and link under each -cl-std that it offers. The
// calls stand in a branch that is never taken, which the compiler cannot know.

namespace clproof::driver {
namespace language {
namespace {

constexpr std::array versions{"1.1", "1.2", "2.0", "3.0", "3.1"};
/// The size of the largest type.
constexpr std::size_t slot_bytes = 128;

std::vector<std::string> expanded(const std::string& text) {
  const std::size_t open = text.find('{');
  if (open == std::string::npos) return {text};
  const std::size_t close = text.find('}', open);
  std::vector<std::string> all;
  for (std::size_t start = open + 1, at = start; at <= close; ++at) {
    if (at < close && (text[at] != ',' || text[at + 1] == ' ')) continue;
    append(all, expanded(text.substr(0, open) + text.substr(start, at - start) +
                         text.substr(close + 1)));
    start = at + 1;
  }
  return all;
}

struct Statement {
  bool is_on_images() const { return type.starts_with("image"); }

  /// The same for all the forms of a function.
  std::string text;
  std::string type;
  std::string_view feature;
};
using Statements = std::vector<Statement>;

bool has_type(const DescribedDevice& device, const std::string& type) {
  const Requirements& offers = device.offers;
  return (offers.fp64 || !type.starts_with("double")) &&
         (offers.fp16 || !type.starts_with("half")) &&
         (offers.int64 || type.find("long") == std::string::npos) &&
         (offers.images || !type.starts_with("image")) &&
         (offers.all_image_types || (type != "image3d_t" && !type.starts_with("image2d_array")));
}

Statements statements_of(const FunctionSet& set, std::string_view version,
                         const DescribedDevice& device) {
  Statements all;
  for (const Calls& calls : set.calls) {
    if (calls.since > version) continue;
    for (const std::string& text : expanded(std::string(calls.text))) {
      for (const std::string& word : split(calls.types, " ")) {
        for (const std::string& type : expanded(word)) {
          if (has_type(device, type)) all.push_back({text, type, calls.feature});
        }
      }
    }
  }
  return all;
}

class KernelWriter {
 public:
  KernelWriter(const FunctionSet& set, std::string_view version) : set_(set) {
    plan_.options = fmt::format("-cl-std=CL{} -w", version);
    arguments_ = {plan_.add(PlanBuffer::output("has_run", {std::vector<cl_uint>{1}})),
                  Argument::of(cl_uint{0}), Argument::local_memory(sizeof(cl_uint))};
  }

  // Each statement has memory of its own, so that no result is dead.
  void add(const Statement& statement) {
    std::string text = statement.text;
    std::string x_type = statement.type;
    std::string y_type = statement.type;
    if (statement.is_on_images()) {
      const std::size_t dimensions = item_named(image_kinds, statement.type).dimensions;
      x_type = type_name(ScalarType::int32, std::bit_ceil(dimensions));
      y_type = type_name(ScalarType::float32, std::bit_ceil(dimensions));
      for (const bool writes : {false, true}) {
        const char* mark = writes ? "$w" : "$r";
        if (text.find(mark) != std::string::npos)
          replace_all(text, mark, image(statement.type, writes));
      }
    }
    const auto variable = [&](const char* mark, const std::string& type) {
      if (text.find(mark) != std::string::npos)
        replace_all(text, mark, fmt::format("AT({}, {})", type, slots_++));
    };
    variable("$x", x_type);
    variable("$y", y_type);
    variable("$n", "uint");
    replace_all(text, "$T", statement.type);
    replace_all(text, "$N",
                statement.type.substr(
                    std::min(statement.type.find_first_of("12348"), statement.type.size())));
    replace_all(text, "$g", "data");
    replace_all(text, "$l", "shared");
    text = "  " + text + ";\n";
    body_ += statement.feature.empty()
                 ? text
                 : fmt::format("#ifdef {}\n{}#endif\n", statement.feature, text);
  }

  TestPlan plan() {
    std::set<std::string> pragmas;
    if (set_.is_extension()) pragmas.insert(enable_extension(set_.name));
    if (body_.find("double") != std::string::npos)
      pragmas.insert(enable_extension_if_defined("cl_khr_fp64"));
    if (body_.find("half") != std::string::npos) pragmas.insert(enable_extension("cl_khr_fp16"));
    if (body_.find("atomic_double") != std::string::npos) {
      for (const char* name : {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"})
        pragmas.insert(enable_extension_if_defined(name));
    }
    const bool samples = body_.find("sampler") != std::string::npos;
    plan_.source = fmt::format(
        R"({}#define AT(type, slot) (*(global type*)(data + {} * slot))
kernel void test(global uint* has_run, uint makes_calls, local uchar* shared{},
    global uchar* data) {{
{}  *has_run = 1;
  if (!makes_calls) return;
{}}}
)",
        fmt::join(pragmas, ""), slot_bytes, parameters_,
        samples ? "  const sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                : "",
        body_);
    arguments_.push_back(
        plan_.add(PlanBuffer::scratch("data", ScalarType::uint8, slot_bytes * (slots_ + 1))));
    plan_.launches = {{"test", {{1}, {1}}, arguments_}};
    return plan_;
  }

 private:
  // The name of a parameter, which is added at its first use.
  std::string image(const std::string& type, bool writes) {
    std::string name = (writes ? "to_" : "from_") + type.substr(0, type.size() - 2);
    if (std::ranges::count(plan_.buffers, name, &PlanBuffer::name) > 0) return name;
    const bool is_depth = type.find("depth") != std::string::npos;
    const ImageKind& kind = item_named(image_kinds, type);
    ImageShape shape{kind.value, is_depth ? cl_channel_order{CL_DEPTH} : CL_RGBA, CL_FLOAT};
    std::fill_n(shape.region.begin(), kind.dimensions, 2);
    PlanBuffer buffer =
        PlanBuffer::input(name, std::vector<float>(shape.pixels() * shape.format().elements()));
    buffer.image = shape;
    if (!writes) buffer.use = PlanBuffer::Use::input;
    arguments_.push_back(plan_.add(buffer));
    parameters_ += fmt::format(",\n    {}_only {} {}", writes ? "write" : "read", type, name);
    return name;
  }

  const FunctionSet& set_;
  TestPlan plan_;
  std::vector<Argument> arguments_;
  std::string parameters_;
  std::string body_;
  std::size_t slots_ = 0;
};

class SetTest {
 public:
  SetTest(const FunctionSet& set, std::string_view version, TestContext& context)
      : set_(set),
        version_(version),
        context_(context),
        all_(statements_of(set, version, context.device())) {}

  PlanResult run() {
    const std::set<std::string> offered = language_versions(context_.device());
    if (!offered.contains(version_))
      return PlanResult::skip("the device has no OpenCL C " + version_);
    // A compiler may keep an extension from older versions of the language, and then has no macro
    // for it.
    if (set_.is_extension() && version_ != *offered.rbegin() && !defines_any({set_.name}))
      return PlanResult::skip("the compiler has that extension only in a later OpenCL C");
    const auto features = transformed(all_, &Statement::feature);
    if (std::ranges::count(features, "") == 0 && !defines_any({features.begin(), features.end()}))
      return PlanResult::skip("the compiler has none of that extension's optional features");
    try {
      return context_.execute(plan_for(all_));
    } catch (const OpenClError& error) {
      if (error.code() != CL_BUILD_PROGRAM_FAILURE) throw;
    }
    return context_.execute(plan_for(refused()));
  }

 private:
  TestPlan plan_for(std::span<const Statement> statements) const {
    KernelWriter writer(set_, version_);
    for (const Statement& statement : statements) writer.add(statement);
    return writer.plan();
  }

  // It is false only if a compiler that works says so.
  bool defines_any(const std::set<std::string_view>& macros) const {
    const auto builds = [&](const std::string& start) {
      return context_.can_build({start + "kernel void test(void) {}\n", plan_for({}).options});
    };
    return builds(fmt::format("#if !defined({})\n#error\n#endif\n",
                              fmt::join(macros, ") && !defined("))) ||
           !builds("");
  }

  // The first form of each function that does not build, so that the log names them all and a
  // reproducer is short.
  Statements refused() const {
    Statements found;
    for (auto first = all_.begin(); first != all_.end();) {
      const auto last = std::find_if(
          first, all_.end(), [&](const Statement& each) { return each.text != first->text; });
      std::span<const Statement> forms(std::exchange(first, last), last);
      // Most often a function is missing altogether.
      if (!context_.can_build(plan_for(forms.first(1)))) {
        forms = forms.first(1);
      } else if (forms.size() == 1 || context_.can_build(plan_for(forms))) {
        continue;
      }
      while (forms.size() > 1) {
        const std::size_t half = forms.size() / 2;
        forms = context_.can_build(plan_for(forms.first(half))) ? forms.subspan(half)
                                                                : forms.first(half);
      }
      found.push_back(forms[0]);
    }
    return found.empty() || context_.can_build(plan_for(found)) ? all_ : found;
  }

  const FunctionSet& set_;
  std::string version_;
  TestContext& context_;
  Statements all_;
};

}  // namespace
}  // namespace language

std::unique_ptr<Suite> make_language_suite() {
  std::vector<TableSuite::Row> rows;
  for (const language::FunctionSet& set : language::function_sets()) {
    for (const std::string_view version : language::versions) {
      if (version < set.since) continue;
      const std::string name = fmt::format("language/CL{}/{}", version, set.name);
      const bool needs_images = set.name.find("image") != std::string_view::npos;
      rows.push_back(
          {{.name = name,
            .batch = name,
            .requirements = {.images = needs_images,
                             .extensions = std::string(set.is_extension() ? set.name : "")},
            .cost = 20,
            .quick = version == "1.2" && set.name == "cl_khr_3d_image_writes",
            .family = fmt::format("language/{}", set.name),
            .traits = {version[0] * 10 + version[2]},
            .upsets_driver = true},
           [&set, version](TestContext& context) {
             return language::SetTest(set, version, context).run();
           }});
    }
  }
  return std::make_unique<TableSuite>(rows);
}

}  // namespace clproof::driver
