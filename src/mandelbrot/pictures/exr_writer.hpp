#pragma once

#include "core/base/output_file.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <memory>

namespace clproof::mandelbrot {

/// Streams a picture into an OpenEXR file, with the raw channels that docs/mandelbrot/colour.md
/// lists.
class ExrWriter {
 public:
  /// The scene and the file must outlive this. Failures throw OutputError.
  ExrWriter(OutputFile& file, const ResolvedScene& scene);
  ExrWriter(const ExrWriter&) = delete;
  ExrWriter& operator=(const ExrWriter&) = delete;
  ~ExrWriter();

  /// Takes bands with their counts, colours and exterior, from the top. The last completes the
  /// file.
  void write(const Band& band);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clproof::mandelbrot
