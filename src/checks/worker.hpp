#pragma once

namespace clproof {

/// The life of a child process: it runs the runner's orders until there are no more, or a fault.
void serve_checks();

}  // namespace clproof
