#include "report/products.hpp"

#include "driver/catalogue.hpp"
#include "kernels/catalogue.hpp"
#include "mandelbrot/catalogue.hpp"
#include "options/catalogue.hpp"
#include "report/page/gallery.hpp"
#include "soak/catalogue.hpp"

namespace clproof::report {

const Catalogue& all_products() {
  static const Catalogue all = [] {
    Catalogue sum{.services = {serve_gallery}};
    sum += kernels::catalogue();
    sum += driver::catalogue();
    sum += soak::catalogue();
    sum += options::catalogue();
    sum += mandelbrot::catalogue();
    return sum;
  }();
  return all;
}

}  // namespace clproof::report
