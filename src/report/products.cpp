#include "report/products.hpp"

#include "driver/catalogue.hpp"
#include "mandelbrot/catalogue.hpp"
#include "options/catalogue.hpp"

namespace clproof {

const Catalogue& all_products() {
  static const Catalogue all = [] {
    Catalogue sum;
    for (const auto& product : {driver::catalogue, options::catalogue, mandelbrot::catalogue})
      sum += product();
    return sum;
  }();
  return all;
}

}  // namespace clproof
