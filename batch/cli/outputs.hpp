#pragma once

#include <functional>
#include <string>

#include "batch/store/results.hpp"

// The files that a command names. It claims each before it writes any.

namespace e2lab {

/// A file that gets one text, or standard output for "-".
class TextOutput {
 public:
  /// Says whether the text of a file is an earlier output of this kind.
  using IsOurs = std::function<bool(std::string_view)>;

  /// Refuses an input, another output and a results file. Without `force`, it also refuses any
  /// other file that exists, unless it is empty or ours.
  TextOutput(std::string path, bool force, const IsOurs& is_ours = {});

  void write(std::string_view text) const;

 private:
  std::string name_;
  std::string target_;  // empty for standard output
};

/// Claims a results file and its journal as outputs.
void claim_results(const std::string& path);
/// Claims them as inputs, and opens them.
Results open_results(const std::vector<std::string>& paths);

}  // namespace e2lab
