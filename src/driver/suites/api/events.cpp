#include "driver/suites/api/cases.hpp"

// The order of commands. A user event holds the first command back, so that a later one that does
// not wait for it has every chance to run too soon.

namespace clproof::driver::api {
namespace {

// Its steps do not commute, so the result tells their order.
constexpr std::string_view digits_source =
    "kernel void append(global uint* number, uint digit) { *number = *number * 10 + digit; }\n";
constexpr int pause_ms = 30;
constexpr cl_long ns_in_a_ms = 1'000'000;

class Steps {
 public:
  explicit Steps(Script& script)
      : script_(script),
        number_(script.buffer("number", std::vector<cl_uint>{0})),
        kernel_(script.kernel("append", {number_, values(std::vector<cl_uint>{0})})) {
    // Some drivers compile at the first launch, which would hold back one that must not wait.
    script.launch(kernel_, {{1}, {1}});
    script.call("clFinish", {queue()});
    gate = script.make("gate", "clCreateUserEvent", {context()});
  }

  Term new_queue(const Term& properties = 0) {
    return queues_.emplace_back(script_.make(script_.numbered("queue"), "clCreateCommandQueue",
                                             {context(), device(), properties}));
  }

  // Launches the kernel, and returns the launch's event.
  Term append(cl_uint digit, const Term& on, const Terms& after = {}) {
    const Order order{on, after, script_.numbered("step")};
    script_.set_argument(kernel_, 1, values(std::vector{digit}));
    script_.launch(kernel_, {{1}, {1}}, order);
    return handle(order.event);
  }

  void flush_and_pause() {
    for (const Term& each : queues_) script_.call("clFlush", {each});
    script_.call("pause_for", {pause_ms});
  }

  void expect_status(const Term& event, cl_int min, cl_int max) {
    const Term status = script_.output(script_.numbered("status"),
                                       {std::vector{max}, std::vector{min}, std::vector{max}});
    script_.call("clGetEventInfo", {event, NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS),
                                    NAMED(sizeof(cl_int)), status, nullptr});
  }

  // `last` must not have started until the gate opens.
  void finish(const Term& last, cl_uint expected) {
    flush_and_pause();
    expect_status(last, CL_SUBMITTED, CL_QUEUED);
    script_.call("clSetUserEventStatus", {gate, NAMED(CL_COMPLETE)});
    script_.call("clWaitForEvents", {1, list_of({last})});
    expect_status(last, CL_COMPLETE, CL_COMPLETE);
    for (const Term& each : queues_) script_.call("clFinish", {each});
    script_.expect_in(number_, std::vector{expected});
  }

  const Term& number() const { return number_; }

  Term gate = nullptr;

