#include "soak/baseline.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/json_text.hpp"
#include "harness/measure/sampling.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clproof {

SoakBaseline::SoakBaseline(const std::filesystem::path& path) {
  constexpr std::size_t largest_mib = 256;
  const auto refuse = [&](const std::string& cause) {
    return InputError(quote(path.string()) + ' ' + cause);
  };
  const auto keep = [](int /*depth*/, nlohmann::json::parse_event_t event, nlohmann::json& parsed) {
    // Nearly all of a report.
    return event != nlohmann::json::parse_event_t::key || parsed != "samples";
  };
  try {
    const auto report =
        nlohmann::json::parse(shallow_json(read_text_file(path, largest_mib)), keep);
    if (report.at("version") != 1) throw refuse("is from a later clproof; upgrade to read it");
    for (const nlohmann::json& soak : report.at("soaks")) {
      const std::string model =
          report.at("devices").at(soak.at("device").get<std::size_t>()).at("name");
      for (const nlohmann::json& load : soak.at("loads")) {
        if (load.at("status") != "pass" || !load.contains("per_second")) continue;
        const double rate = load.at("per_second");
        if (rate <= 0) throw refuse("has a rate that is not possible");
        rates_[{model, load.at("name")}].push_back(rate);
      }
    }
  } catch (const nlohmann::json::exception& error) {
    throw refuse("is not the output of 'clproof soak --json': " + quote(error.what()));
  }
  if (rates_.empty()) throw refuse("has no load that passed; save the report of a sound device");
}

void SoakBaseline::set_floors(SoakRecord& record, double fraction) const {
  for (LoadRecord& load : record.loads) {
    if (load.passes == 0) continue;
    const auto rates = rates_.find({record.device.name, load.name});
    if (rates != rates_.end()) {
      load.floor = fraction * summarise_samples(rates->second).median;
    } else if (record.baseline_failure.empty()) {
      record.baseline_failure = fmt::format("the baseline has no {} rate for a device named {}",
                                            load.name, quote(record.device.name));
    }
  }
}

void compare_with_peers(std::span<SoakRecord> records) {
  std::map<std::pair<std::string, std::string>, std::vector<LoadRecord*>> alike;
  for (SoakRecord& record : records) {
    for (LoadRecord& load : record.loads) {
      if (!load.rates.samples().empty()) alike[{record.device.name, load.name}].push_back(&load);
    }
  }
  for (const auto& [key, loads] : alike) {
    std::vector<double> rates;
    for (const LoadRecord* load : loads) rates.push_back(load->rates.sustained());
    for (std::size_t index = 0; index < loads.size(); ++index)
      loads[index]->peer_rate = rate_of_faster_peers(rates, index);
  }
}

}  // namespace clproof
