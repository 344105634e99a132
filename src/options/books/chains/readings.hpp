#pragma once

#include "options/books/row_reader.hpp"

namespace clproof::options {

/// Gives each chain the style, spot and forwards that fit its quotes, as far as the user left them
/// open. Rows that the quotes contradict become inconsistent. `rows` must hold whole chains.
void fit_chains(const Schema& schema, Pricer& pricer, Rows& rows);

}  // namespace clproof::options
