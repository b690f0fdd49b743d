#pragma once

#include <gtest/gtest.h>

#include <string>

#include "kernels/dispatch.hpp"
#include "src/util/random.hpp"

namespace e2lab::kernels {

/// A test that runs once for each instruction set that this processor has.
class EachTable : public testing::TestWithParam<const Kernels*> {
 protected:
  static const Kernels& table() { return *GetParam(); }

  Random random_{1};
};

inline std::string table_name(const testing::TestParamInfo<const Kernels*>& info) {
  return info.param->name;
}

}  // namespace e2lab::kernels