 private:
  Script& script_;
  Term number_;
  Term kernel_;
  Terms queues_{queue()};
};

Term out_of_order() { return NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }

void hold_back(Script& script) {
  Steps steps(script);
  steps.expect_status(steps.gate, CL_SUBMITTED, CL_SUBMITTED);
  steps.finish(steps.append(7, queue(), {steps.gate}), 7);
}

void keep_order(Script& script) {
  Steps steps(script);
  steps.append(1, queue(), {steps.gate});
  steps.append(2, queue());
  steps.finish(steps.append(3, queue()), 123);
}

// A command waits for two events, of which one is long done.
template <bool OneQueue>
void follow_events(Script& script) {
  Steps steps(script);
  const Term one = OneQueue ? steps.new_queue(out_of_order()) : queue();
  const Term other = OneQueue ? one : steps.new_queue();
  const Term first = steps.append(1, other);
  const Term second = steps.append(2, one, {steps.gate, first});
  steps.finish(steps.append(3, other, {first, second}), 123);
}

// With no list, a marker's event waits for all that came before, and so does all after a barrier.
void follow_marker(Script& script) {
  Steps steps(script);
  const Term other = steps.new_queue();
  steps.append(1, queue(), {steps.gate});
  const Term marker = script.enqueue("clEnqueueMarkerWithWaitList", {}, {.event = "marker"});
  steps.finish(steps.append(2, other, {marker}), 12);
}

template <bool OneQueue>
void follow_barrier(Script& script) {
  Steps steps(script);
  const Term other = steps.new_queue(OneQueue ? out_of_order() : 0);
  const Term first = steps.append(1, OneQueue ? other : queue(), {steps.gate});
  script.enqueue("clEnqueueBarrierWithWaitList", {}, {other, OneQueue ? Terms() : Terms{first}});
  steps.finish(steps.append(2, other), 12);
}

// In an out-of-order queue, a marker with no list still waits for all that came before.
void follow_marker_out_of_order(Script& script) {
  Steps steps(script);
  const Term line = steps.new_queue(out_of_order());
  steps.append(1, line, {steps.gate});
  const Term marker = script.enqueue("clEnqueueMarkerWithWaitList", {}, {line, {}, "marker"});
  steps.finish(steps.append(2, line, {marker}), 12);
}

// Only their events order a write, a fill, two copies, a kernel and a read.
void chain_transfers(Script& script) {
  Steps steps(script);
  const Term line = steps.new_queue(out_of_order());
  const Term pair = script.buffer("pair", std::vector<cl_uint>{0, 0});
  const Term written =
      script.enqueue("clEnqueueWriteBuffer",
                     {pair, NAMED(CL_FALSE), 0, 4, script.memory("four", std::vector<cl_uint>{4})},
                     {line, {steps.gate}, "written"});
  const Term copied = script.enqueue("clEnqueueCopyBuffer", {pair, steps.number(), 0, 0, 4},
                                     {line, {written}, "copied"});
  const Term filled =
      script.enqueue("clEnqueueFillBuffer", {pair, values(std::vector<cl_uint>{9}), 4, 0, 8},
                     {line, {copied}, "filled"});
  const Term appended = steps.append(2, line, {copied});
  const Term back = script.enqueue("clEnqueueCopyBuffer", {steps.number(), pair, 0, 4, 4},
                                   {line, {filled, appended}, "back"});
  const Term result = script.output("result", {std::vector<cl_uint>{9, 42}});
  steps.finish(script.enqueue("clEnqueueReadBuffer", {pair, NAMED(CL_FALSE), 0, 8, result},
                              {line, {back}, "reading"}),
               42);
}

void finish_out_of_order(Script& script) {
  Steps steps(script);
  const Term line = steps.new_queue(out_of_order());
  Term last = steps.gate;
  for (const cl_uint digit : {1, 2, 3, 4}) last = steps.append(digit, line, {last});
  steps.flush_and_pause();
  steps.expect_status(last, CL_SUBMITTED, CL_QUEUED);

  script.call("clSetUserEventStatus", {steps.gate, NAMED(CL_COMPLETE)});
  script.call("clFinish", {line});
  steps.expect_status(last, CL_COMPLETE, CL_COMPLETE);
  script.expect_in(steps.number(), std::vector<cl_uint>{1234});
}

// Each callback comes once. Before OpenCL 2.0, it may be given a later status than its own.
template <bool IsLate>
void call_back(Script& script) {
  Steps steps(script);
  const Term held = steps.append(1, queue(), {steps.gate});
  if (IsLate) steps.finish(held, 1);
  const Terms statuses{NAMED(CL_SUBMITTED), NAMED(CL_RUNNING), NAMED(CL_COMPLETE),
                       NAMED(CL_COMPLETE)};
  const Terms records =
      transformed(statuses, [&](const Term& status) { return script.watch(held, status); });
  if (!IsLate) {
    steps.flush_and_pause();
    for (const Term& record : std::span(records).subspan(1))
      script.call("expect_calls", {record, 0, 0, 0, 0});
    steps.finish(held, 1);
  }
  script.call("pause_for", {pause_ms});
  const bool is_exact = script.tested.info().version >= "OpenCL 2";
  for (std::size_t at = 0; at < records.size(); ++at)
    script.expect_call(records[at], is_exact ? statuses[at] : NAMED(CL_COMPLETE), statuses[at]);
}

void call_back_for_user_event(Script& script) {
  const Term gate = script.make("gate", "clCreateUserEvent", {context()});
  const Term record = script.watch(gate, NAMED(CL_COMPLETE));
  script.call("pause_for", {pause_ms});
  script.call("expect_calls", {record, 0, 0, 0, 0});
  script.call("clSetUserEventStatus", {gate, NAMED(CL_COMPLETE)});
  script.expect_call(record, NAMED(CL_COMPLETE), NAMED(CL_COMPLETE));
}

// This is far longer than a busy machine takes, but less than a pause on a clock a thousand times
// too fast.
constexpr cl_long max_gap_ns = 20'000 * ns_in_a_ms;
constexpr cl_long half_a_pause_ns = pause_ms * ns_in_a_ms / 2;

// The times at which a command was queued, submitted, started and ended.
Terms times_of(Script& script, const Term& event) {
  Terms times;
  for (const Term& which : {NAMED(CL_PROFILING_COMMAND_QUEUED), NAMED(CL_PROFILING_COMMAND_SUBMIT),
                            NAMED(CL_PROFILING_COMMAND_START), NAMED(CL_PROFILING_COMMAND_END)}) {
    times.push_back(script.memory(script.numbered("time"), std::vector<cl_ulong>{0}));
    script.call("clGetEventProfilingInfo",
                {event, which, NAMED(sizeof(cl_ulong)), times.back(), nullptr});
  }
  return times;
}

// Each command's times must rise, and the pause must show between the two.
void time_commands(Script& script) {
  Steps steps(script);
  const Term first = steps.append(1, queue());
  script.call("clFinish", {queue()});
  const Term second = steps.append(2, queue(), {steps.gate});
  steps.finish(second, 12);
  const std::array both{times_of(script, first), times_of(script, second)};
  for (const Terms& times : both) {
    for (std::size_t at = 1; at < times.size(); ++at)
      script.call("times_differ_by", {times[at - 1], times[at], 0, max_gap_ns});
  }
  script.call("times_differ_by", {both[0][3], both[1][2], half_a_pause_ns, max_gap_ns});
}

// A command counts as queued when the host enqueues it, though it then waits.
void time_waiting(Script& script) {
  Steps steps(script);
  const Term held = steps.append(1, queue(), {steps.gate});
  steps.finish(held, 1);
  const Terms times = times_of(script, held);
  script.call("times_differ_by", {times[0], times[2], half_a_pause_ns, max_gap_ns});
}

}  // namespace

