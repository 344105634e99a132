#include "driver/suites/api/cases.hpp"

// Separate compiling and linking.

namespace clproof::driver::api {
namespace {

// Each pair of units multiplies by 7 and adds 100.
constexpr const char* caller = R"(uint scaled(uint x);
kernel void linked(global uint* out) { *out = scaled(*out) + 100; }
)";
constexpr const char* callee = "uint scaled(uint x) { return x * FACTOR; }\n";

constexpr const char* table_user = R"(extern constant uint table[2];
kernel void linked(global uint* out) { *out = *out * table[0] + table[1]; }
)";
constexpr const char* table_owner = "constant uint table[2] = {7, 100};\n";

constexpr const char* static_caller = R"(uint scaled(uint x);
static uint own(uint x) { return x + 100; }
kernel void linked(global uint* out) { *out = own(scaled(*out)); }
)";
constexpr const char* static_callee = R"(static uint own(uint x) { return x * 7; }
uint scaled(uint x) { return own(x); }
)";

constexpr cl_uint linked_input = 3;
constexpr cl_uint linked_result = linked_input * 7 + 100;

Term program_of(Script& script, const std::string& name, const std::string& source) {
  return script.make(name, "clCreateProgramWithSource", {context(), 1, texts({source}), nullptr});
}

Term compiled(Script& script, const std::string& name, const std::string& source,
              const std::string& options = "") {
  Term unit = program_of(script, name, source);
  script.call("clCompileProgram",
              {unit, 1, device().address(), text(options), 0, nullptr, nullptr, nullptr, nullptr});
  return unit;
}

Term linked(Script& script, const std::string& name, const Terms& units,
            const std::string& options = "") {
  return script.make(name, "clLinkProgram",
                     {context(), 1, device().address(), text(options), units.size(), list_of(units),
                      nullptr, nullptr});
}

void run_linked(Script& script, const Terms& units) {
  const Term whole = linked(script, "whole", units);
  const Term out = script.buffer("out", std::vector{linked_input});
  script.launch(script.kernel("linked", {out}, whole), {{1}, {1}});
  script.expect_in(out, std::vector{linked_result});
}

WriteScript link_units(const char* first, const char* second) {
  return [=](Script& script) {
    run_linked(script, {compiled(script, "first", first),
                        compiled(script, "second", second, "-DFACTOR=7")});
  };
}

void link_library(Script& script) {
  const Term library = linked(script, "library", {compiled(script, "callee", callee, "-DFACTOR=7")},
                              "-create-library");
  run_linked(script, {library, compiled(script, "caller", caller)});
}

// One header includes another, which has folders in its name.
void embed_headers(Script& script) {
  const Terms headers{program_of(script, "outer", "#include \"deep/down/inner.h\"\n"),
                      program_of(script, "inner", "#define FACTOR 7\n")};
  const Term unit = program_of(script, "callee", std::string("#include \"outer.h\"\n") + callee);
  script.call("clCompileProgram",
              {unit, 1, device().address(), text(""), headers.size(), list_of(headers),
               texts({"outer.h", "deep/down/inner.h"}), nullptr, nullptr});
  run_linked(script, {compiled(script, "caller", caller), unit});
}

void compile_invalid_source(Script& script) {
  compiled(script, "unit", "uint broken(void) { return undeclared; }\n");
  script.must_give({CL_COMPILE_PROGRAM_FAILURE});
}

void link_without_callee(Script& script) {
  linked(script, "", {compiled(script, "caller", caller)});
  script.must_give({CL_LINK_PROGRAM_FAILURE});
}

void link_uncompiled(Script& script) {
  linked(script, "", {compiled(script, "caller", caller), program_of(script, "callee", callee)});
  // The link does fail, and where the conditions of two errors are met either may be given.
  script.must_give({CL_INVALID_OPERATION, CL_LINK_PROGRAM_FAILURE});
}

}  // namespace

void add_linking_cases(Rows& rows) {
  const auto add = [&](const std::string& name, const WriteScript& write) {
    CaseInfo& info = rows.emplace_back(script_case(name, "", {write}, {.linker = true})).info;
    info.cost = 25;
    info.upsets_driver = name.find("/error/") != std::string::npos;
  };
  add("clLinkProgram/function", link_units(caller, callee));
  add("clLinkProgram/constant", link_units(table_user, table_owner));
  add("clLinkProgram/static-functions", link_units(static_caller, static_callee));
  add("clLinkProgram/library", link_library);
  add("clCompileProgram/headers", embed_headers);
  add("clCompileProgram/error/undeclared-name", compile_invalid_source);
  add("clLinkProgram/error/missing-function", link_without_callee);
  add("clLinkProgram/error/uncompiled-input", link_uncompiled);
}

}  // namespace clproof::driver::api
