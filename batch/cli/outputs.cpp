#include "batch/cli/outputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "batch/cli/console.hpp"
#include "batch/files/draft.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes_to_recognise = std::size_t{256} << 20U;

bool is_standard_output(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1";
}

void require_replaceable(const std::string& name, bool force, const TextOutput::IsOurs& is_ours) {
  if (access(name.c_str(), W_OK) != 0) refuse("{}: it is read-only", name);
  const Descriptor file(name, O_RDONLY);
  if (file.size() == 0) return;
  if (file.read(0, 4) == "\x89HDF" || (name.ends_with(".journal") && !is_foreign_journal(file)))
    refuse("{}: it holds results, which no other output replaces; choose another name", name);
  if (!force && !(is_ours && is_ours(file.read(0, std::min(file.size(), most_bytes_to_recognise)))))
    refuse("{}: it exists; choose another name, or replace it with --force", name);
}

}  // namespace

TextOutput::TextOutput(std::string path, bool force, const IsOurs& is_ours)
    : name_(std::move(path)) {
  if (is_standard_output(name_)) return;
  target_ = claim_output(name_);
  try {
    const fs::file_status status = fs::status(name_);
    if (fs::is_directory(status)) refuse("{}: it is a folder", name_);
    if (fs::is_regular_file(status)) require_replaceable(name_, force, is_ours);
    // A trial, so that a command with two outputs writes both or neither.
    if (!fs::is_other(status)) const Draft trial(target_);
  } catch (const std::system_error& error) {
    refuse("{}: cannot write there: {}", name_, error.code().message());
  }
}

void TextOutput::write(std::string_view text) const {
  if (target_.empty()) return print(text);
  try {
    if (fs::is_other(name_)) {
      // A pipe or a device must stay what it is.
      if (!(std::ofstream(name_, std::ios::binary) << text << std::flush))
        throw std::system_error(errno, std::generic_category());
      return;
    }
    Draft draft(target_);
    draft.file().write(0, text);
    draft.commit();
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("{}: cannot write: {}", name_, error.code().message()));
  }
}

void claim_results(const std::string& path) {
  claim_output(path);
  claim_output(journal_path(path));
}

Results open_results(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    claim_input(path);
    claim_input(journal_path(path));
  }
  return Results(paths, {warn});
}

}  // namespace e2lab
