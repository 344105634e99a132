// Soaks of devices whose workers are faked, so that no process or driver is needed.

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/formats/json.hpp"
#include "soak/device_soak.hpp"
#include "soak/soak.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <utility>

namespace clproof::soak {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using Script = std::function<Response(const TurnJob&)>;

class FakeWorker : public DeviceWorker {
 public:
  explicit FakeWorker(Script script) : script_(std::move(script)) {}

  void send(const Request& request, double /*timeout*/) override {
    reply_ = script_(request.body.get<TurnJob>());
  }
  std::optional<Response> poll() override { return std::exchange(reply_, std::nullopt); }

 private:
  Script script_;
  std::optional<Response> reply_;
};

Script always(const TurnResult& turn) {
  return [=](const TurnJob& /*job*/) { return Response{Response::Kind::result, turn}; };
}

Script at_rate(double rate) { return always({.passes = 1, .rate = rate}); }

// The integer load has the fault, and the others follow `otherwise`.
Script failing(Fault::Kind kind, const Script& otherwise = at_rate(100)) {
  return [=](const TurnJob& job) {
    if (job.load != "integer") return otherwise(job);
    return Response{Response::Kind::fault, Fault{kind, "it broke"}};
  };
}

Script wrong() { return always({.passes = 1, .wrong_passes = 1, .findings = {{.work_item = 7}}}); }

class FakeSoak : public testing::Test {
 protected:
  SoakResults run(const std::vector<Script>& scripts, const std::string& model = "Card") {
    std::deque<FakeWorker> workers;
    Cluster cluster{.device_counts = {{"node", scripts.size()}}};
    for (const Script& script : scripts) {
      const DeviceInfo device{.index = workers.size(), .name = model, .host = "node"};
      cluster.members.push_back({&workers.emplace_back(script), device});
    }
    return soak(request, cluster, observer);
  }

  // A report with a "Card" for each pair of a status and a rate, which both loads have.
  void use_baseline(const std::vector<std::pair<std::string, double>>& devices) {
    nlohmann::json report{{"version", 1}, {"devices", {{{"name", "Card"}}}}};
    for (const auto& [status, rate] : devices) {
      nlohmann::json& entry = report["soaks"].emplace_back(nlohmann::json{{"device", 0}});
      for (const char* name : {"fp32", "integer"})
        entry["loads"].push_back({{"name", name}, {"status", status}, {"per_second", rate}});
    }
    const TemporaryFolder folder;
    write_file(folder.path() / "baseline.json", json_text(report));
    request.baseline = read_baseline(folder.path() / "baseline.json");
  }

  SoakRequest request{.duration = 1e-6, .loads = select_loads({"fp32", "integer"})};
  Observer observer;
};

TEST_F(FakeSoak, GivesEveryLoadARateHoweverShortItIs) {
  const SoakResults results = run({at_rate(100)});
  EXPECT_TRUE(results.passed());
  for (const LoadResult& load : results.devices.at(0).loads) {
    EXPECT_EQ(load.passes, 2);
    EXPECT_EQ(load.rate(), 100);
  }
}

TEST_F(FakeSoak, AFaultEndsOneDeviceAndDecidesTheConclusion) {
  using enum Fault::Kind;
  struct Row {
    Fault::Kind kind;
    ResultStatus status;
    Conclusion conclusion;
    bool is_at_fault;
  };
  for (const Row& row : {Row{crash, ResultStatus::crash, Conclusion::failed, true},
                         {timeout, ResultStatus::timeout, Conclusion::failed, true},
                         {api_error, ResultStatus::error, Conclusion::failed, true},
                         {unavailable, ResultStatus::error, Conclusion::unavailable, true},
                         {bad_input, ResultStatus::invalid, Conclusion::bad_input, false},
                         {internal, ResultStatus::internal, Conclusion::incomplete, false}}) {
    SCOPED_TRACE(name_of(row.kind));
    const SoakResults results = run({at_rate(100), failing(row.kind)});
    const DeviceResult& dead = results.devices.at(1);
    EXPECT_TRUE(results.devices[0].passed());
    EXPECT_EQ(results.tally().conclusion(), row.conclusion);
    EXPECT_EQ(dead.loads[1].status(), row.status);
    EXPECT_EQ(dead.is_at_fault(), row.is_at_fault);
    EXPECT_THAT(dead.failures(), ElementsAre(StartsWith("integer: ")));
    EXPECT_EQ(run({failing(row.kind, wrong())}).tally().conclusion(), Conclusion::failed);
  }
}

TEST_F(FakeSoak, WarnsOfEachErrorOnce) {
  std::vector<std::string> warnings;
  observer.on_warning = [&](const std::string& line) { warnings.push_back(line); };
  const SoakResults results = run({at_rate(100), wrong()});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("device 1 (Card): fp32: at "),
                                    HasSubstr("wrong at work-item 7")));
  EXPECT_EQ(results.devices.at(1).loads[0].failures().back(),
            "wrong elsewhere in 1 more of its passes");
}

