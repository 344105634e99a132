#include "kernels/diagnose/source_reducer.hpp"

#include "harness/plan/reducer.hpp"
#include "kernels/sanitizer/parsing/outline.hpp"

#include <map>

namespace clproof::kernels {
namespace {

using sanitizer::Simplifications;
using EditKind = Simplifications::Edit::Kind;

// An edit that lies inside another is lost with it.
std::string edited(const Simplifications& all, EditKind kind, const std::set<std::size_t>& unmade) {
  std::string text;
  std::size_t copied = 0;
  for (std::size_t index = 0; index < all.edits.size(); ++index) {
    const Simplifications::Edit& edit = all.edits[index];
    if (edit.kind != kind || unmade.contains(index) || edit.begin < copied) continue;
    text += all.source.substr(copied, edit.begin - copied) + edit.replacement;
    copied = std::min(edit.end, all.source.size());
  }
  return sanitizer::without_blank_lines(text + all.source.substr(copied));
}

class SourceReducer {
 public:
  SourceReducer(std::string source, const SourceReduction& reduction)
      : source_(std::move(source)), reduction_(reduction) {}

  std::string reduce() {
    // Expressions have many edits, which only serve to free more statements.
    constexpr std::ptrdiff_t short_enough = 20;
    const auto is_long = [&] { return std::ranges::count(source_, '\n') > short_enough; };
    while (shortens(EditKind::removal) || shortens(EditKind::unwrapping) ||
           (is_long() && (shortens(EditKind::constant) || shortens(EditKind::operand)))) {
    }
    return source_;
  }

 private:
  bool shortens(EditKind kind) {
    const std::optional<Simplifications> all = reduction_.parse(source_);
    if (!all || !reduction_.has_time()) return false;
    // From the end, so that uses go before their declarations.
    std::vector<std::size_t> unmade;
    for (std::size_t index = all->edits.size(); index-- > 0;) {
      if (all->edits[index].kind == kind) unmade.push_back(index);
    }
    const std::string before = source_ = edited(*all, kind, {unmade.begin(), unmade.end()});
    reduce_list(unmade, [&](const std::vector<std::size_t>& rest) {
      return reduction_.has_time() && adopts(edited(*all, kind, {rest.begin(), rest.end()}));
    });
    return source_.size() < before.size();
  }

  bool adopts(const std::string& candidate) {
    if (candidate == source_) return true;
    if (!tried_.insert(std::hash<std::string>()(candidate)).second ||
        !reduction_.parse(candidate) || !reduction_.still_fails(candidate))
      return false;
    source_ = candidate;
    return true;
  }

  std::string source_;
  const SourceReduction& reduction_;
  std::set<std::size_t> tried_;
};

}  // namespace

std::string reduce_source(std::string source, const SourceReduction& reduction) {
  return SourceReducer(std::move(source), reduction).reduce();
}

}  // namespace clproof::kernels
