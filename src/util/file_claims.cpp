#include "src/util/file_claims.hpp"

#include <filesystem>
#include <mutex>
#include <vector>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

namespace fs = std::filesystem;

struct Claims {
  std::mutex mutex;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

Claims& claims() {
  static Claims all;
  return all;
}

/// A device or a pipe holds nothing that could be lost, so it is never the same.
bool same_file(const std::string& one, const std::string& other) {
  std::error_code unreachable;
  if (!fs::exists(one, unreachable)) return follow_links(one) == follow_links(other);
  return fs::is_regular_file(one, unreachable) && fs::equivalent(one, other, unreachable);
}

bool is_redirected_to(const std::string& path) {
  return same_file("/dev/stdout", path) || same_file("/dev/stderr", path);
}

void refuse_clash(const std::string& path, const std::vector<std::string>& others,
                  std::string_view clash) {
  for (const std::string& other : others) {
    if (same_file(path, other)) refuse("{}: {}; choose another name for the output", path, clash);
  }
}

}  // namespace

std::string follow_links(const std::string& path) {
  constexpr int most_links = 40;
  fs::path target = path;
  std::error_code unreachable;
  for (int links = 0; fs::is_symlink(target, unreachable); ++links) {
    if (links == most_links) refuse("{}: its links lead in a circle", path);
    target = target.parent_path() / fs::read_symlink(target);
  }
  const fs::path resolved = fs::weakly_canonical(fs::absolute(target), unreachable);
  return unreachable ? target : resolved;
}

void claim_input(const std::string& path) {
  const std::string name = path == "-" ? "/dev/stdin" : path;
  const std::scoped_lock lock(claims().mutex);
  if (is_redirected_to(name))
    refuse("{}: this command reads it, and its printed output is redirected to it", name);
  refuse_clash(name, claims().outputs, "this command would both read and write it");
  claims().inputs.push_back(name);
}

std::string claim_output(const std::string& path) {
  const std::scoped_lock lock(claims().mutex);
  if (is_redirected_to(path))
    refuse("{}: this command's printed output is redirected to it as well", path);
  refuse_clash(path, claims().inputs, "this command reads it");
  refuse_clash(path, claims().outputs, "this command writes something else there");
  claims().outputs.push_back(path);
  return follow_links(path);
}

}  // namespace e2lab
