#include "report/page/page.hpp"

#include <clproof/version.hpp>
#include "core/base/integers.hpp"
#include "core/base/text.hpp"
#include "harness/measure/units.hpp"
#include "page.css.hpp"
#include "report/printers/text.hpp"

#include <fmt/format.h>
#include <resolv.h>

#include <algorithm>

namespace clproof::report {
namespace {

std::string base64(std::string_view bytes) {
  std::string text(divide_up(bytes.size(), 3) * 4 + 1, '\0');
  text.resize(b64_ntop(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                       text.data(), text.size()));
  return text;
}

std::string device_section(const DeviceInfo& device) {
  std::string html = "<h2>Device</h2>\n<table>\n";
  const auto row = [&](std::string_view name, const std::string& value) {
    html += fmt::format("<tr><th>{}<td>{}\n", name, markup_text(value));
  };
  row("Host", device.host);
  if (!device.pci_address.empty()) row("PCI address", device.pci_address);
  if (!device.uuid.empty()) row("UUID", device.uuid);
  row("Vendor", device.vendor);
  row("Platform", fmt::format("{} ({})", device.platform_name, device.platform_version));
  row("Driver", fmt::format("{} ({})", device.driver_version, device.version));
  row("Hardware", fmt::format("{}, {}, {:.1f} GiB", name_of(device.type),
                              count_of(device.compute_units, "compute unit"),
                              static_cast<double>(device.global_memory_bytes) / (1U << 30U)));
  row("Precision",
      fmt::format("{}fp64, {}fp16", device.fp64 ? "" : "no ", device.fp16 ? "" : "no "));
  return html + "</table>\n";
}

std::string check_section(const CheckResults& run) {
  std::string failures;
  for (const FailureGroup& group : run.groups) {
    const CaseResult& result = run.results[group.members[0]];
    failures += fmt::format("<li><code>{}</code>: {}{}, {}\n", markup_text(result.name),
                            run.first_of(group).expected ? "expected " : "", name_of(result.status),
                            markup_text(result.detail));
    for (const std::string& remark : remarks_on(group, result))
      failures += "<br>" + markup_text(remark) + '\n';
  }
  if (const std::size_t count = run.tally().advisory; count > 0) {
    failures +=
        fmt::format("<li>Advisory: {} below met the specification, but not its recommendations\n",
                    count_of(count, "case"));
  }
  return fmt::format(
      "<h2>Correctness</h2>\n{}<p>{}. A cell counts those that passed (&#x2713;) or, if any did "
      "not, those that failed (&#x2717;) or failed as expected (!). For floats it gives the worst "
      "error in ULP, over its bound if there is one. Point at it to see the input.\n{}",
      failures.empty() ? "" : "<ul>\n" + failures + "</ul>\n", count_of(run.results.size(), "case"),
      case_grid(run));
}

std::string speed_section(std::span<const Measurement> measurements) {
  std::string html = fmt::format("<h2>Speed</h2>\n{}<table>\n<tr><th>{}\n", roofline(measurements),
                                 fmt::join(measurement_header(), "<th>"));
  for (const Measurement& measurement : measurements) {
    if (measurement.passed()) {
      html += fmt::format("<tr><td>{}\n", fmt::join(measurement_row(measurement), "<td>"));
    } else if (is_failure(measurement.status)) {
      html += fmt::format("<tr class=fail><td>{}<td colspan=4>Wrong: {}\n", measurement.name,
                          markup_text(measurement.detail));
    }
  }
  const bool measured = std::any_of(measurements.begin(), measurements.end(),
                                    [](const Measurement& each) { return each.rate > 0; });
  return html + "</table>\n" +
         (measured ? "" : "<p>No benchmark passed, so nothing was measured.\n");
}

std::string picture_section(std::span<const Picture> pictures) {
  std::string html = "<h2>Pictures</h2>\n<div class=pictures>\n";
  for (const Picture& picture : pictures) {
    const Verdict& verdict = picture.verdict;
    if (picture.png.empty()) {
      html += fmt::format("<p class=fail>{}: not drawn, as {}\n", picture.caption,
                          markup_text(verdict.worst));
      continue;
    }
    html += fmt::format(
        R"(<figure><img alt="{0}" src="data:image/png;base64,{1}"><figcaption{2}>{0}: {3}. {4}.</figcaption></figure>)",
        picture.caption, base64(picture.png), verdict.passed() ? "" : " class=fail",
        format_seconds(picture.kernel_seconds),
        verdict.passed() ? "Verified " + count_of(verdict.checked, "pixel")
                         : "Wrong: " + markup_text(verdict.worst));
  }
  return html + "</div>\n";
}

std::string verdict_line(const Findings& findings) {
  if (findings.faults() > 0) {
    return fmt::format("<p class=\"verdict fail\">Failed: {}.\n",
                       count_of(findings.faults(), "fault"));
  }
  const Tally counts = findings.check.tally();
  if (counts.conclusion() != Conclusion::passed) {
    return fmt::format("<p class=\"verdict skip\">No case was verified. {}\n",
                       why_unverified(counts.conclusion()));
  }
  if (counts.expected == 0) return "<p class=\"verdict pass\">Passed!\n";
  return fmt::format("<p class=\"verdict known\">Passed, but for {}.\n",
                     count_of(counts.expected, "expected failure"));
}

}  // namespace

std::size_t Findings::faults() const {
  return std::count_if(check.groups.begin(), check.groups.end(),
                       [&](const FailureGroup& group) { return !check.first_of(group).expected; }) +
         std::count_if(
             measurements.begin(), measurements.end(),
             [](const Measurement& measurement) { return is_failure(measurement.status); }) +
         std::count_if(pictures.begin(), pictures.end(),
                       [](const Picture& picture) { return !picture.verdict.passed(); });
}

std::string report_page(std::span<const Findings> devices) {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      "<title>clproof: {}</title>\n<style>\n{}</style>\n",
      markup_text(devices.front().check.device.info().name), page_css);
  for (const Findings& findings : devices) {
    const DeviceInfo& device = findings.check.device.info();
    html += fmt::format("<h1>{}</h1>\n", markup_text(device.name)) + verdict_line(findings) +
            device_section(device) + check_section(findings.check) +
            speed_section(findings.measurements) + picture_section(findings.pictures);
  }
  return html + fmt::format("<p><small>Made by clproof {}.</small>\n</html>\n", version());
}

}  // namespace clproof::report
