#include "kernels/diagnose/source_reducer.hpp"

#include "harness/plan/edit_search.hpp"
#include "kernels/sanitizer/parsing/outline.hpp"

namespace clproof::kernels {
namespace {

using sanitizer::Simplifications;
using EditKind = Simplifications::Edit::Kind;

// It starts at the end, so that uses go before their declarations. An edit that lies inside one
// that is made is lost with it.
std::string edited(Simplifications all, EditKind kind, Sites& sites) {
  std::ranges::stable_sort(all.edits, std::greater(), &Simplifications::Edit::end);
  std::size_t unchanged = SIZE_MAX;
  for (const Simplifications::Edit& edit : all.edits) {
    if (edit.kind != kind || edit.end > unchanged || !sites.take()) continue;
    all.source.replace(edit.begin, edit.end - edit.begin, edit.replacement);
    unchanged = edit.begin;
  }
  return sanitizer::without_blank_lines(all.source);
}

class SourceReducer {
 public:
  SourceReducer(Simplifications start, const SourceReduction& reduction)
      : best_(std::move(start)), reduction_(reduction) {}

  std::string reduce() {
    // Expressions have many edits, which only serve to free more statements.
    constexpr std::ptrdiff_t short_enough = 20;
    const auto is_long = [&] { return std::ranges::count(best_.source, '\n') > short_enough; };
    while (shortens(EditKind::removal) || shortens(EditKind::unwrapping) ||
           (is_long() && (shortens(EditKind::constant) || shortens(EditKind::operand)))) {
    }
    return best_.source;
  }

 private:
  bool shortens(EditKind kind) {
    return search_.apply([&](Sites& sites) { return adopts(edited(best_, kind, sites)); });
  }

  bool adopts(const std::string& source) {
    if (source.size() >= best_.source.size() || !search_.is_new(source)) return false;
    std::optional<Simplifications> parsed = reduction_.parse(source);
    if (!parsed || !reduction_.still_fails(parsed->source)) return false;
    best_ = *std::move(parsed);
    return true;
  }

  Simplifications best_;
  const SourceReduction& reduction_;
  EditSearch search_{reduction_.has_time};
};

}  // namespace

std::string reduce_source(Simplifications start, const SourceReduction& reduction) {
  return SourceReducer(std::move(start), reduction).reduce();
}

}  // namespace clproof::kernels
