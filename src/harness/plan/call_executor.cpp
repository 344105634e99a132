#include "harness/plan/executor.hpp"

#include <clproof/error.hpp>
#include <clproof/queue.hpp>
#include "core/base/lists.hpp"
#include "harness/plan/api_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <memory>

namespace clproof {
namespace {

/// A guarded buffer whose values start on a page, as drivers prefer for CL_MEM_USE_HOST_PTR.
class HostMemory {
 public:
  explicit HostMemory(const PlanBuffer& buffer)
      : guarded_(buffer, host_guard_bytes), storage_(guarded_.bytes().size() + host_page_bytes) {
    const std::size_t past_page =
        (reinterpret_cast<std::uintptr_t>(storage_.data()) + host_guard_bytes) % host_page_bytes;
    whole_ = std::span(storage_).subspan(host_page_bytes - past_page, guarded_.bytes().size());
    std::copy(guarded_.bytes().begin(), guarded_.bytes().end(), whole_.begin());
    guarded_.set_expected();
  }

  std::byte* start() const { return whole_.data() + host_guard_bytes; }
  PlanResult verify(const TestPlan& plan, std::size_t buffer) const {
    return judge(plan, buffer, guarded_, whole_);
  }

 private:
  GuardedBuffer guarded_;
  std::vector<std::byte> storage_;
  std::span<std::byte> whole_;
};

std::string errors_text(const std::vector<int>& errors) {
  return fmt::format("{}", fmt::join(transformed(errors, error_name), " or "));
}

using Memories = std::map<std::string, HostMemory>;

// A driver may go on using wrapped memory after a buffer's release, until it calls back.
void keep_alive_for(cl_mem buffer, const std::shared_ptr<Memories>& memory) {
  clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void* share) { delete static_cast<std::shared_ptr<Memories>*>(share); },
      new std::shared_ptr(memory));
}

PlanResult wrong_code(const ApiCall& call, int status) {
  PlanResult result{
      .verdict = Verdict::of(
          false, fmt::format("{} {}, and should give {}", call.function,
                             status == CL_SUCCESS ? "succeeded" : "gave " + error_name(status),
                             errors_text(call.errors))),
      .location = {.symptom = Symptom::wrong_code}};
  result.profile.add(Symptom::wrong_code);
  result.profile.add(Aspect::call, call.function);
  result.profile.add(Aspect::code, error_name(status));
  return result;
}

class CallExecution {
 public:
  CallExecution(const TestPlan& plan, const Context& context, const Program* program)
      : plan_(plan), queue_(context) {
    handles_ = {{"context", context.handle()},
                {"device", context.device().handle()},
                {"queue", queue_.handle()},
                {"program", program == nullptr ? nullptr : program->handle()}};
    for (const PlanBuffer& buffer : plan.buffers) memory_->try_emplace(buffer.name, buffer);
  }

  // Gives the plan's result if the call ends it.
  std::optional<PlanResult> execute(const ApiCall& call) {
    const ApiFunction& function = api_function(call.function);
    const auto words = transformed(
        call.arguments, [&](const CallArgument& argument) { return word_for(argument); });
    const auto [status, handle] = function.invoke(words);
    if (handle != nullptr) {
      const std::string name = call.result.empty() ? std::to_string(created_.size()) : call.result;
      if ((call.function == "clCreateBuffer" || call.function == "clCreateImage") &&
          (words.at(1) & CL_MEM_USE_HOST_PTR) != 0)
        keep_alive_for(static_cast<cl_mem>(handle), memory_);
      created_.emplace_back(function.makes, &(handles_[name] = handle));
    }
    if (call.may_lack_memory && is_shortage(status))
      return PlanResult::skip("there is not enough free memory");
    if (status == CL_SUCCESS && (call.errors.empty() || call.may_defer_error)) return std::nullopt;
    if (call.errors.empty()) throw OpenClError(status, call.function, "");
    if (std::count(call.errors.begin(), call.errors.end(), status) == 0)
      return wrong_code(call, status);
    if (call.may_defer_error) return PlanResult{.verdict = {.checked = 1}};
    return std::nullopt;
  }

  PlanResult verify() const {
    PlanResult result{.verdict = {.checked = plan_.calls.size()}};
    for (std::size_t buffer = 0; buffer < plan_.buffers.size(); ++buffer) {
      if (plan_.buffers[buffer].is_output())
        result += memory_->at(plan_.buffers[buffer].name).verify(plan_, buffer);
    }
    return result;
  }

  void release() {
    clFinish(queue_.handle());
    for (; !created_.empty(); created_.pop_back()) {
      const auto [type, handle] = created_.back();
      if (*handle != nullptr) release_handle(type, *handle);
    }
  }

 private:
  static std::uintptr_t word(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
  }

  std::uintptr_t word_for(const CallArgument& argument) {
    using Kind = CallArgument::Kind;
    const std::vector<std::string>& names = argument.names;
    switch (argument.kind) {
      case Kind::number:
        return argument.number;
      case Kind::handle:
        return word(handles_.at(names.at(0))) + argument.number;
      case Kind::handle_address: {
        const auto [entry, fresh] = handles_.try_emplace(names.at(0));
        if (fresh) created_.emplace_back("cl_event", &entry->second);
        return word(&entry->second);
      }
      case Kind::text:
        return word(names.at(0).c_str());
      case Kind::values: {
        const std::span<const std::byte> bytes = argument.values.bytes();
        if (names.empty()) return word(bytes.data());
        std::vector<const void*>& words = lists_.emplace_back(bytes.size() / sizeof(void*));
        std::memcpy(static_cast<void*>(words.data()), bytes.data(), bytes.size());
        words.at(argument.number) = handles_.at(names[0]);
        return word(words.data());
      }
      case Kind::host_memory:
        return word(memory_->at(names.at(0)).start()) + argument.number;
      default:
        std::vector<const void*>& list = lists_.emplace_back();
        for (const std::string& name : names)
          list.push_back(argument.kind == Kind::texts ? name.c_str() : handles_.at(name));
        return word(list.data());
    }
  }

  const TestPlan& plan_;
  Queue queue_;
  std::map<std::string, void*> handles_;
  /// The handles with their C types, in the order that they were created.
  std::vector<std::pair<std::string_view, void**>> created_;
  std::shared_ptr<Memories> memory_ = std::make_shared<Memories>();
  std::deque<std::vector<const void*>> lists_;
};

}  // namespace

PlanResult execute_calls(const TestPlan& plan, const Context& context, const Program* program,
                         const std::function<void()>& before_compiling) {
  // A throw or a wrong code leaks it, because commands that still run may use its memory.
  auto* const execution = new CallExecution(plan, context, program);
  std::optional<PlanResult> early;
  for (const ApiCall& call : plan.calls) {
    if (call.function.ends_with("Program") || call.function.ends_with("Kernel")) before_compiling();
    if ((early = execution->execute(call))) break;
  }
  if (early && !early->passed()) return *early;
  if (!early) execution->execute({"clFinish", {{CallArgument::Kind::handle, 0, {"queue"}}}});
  PlanResult result = early ? *early : execution->verify();
  execution->release();
  delete execution;
  return result;
}

}  // namespace clproof
