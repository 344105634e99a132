#include "report/products.hpp"

#include "driver/catalogue.hpp"
#include "kernels/catalogue.hpp"
#include "mandelbrot/catalogue.hpp"
#include "options/catalogue.hpp"
#include "report/page/gallery.hpp"
#include "soak/jobs.hpp"

namespace clproof::report {

const Catalogue& all_products() {
  static const Catalogue all = [] {
    Catalogue sum{.services = {serve_gallery, serve_soak}};
    sum += kernels::catalogue();
    sum += driver::catalogue();
    sum += options::catalogue();
    sum += mandelbrot::catalogue();
    return sum;
  }();
  return all;
}

}  // namespace clproof::report