TEST_F(FakeSoak, MaySkipALoadButNotAllOfThem) {
  const Script skipping = always({.skip_reason = "it lacks that"});
  const SoakResults some = run(
      {[&](const TurnJob& job) { return job.load == "fp32" ? skipping(job) : at_rate(100)(job); }});
  EXPECT_TRUE(some.passed());
  EXPECT_EQ(some.devices.at(0).loads[0].status(), ResultStatus::skip);

  const SoakResults all = run({at_rate(100), skipping});
  EXPECT_EQ(all.tally().conclusion(), Conclusion::unavailable);
  EXPECT_FALSE(all.devices.at(1).passed());
  EXPECT_THAT(all.absences.at(0).detail, HasSubstr("device 1 (Card) can run none of"));
}

TEST_F(FakeSoak, NeedsExactlyTheExpectedNumberOfDevices) {
  request.expected_devices = 2;
  for (const std::size_t count : {1, 2, 3}) {
    EXPECT_EQ(run(std::vector(count, at_rate(100))).tally().conclusion(),
              count == 2 ? Conclusion::passed : Conclusion::unavailable);
  }
}

TEST_F(FakeSoak, OnlyWarnsOfADeviceThatIsSlowerThanItsPeers) {
  const SoakResults results = run({at_rate(100), at_rate(80), at_rate(100), at_rate(95)});
  EXPECT_TRUE(results.passed());
  for (const DeviceResult& device : results.devices)
    EXPECT_EQ(device.loads[0].peer_rate,
              device.info.index == 1 ? std::optional(100.0) : std::nullopt);
}

TEST_F(FakeSoak, FailsUnderTheMedianOfTheBaselinesHealthyDevices) {
  use_baseline({{"pass", 50}, {"pass", 100}, {"fail", 1}, {"pass", 400}});
  const SoakResults results = run({at_rate(91), at_rate(89)});
  EXPECT_TRUE(results.devices.at(0).passed());
  EXPECT_THAT(results.devices.at(1).failures().at(0), HasSubstr("is under the floor of"));
  EXPECT_EQ(results.tally().conclusion(), Conclusion::failed);
  request.floor = 0.75;
  EXPECT_TRUE(run({at_rate(76)}).passed());

  const SoakResults other = run({at_rate(1000)}, "Other");
  EXPECT_EQ(other.tally().conclusion(), Conclusion::failed);
  EXPECT_THAT(other.devices.at(0).failures(),
              ElementsAre("the baseline has no fp32 rate for a device named 'Other'"));
}

TEST_F(FakeSoak, RefusesABaselineThatCouldFailNothing) {
  EXPECT_THROW(use_baseline({{"fail", 100}}), InputError);
  EXPECT_THROW(use_baseline({{"pass", 0}}), InputError);
}

TEST_F(FakeSoak, ReturnsWhatItHasWhenItIsStopped) {
  request.duration = 600;
  std::stop_source source;
  observer.stop = source.get_token();
  request.on_update = [&](const SoakResults& so_far) {
    if (so_far.devices.at(0).loads[0].passes > 0) source.request_stop();
  };
  const SoakResults results = run({at_rate(100)});
  EXPECT_EQ(results.tally().conclusion(), Conclusion::interrupted);
  EXPECT_GT(results.devices.at(0).loads[0].passes, 0);
  EXPECT_FALSE(results.devices[0].passed());
}

TEST(SoakTurns, AStallIsAWarningButSlowPreparationIsNot) {
  const SoakRequest request{.duration = 10, .loads = select_loads({"fp32"})};
  FakeWorker worker(at_rate(100));
  DeviceResult result;
  DeviceSoak device(request, worker, result, {});
  for (const double seconds : {30.0, 31.0, 32.0}) device.poll(seconds);
  EXPECT_THAT(result.warnings(), IsEmpty());
  for (const double seconds : {37.0, 38.0, 39.0}) device.poll(seconds);
  EXPECT_FALSE(device.has_ended());
  device.poll(40);
  EXPECT_TRUE(result.passed());
  EXPECT_THAT(result.warnings(), ElementsAre("fp32: stalled for 5.0 s, from 32.0 s"));
}

}  // namespace
}  // namespace clproof::soak
