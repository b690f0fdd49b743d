#pragma once

#include <optional>

#include "batch/cli/outputs.hpp"
#include "batch/store/write_lock.hpp"
#include "src/exact/ledger.hpp"

namespace e2lab {

bool is_ledger_file(const std::string& path);
Ledger read_ledger_file(const std::string& path);

/// The progress file that `exact` or `merge` writes.
class LedgerFile {
 public:
  /// Refuses a file that exists and is not one. Unless it will only be read, it is locked.
  explicit LedgerFile(const std::string& path, bool will_write = true);

  /// Adds what the file holds already. Refuses another search's.
  void add_to(Ledger& ledger) const;
  void write(const Ledger& ledger) const { output_.write(ledger_text(ledger)); }

 private:
  std::string path_;
  std::unique_ptr<WriteLock> lock_;
  std::optional<Ledger> earlier_;
  TextOutput output_;
};

/// Prints what a ledger shows, and whether that is the whole truth.
void print_ledger(const Ledger& ledger, double seconds, bool json, bool with_instance = false);

}  // namespace e2lab
