#include "harness/check/suite.hpp"
#include "core/base/text.hpp"
#include "driver/catalogue.hpp"
#include "driver/rules.hpp"
#include "harness/plan/c_text.hpp"

#include <fmt/format.h>

// What printf writes. The rows keep to what has one right text, so they have no infinity, NaN,
// pointer, %a of a number but zero, or value halfway between two that can be shown.

namespace clproof::driver {
namespace printing {
namespace {

/// One call, which prints one line.
struct Line {
  std::string format;
  std::string arguments;
  std::string printed;
};
using Lines = std::vector<Line>;

struct Topic {
  std::string name;
  Lines lines;
  Requirements requirements;
};

std::vector<Topic> scalar_topics() {
  return {
      {"text/plain", {{"plain text", "", "plain text"}, {"100%% \t\\", "", "100% \t\\"}}},
      {"text/unused-arguments", {{"%d", "1, 2", "1"}, {"next", "", "next"}}},
      {"text/characters", {{"%c%c", "'o', 107", "ok"}, {"%3c|%-3c|", "'a', 'b'", "  a|b  |"}}},
      {"text/strings",
       {{"%s and %s", R"("one", "two")", "one and two"},
        {"%5s|%-5s|%.2s|%4.1s", R"("ab", "cd", "efg", "hi")", "   ab|cd   |ef|   h"},
        {"[%s]%d", R"("", 5)", "[]5"},
        {"%s", R"("%d")", "%d"}}},
      {"integer/conversions",
       {{"%d %i %u", "INT_MIN, -7, UINT_MAX", "-2147483648 -7 4294967295"},
        {"%o %x %X", "8u, 0xabcu, 0xabcu", "10 abc ABC"}}},
      {"integer/flags",
       {{"%+d|% d|%+ d|% d", "5, 5, 5, -5", "+5| 5|+5|-5"},
        {"%05d|%-5d|%-05d|", "-42, 42, 42", "-0042|42   |42   |"},
        {"%#x %#X %#o", "255u, 255u, 8u", "0xff 0XFF 010"},
        {"%#x %#o", "0u, 0u", "0 0"},
        {"%#06x", "255u", "0x00ff"}}},
      {"integer/precision",
       {{"%.4d|%6.4d|%1d", "-42, 42, 1234", "-0042|  0042|1234"},
        {"%06.3d", "42", "   042"},
        {"[%.0d]", "0", "[]"},
        {"%.4x", "171u", "00ab"}}},
      {"integer/narrow",
       {{"%hhd %hhu", "(char)-3, (uchar)200", "-3 200"},
        {"%hd %hx", "(short)-300, (ushort)65535", "-300 ffff"},
        {"%hhx %hx", "(char)-1, (short)-1", "ff ffff"}}},
      {"integer/long",
       {{"%ld %lu", "LONG_MIN, ULONG_MAX", "-9223372036854775808 18446744073709551615"},
        {"%d %lx %d", "1, 0x123456789abUL, 2", "1 123456789ab 2"}},
       {.int64 = true}},
      {"float/fixed",
       {{"%f %.1f %.0f", "1.5f, -2.125f, 7.75f", "1.500000 -2.1 8"},
        {"%8.2f|%-8.2f|%08.2f", "1.5f, 1.5f, -1.5f", "    1.50|1.50    |-0001.50"},
        {"%+.1f|% .1f|%#.0f", "1.5f, 1.5f, 3.0f", "+1.5| 1.5|3."},
        {"%.1f", "-0.0f", "-0.0"},
        {"%.2f", "9.999f", "10.00"},
        {"%.1F", "2.5f", "2.5"},
        {"%d %.1f %d", "1, 2.5f, 3", "1 2.5 3"}}},
      {"float/exponent",
       {{"%e", "1024.0f", "1.024000e+03"},
        {"%.2E", "0.0078125f", "7.81E-03"},
        {"%e", "0.0f", "0.000000e+00"},
        {"%12.1e|", "-3.0f", "    -3.0e+00|"},
        {"%.1a", "0.0f", "0x0.0p+0"}}},
      {"float/general",
       {{"%g %g %g", "0.5f, 100000.0f, 0.0f", "0.5 100000 0"},
        {"%g %G", "1000000.0f, 0x1p-14f", "1e+06 6.10352E-05"},
        {"%.3g", "1234.0f", "1.23e+03"},
        {"%#g", "1.5f", "1.50000"}}},
      {"float/double",
       {{"%.12f", "1 + 0x1p-30", "1.000000000931"}, {"%.3e %d", "1e300, 7", "1.000e+300 7"}},
       {.fp64 = true}},
  };
}

// A vector of each width, and a scalar after it, which shows whether the vector's size was right.
Topic vector_topic(ScalarType type) {
  const std::string_view length =
      std::array{"hh", "h", "hl", "l"}.at(std::countr_zero(size_of(type)));
  const bool is_unsigned = !is_float(type) && !is_signed_integer(type);
  const std::string_view start = is_float(type) ? "%.2" : is_unsigned ? "%#" : "%3";
  const char conversion = is_float(type) ? 'f' : is_unsigned ? 'x' : 'd';
  Topic topic{"vector/" + std::string(name_of(type))};
  require_type(topic.requirements, type);
  for (const std::size_t width : std::span(all_widths).subspan(1)) {
    std::vector<std::string> literals;
    std::vector<std::string> texts;
    for (int lane = 1; lane <= static_cast<int>(width); ++lane) {
      const int number = lane % 2 == 0 && !is_unsigned ? -7 * lane : 7 * lane;
      literals.push_back(is_float(type) ? fmt::format("({}){:.2f}f", name_of(type), number / 4.0)
                                        : std::to_string(number));
      texts.push_back(is_float(type) ? fmt::format("{:.2f}", number / 4.0)
                      : is_unsigned  ? fmt::format("{:#x}", number)
                                     : fmt::format("{:3}", number));
    }
    topic.lines.push_back(
        {fmt::format("{}v{}{}{}|%d", start, width, length, conversion),
         fmt::format("({})({}), 9", type_name(type, width), fmt::join(literals, ", ")),
         fmt::format("{}|9", fmt::join(texts, ","))});
  }
  return topic;
}

TestPlan plan_for(const Lines& lines, const Requirements& requirements) {
  TestPlan plan{.options = "-w"};
  plan.launches.push_back({"test", {{1}, {1}}});
  plan.printed.emplace();
  if (requirements.fp16) plan.source = enable_extension("cl_khr_fp16");
  plan.source += "kernel void test(void) {\n";
  for (const Line& line : lines) {
    plan.source += fmt::format("  printf({}{}{});\n", c_string(line.format + '\n'),
                               line.arguments.empty() ? "" : ", ", line.arguments);
    *plan.printed += line.printed + '\n';
  }
  plan.source += "}\n";
  return plan;
}

// A device may print to a stream of its own choice.
PlanResult unless_silent(const PlanResult& result, TestContext& context) {
  if (!result.profile.has(Symptom::missing_write)) return result;
  const Topic simplest{.lines = Lines(1, {"text", "", "text"})};
  if (!context.execute(plan_for(simplest.lines, simplest.requirements))
           .profile.has(Symptom::missing_write))
    return result;
  return PlanResult::skip("the device's printf does not write to standard output");
}

// After a failure, the first wrong line runs by itself, so that a reproducer can be small.
PlanResult test_topic(const Topic& topic, TestContext& context) {
  PlanResult result = context.execute(plan_for(topic.lines, topic.requirements));
  if (result.passed() || result.location.index >= topic.lines.size()) return result;
  const Line& line = topic.lines[result.location.index];
  const PlanResult alone = context.execute(plan_for({line}, topic.requirements));
  if (!alone.passed()) result.failed_plan = alone.failed_plan;
  result.verdict.worst = fmt::format("for {}, {}", quote(line.format), result.verdict.worst);
  return unless_silent(result, context);
}

// Work-items' output may be mixed in any way, so they all print the same character.
PlanResult test_work_items(TestContext& context) {
  constexpr std::size_t items = 96;
  TestPlan plan{.source = R"(kernel void test(void) {
  for (uint turn = 0; turn < get_global_id(0) % 3; ++turn) printf("%c", 'x');
}
)"};
  plan.printed.emplace(items, 'x');
  plan.launches.push_back({"test", {{items}, {}}});
  return unless_silent(context.execute(plan), context);
}

// Unlike C's, it gives 0 for success.
PlanResult test_return_value(TestContext& context) {
  TestPlan plan{.source = R"(kernel void test(global int* status) { *status = printf("%d\n", 25); }
)"};
  plan.printed = "25\n";
  const Argument status = plan.add(PlanBuffer::output("status", {std::vector<cl_int>{0}}));
  plan.launches.push_back({"test", {{1}, {1}}, {status}});
  return unless_silent(context.execute(plan), context);
}

TableSuite::Row printf_case(const std::string& name, const Requirements& requirements,
                            const std::function<PlanResult(TestContext&)>& run) {
  const std::string whole = "printf/" + name;
  return {{.name = whole,
           .batch = whole,
           .requirements = requirements,
           .cost = 40,
           .quick = name == "vector/int"},
          run};
}

}  // namespace
}  // namespace printing

std::unique_ptr<Suite> make_printf_suite() {
  using namespace printing;
  const auto case_for = [](const Topic& topic) {
    return printf_case(topic.name, topic.requirements, std::bind_front(test_topic, topic));
  };
  std::vector<TableSuite::Row> rows = transformed(scalar_topics(), case_for);
  for (const ScalarType type : all_types) {
    CaseInfo& info = rows.emplace_back(case_for(vector_topic(type))).info;
    info.family = "printf/vector";
    info.traits = {static_cast<int>(type)};
  }
  rows.push_back(printf_case("work-items", {}, test_work_items));
  rows.push_back(printf_case("return-value", {}, test_return_value));
  return std::make_unique<TableSuite>(rows);
}

}  // namespace clproof::driver
