#include "mandelbrot/pictures/exr_writer.hpp"

#include "core/runtime/pipeline.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <half.h>

#include <array>
#include <climits>
#include <cmath>
#include <cstddef>
#include <exception>

namespace clproof::mandelbrot {

struct RawPixel {
  std::array<half, 3> light;
  std::uint32_t low_count = 0;
  std::uint32_t high_count = 0;
  float fraction = 0;
  float phase = 0;
  float distance_x = 0;
  float distance_y = 0;
};

namespace {

// This is added to each count, because 0 means that a pixel was not computed.
constexpr int count_bias = 1024;
constexpr std::uint64_t never_escaped = UINT64_MAX;

struct RawChannel {
  const char* name;
  Imf::PixelType type;
  std::size_t offset;
};

std::vector<RawChannel> raw_channels(std::uint32_t max_iterations) {
  std::vector<RawChannel> channels{{"R", Imf::HALF, 0},
                                   {"G", Imf::HALF, sizeof(half)},
                                   {"B", Imf::HALF, 2 * sizeof(half)},
                                   {"NF", Imf::FLOAT, offsetof(RawPixel, fraction)},
                                   {"T", Imf::FLOAT, offsetof(RawPixel, phase)},
                                   {"DEX", Imf::FLOAT, offsetof(RawPixel, distance_x)},
                                   {"DEY", Imf::FLOAT, offsetof(RawPixel, distance_y)}};
  const bool split = max_iterations >= UINT32_MAX - count_bias;
  channels.push_back({split ? "N0" : "N", Imf::UINT, offsetof(RawPixel, low_count)});
  if (split) channels.push_back({"N1", Imf::UINT, offsetof(RawPixel, high_count)});
  return channels;
}

Imf::Header exr_header(const ResolvedScene& scene) {
  const std::uint32_t max_iterations = scene.max_iterations;
  Imf::Header header(static_cast<int>(scene.view.width), static_cast<int>(scene.view.height));
  for (const RawChannel& channel : raw_channels(max_iterations))
    header.channels().insert(channel.name, Imf::Channel(channel.type));
  if (max_iterations < INT_MAX - count_bias) {
    header.insert("Iterations", Imf::IntAttribute(static_cast<int>(max_iterations)));
  } else {
    header.insert("Iterations", Imf::StringAttribute(std::to_string(max_iterations)));
  }
  header.insert("IterationsBias", Imf::IntAttribute(count_bias));
  header.insert("KallesFraktaler2+", Imf::StringAttribute(kalles_text(scene)));
  header.insert("Fraktaler3", Imf::StringAttribute(fraktaler_text(scene)));
  return header;
}

RawPixel raw_pixel(std::uint32_t count, const Exterior& exterior, std::uint32_t max_iterations) {
  // With 1 more, as for an escape radius of 2, the whole part is about the count.
  const float whole = std::floor(exterior.smoothing + 1);
  const auto escaped = std::min<std::int64_t>(count + static_cast<std::int64_t>(whole),
                                              std::int64_t{max_iterations} - 1);
  const std::uint64_t biased = count == max_iterations ? never_escaped : escaped + count_bias;
  return {.low_count = static_cast<std::uint32_t>(biased),
          .high_count = static_cast<std::uint32_t>(biased >> 32U),
          .fraction = exterior.smoothing + 1 - whole,
          .phase = exterior.phase,
          .distance_x = exterior.distance_x,
          .distance_y = exterior.distance_y};
}

}  // namespace

// OpenEXR ends a file in a destructor, which drops exceptions, so they are kept for later.
class ExrStream : public Imf::OStream {
 public:
  explicit ExrStream(OutputFile& file) : Imf::OStream("picture"), file_(file) {}

  void write(const char* bytes, int count) override {
    guard([&] { file_.write({bytes, static_cast<std::size_t>(count)}); });
    offset_ += count;
  }
  std::uint64_t tellp() override { return offset_; }
  void seekp(std::uint64_t place) override {
    guard([&] { file_.seek(place); });
    offset_ = place;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void guard(const auto& action) {
    try {
      if (!failure_) action();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  OutputFile& file_;
  std::uint64_t offset_ = 0;
  std::exception_ptr failure_;
};

struct ExrWriter::State {
  const ResolvedScene& scene;
  ExrStream stream;
  std::unique_ptr<Imf::OutputFile> exr;
  std::array<half, 256> lights;
  std::vector<RawPixel> pixels;
};

ExrWriter::ExrWriter(OutputFile& file, const ResolvedScene& scene)
    : state_(new State{scene, ExrStream(file)}) {
  file.seek(0);  // Refuses a pipe before the work.
  Imf::setGlobalThreadCount(static_cast<int>(host_threads()));
  state_->exr = std::make_unique<Imf::OutputFile>(state_->stream, exr_header(scene));
  for (std::size_t level = 0; level < state_->lights.size(); ++level)
    state_->lights[level] = static_cast<float>(light_of(static_cast<double>(level)));
}

ExrWriter::~ExrWriter() = default;

void ExrWriter::write(const Band& band) {
  auto& [scene, stream, exr, lights, pixels] = *state_;
  const std::size_t width = scene.view.width;
  const std::size_t side = scene.antialias;
  pixels.resize(width * band.rows);
  for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
    const std::size_t middle =
        (pixel / width * side + side / 2) * width * side + pixel % width * side + side / 2;
    pixels[pixel] = raw_pixel(band.counts[middle], band.exterior[middle], scene.max_iterations);
    for (std::size_t channel = 0; channel < 3; ++channel)
      pixels[pixel].light[channel] = lights[band.rgb[3 * pixel + channel]];
  }
  Imf::FrameBuffer frame;
  for (const RawChannel& channel : raw_channels(scene.max_iterations)) {
    frame.insert(
        channel.name,
        Imf::Slice::Make(channel.type, reinterpret_cast<char*>(pixels.data()) + channel.offset,
                         {0, static_cast<int>(band.first_row)}, static_cast<std::int64_t>(width),
                         band.rows, sizeof(RawPixel), width * sizeof(RawPixel)));
  }
  exr->setFrameBuffer(frame);
  exr->writePixels(static_cast<int>(band.rows));
  if (band.first_row + band.rows == scene.view.height) exr.reset();
  stream.rethrow();
}

}  // namespace clproof::mandelbrot
