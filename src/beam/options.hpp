#pragma once

#include "src/beam/order.hpp"
#include "src/beam/prices.hpp"

namespace e2lab {

/// All that shapes a guided beam, wherever one runs. docs/methods.md defines each; costs are in
/// nats.
struct BeamOptions {
  int width = 4096;  ///< 0 fits it to the run's seconds
  double break_cost = 6.2;
  double noise = 0.015;
  double slack = 0.35;
  double focus = 0.15;
  int tail = OrderShape::planned;
  int turn = OrderShape::planned;
  int attempt = 0;
  int flank = OrderShape::planned;
  int kept = 0;  ///< 0 stores the whole width
  double shake = 0.1;
  double foresight = 1;
  std::string prices{built_in_prices};  ///< as `prices_of` takes them
  double polish = 0.3;                  ///< the work of its `Mender`, as a share of the beam's

  [[nodiscard]] OrderShape order() const { return {tail, turn, flank}; }
};

}  // namespace e2lab
