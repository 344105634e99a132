#include "core/base/text.hpp"
#include "core/runtime/quirks.hpp"
#include "driver/builtins/call.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace clproof::driver::builtins {
namespace {

// What a program must say before it uses those features.
std::set<std::string> pragmas_for(const Requirements& requirements) {
  std::set<std::string> pragmas;
  if (requirements.fp64) pragmas.emplace(quirks::enable_either_fp64);
  if (requirements.fp16) pragmas.insert(enable_extension("cl_khr_fp16"));
  if (!requirements.extensions.empty()) pragmas.insert(enable_extension(requirements.extensions));
  if (requirements.sub_groups) pragmas.insert(enable_extension_if_defined("cl_khr_subgroups"));
  return pragmas;
}

// Cases that a device skips together are built together, so that the rest stay in full programs.
std::string pool_of(const CaseInfo& info, const std::string& options) {
  const Requirements& needs = info.requirements;
  return fmt::format("{} {} {} {} {}", info.name.substr(0, info.name.find('/')), options,
                     needs.newer_language, needs.fp16, needs.fp64);
}

class BuiltinSuite : public Suite {
 public:
  explicit BuiltinSuite(Cases cases) : cases_(std::move(cases)) {
    for (Call& call : cases_.calls) {
      for (const auto* parameters : {&call.inputs, &call.outputs}) {
        for (const Parameter& parameter : *parameters)
          require_type(call.info.requirements, parameter.type);
      }
      call.info.pool = pool_of(call.info, call.options);
      call.info.brief = true;
      calls_[call.info.name] = &call;
    }
    for (KernelCase& test : cases_.kernels) {
      if (test.info.extends.empty()) {
        test.info.batch = test.info.name;
        test.info.pool = pool_of(test.info, "kernels");
      }
      kernels_[test.info.name] = &test;
    }
  }

  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> infos = transformed(cases_.calls, &Call::info);
    append(infos, transformed(cases_.kernels, &KernelCase::info));
    return infos;
  }

  RunCase build(const std::vector<std::string>& names, TestContext& context) override {
    if (!calls_.contains(names.at(0))) return build_kernels(names, context);
    return build_calls(transformed(names, [&](const std::string& name) { return calls_.at(name); }),
                       context);
  }

 private:
  RunCase build_kernels(const std::vector<std::string>& names, TestContext& context) {
    std::vector<const CaseInfo*> infos;
    std::map<std::string, std::string> kernel_names;
    std::string source;
    for (const std::string& name : names) {
      const KernelCase& test = *kernels_.at(name);
      std::string text = test.source;
      kernel_names[name] = "test" + (infos.empty() ? "" : std::to_string(infos.size()));
      replace_all(text, "$k", kernel_names[name]);
      source += text;
      infos.push_back(&test.info);
    }
    const TestPlan built = program_of(infos, source, "", context.device());
    context.execute(built);
    return [this, &context, built, kernel_names](const std::string& name) {
      return kernels_.at(name)->run(context, built, kernel_names.at(name));
    };
  }

  Cases cases_;
  std::map<std::string, const Call*> calls_;
  std::map<std::string, const KernelCase*> kernels_;
};

}  // namespace

TestPlan program_of(const std::vector<const CaseInfo*>& cases, const std::string& kernels,
                    const std::string& options, const Device& device) {
  std::set<std::string> pragmas;
  for (const CaseInfo* info : cases) pragmas.merge(pragmas_for(info->requirements));
  TestPlan plan{.source = std::string(quirks::quiet_warnings), .options = options};
  for (const std::string& pragma : pragmas) plan.source += pragma;
  plan.source += kernels;
  if (cases[0]->requirements.newer_language)
    plan.options = trim(options + ' ' + newer_language_option(device.info()));
  return plan;
}

std::unique_ptr<Suite> make_suite(Cases cases) {
  return std::make_unique<BuiltinSuite>(std::move(cases));
}

std::uint32_t hash_of(std::string_view text) {
  std::uint32_t hash = 0;
  for (const char c : text)
    hash = std::rotl(hash ^ static_cast<unsigned char>(c), 13) * 2654435761U;
  return hash >> 8U;
}

}  // namespace clproof::driver::builtins
