#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/pictures/picture_job.hpp"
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

#include <climits>

namespace clproof::mandelbrot {
namespace {

// This is added to each count, because 0 means that a pixel was not computed.
constexpr int count_bias = 1024;
constexpr std::uint64_t never_escaped = UINT64_MAX;

struct RawPixel {
  std::array<half, 3> light;
  std::uint32_t low_count = 0;
  std::uint32_t high_count = 0;
  float fraction = 0;
  float phase = 0;
  float distance_x = 0;
  float distance_y = 0;
};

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

class ExrWriter {
 public:
  ExrWriter(OutputFile& file, const ResolvedScene& scene) : scene_(scene), stream_(file) {
    file.seek(0);  // Refuses a pipe before the work.
    Imf::setGlobalThreadCount(static_cast<int>(host_threads()));
    exr_ = std::make_unique<Imf::OutputFile>(stream_, exr_header(scene));
    for (std::size_t level = 0; level < lights_.size(); ++level)
      lights_[level] = static_cast<float>(light_of(static_cast<double>(level)));
  }

  void write(const Band& band) {
    const std::size_t width = scene_.view.width;
    const std::size_t side = scene_.antialias;
    pixels_.resize(width * band.rows);
    for (std::size_t pixel = 0; pixel < pixels_.size(); ++pixel) {
      const std::size_t middle =
          (pixel / width * side + side / 2) * width * side + pixel % width * side + side / 2;
      pixels_[pixel] = raw_pixel(band.counts[middle], band.exterior[middle], scene_.max_iterations);
      for (std::size_t channel = 0; channel < 3; ++channel)
        pixels_[pixel].light[channel] = lights_[band.rgb[3 * pixel + channel]];
    }
    Imf::FrameBuffer frame;
    for (const RawChannel& channel : raw_channels(scene_.max_iterations)) {
      frame.insert(
          channel.name,
          Imf::Slice::Make(channel.type, reinterpret_cast<char*>(pixels_.data()) + channel.offset,
                           {0, static_cast<int>(band.first_row)}, static_cast<std::int64_t>(width),
                           band.rows, sizeof(RawPixel), width * sizeof(RawPixel)));
    }
    exr_->setFrameBuffer(frame);
    exr_->writePixels(static_cast<int>(band.rows));
    if (band.first_row + band.rows == scene_.view.height) exr_.reset();
    stream_.rethrow();
  }

 private:
  const ResolvedScene& scene_;
  ExrStream stream_;
  std::unique_ptr<Imf::OutputFile> exr_;
  std::array<half, 256> lights_{};
  std::vector<RawPixel> pixels_;
};

}  // namespace

BandSink exr_writer(OutputFile& file, const ResolvedScene& scene) {
  return std::bind_front(&ExrWriter::write, std::make_shared<ExrWriter>(file, scene));
}

}  // namespace clproof::mandelbrot
