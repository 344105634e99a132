#include <clproof/error.hpp>
#include "core/base/lists.hpp"
#include "harness/plan/api_call.hpp"
#include "harness/plan/c_text.hpp"

#include <fmt/format.h>

#include <map>

namespace clproof {
namespace {

class CallPrinter {
 public:
  void add(const ApiCall& call) {
    const ApiFunction& function = api_function(call.function);
    if (text.definitions.find(function.definition) == std::string::npos)
      text.definitions += function.definition;
    auto arguments = transformed(call.arguments,
                                 [&](const CallArgument& argument) { return text_of(argument); });
    if (!function.makes.empty()) arguments.emplace_back("&status");
    std::string made = fmt::format("{}({})", call.function, fmt::join(arguments, ", "));
    if (!call.result.empty()) {
      types_[call.result] = function.makes;
      made = fmt::format("{} {} = {}", function.makes, call.result, made);
    }
    if (function.makes.empty() && call.errors.empty()) return line(fmt::format("CHECK({});", made));
    line((function.makes.empty() ? "status = " : "") + made + ';');
    if (!call.result.empty()) unused_.push_back(call.result);
    if (call.errors.empty()) return line("CHECK(status);");

    if (call.may_defer_error) {
      for (const int error : call.errors)
        line(fmt::format("if (status == {}) return 0;", error_name(error)));
      return line("CHECK(status);");
    }
    const auto tests =
        transformed(call.errors, [](int error) { return "status != " + error_name(error); });
    line(fmt::format(R"(if ({}) return printf("{} gave %d\n", status), 1;)",
                     fmt::join(tests, " && "), call.function));
  }

  // A strict compiler would warn of unused handles.
  void mention_unused() {
    for (const std::string& name : unused_) line("(void)" + name + ';');
  }

  CallsInC text;

 private:
  void line(const std::string& statement) { text.statements += "  " + statement + '\n'; }

  std::string text_of(const CallArgument& argument) {
    using Kind = CallArgument::Kind;
    std::vector<std::string> names = argument.names;
    for (const std::string& name : names) std::erase(unused_, name);
    if (!argument.spelling.empty()) return argument.spelling;
    switch (argument.kind) {
      case Kind::number:
        return std::to_string(argument.number) + (argument.number > INT64_MAX ? "u" : "");
      case Kind::handle:
      case Kind::host_memory:
        return argument.number == 0 ? names[0] : fmt::format("{} + {}", names[0], argument.number);
      case Kind::handle_address:
        if (types_.try_emplace(names[0], "cl_event").second) line("cl_event " + names[0] + ';');
        return '&' + names[0];
      case Kind::handles:
        return fmt::format("({}[]){{{}}}", types_.at(names[0]), fmt::join(names, ", "));
      case Kind::text:
        return c_string(names[0]);
      case Kind::texts:
        for (std::string& name : names) name = c_string(name);
        return fmt::format("(void *)(const char *[]){{{}}}", fmt::join(names, ", "));
      case Kind::values:
        break;
    }
    return fmt::format("(void *)({}[]){}", bits_type_of(argument.values.type()),
                       bits_list(argument.values.bytes(), argument.values.type()));
  }

  std::map<std::string, std::string_view> types_{{"context", "cl_context"},
                                                 {"device", "cl_device_id"},
                                                 {"queue", "cl_command_queue"},
                                                 {"program", "cl_program"}};
  std::vector<std::string> unused_;
};

}  // namespace

CallsInC calls_in_c(std::span<const ApiCall> calls) {
  CallPrinter printer;
  for (const ApiCall& call : calls) printer.add(call);
  printer.mention_unused();
  return printer.text;
}

}  // namespace clproof
