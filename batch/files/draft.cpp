#include "batch/files/draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "src/util/random.hpp"

namespace e2lab {
namespace {

/// It holds a hash of the target's name, which may itself be as long as a name can be.
std::string draft_prefix(const std::filesystem::path& target) {
  return fmt::format(".e2lab-draft-{:016x}-", hash_of(target.filename().string()));
}

std::filesystem::path folder_of(const std::string& path) {
  return std::filesystem::absolute(path).parent_path();
}

}  // namespace

Draft::Draft(std::string target, const std::string& owner)
    : target_(std::move(target)),
      path_(folder_of(target_) / fmt::format("{}{:08x}",
                                             draft_prefix(owner.empty() ? target_ : owner),
                                             std::random_device()())),
      file_(path_, O_RDWR | O_CREAT | O_EXCL) {
  file_.resemble(target_);
}

Draft::~Draft() {
  std::error_code unreachable;
  if (!committed_) std::filesystem::remove(path_, unreachable);
}

void Draft::commit() {
  file_.sync();
  std::filesystem::rename(path_, target_);
  committed_ = true;
  try {
    Descriptor(folder_of(target_), O_RDONLY).sync();
  } catch (const std::system_error& error) {
    // A folder may let us write files and not list them.
    if (error.code() != std::errc::permission_denied) throw;
  }
}

void Draft::discard_abandoned(const std::string& target) {
  const std::string prefix = draft_prefix(target);
  std::error_code unreachable;
  for (const auto& entry : std::filesystem::directory_iterator(folder_of(target), unreachable)) {
    if (entry.path().filename().string().starts_with(prefix))
      std::filesystem::remove(entry.path(), unreachable);
  }
}

}  // namespace e2lab
