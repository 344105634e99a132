#include "fuzz/readers.hpp"

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/formats/npy.hpp"
#include "harness/bench/baseline.hpp"
#include "harness/check/case_journal.hpp"
#include "harness/check/expectations.hpp"
#include "kernels/kernel_files.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/rendering/scene.hpp"
#include "options/books/results.hpp"

#include <fstream>

namespace clproof {
namespace {

void read_book(const std::filesystem::path& path, bool solve_for_vol) {
  using namespace options;
  static Pricer pricer;
  BookSettings settings{.solve_for_vol = solve_for_vol};
  settings.values[Field::rate] = "5%";
  settings.values[Field::date] = "2027-01-04";
  Book book(path, settings);
  Valuer valuer(pricer, {.solve_for_vol = solve_for_vol}, book.schema().has_type());
  OutputFile nowhere("/dev/null");
  value_book(book, valuer, nowhere.sink(), {});
}

void use_scene(const Scene& scene) {
  mandelbrot::validate(scene);
  kalles_text(mandelbrot::with_defaults(scene));
  fraktaler_text(mandelbrot::with_defaults(scene));
}

}  // namespace

Readers read_with(Readers chosen, std::string_view bytes) {
  static const TemporaryFolder folder;
  Readers taken = 0;
  unsigned tried = 0;
  const auto attempt = [&](const char* name, const auto& read) {
    const Readers reader = 1U << tried++;
    if ((chosen & reader) == 0) return;
    std::ofstream(folder.path() / name, std::ios::binary) << bytes;
    try {
      read(folder.path() / name);
      taken |= reader;
    } catch (const InputError&) {
      // A clear refusal is a right answer.
    }
  };
  for (const bool solve : {false, true})
    attempt("a.csv", [&](const auto& path) { read_book(path, solve); });
  for (const char* name : {"a.kfr", "a.f3.toml"}) {
    attempt(name, [](const auto& path) { use_scene(mandelbrot::read_location(path).scene); });
  }
  for (const char* name : {"a.map", "a.kfp"}) {
    attempt(name, [](const auto& path) {
      Scene scene;
      mandelbrot::choose_palette(scene, path);
      use_scene(scene);
    });
  }
  attempt("a.json", [&](const auto& /*path*/) { use_scene(mandelbrot::scene_from_json(bytes)); });
  attempt("a.txt", [](const auto& path) { return Expectations(path); });
  attempt("a.jsonl", [](const auto& path) { const CaseJournal journal(path, {}, {}); });
  attempt("b.json", [](const auto& path) { const BenchBaseline baseline(path); });
  attempt("a.npy", [](const auto& path) { read_npy(path); });
  attempt("a.toml", [](const auto& path) {
    std::vector<std::string> words{path};
    kernels::take_kernel_files(words, {});
  });
  return taken;
}

}  // namespace clproof

// libFuzzer's entry; docs/architecture.md gives the commands.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clproof::read_with(clproof::every_reader, {reinterpret_cast<const char*>(data), size});
  return 0;
}
