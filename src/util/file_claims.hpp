#pragma once

#include <string>

// The files that this process reads and writes, so that no output lands on an input or on another
// output, under whatever name or link. Both functions refuse such a clash.

namespace e2lab {

/// `path` may be "-", for standard input.
void claim_input(const std::string& path);
/// Returns the path with every link followed, even one that leads to no file yet.
std::string claim_output(const std::string& path);

/// Like `claim_output`, but claims nothing.
std::string follow_links(const std::string& path);

}  // namespace e2lab
