#include "driver/suites/api/script.hpp"

#include <fmt/format.h>

namespace clproof::driver::api {

Term list_of(const Terms& handles) {
  if (handles.empty()) return nullptr;
  return CallArgument{Term::Kind::handles, 0,
                      transformed(handles, [](const Term& each) { return each.names.at(0); })};
}

Term sizes(const std::vector<std::size_t>& list) {
  if (list.empty()) return nullptr;
  Term term = values(list);
  term.spelling = fmt::format("(size_t[]){{{}u}}", fmt::join(list, "u, "));
  return term;
}

void Script::call(const std::string& function, const Terms& arguments) {
  plan.calls.push_back({function, {arguments.begin(), arguments.end()}});
}

Term Script::make(const std::string& name, const std::string& function, const Terms& arguments) {
  call(function, arguments);
  plan.calls.back().result = name;
  return handle(name);
}

Term Script::enqueue(const std::string& function, Terms arguments, const Order& order,
                     const std::string& name) {
  arguments.insert(arguments.begin(), order.queue);
  arguments.insert(arguments.end(), {order.after.size(), list_of(order.after),
                                     order.event.empty() ? nullptr : new_event(order.event)});
  make(name, function, arguments);
  return handle(name.empty() ? order.event : name);
}

Term Script::memory(const std::string& name, const Array& initial) {
  plan.add(PlanBuffer::input(name, initial));
  return CallArgument{Term::Kind::host_memory, 0, {name}};
}

Term Script::output(const std::string& name, const Expected& expected, const Array& initial) {
  plan.add(PlanBuffer::output(name, expected));
  plan.buffers.back().initial = initial;
  return CallArgument{Term::Kind::host_memory, 0, {name}};
}

Term Script::buffer(const std::string& name, const Array& initial) {
  return make(name, "clCreateBuffer",
              {context(), NAMED(CL_MEM_COPY_HOST_PTR), initial.bytes().size(),
               memory(name + "_source", initial)});
}

void Script::expect_in(const Term& buffer, const Array& expected, std::uint64_t offset) {
  const Term copy = output(numbered(buffer.names.at(0) + "_read"), {expected});
  enqueue("clEnqueueReadBuffer", {buffer, NAMED(CL_TRUE), offset, expected.bytes().size(), copy});
}

Term Script::kernel(const std::string& name, const Terms& arguments, const Term& from) {
  Term made = make(numbered("kernel"), "clCreateKernel", {from, text(name)});
  for (std::size_t index = 0; index < arguments.size(); ++index)
    set_argument(made, index, arguments[index]);
  return made;
}

void Script::set_argument(const Term& kernel, std::size_t index, const Term& argument) {
  if (argument.kind == Term::Kind::handle)
    return call("clSetKernelArg", {kernel, index, NAMED(sizeof(void*)), argument.address()});
  call("clSetKernelArg", {kernel, index, argument.values.bytes().size(), argument});
}

void Script::launch(const Term& kernel, const Range& range, const Order& order) {
  enqueue(
      "clEnqueueNDRangeKernel",
      {kernel, range.global.size(), sizes(range.offset), sizes(range.global), sizes(range.local)},
      order);
}

Bytes Script::random_bytes(std::size_t count) {
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.bits());
  return bytes;
}

}  // namespace clproof::driver::api
