#include "driver/suites/api/cases.hpp"

// Events that fail. Once a command has been terminated, what its context does is
// implementation-defined. So each script has a context of its own, and enqueues nothing after that.

namespace clproof::driver::api {
namespace {

struct FailingGate {
  explicit FailingGate(Script& own_script)
      : script(own_script),
        own(script.make("own", "clCreateContext",
                        {nullptr, 1, device().address(), nullptr, nullptr})),
        line(script.make("line", "clCreateCommandQueue", {own, device(), 0})),
        buffer(script.make("buffer", "clCreateBuffer", {own, 0, 4, nullptr})),
        gate(script.make("gate", "clCreateUserEvent", {own})),
        word(script.memory("word", Bytes(4))) {}

  Term waiting_write() {
    return script.enqueue("clEnqueueWriteBuffer", {buffer, NAMED(CL_FALSE), 0, 4, word},
                          {line, {gate}, "writing"});
  }
  void fail() { script.call("clSetUserEventStatus", {gate, NAMED(-7)}); }
  void must_report_failure() { script.must_give({CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}); }

  Script& script;
  Term own;
  Term line;
  Term buffer;
  Term gate;
  Term word;
};

void wait_for_terminated_command(Script& script) {
  FailingGate failing(script);
  const Term write = failing.waiting_write();
  failing.fail();
  script.call("clWaitForEvents", {1, list_of({write})});
  failing.must_report_failure();
}

void wait_for_failed_event(Script& script) {
  FailingGate failing(script);
  failing.fail();
  script.call("clWaitForEvents", {1, list_of({failing.gate})});
  failing.must_report_failure();
}

template <bool OfCommand>
void call_back_on_failure(Script& script) {
  FailingGate failing(script);
  const Term record =
      script.watch(OfCommand ? failing.waiting_write() : failing.gate, NAMED(CL_COMPLETE));
  script.call("clFlush", {failing.line});
  failing.fail();
  script.expect_call(record, NAMED(CL_INT_MIN), NAMED(-1));
}

// The event has failed already, so no command has been terminated when the call is made.
WriteScript block_on_failed_event(const std::string& function) {
  return [function](Script& script) {
    FailingGate failing(script);
    failing.fail();
    const bool maps = function == "clEnqueueMapBuffer";
    script.enqueue(function,
                   maps ? Terms{failing.buffer, NAMED(CL_TRUE), NAMED(CL_MAP_READ), 0, 4}
                        : Terms{failing.buffer, NAMED(CL_TRUE), 0, 4, failing.word},
                   {failing.line, {failing.gate}});
    failing.must_report_failure();
  };
}

}  // namespace

void add_failure_cases(Rows& rows) {
  const auto add = [&](const std::string& name, const WriteScript& write) -> CaseInfo& {
    CaseInfo& info = rows.emplace_back(script_case(name, "", {write})).info;
    info.upsets_driver = true;
    return info;
  };
  add("clSetUserEventStatus/failed", wait_for_terminated_command);
  add("clWaitForEvents/failed-event", wait_for_failed_event);
  add("clSetEventCallback/failed-event", call_back_on_failure<false>);
  add("clSetEventCallback/terminated-command", call_back_on_failure<true>);
  for (const std::string function :
       {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueMapBuffer"}) {
    CaseInfo& info = add(function + "/failed-event", block_on_failed_event(function));
    info.family = "api/failed-event";
    info.brief = true;
  }
}

}  // namespace clproof::driver::api