void add_event_cases(Rows& rows) {
  const auto add = [&](const std::string& name, const WriteScript& write) {
    rows.push_back(script_case(name, std::string(digits_source), {write},
                               {.out_of_order_queues = name.ends_with("out-of-order")}));
  };
  add("clSetUserEventStatus/complete", hold_back);
  add("clSetEventCallback/statuses", call_back<false>);
  add("clSetEventCallback/after-completion", call_back<true>);
  add("clSetEventCallback/user-event", call_back_for_user_event);
  add("clCreateCommandQueue/in-order", keep_order);
  add("clCreateCommandQueue/out-of-order", chain_transfers);
  add("clFinish/out-of-order", finish_out_of_order);
  add("clWaitForEvents/two-queues", follow_events<false>);
  add("clWaitForEvents/out-of-order", follow_events<true>);
  add("clEnqueueMarkerWithWaitList/two-queues", follow_marker);
  add("clEnqueueMarkerWithWaitList/out-of-order", follow_marker_out_of_order);
  add("clEnqueueBarrierWithWaitList/two-queues", follow_barrier<false>);
  add("clEnqueueBarrierWithWaitList/out-of-order", follow_barrier<true>);
  add("clGetEventProfilingInfo/times", time_commands);
  add("clGetEventProfilingInfo/waiting", time_waiting);
}

}  // namespace clproof::driver::api
